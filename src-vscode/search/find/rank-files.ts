// Ranks a folder's files for a question, and says why each is there.
import type { InSteps } from '../../pace';
import type { Question } from './question';
import { scoreByWords, weightsFor, worthOfDefining, type ScoredFile, type WeighedTerm } from './signals';
import { COUNT, DEFINED, IN_DEFINITION, IN_FOLDER, IN_NAME, termIndexOf } from './word-index';
import type { WordIndex } from './word-index';
import { stemOf } from './words';

/** A kind of file that the words ask for, as in "tests for the cart", starts this far ahead of source. */
const WANTED_ROLE = 1;

interface IndexedFolder {
  index: WordIndex;
  /** By path: `open`, or `changed`. */
  inUse: Map<string, string>;
}

interface RankedFile {
  path: string;
  score: number;
  /** Why it is there, in a few words. */
  reason: string;
  /** There is enough for it to be offered unasked. */
  isStrong: boolean;
}

/** How surely a question names a file by its path, from 0 to 1: in its text, and in a frame of a stack trace. */
interface Naming {
  quoted: number;
  frame: number;
  /** Of the innermost such frame. */
  line?: number;
}

export function* rankFiles(
  question: Question,
  { index, inUse }: IndexedFolder,
  most: number,
  weights = weightsFor(question),
): InSteps<RankedFile[]> {
  const { files, terms } = yield* scoreByWords(question, index, weights);
  const namings = namingsIn(question, index);
  // A named file counts although it has none of the words, as `a.py` may not.
  const wordless = new Set(namings.keys());
  for (const { entry } of files) wordless.delete(entry.path);
  for (const path of wordless) {
    const entry = index.get(path);
    if (entry) files.push({ entry, matches: [], score: 0 });
  }
  yield;

  for (const file of files) {
    const { path, role } = file.entry;
    const naming = namings.get(path);
    if (naming) file.score += weights.quoted * naming.quoted + weights.frame * naming.frame;
    if (inUse.has(path)) file.score += weights.inUse;
    // A question of one line that names a file asks for it, be it a test or a doc.
    if (question.wantedRoles.includes(role)) file.score += WANTED_ROLE;
    else if (question.hasBody || !naming) file.score += weights.roles[role];
  }
  yield;
  files.sort((a, b) => b.score - a.score);
  return files.slice(0, most).map((file) => {
    const { path } = file.entry;
    const naming = namings.get(path);
    const reason = reasonFor(file, terms, naming, inUse.get(path));
    return { path, score: file.score, reason, isStrong: isStrong(file, terms, naming) };
  });
}

/** By path. A path that fits three files counts a third for each, and an outer frame less than an inner one. */
function namingsIn({ paths }: Question, index: WordIndex): Map<string, Naming> {
  const namings = new Map<string, Naming>();
  if (paths.length === 0) return namings;
  const byName = new Map(paths.map(({ steps }) => [steps.at(-1), [] as string[]]));
  for (const { path } of index.entries)
    byName.get(path.slice(path.lastIndexOf('/') + 1).toLowerCase())?.push(path);
  // Frames in libraries lead to no file, and do not count for depth.
  let depth = 0;
  for (const { steps, line } of paths) {
    const files = endingIn(steps, byName.get(steps.at(-1)) ?? []);
    for (const file of files) {
      const naming = namings.get(file) ?? { quoted: 0, frame: 0, line };
      if (line === undefined) naming.quoted = Math.max(naming.quoted, 1 / files.length);
      else naming.frame = Math.max(naming.frame, 1 / (1 + depth / 2) / files.length);
      namings.set(file, naming);
    }
    if (line !== undefined && files.length > 0) depth++;
  }
  return namings;
}

/** Those of `files` that end in the most of `steps`. Only the end counts, as a trace may come from another machine. */
function endingIn(steps: string[], files: string[]): string[] {
  const counts = files.map((file) => agreeingSteps(file, steps));
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  return files.filter((_, at) => counts[at] === most);
}

const LIBRARY_FOLDER = /^(?:(?:site|dist)-packages|node_modules|gems|python\d.*|registry|mod)$/;

/**
 * How many last steps the two share. The name alone is enough only when one of them has no folder, and never in a
 * library: `/usr/lib/python3/utils.py` is not the project's `utils.py`.
 */
