// The signals that come from a question's words.
import type { InSteps } from '../../pace';
import { COUNT, DEFINED, IN_DEFINITION, IN_FOLDER, IN_NAME, type Entry } from './entry';
import { matchesOf, termIndexOf } from './matches';
import type { AskedTerm, Question } from './question';
import { noSignals, type Signals } from './signals';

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
