// What a project's last commits say of its files.
import type { InSteps } from '../../pace';
import type { Question } from './question';
import {
  candidatesFor,
  definitionWeightOf,
  FOR_A_REPORT,
  FOR_A_TRACE,
  FOR_ONE_LINE,
  noSignals,
  scoreOf,
  type Candidate,
  type WeighedTerm,
  type Weights,
} from './signals';
import {
  COUNT,
  DEFINED,
  IN_DEFINITION,
  IN_FOLDER,
  IN_NAME,
  termIndexOf,
  type PathLookup,
  type WordIndex,
} from './word-index';
import { cutIntoTerms, termOfName } from './words';

/** A commit to more files than this is a sweep, whose subject says little of any one. */
const MAX_FILES = 10;
/** The commit that is this far back counts half as much as the last. */
const HALF_AGE = 10;

export interface FileHistory {
  churn: number;
  /** The terms of each subject. */
  subjects: Set<number>[];
}

/** By path. `commits` are the newest first, and their subjects are masked. */
export function historyOf(commits: { subject: string; files: string[] }[]): Map<string, FileHistory> {
  const history = new Map<string, FileHistory>();
  commits.forEach(({ subject, files }, age) => {
    if (files.length > MAX_FILES) return;
    const terms = new Set<number>();
    cutIntoTerms(subject, (term) => terms.add(term));
    for (const file of files) {
      const own = history.get(file) ?? { churn: 0, subjects: [] };
      own.churn += 1 / (1 + age / HALF_AGE);
      own.subjects.push(terms);
      history.set(file, own);
    }
  });
  return history;
}

// Ranks a folder's files for a question: what its words say, and then what the project says.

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

// Why a file is in the list, and whether that is enough to offer it unasked.

const WORDS_QUOTED = 3;
/** A signal of about 1 that is worth a mention. */
const NOTABLE = 0.25;
/** The share of a question's words, by rarity, that a file must have to be offered for its words alone. */
const STRONG_SHARE = 0.6;

export interface Noted extends Candidate {
  frameLine?: number;
  importedBy?: string;
}

/** What people say to a model about any code. Such a word still ranks, but is no reason to offer a file. */
const CHAT_WORDS = `again answer better change check class error example fail function give good idea look main mean method name new
  next ok point question result return review right run show slow start step tell test thing time unit value write`;
const CHAT_TERMS = new Set(CHAT_WORDS.split(/\s+/).map(termOfName));
/** A word that half of the files have in their paths tells nothing. */
const LEAST_RARITY = 0.7;

/** The question's terms that the file has in this way, the most telling first. */
function termsWith({ matches }: Candidate, terms: WeighedTerm[], flags: number): WeighedTerm[] {
  const found = Array.from(matches).flatMap((match) =>
    match & flags ? (terms[termIndexOf(match)] ?? []) : [],
  );
  return found.sort((a, b) => Number(b.isInTitle) - Number(a.isInTitle) || b.rarity - a.rarity);
}

const definedIn = (candidate: Candidate, terms: WeighedTerm[]): WeighedTerm[] =>
  termsWith(candidate, terms, DEFINED).filter((term) => definitionWeightOf(term) > NOTABLE);

/** `defines parseHeader · mentions retry, limit · open` */
export function reasonFor(candidate: Noted, terms: WeighedTerm[], use?: string): string {
  const { signals, frameLine, importedBy } = candidate;
  const reasons: string[] = [];
  const quoted: string[] = [];
  function quote(verb: string, found: WeighedTerm[]): void {
    const words: string[] = [];
    for (const { word } of found) {
      const isRepeat = [...quoted, ...words].some((other) =>
        other.toLowerCase().includes(word.toLowerCase()),
      );
      if (!isRepeat && words.length < WORDS_QUOTED) words.push(word);
    }
    quoted.push(...words);
    if (words.length > 0) reasons.push(`${verb} ${words.join(', ')}`);
  }
  if (frameLine !== undefined) reasons.push(`in the trace, line ${frameLine}`);
  else if (signals.quoted > 0) reasons.push('named in the text');
  quote('defines', definedIn(candidate, terms));
  quote(
    'path has',
    termsWith(candidate, terms, IN_NAME | IN_FOLDER).filter(
      ({ isInTitle, rarity }) => isInTitle && rarity > LEAST_RARITY,
    ),
  );
  quote('mentions', termsWith(candidate, terms, COUNT));
  if (reasons.length === 0) quote('path has', termsWith(candidate, terms, IN_NAME | IN_FOLDER));
  if (importedBy && signals.imported > NOTABLE) reasons.push(`imported by ${importedBy.split('/').at(-1)}`);
  if (use) reasons.push(use);
  return reasons.join(' · ');
}

/** Ordinary words are in some file of any project, so they count only when most of them meet in names that one has. */
export function isStrong(candidate: Candidate, terms: WeighedTerm[]): boolean {
  const { signals } = candidate;
  if (signals.frame + signals.quoted > NOTABLE) return true;
  if (definedIn(candidate, terms).some(({ isCode }) => isCode)) return true;
  const isAsked = ({ isInOpening, isJoined, term }: WeighedTerm): boolean =>
    isInOpening && !isJoined && !CHAT_TERMS.has(term);
  const rarityOf = (some: WeighedTerm[]): number =>
    some.filter(isAsked).reduce((sum, { rarity }) => sum + rarity, 0);
  const had = termsWith(candidate, terms, COUNT | IN_NAME | IN_FOLDER).filter(isAsked);
  const inNames = termsWith(candidate, terms, IN_DEFINITION | IN_NAME).filter(isAsked).length;
  const isNamedForIt = termsWith(candidate, terms, IN_NAME).some(isAsked);
  const share = rarityOf(had) / rarityOf(terms);
  if (isNamedForIt) return share >= STRONG_SHARE || (had.length > 1 && share >= STRONG_SHARE / 2);
  return inNames > 1 && share >= STRONG_SHARE;
}
