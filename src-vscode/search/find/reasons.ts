// Why a file is in the list, and whether that is enough to offer it unasked.
import { COUNT, DEFINED, IN_DEFINITION, IN_FOLDER, IN_NAME } from './entry';
import { termIndexOf } from './matches';
import { definitionWeightOf, type Candidate, type WeighedTerm } from './word-signals';
import { termOfName } from './words';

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
