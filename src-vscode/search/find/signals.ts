// Scores files by the words of a question. Each signal is about 1 when it is strong, and a score is their weighted sum.
//
// For "parser: crash in readHeader()", src/parser.ts scores for its text, which has `crash` and `header`, for defining
// `readHeader`, for its name, and for the scope before the colon. test/parser.test.ts has most of that too, but starts
// 4.5 behind. The weights were fitted as docs/finding.md tells, then rounded and adjusted by judgement.
// `npm run bench:find -- --signals` shows what each signal is worth.
import type { InSteps } from '../../pace';
import type { AskedTerm, Question } from './question';
import { COUNT, DEFINED, IN_DEFINITION, IN_FOLDER, IN_NAME, termIndexOf } from './word-index';
import type { FileMatches, WordIndex } from './word-index';
import { formsOf } from './words';

/** The title is a question's first line. The body is all of a question that has more lines. */
const FOR_ONE_LINE = {
  /** BM25 of the title's words in the file's text. */
  text: 6,
  /** The file defines a name that the title holds. */
  defines: 2,
  /** The file's name has a word of the title. */
  name: 1.5,
  /** A folder on its path has one. */
  folder: 1.5,
  /** Its path has the `parser` of `parser: …` or `fix(parser): …`. */
  scope: 4,
  /** BM25 of the body's words in the file's text. */
  bodyText: 0,
  /** The names that the file defines are made of the body's words. */
  bodyNames: 0,
  /** The question quotes the file's path. */
  quoted: 5,
  /** A stack trace passes through the file. */
  frame: 6,
  /** It is open, or has changes that are not committed. */
  inUse: 0.7,
  /** BM25 favours short files, while a long one is where more of the work is done. */
  size: 1,
  /** An `index.ts` or `__init__.py`, which names much and does little. */
  isIndex: 0,
  roles: { source: 0, example: -2.5, other: -3, generated: -3.5, docs: -4.5, test: -4.5 },
};

type Weights = typeof FOR_ONE_LINE;

const FOR_A_REPORT: Weights = {
  ...FOR_ONE_LINE,
  text: 2.2,
  defines: 1.4,
  name: 0,
  folder: 3,
  scope: 1.1,
  bodyText: 3.4,
  bodyNames: 1.7,
  quoted: 1.5,
  frame: 3.5,
  size: 0,
  isIndex: -0.9,
};

export function weightsFor({ hasBody, isTrace }: Question): Weights {
  if (isTrace) return { ...FOR_A_REPORT, frame: 12 };
  return hasBody ? FOR_A_REPORT : FOR_ONE_LINE;
}

const FILES_BETWEEN_PAUSES = 256;
/** A word that a report repeats counts more, up to this many times. */
const MAX_REPEATS = 8;

export interface WeighedTerm extends AskedTerm {
  /** How many files have it, and how many of those are source. */
  files: number;
  sources: number;
  /** How many files define it, and how many source files have it in their names. Tests do not count. */
  definers: number;
  namesakes: number;
  /** Its inverse document frequency. */
  rarity: number;
  /** Its share of the title, and its weight in the body. */
  inTitle: number;
  inBody: number;
}

export interface ScoredFile extends FileMatches {
  score: number;
}

