// Checks of what arrives over the socket. Each returns the value with its type, or throws an error that names it.
import { BridgeError } from '../../src-shared/errors';
import { isRecord } from '../../src-shared/peer';
import {
  MAX_SENT_BLOCKS,
  type SentBlock as StoredBlock,
  type SentFile as StoredFile,
  type Target,
} from '../../src-shared/protocol';
import { MAX_REQUESTS } from '../../src-shared/requests';
import {
  isSourceKind,
  SOURCE_KINDS,
  type AtUri,
  type DiffRange,
  type LinesAtUri,
  type SentIds,
  type Source,
  type SourceKind,
  type SourceOf,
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

export const checkTexts = (value: unknown, name: string, maxLength = MAX_LIST_LENGTH): string[] =>
  checkList(value, name, maxLength).map((entry) => checkText(entry, `${name}[]`));

const optional = <Value>(value: unknown, check: (value: unknown) => Value): Value | undefined =>
  value === undefined ? undefined : check(value);

export const optionalText = (value: unknown, name: string): string | undefined =>
  optional(value, (text) => checkText(text, name));

function optionalChoice<Choice extends string>(
  value: unknown,
  name: string,
  choices: Choice[],
): Choice | undefined {
  const choice = choices.find((one) => one === value);
  if (choice || value === undefined) return choice;
  throw invalid(name, `one of ${choices.join(', ')}`);
}

export function checkFlag(value: unknown, name: string): boolean {
  if (value === undefined || typeof value === 'boolean') return value === true;
  throw invalid(name, 'true or false');
}

function checkWholeNumber(value: unknown, name: string, least: number): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
  throw invalid(name, `a whole number, ${least} or more`);
}

const checkUri = ({ uri }: Fields): AtUri => ({ uri: checkText(uri, 'source.uri') });

function checkLines(source: Fields): LinesAtUri {
  const number = (name: string, least: number): number =>
    checkWholeNumber(source[name], `source.${name}`, least);
  const column = (name: string, least: number): number | undefined =>
    optional(source[name], () => number(name, least));
  const startLine = number('startLine', 1);
  const endLine = number('endLine', startLine);
  const startColumn = column('startColumn', 1);
  const leastEndColumn = startLine === endLine ? (startColumn ?? 1) : 1;
  const endColumn = column('endColumn', leastEndColumn);
  return { ...checkUri(source), startLine, endLine, startColumn, endColumn };
}

function checkDiffRange(source: Fields): DiffRange {
  const base = optionalText(source.base, 'source.base');
  const staged = checkFlag(source.staged, 'source.staged');
  if (base !== undefined && staged) throw invalid('source.base', 'left out when "staged" is true');
  const folder = optionalText(source.folder, 'source.folder');
  return { base, staged, folder, withFiles: checkFlag(source.withFiles, 'source.withFiles') };
}

const checkSearch = ({ query, folder, within }: Fields): WithQuery => ({
  query: checkText(query, 'source.query'),
  folder: optionalText(folder, 'source.folder'),
  within: within === undefined ? undefined : checkTexts(within, 'source.within'),
});

export const checkBlockIds = (value: unknown): string[] => checkTexts(value, 'blockIds', MAX_SENT_BLOCKS);

export function checkSentIds({
  blockIds,
  editedIds,
  goneIds,
  missing,
}: Partial<Record<keyof SentIds, unknown>>): SentIds {
  const checkMissing = ({ path, reason }: Fields): { path: string; reason: string } => ({
    path: checkText(path, 'missing[].path'),
    reason: checkText(reason, 'missing[].reason'),
  });
  return {
    blockIds: checkBlockIds(blockIds),
    editedIds: optional(editedIds, checkBlockIds),
    goneIds: optional(goneIds, checkBlockIds),
    missing: optional(missing, (list) => checkList(list, 'missing').map(fieldsOf).map(checkMissing)),
  };
}

const noParams = (): object => ({});

