// Ranks a folder's files for a question: what its words say, and then what the project says.
import type { InSteps } from '../../pace';
import type { FileHistory } from './history';
import type { Question } from './question';
import { isStrong, reasonFor, type Noted } from './reasons';
import { FOR_A_REPORT, FOR_A_TRACE, FOR_ONE_LINE, noSignals, scoreOf, type Weights } from './signals';
import type { PathLookup, WordIndex } from './word-index';
import { candidatesFor, type Candidate, type WeighedTerm } from './word-signals';

/** The imports of this many of the best files are followed. */
const IMPORTERS = 12;
/** A kind of file that the words ask for starts this far ahead of source. */
const WANTED_ROLE = 1;

export interface Project {
  index: WordIndex;
  history: Map<string, FileHistory>;
  /** By path: `open`, or `changed`. */
  inUse: Map<string, string>;
}

export interface RankedFile {
  path: string;
  score: number;
  /** Why it is there, in a few words. */
  reason: string;
  /** There is enough for it to be offered unasked. */
  isStrong: boolean;
}

function addQuotedPaths({ paths }: Question, lookup: PathLookup, byPath: Map<string, Noted>): void {
  // Frames in libraries lead to no file, and do not count for depth.
  let depth = 0;
  for (const { steps, line } of paths) {
    const files = lookup.filesAt(steps);
    for (const candidate of files.flatMap((file) => byPath.get(file) ?? [])) {
      const { signals } = candidate;
      if (line === undefined) signals.quoted = Math.max(signals.quoted, 1 / files.length);
      else signals.frame = Math.max(signals.frame, 1 / (1 + depth / 2) / files.length);
      candidate.frameLine ??= line;
    }
    if (line !== undefined && files.length > 0) depth++;
  }
}

function addHistory({ history }: Project, terms: WeighedTerm[], byPath: Map<string, Noted>): void {
  const title = terms.filter(({ isInTitle }) => isInTitle);
  const likeness = (subject: Set<number>): number =>
    title.reduce((sum, { term, inTitle }) => (subject.has(term) ? sum + inTitle : sum), 0);
  for (const [path, { churn, subjects }] of history) {
    const signals = byPath.get(path)?.signals;
    if (!signals) continue;
    signals.churn = Math.log(1 + 3 * churn);
    signals.history = Math.max(...subjects.map(likeness));
  }
}

/** The best `most`, best first. It keeps a short sorted list, since sorting every file would take longer than all else. */
function bestBy<T>(all: T[], most: number, valueOf: (one: T) => number): { one: T; value: number }[] {
  const best: { one: T; value: number }[] = [];
  for (const one of all) {
    const value = valueOf(one);
    if (best.length === most && value <= best[most - 1]!.value) continue;
    best.splice(best.findLastIndex((other) => other.value >= value) + 1, 0, { one, value });
    if (best.length > most) best.pop();
  }
  return best;
}

/** A report often describes the caller, or its test, while the fault is in what that imports. */
function addImports(candidates: Noted[], lookup: PathLookup, byPath: Map<string, Noted>): void {
  const importers = bestBy(
    candidates,
    IMPORTERS,
    ({ signals: s }) => 1.5 * s.text + s.bodyText + s.name / 2 + s.frame,
  );
  const top = importers[0]?.value || 1;
  for (const {
    one: { entry },
    value,
  } of importers) {
    const files = new Set(lookup.importedBy(entry));
    const share = (value / top) ** 3 / Math.sqrt(files.size);
    for (const candidate of [...files].flatMap((file) => byPath.get(file) ?? [])) {
      if (share <= candidate.signals.imported) continue;
      candidate.signals.imported = share;
      candidate.importedBy = entry.path;
    }
  }
}

export function weightsFor({ hasBody, isTrace }: Question): Weights {
  if (isTrace) return FOR_A_TRACE;
  return hasBody ? FOR_A_REPORT : FOR_ONE_LINE;
}

export function* rankFiles(
  question: Question,
  project: Project,
  most: number,
  weights = weightsFor(question),
): InSteps<RankedFile[]> {
  const { candidates, terms } = yield* candidatesFor(question, project.index.entries);
  const lookup = yield* project.index.lookup();
  const byPath = new Map<string, Noted>();
  for (const candidate of candidates) byPath.set(candidate.entry.path, candidate);
  // A frame counts although its file has none of the words, as `a.py` may not.
  for (const file of question.paths.flatMap(({ steps }) => lookup.filesAt(steps))) {
    const entry = project.index.get(file);
    if (!entry || byPath.has(file)) continue;
    const candidate = { entry, signals: noSignals(), matches: new Int32Array() };
    candidates.push(candidate);
    byPath.set(file, candidate);
  }
  yield;
  addQuotedPaths(question, lookup, byPath);
  addHistory(project, terms, byPath);
  addImports(candidates, lookup, byPath);
  for (const path of project.inUse.keys()) {
    const candidate = byPath.get(path);
    if (candidate) candidate.signals.inUse = 1;
  }
  yield;

  function score({ entry: { role }, signals }: Candidate): number {
    // To name a file in a line is to ask for it, whatever its kind.
    const isNamed = !question.hasBody && signals.quoted + signals.frame > 0;
    const forRole = question.wantedRoles.includes(role) ? WANTED_ROLE : isNamed ? 0 : weights.roles[role];
    return scoreOf(signals, weights) + forRole;
  }
  return bestBy<Noted>(candidates, most, score).map(({ one, value }) => ({
    path: one.entry.path,
    score: value,
    reason: reasonFor(one, terms, project.inUse.get(one.entry.path)),
    isStrong: isStrong(one, terms),
  }));
}