/** The files that have any of the question's words, scored by those and by their size. */
export function* scoreByWords(
  question: Question,
  index: WordIndex,
  weights: Weights,
): InSteps<{ files: ScoredFile[]; terms: WeighedTerm[] }> {
  const { entries } = index;
  const sources = entries.filter(({ role }) => role === 'source');
  const usual = sources.length > 0 ? sources : entries;
  const usualLength = usual.reduce((sum, { length }) => sum + length, 0) / usual.length || 1;
  const matching = yield* index.filesWith(question.terms.map(({ word }) => formsOf(word)));
  const terms = yield* countFiles(question, matching);
  weigh(terms, entries.length, sources.length);

  const files: (ScoredFile & { bodyText: number; bodyNames: number })[] = [];
  // A longer body gives larger sums, so each is taken as a share of the best file's.
  let bestText = Number.EPSILON;
  let bestNames = Number.EPSILON;
  for (const { entry, matches } of matching) {
    if (files.length % FILES_BETWEEN_PAUSES === 0) yield;
    const size = entry.length / usualLength;
    let score = weights.size * Math.log(1 + size) + (entry.isIndex ? weights.isIndex : 0);
    let bodyText = 0;
    let bodyNames = 0;
    for (const match of matches) {
      const term = terms[termIndexOf(match)]!;
      if (term.isInTitle) score += scoreOfTitleWord(match, term, size, weights);
      bodyText += term.inBody * saturated(match & COUNT, size, 1.5, 0.9);
      if (match & IN_DEFINITION) bodyNames += term.inBody;
    }
    bestText = Math.max(bestText, bodyText);
    bestNames = Math.max(bestNames, bodyNames);
    files.push({ entry, matches, score, bodyText, bodyNames });
  }
  for (const file of files) {
    file.score += (weights.bodyText * file.bodyText) / bestText;
    file.score += (weights.bodyNames * file.bodyNames) / bestNames;
  }
  return { files, terms };
}

function* countFiles(question: Question, matching: FileMatches[]): InSteps<WeighedTerm[]> {
  const zeros = { files: 0, sources: 0, definers: 0, namesakes: 0, rarity: 0, inTitle: 0, inBody: 0 };
  const terms = question.terms.map((term) => ({ ...term, ...zeros }));
  for (const [at, { entry, matches }] of matching.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) yield;
    for (const match of matches) {
      const term = terms[termIndexOf(match)]!;
      term.files++;
      if (match & DEFINED && entry.role !== 'test') term.definers++;
      if (entry.role !== 'source') continue;
      term.sources++;
      if (match & IN_NAME) term.namesakes++;
    }
  }
  return terms;
}

const rarityOf = (having: number, all: number): number => Math.log(1 + (all - having + 0.5) / (having + 0.5));

function weigh(terms: WeighedTerm[], allFiles: number, allSources: number): void {
  for (const term of terms) {
    // Half of it is judged among source files alone, since a changelog and the tests have nearly every word.
    term.rarity = (rarityOf(term.files, allFiles) + rarityOf(term.sources, allSources)) / 2;
    term.inBody = term.rarity * Math.sqrt(Math.min(term.count, MAX_REPEATS));
  }
  const title = terms.filter(({ isInTitle, files }) => isInTitle && files > 0);
  const titleLength = Math.hypot(...title.map(({ rarity }) => rarity));
  for (const term of title) term.inTitle = term.rarity / titleLength;
}

/** BM25's share of a term that a file has `count` times, in a file of `size` times the usual length. */
const saturated = (count: number, size: number, k1: number, b: number): number =>
  count / (count + k1 * (1 - b + b * size));

/** What it is worth that a file defines the term. `parse` may be just a word, while `parse()` is a name. */
export function worthOfDefining({ isName, isCode, definers }: WeighedTerm): number {
  if (!isName) return 0;
  return (isCode ? 1 : 0.3) / Math.sqrt(definers || 1);
}

function scoreOfTitleWord(match: number, term: WeighedTerm, size: number, weights: Weights): number {
  // A word that only the file's name has counts as once in its text.
  const count = match & COUNT || Number((match & IN_NAME) > 0);
  let score = weights.text * term.inTitle * saturated(count, size, 4, 0.75);
  if (match & DEFINED) score += weights.defines * worthOfDefining(term);
  if (match & IN_NAME) score += (weights.name * (term.isName ? 1 : 0.5)) / Math.sqrt(term.namesakes || 1);
  if (match & IN_FOLDER) score += weights.folder * term.inTitle;
  if (match & (IN_NAME | IN_FOLDER)) score += weights.scope * term.inScope;
  return score;
}