const CHECKS: { [Kind in SourceKind]: (source: Fields) => Omit<SourceOf<Kind>, 'kind'> } = {
  file: checkUri,
  folder: checkUri,
  tree: checkUri,
  codebase: checkUri,
  snippet: checkLines,
  diff: checkDiffRange,
  commit: ({ hash, folder, withFiles }) => ({
    hash: checkText(hash, 'source.hash'),
    folder: optionalText(folder, 'source.folder'),
    withFiles: checkFlag(withFiles, 'source.withFiles'),
  }),
  set: ({ name, folder, digest }) => ({
    name: checkText(name, 'source.name'),
    folder: optionalText(folder, 'source.folder'),
    digest: optionalText(digest, 'source.digest'),
  }),
  matching: ({ query, folder }) => checkSearch({ query, folder }),
  lines: checkSearch,
  request: ({ untaken, blockIds, ...search }) => ({
    ...checkSearch(search),
    blockIds: optional(blockIds, checkBlockIds),
    untaken: untaken === undefined ? undefined : checkWholeNumber(untaken, 'source.untaken', 1),
  }),
  output: ({ id, name }) => ({ id: checkText(id, 'source.id'), name: checkText(name, 'source.name') }),
  changes: checkSentIds,
  since: checkSentIds,
  refusals: ({ id }) => ({ id: checkText(id, 'source.id') }),
  problems: noParams,
  terminal: (source) => (source.blockIds === undefined ? {} : checkSentIds(source)),
  debug: noParams,
  activity: noParams,
  edits: noParams,
};

/** A Source from the socket, with the parameters of its kind and no others. A flag that is off is left out. */
export function checkSource(value: unknown): Source {
  const fields = fieldsOf(value);
  const { kind } = fields;
  if (!isSourceKind(kind)) throw invalid('source.kind', `one of ${Object.keys(SOURCE_KINDS).join(', ')}`);
  const given = Object.entries(CHECKS[kind](fields)).filter(
    ([, param]) => param !== undefined && param !== false,
  );
  return { kind, ...Object.fromEntries(given) } as Source;
}

export function checkRequests(value: unknown): SourceOf<'request'>[] {
  // One more says how many were not taken.
  const sources = checkList(value, 'sources', MAX_REQUESTS + 1).map(checkSource);
  if (sources.every((source) => source.kind === 'request')) return sources;
  throw invalid('sources', 'of the kind "request"');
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

const checkDigests = (value: unknown): string[] => checkTexts(value, 'a list of digests in holds', Infinity);

function checkStoredFile(file: Fields): StoredFile {
  const { path, digest, lines, pickedLines, firstLine, credentialFile, basis, errors, status, proposed } =
    file;
  const fromRoot = checkText(path, 'holds.path');
  if (fromRoot.split(/[/\\]/).includes('..')) throw invalid('holds.path', 'a path inside its root');
  return {
    path: fromRoot,
    digest: checkText(digest, 'holds.digest'),
    lines: optional(lines, checkLinePair),
    pickedLines: optionalText(pickedLines, 'holds.pickedLines'),
    firstLine: optionalText(firstLine, 'holds.firstLine'),
    credentialFile: optionalText(credentialFile, 'holds.credentialFile'),
    basis: optionalChoice(basis, 'holds.basis', ['patch', 'edits', 'parts']),
    errors: optional(errors, checkDigests),
    status: optionalChoice(status, 'holds.status', ['ready', 'suggested', 'refused', 'unchanged']),
    proposed: optionalText(proposed, 'holds.proposed'),
  };
}

/** The record of a sent block, as it comes back from the browser's storage. */
export function checkStoredBlock(value: unknown): StoredBlock {
  const { roots, group, folderIdentity, patterns, madeAt, isNamed, isChanges, errors, runs, fate, review } =
    fieldsOf(value);
  if (typeof madeAt !== 'number') throw invalid('holds.madeAt', 'a number');
  return {
    roots: checkList(roots, 'holds.roots')
      .map(fieldsOf)
      .map(({ root, prefix, files }) => ({
        root: checkText(root, 'holds.root'),
        prefix: checkText(prefix, 'holds.prefix'),
        files: checkList(files, 'holds.files').map(fieldsOf).map(checkStoredFile),
      })),
    group: optional(group, checkSource),
    folderIdentity: optionalText(folderIdentity, 'holds.folderIdentity'),
    patterns: checkTexts(patterns ?? [], 'holds.patterns', Infinity),
    madeAt,
    isNamed: checkFlag(isNamed, 'holds.isNamed'),
    isChanges: checkFlag(isChanges, 'holds.isChanges'),
    errors: optional(errors, checkDigests),
    runs: optional(runs, checkDigests),
    fate: optionalText(fate, 'holds.fate'),
    review: optional(review, (state) => ({
      isOpen: checkFlag(fieldsOf(state).isOpen, 'holds.review.isOpen'),
      isUndone: checkFlag(fieldsOf(state).isUndone, 'holds.review.isUndone'),
    })),
  };
}
