// What speaks for a file, and how much. The weights were fitted on public bug reports and commit subjects; the
// method, and what each adds, are in docs/finding.md.
import type { InSteps } from '../../pace';
import type { AskedTerm, Question } from './question';
import type { Role } from './roles';
import {
  COUNT,
  DEFINED,
  IN_DEFINITION,
  IN_FOLDER,
  IN_NAME,
  matchesOf,
  termIndexOf,
  type Entry,
} from './word-index';

/** The title is a question's first line. Each signal is about 1 when it is strong. */
export interface Signals {
  /** BM25 of the title's words. */
  text: number;
  /** How much of the title it has at all, however long the file is. */
  coverage: number;
  /** It is among the very few files that have one of them. */
  rareWord: number;
  /** It defines a name that the title holds, or names that are made of its words. */
  defines: number;
  definesParts: number;
  /** Its name, or a folder on its path, has such a word. */
  name: number;
  folder: number;
  /** Its path has the `parser` of `parser: …` or `fix(parser): …`. */
  scope: number;
  /** The same for all of a longer text, and for its opening. */
  bodyText: number;
  openingText: number;
  bodyParts: number;
  bodyName: number;
  /** The text quotes its path, or a stack trace passes through it. */
  quoted: number;
  frame: number;
  /** One of the best files imports it. */
  imported: number;
  /** A recent commit to it had such words in its subject; it is changed often. */
  history: number;
  churn: number;
  /** It is open, or has changes that are not committed. */
  inUse: number;
  size: number;
  /** An `index.ts` or `__init__.py`, which names much and does little. */
  isIndex: number;
}

export type Weights = Signals & { roles: Record<Role, number> };

export const noSignals = (): Signals => ({
  text: 0,
  coverage: 0,
  rareWord: 0,
  defines: 0,
  definesParts: 0,
  name: 0,
  folder: 0,
  scope: 0,
  bodyText: 0,
  openingText: 0,
  bodyParts: 0,
  bodyName: 0,
  quoted: 0,
  frame: 0,
  imported: 0,
  history: 0,
  churn: 0,
  inUse: 0,
  size: 0,
  isIndex: 0,
});

const ROLES = { source: 0, example: -2.5, other: -3, generated: -3.5, docs: -4.5, test: -4.5 };

export const FOR_ONE_LINE: Weights = {
  ...noSignals(),
  text: 2.6,
  coverage: 1,
  rareWord: 2.1,
  defines: 1.5,
  definesParts: 0.7,
  name: 1.5,
  folder: 2.6,
  scope: 2.7,
  quoted: 5,
  frame: 6,
  imported: 0.4,
  history: 1.7,
  churn: 0.6,
  inUse: 0.7,
  size: 0.2,
  isIndex: -1.2,
  roles: ROLES,
};

export const FOR_A_REPORT: Weights = {
  ...noSignals(),
  text: 1.8,
  coverage: 0.4,
  rareWord: 1.2,
  defines: 1.4,
  definesParts: 0.5,
  folder: 3,
  scope: 1.1,
  bodyText: 2.1,
  openingText: 1.3,
  bodyParts: 1.2,
  bodyName: 1,
  quoted: 1.5,
  frame: 3.5,
  imported: 2.5,
  inUse: 0.7,
  size: -0.25,
  isIndex: -0.9,
  roles: ROLES,
};

export const FOR_A_TRACE: Weights = { ...FOR_A_REPORT, frame: 12 };

/** Written out, since this runs for thousands of files at each key. */
export const scoreOf = (s: Signals, w: Weights): number =>
  s.text * w.text +
  s.coverage * w.coverage +
  s.rareWord * w.rareWord +
  s.defines * w.defines +
  s.definesParts * w.definesParts +
  s.name * w.name +
  s.folder * w.folder +
  s.scope * w.scope +
  s.bodyText * w.bodyText +
  s.openingText * w.openingText +
  s.bodyParts * w.bodyParts +
  s.bodyName * w.bodyName +
  s.quoted * w.quoted +
  s.frame * w.frame +
  s.imported * w.imported +
  s.history * w.history +
  s.churn * w.churn +
  s.inUse * w.inUse +
  s.size * w.size +
  s.isIndex * w.isIndex;

// The signals that come from a question's words.

const FILES_BETWEEN_PAUSES = 256;
/** A word that a report repeats counts more, up to this many times. */
const MAX_REPEATS = 8;

export interface WeighedTerm extends AskedTerm {
  /** Its inverse document frequency. */
  rarity: number;
  /** Its share of the title, and its weight in the whole text. */
  inTitle: number;
  inBody: number;
  /** How many source files have it, how many files define it, and how many are named by it. */
  sources: number;
  definers: number;
  namesakes: number;
}

export interface Candidate {
  entry: Entry;
  signals: Signals;
  /** As in `Matches.found`. */
  matches: Int32Array;
}

const rarityOf = (having: number, all: number): number => Math.log(1 + (all - having + 0.5) / (having + 0.5));

/** BM25's share of a term that a file has `count` times, in a file of `size` times the usual length. */
const saturated = (count: number, size: number, k1: number, b: number): number =>
  count / (count + k1 * (1 - b + b * size));

