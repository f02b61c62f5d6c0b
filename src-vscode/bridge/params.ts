import { BridgeError } from '../../src-shared/errors';
import { isRecord } from '../../src-shared/peer';
import type { Target } from '../../src-shared/protocol';
import { isLive, LIVE_KINDS, type Source } from '../../src-shared/source-kinds';

const MAX_TEXT = 8192;
const MAX_LIST = 200;

const invalid = (name: string, expected: string): BridgeError =>
  new BridgeError('INVALID_REQUEST', `"${name}" must be ${expected}.`);

export function text(value: unknown, name: string): string {
  if (typeof value === 'string' && value.length <= MAX_TEXT) return value;
  throw invalid(name, `a string of at most ${MAX_TEXT} characters`);
}

export function texts(value: unknown, name: string): string[] {
  if (Array.isArray(value) && value.length <= MAX_LIST) return value.map((entry) => text(entry, `${name}[]`));
  throw invalid(name, `a list of at most ${MAX_LIST} strings`);
}

function atLeast(least: number, value: unknown, name: string): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
  throw invalid(name, `a whole number, ${least} or more`);
}

export function source(value: unknown): Source {
  const fields = isRecord(value) ? value : {};
  const { kind } = fields;
  if (typeof kind === 'string' && isLive(kind)) return { kind };
  if (kind === 'file' || kind === 'folder' || kind === 'tree' || kind === 'codebase') {
    return { kind, uri: text(fields.uri, 'source.uri') };
  }
  if (kind !== 'snippet') {
    throw invalid('source.kind', `one of file, folder, tree, codebase, snippet, ${LIVE_KINDS.join(', ')}`);
  }
  const column = (name: string, least: number): number | undefined =>
    fields[name] === undefined ? undefined : atLeast(least, fields[name], `source.${name}`);
  const startLine = atLeast(1, fields.startLine, 'source.startLine');
  const endLine = atLeast(startLine, fields.endLine, 'source.endLine');
  const startColumn = column('startColumn', 1);
  const endColumn = column('endColumn', startLine === endLine ? (startColumn ?? 1) : 1);
  return { kind, uri: text(fields.uri, 'source.uri'), startLine, endLine, startColumn, endColumn };
}

export function target({ tabId, host, usedAt }: Record<keyof Target, unknown>): Target | undefined {
  if (tabId === null) return undefined;
  if (typeof tabId !== 'number') throw invalid('tabId', 'a number, or null to withdraw');
  if (typeof usedAt !== 'number' || !Number.isFinite(usedAt))
    throw invalid('usedAt', 'a time in milliseconds');
  return { tabId, host: text(host, 'host'), usedAt };
}