function agreeingSteps(path: string, steps: string[]): number {
  const own = path.toLowerCase().split('/');
  const shorter = Math.min(own.length, steps.length);
  let count = 0;
  while (count < shorter && own.at(-1 - count) === steps.at(-1 - count)) count++;
  const isAlone = shorter === 1 && !steps.some((step) => LIBRARY_FOLDER.test(step));
  return count > 1 || isAlone ? count : 0;
}

const WORDS_QUOTED = 3;
/** A signal that is 1 when strong is worth a mention from here. */
const NOTABLE = 0.25;
/** The rarity of a word that half of the files have. That a path has such a word tells nothing. */
const LEAST_RARITY = 0.7;

/** The question's terms that the file has in one of the ways in `flags`, the most telling first. */
function termsWith({ matches }: ScoredFile, terms: WeighedTerm[], flags: number): WeighedTerm[] {
  const found = matches.filter((match) => match & flags).map((match) => terms[termIndexOf(match)]!);
  return found.sort((a, b) => Number(b.isInTitle) - Number(a.isInTitle) || b.rarity - a.rarity);
}

const definedIn = (file: ScoredFile, terms: WeighedTerm[]): WeighedTerm[] =>
  termsWith(file, terms, DEFINED).filter((term) => worthOfDefining(term) > NOTABLE);

/** `defines parseHeader · mentions retry, limit · open` */
function reasonFor(file: ScoredFile, terms: WeighedTerm[], naming?: Naming, use?: string): string {
  const reasons: string[] = [];
  const quoted: string[] = [];
  function quote(verb: string, found: WeighedTerm[]): void {
    const words: string[] = [];
    for (const { word } of found) {
      // After `parseHeader`, `header` says nothing new.
      const isRepeat = [...quoted, ...words].some((other) =>
        other.toLowerCase().includes(word.toLowerCase()),
      );
      if (!isRepeat && words.length < WORDS_QUOTED) words.push(word);
    }
    quoted.push(...words);
    if (words.length > 0) reasons.push(`${verb} ${words.join(', ')}`);
  }
  const inPath = termsWith(file, terms, IN_NAME | IN_FOLDER);
  const tellingInPath = inPath.filter(({ isInTitle, rarity }) => isInTitle && rarity > LEAST_RARITY);
  if (naming)
    reasons.push(naming.line === undefined ? 'named in the text' : `in the trace, line ${naming.line}`);
  quote('defines', definedIn(file, terms));
  quote('path has', tellingInPath);
  quote('mentions', termsWith(file, terms, COUNT));
  if (reasons.length === 0) quote('path has', inPath);
  if (use) reasons.push(use);
  return reasons.join(' · ');
}

/** The share of a question's words, by rarity, that a file must have to be offered for its words alone. */
const STRONG_SHARE = 0.6;
/** What people say to a model about any code. Such a word still ranks, but is no reason to offer a file. */
const CHAT_WORDS = `again answer better change check class error example fail function give good idea look main mean method name new
  next ok point question result return review right run show slow start step tell test thing time unit value write`;
const CHAT_STEMS = new Set(CHAT_WORDS.split(/\s+/).map(stemOf));

/**
 * Some file of any project has the words of "a poem about the total eclipse". So words alone are strong only when a
 * file has most of them, and one is in its name or two are in the names that it defines.
 */
function isStrong(file: ScoredFile, terms: WeighedTerm[], naming?: Naming): boolean {
  if (naming && naming.frame + naming.quoted > NOTABLE) return true;
  if (definedIn(file, terms).some(({ isCode }) => isCode)) return true;
  const isAsked = ({ isInOpening, stem }: WeighedTerm): boolean => isInOpening && !CHAT_STEMS.has(stem);
  const askedWith = (flags: number): WeighedTerm[] => termsWith(file, terms, flags).filter(isAsked);
  const rarityOf = (some: WeighedTerm[]): number => some.reduce((sum, { rarity }) => sum + rarity, 0);
  const had = askedWith(COUNT | IN_NAME | IN_FOLDER);
  const share = rarityOf(had) / rarityOf(terms.filter(isAsked));
  if (askedWith(IN_NAME).length > 0) return share >= (had.length > 1 ? STRONG_SHARE / 2 : STRONG_SHARE);
  return askedWith(IN_DEFINITION).length > 1 && share >= STRONG_SHARE;
}
