// Apart from the table of kinds, which every chat tab loads, since only VS Code needs these.
import {
  checkBlockIds,
  checkCommit,
  checkDiffRange,
  checkId,
  checkLines,
  checkSetName,
  checkUri,
  checkWithQuery,
  invalid,
  type Fields,
} from './params';
import { isRecord } from './peer';
import { isSourceKind, SOURCE_KINDS, type Source, type SourceKind, type SourceOf } from './source-kinds';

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
  const fields = isRecord(value) ? value : {};
  const { kind } = fields;
  if (!isSourceKind(kind)) throw invalid('source.kind', `one of ${Object.keys(SOURCE_KINDS).join(', ')}`);
  const given = Object.entries(CHECKS[kind](fields)).filter(([, param]) => param !== undefined);
  return { kind, ...Object.fromEntries(given) } as Source;
}
