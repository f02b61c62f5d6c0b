// Checks of what arrives over the socket. Each returns the value with its type, or throws an error that names it.
import { BridgeError } from '../../src-shared/errors';
import { isRecord } from '../../src-shared/peer';
import {
  MAX_SENT_BLOCKS,
  type SentBlock as StoredBlock,
  type SentFile as StoredFile,
  type Target,
} from '../../src-shared/protocol';
import {
  isSourceKind,
  SOURCE_KINDS,
  type AtCommit,
  type AtUri,
  type BlockIds,
  type DiffRange,
  type LinesAtUri,
  type SetName,
  type Source,
  type SourceKind,
  type SourceOf,
  type WithId,
  type WithQuery,
} from '../../src-shared/source-kinds';

const MAX_TEXT_CHARS = 8192;
const MAX_LIST_LENGTH = 200;

/** An object from the other side, not yet checked. */
type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

const invalid = (name: string, expected: string): BridgeError =>
  new BridgeError('INVALID_REQUEST', `"${name}" must be ${expected}.`);

export function checkText(value: unknown, name: string, maxChars = MAX_TEXT_CHARS): string {
  if (typeof value === 'string' && value.length <= maxChars) return value;
  throw invalid(name, `a string of at most ${maxChars} characters`);
}

export function checkList(value: unknown, name: string, maxLength = Infinity): unknown[] {
  if (Array.isArray(value) && value.length <= maxLength) return value;
  throw invalid(name, maxLength === Infinity ? 'a list' : `a list of at most ${maxLength} entries`);
}

export function checkTexts(value: unknown, name: string): string[] {
  if (Array.isArray(value) && value.length <= MAX_LIST_LENGTH) {
    return value.map((entry) => checkText(entry, `${name}[]`));
  }
  throw invalid(name, `a list of at most ${MAX_LIST_LENGTH} strings`);
}

/** A reply is limited only by the size of its frame. */
export function checkLongText(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw invalid(name, 'a string');
}

export function checkFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw invalid(name, 'true or false');
}

function checkWholeNumber(value: unknown, name: string, least: number): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
  throw invalid(name, `a whole number, ${least} or more`);
}

const checkUri = (source: Fields): AtUri => ({ uri: checkText(source.uri, 'source.uri') });

const checkId = (source: Fields): WithId => ({ id: checkText(source.id, 'source.id') });

function checkLines(source: Fields): LinesAtUri {
  const number = (name: string, least: number): number =>
    checkWholeNumber(source[name], `source.${name}`, least);
  const optional = (name: string, least: number): number | undefined =>
    source[name] === undefined ? undefined : number(name, least);
  const startLine = number('startLine', 1);
  const endLine = number('endLine', startLine);
  const startColumn = optional('startColumn', 1);
  const leastEndColumn = startLine === endLine ? (startColumn ?? 1) : 1;
  const endColumn = optional('endColumn', leastEndColumn);
  return { ...checkUri(source), startLine, endLine, startColumn, endColumn };
}

const optionalText = (source: Fields, name: string): string | undefined =>
  source[name] === undefined ? undefined : checkText(source[name], `source.${name}`);

const optionalFlag = (source: Fields, name: string): true | undefined =>
  checkFlag(source[name], `source.${name}`) || undefined;

function checkDiffRange(source: Fields): DiffRange {
  const base = optionalText(source, 'base');
  const staged = optionalFlag(source, 'staged');
  if (base !== undefined && staged) throw invalid('source.base', 'left out when "staged" is true');
  return {
    base,
    staged,
    folder: optionalText(source, 'folder'),
    withFiles: optionalFlag(source, 'withFiles'),
  };
}

const checkCommit = (source: Fields): AtCommit => ({
  hash: checkText(source.hash, 'source.hash'),
  folder: optionalText(source, 'folder'),
  withFiles: optionalFlag(source, 'withFiles'),
});

const checkSetName = (source: Fields): SetName => ({
  name: checkText(source.name, 'source.name'),
  folder: optionalText(source, 'folder'),
  digest: optionalText(source, 'digest'),
});