/** Rarity is judged half among source files, since a changelog and the tests have nearly every word. */
function* weigh(
  question: Question,
  candidates: Candidate[],
  entries: Entry[],
  fileCounts: Int32Array,
): InSteps<WeighedTerm[]> {
  const terms = question.terms.map((term) => ({
    ...term,
    rarity: 0,
    inTitle: 0,
    inBody: 0,
    sources: 0,
    definers: 0,
    namesakes: 0,
  }));
  for (const [at, { entry, matches }] of candidates.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) yield;
    countIn(entry, matches, terms);
  }
  const sources = entries.filter(({ role }) => role === 'source').length;
  terms.forEach((term, index) => {
    term.rarity = (rarityOf(fileCounts[index] ?? 0, entries.length) + rarityOf(term.sources, sources)) / 2;
  });
  const titleLength =
    Math.hypot(
      ...terms.map(({ isInTitle, rarity }, index) => (isInTitle && fileCounts[index] ? rarity : 0)),
    ) || 1;
  for (const term of terms) {
    if (term.isInTitle) term.inTitle = term.rarity / titleLength;
    if (question.hasBody) term.inBody = term.rarity * Math.sqrt(Math.min(term.count, MAX_REPEATS));
  }
  return terms;
}

function countIn({ role }: Entry, matches: Int32Array, terms: WeighedTerm[]): void {
  if (role === 'test') return;
  for (let at = 0; at < matches.length; at++) {
    const match = matches[at]!;
    const term = terms[termIndexOf(match)]!;
    if (match & DEFINED) term.definers++;
    if (role !== 'source') continue;
    term.sources++;
    if (match & IN_NAME) term.namesakes++;
  }
}

/** `parse` may be just a word, while `parse()` is a name. */
export const definitionWeightOf = ({ isName, isCode, definers }: WeighedTerm): number =>
  isName ? (isCode ? 1 : 0.3) / Math.sqrt(definers || 1) : 0;

function addTitleSignals(signals: Signals, match: number, term: WeighedTerm, size: number): void {
  // A word in its name counts as one in its text.
  const count = match & COUNT || Number((match & IN_NAME) > 0);
  if (count > 0) {
    signals.text += term.inTitle * saturated(count, size, 4, 0.75);
    signals.coverage += term.inTitle;
    signals.rareWord = Math.max(signals.rareWord, (term.isCode ? 1 : 0.4) / (term.sources || 1));
  }
  if (match & DEFINED) signals.defines += definitionWeightOf(term);
  if (match & IN_DEFINITION) signals.definesParts += term.inTitle;
  if (match & IN_NAME) signals.name += (term.isName ? 1 : 0.5) / Math.sqrt(term.namesakes || 1);
  if (match & IN_FOLDER) signals.folder += term.inTitle;
  if (match & (IN_NAME | IN_FOLDER)) signals.scope += term.inScope;
}

function addBodySignals(signals: Signals, match: number, term: WeighedTerm, size: number): void {
  const count = match & COUNT;
  signals.bodyText += term.inBody * saturated(count, size, 1.5, 0.9);
  if (term.isInOpening) signals.openingText += term.inBody * saturated(count, size, 2, 0.8);
  if (match & IN_DEFINITION) signals.bodyParts += term.inBody;
  if (match & IN_NAME)
    signals.bodyName += Math.sqrt(Math.min(term.count, MAX_REPEATS) / (term.namesakes || 1));
}

function addSignals({ entry, signals, matches }: Candidate, terms: WeighedTerm[], usualLength: number): void {
  const size = entry.length / usualLength;
  signals.size = Math.log(1 + size);
  signals.isIndex = Number(entry.isIndex);
  for (let at = 0; at < matches.length; at++) {
    const match = matches[at]!;
    const term = terms[termIndexOf(match)]!;
    if (term.isInTitle) addTitleSignals(signals, match, term, size);
    if (term.inBody > 0) addBodySignals(signals, match, term, size);
  }
}

/** A longer text gives larger sums, so each is taken as a share of the best file's. One name alone is not yet the best. */
function* scaleBodySignals(candidates: Candidate[]): InSteps<void> {
  const most = { bodyText: 1e-9, openingText: 1e-9, bodyParts: 1e-9, bodyName: 2 };
  for (const key of ['bodyText', 'openingText', 'bodyParts', 'bodyName'] as const) {
    yield;
    for (const { signals } of candidates) most[key] = Math.max(most[key], signals[key]);
    for (const { signals } of candidates) signals[key] /= most[key];
  }
}

/** The files that have any of the question's words. */
export function* candidatesFor(
  question: Question,
  entries: Entry[],
): InSteps<{ candidates: Candidate[]; terms: WeighedTerm[] }> {
  const { found, starts, fileCounts } = yield* matchesOf(
    question.terms.map(({ term }) => term),
    entries,
  );
  const candidates: Candidate[] = [];
  for (const [file, entry] of entries.entries()) {
    if (file % FILES_BETWEEN_PAUSES === 0) yield;
    const start = starts[file] ?? 0;
    const end = starts[file + 1] ?? 0;
    if (end > start) candidates.push({ entry, signals: noSignals(), matches: found.subarray(start, end) });
  }
  const terms = yield* weigh(question, candidates, entries, fileCounts);
  const sources = entries.filter(({ role }) => role === 'source');
  const usual = sources.length > 0 ? sources : entries;
  const usualLength = usual.reduce((sum, { length }) => sum + length, 0) / usual.length || 1;
  for (const [at, candidate] of candidates.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) yield;
    addSignals(candidate, terms, usualLength);
  }
  if (question.hasBody) yield* scaleBodySignals(candidates);
  return { candidates, terms };
}