const checkWithQuery = (source: Fields): WithQuery => ({
  query: checkText(source.query, 'source.query'),
  folder: optionalText(source, 'folder'),
});

export const checkBlockIds = ({ blockIds }: Fields): BlockIds => ({
  blockIds: checkList(blockIds, 'blockIds', MAX_SENT_BLOCKS).map((id) => checkText(id, 'blockIds[]')),
});

const noParams = (): object => ({});

const CHECKS: { [Kind in SourceKind]: (source: Fields) => Omit<SourceOf<Kind>, 'kind'> } = {
  file: checkUri,
  folder: checkUri,
  tree: checkUri,
  codebase: checkUri,
  snippet: checkLines,
  diff: checkDiffRange,
  commit: checkCommit,
  set: checkSetName,
  matching: checkWithQuery,
  changes: checkBlockIds,
  refusals: checkId,
  problems: noParams,
  terminal: noParams,
  debug: noParams,
  activity: noParams,
  edits: noParams,
};

/** A Source from the socket, with the parameters of its kind and no others. */
export function checkSource(value: unknown): Source {
  const fields = fieldsOf(value);
  const { kind } = fields;
  if (!isSourceKind(kind)) throw invalid('source.kind', `one of ${Object.keys(SOURCE_KINDS).join(', ')}`);
  const given = Object.entries(CHECKS[kind](fields)).filter(([, param]) => param !== undefined);
  return { kind, ...Object.fromEntries(given) } as Source;
}

/** The chat tab that a browser offers for sending to, or nothing when it withdraws its offer. */
export function checkTarget({ tabId, host, usedAt }: Record<keyof Target, unknown>): Target | undefined {
  if (tabId === null) return undefined;
  if (typeof tabId !== 'number') throw invalid('tabId', 'a number, or null to withdraw');
  if (typeof usedAt !== 'number' || !Number.isFinite(usedAt)) {
    throw invalid('usedAt', 'a time in milliseconds');
  }
  return { tabId, host: checkText(host, 'host'), usedAt };
}

function checkLinePair(value: unknown): [number, number] {
  const [first, last] = checkList(value, 'holds.lines', 2);
  if (Number.isSafeInteger(first) && Number.isSafeInteger(last)) return [Number(first), Number(last)];
  throw invalid('holds.lines', 'two whole numbers');
}

function checkStoredFile({ path, digest, lines, pickedLines, credentialFile }: Fields): StoredFile {
  const fromRoot = checkText(path, 'holds.path');
  if (fromRoot.split(/[/\\]/).includes('..')) throw invalid('holds.path', 'a path inside its root');
  return {
    path: fromRoot,
    digest: checkText(digest, 'holds.digest'),
    lines: lines === undefined ? undefined : checkLinePair(lines),
    pickedLines: pickedLines === undefined ? undefined : checkText(pickedLines, 'holds.pickedLines'),
    credentialFile:
      credentialFile === undefined ? undefined : checkText(credentialFile, 'holds.credentialFile'),
  };
}

/** The record of a sent block, as it comes back from the browser's storage. */
export function checkStoredBlock(value: unknown): StoredBlock {
  const { roots, group, patterns, madeAt, isNamed } = fieldsOf(value);
  if (typeof madeAt !== 'number') throw invalid('holds.madeAt', 'a number');
  return {
    roots: checkList(roots, 'holds.roots')
      .map(fieldsOf)
      .map(({ root, prefix, files }) => ({
        root: checkText(root, 'holds.root'),
        prefix: checkText(prefix, 'holds.prefix'),
        files: checkList(files, 'holds.files').map(fieldsOf).map(checkStoredFile),
      })),
    group: group === undefined ? undefined : checkSource(group),
    patterns: checkList(patterns ?? [], 'holds.patterns').map((one) => checkText(one, 'holds.patterns[]')),
    madeAt,
    isNamed: checkFlag(isNamed, 'holds.isNamed'),
  };
}
