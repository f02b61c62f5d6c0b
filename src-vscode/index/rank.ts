// Ranks paths for a query. For "cart": cart.py, then cart_test.py, then cart/index.ts. Within each such tier, the
// places of the letters decide, as `fuzzy.ts` scores them.
import {
  advance,
  align,
  bestAlignment,
  ceilingsAfter,
  keyOf,
  leftBefore,
  lettersOf,
  offsetsOf,
  scoreOf,
  startsWord,
  type Alignment,
  type Key,
} from './fuzzy';
import { packNames, type FolderNames, type NamePack } from './packed-names';

export interface Hit {
  folder: FolderNames;
  name: string;
  score: number;
}

/** For a folder's path, the names in it that are open or recent, each with a weight from 0 to 1. */
export type Boosts = Map<string, Map<string, number>>;

// Each tier beats all of the one below, whatever the letters, the length and the boost.
const TIER = 10_000;
const IN_PATH = TIER; // "cart" in cart/index.ts
const IN_NAME = 2 * TIER; // "cart" in cart_test.py
const WHOLE_STEM = 3 * TIER; // "cart" in cart.py
export const WHOLE_NAME = 4 * TIER; // "cart.py" in cart.py
// Length only settles ties: forty letters of path cost one point, an eighth of a word start.
const LENGTH = 1 / 40;
// For "index": an open deep/index.ts beats a closed index.ts. For "us": an open status.ts still loses to user.ts.
const BOOST = 6;

const join = (folder: Key, name: Key): Key => ({
  text: folder.text + name.text,
  folded: folder.folded + name.folded,
});

/** Whether the folder from `start` to `end` ends in these whole steps. `web/src/` ends in `src/`, and not `rc/`. */
function endsWithSteps(steps: string, folded: string, start: number, end: number): boolean {
  if (!steps) return true;
  const at = end - steps.length;
  const startsStep = at === start || (at > start && folded[at - 1] === '/');
  return startsStep && folded.startsWith(steps, at);
}

/** The tier of the name from `start` to `end`, if it is all of `wanted` or that and an extension. Otherwise 0. */
function wholeTier(wanted: string, folded: string, start: number, end: number): number {
  const after = start + wanted.length;
  // This one letter turns most names away, and far more cheaply than `startsWith`.
  const next = after < end ? folded[after] : '/';
  if (after > end || (next !== '/' && next !== '.') || !folded.startsWith(wanted, start)) return 0;
  const rest = folded.slice(after, end);
  if (rest === '' || rest === '/') return WHOLE_NAME;
  const isOneExtension = rest.lastIndexOf('.') === 0 && !rest.includes('/');
  return isOneExtension ? WHOLE_STEM : 0;
}

/** Keeps the best `limit` names of all the packs that it is shown. */
export class Ranking {
  /** Best first. */
  readonly hits: Hit[] = [];
  private readonly query: string;
  private readonly letters: number;
  /** The letters of the query from each offset on. */
  private readonly lettersFrom: Int32Array;
  /** The most that the places of the query's letters can add to a score. */
  private readonly ceiling: number;
  /** The query `src/cart` has the folder `src/` and the name `cart`. In `src/cart/` the name is `cart/`. */
  private readonly queryFolder: string;
  private readonly queryName: string;
  private readonly literal: boolean;
  /** The score to beat, once there are `limit` hits. */
  private floor = 0;

  constructor(
    query: string,
    private readonly limit: number,
    private readonly boosts?: Boosts,
  ) {
    this.query = keyOf(query).folded;
    this.letters = lettersOf(this.query);
    this.lettersFrom = new Int32Array(this.query.length + 1);
    for (let at = this.query.length - 1; at >= 0; at--) {
      this.lettersFrom[at] = this.lettersFrom[at + 1]! | lettersOf(this.query[at]!);
    }
    this.ceiling = bestAlignment(this.query.length);
    this.queryFolder = this.query.slice(0, this.query.lastIndexOf('/', this.query.length - 2) + 1);
    this.queryName = this.query.slice(this.queryFolder.length);
    // After a space the user may well be writing prose again, so only a literal match keeps the query alive.
    this.literal = this.query.includes(' ');
  }

  add(pack: NamePack): void {
    const { folders, folderEntries, letters } = pack;
    for (let index = 0; index < folders.length; index++) {
      const lettersInFolder = letters[folderEntries[index]!]!;
      if ((lettersInFolder & this.letters) === this.letters) this.addFolder(pack, index);
    }
  }

  /**
   * The hot loop of a search, which may see a million names. Each `continue` turns a name away, cheapest test
   * first: it lacks a letter, it could not beat the floor even at best, its letters are in the wrong order, or its
   * folder's letters stand too badly. Only what is left is aligned and scored.
   */
  private addFolder(pack: NamePack, index: number): void {
    const { query } = this;
    const { folded, folders, folderEntries, starts, letters } = pack;
    const folder = folders[index]!;
    const folderEntry = folderEntries[index]!;
    const folderStart = starts[folderEntry]!;
    const folderEnd = starts[folderEntry + 1]! - 1;
    const rightFolder = endsWithSteps(this.queryFolder, folded, folderStart, folderEnd);
    // A name must hold the letters that the folder leaves of the query. Once the hits are so good that no match
    // spread over the path can beat them, the folder's letters no longer help.
    const pathsLose = IN_PATH + this.ceiling + BOOST <= this.floor;
    const inFolder = pathsLose ? 0 : advance(query, 0, folded, folderStart, folderEnd);
    const needed = this.lettersFrom[pathsLose && rightFolder ? this.queryFolder.length : inFolder]!;
    const ofName = this.lettersFrom[this.queryFolder.length]!;
    const boosts = this.boosts?.size ? this.boosts.get(folder.path) : undefined;
    let afterFolder: Alignment | undefined;
    let ceilings: number[] | undefined;
    for (let entry = folderEntry + 1; entry < folderEntries[index + 1]!; entry++) {
      const has = letters[entry]!;
      if ((has & needed) !== needed) continue;
      const start = starts[entry]!;
      const end = starts[entry + 1]! - 1;
      let tier = rightFolder && (has & ofName) === ofName ? wholeTier(this.queryName, folded, start, end) : 0;
      const boost = boosts ? BOOST * (boosts.get(folder.names[entry - folderEntry - 1]!) ?? 0) : 0;
      const extra = boost - LENGTH * (folderEnd - folderStart + end - start);
      if ((tier || IN_NAME) + this.ceiling + extra <= this.floor) continue;
      const left = leftBefore(query, folded, start, end);
      if (!tier && left > inFolder) continue;
      const inName = left === 0;
      tier ||= inName ? IN_NAME : IN_PATH;
      if (tier + this.ceiling + extra <= this.floor) continue;
      if (this.literal && !(folded.slice(folderStart, folderEnd) + folded.slice(start, end)).includes(query))
        continue;
      if (!inName) {
        afterFolder ??= align(query, pack, undefined, folderStart, folderEnd);
        ceilings ??= ceilingsAfter(query, afterFolder);
        if (tier + ceilings[left]! + extra <= this.floor) continue;
      }
      const from = inName ? undefined : afterFolder;
      const score = tier + extra + scoreOf(align(query, pack, from, start, end));
      if (score > this.floor) this.keep({ folder, name: folder.names[entry - folderEntry - 1]!, score });
    }
  }

  private keep(hit: Hit): void {
    const place = this.hits.findLastIndex((other) => other.score >= hit.score) + 1;
    this.hits.splice(place, 0, hit);
    if (this.hits.length > this.limit) this.hits.pop();
    if (this.hits.length === this.limit) this.floor = this.hits.at(-1)!.score;
  }
}

/** Every matched letter starts a word or follows another: "usse" in userService, but not "uev". */
const followsWords = (path: Key, matched: number[]): boolean =>
  matched.every((at, index) => matched[index - 1] === at - 1 || startsWord(path, at));

/** The query starts as the name does, and is over half as long: "cnfg" for config.ts. */
function abbreviates(wanted: string, name: Key, offsetsInName: number[]): boolean {
  const stem = name.text.replace(/(?<=.)\.[^.]*$/, '');
  return offsetsInName[0] === 0 && wanted.length * 2 > stem.length;
}

/** Each typed step starts a word and stays within one step of the path: "sc/btn" for src/button.ts. */
function shortensPath(wanted: string, path: Key, matched: number[]): boolean {
  if (!wanted.includes('/')) return false;
  return matched.every((at, index) => {
    if (wanted[index] === '/') return true;
    const startsTypedStep = index === 0 || wanted[index - 1] === '/';
    if (startsTypedStep) return startsWord(path, at);
    return !path.folded.slice(matched[index - 1], at).includes('/');
  });
}

/** Letters of the scripts that mark where a word starts. Chinese, for one, does not. */
const PLAIN_WORD = /^[\p{Ll}\p{M}]+$/u;

/** The text from `start` to `end` begins a word, or ends one and is three quarters of it: "config" in tsconfig. */
function isOnWordBoundary(path: Key, start: number, end: number): boolean {
  let wordStart = start;
  while (!startsWord(path, wordStart)) wordStart--;
  if (wordStart === start) return true;
  const endsWord = end === path.folded.length || startsWord(path, end);
  return endsWord && end - start >= 3 * (start - wordStart);
}

/** The path holds the query as typed. A plain word may be there by chance, as "override" is in methodoverrides. */
function quotesPath(wanted: string, path: Key): boolean {
  const { folded } = path;
  if (!PLAIN_WORD.test(wanted)) return folded.includes(wanted);
  for (let at = folded.indexOf(wanted); at !== -1; at = folded.indexOf(wanted, at + 1)) {
    if (isOnWordBoundary(path, at, at + wanted.length)) return true;
  }
  return false;
}

/** Which letters of the path matched, and whether the match is too loose to act on without a look. */
export function explain(query: string, folder: string, name: string): { matched: number[]; weak: boolean } {
  const wanted = keyOf(query).folded;
  const folderKey = keyOf(folder);
  const nameKey = keyOf(name);
  const path = join(folderKey, nameKey);
  const inName = advance(wanted, 0, nameKey.folded) === wanted.length;
  const offsets = offsetsOf(align(wanted, inName ? nameKey : path));
  const matched = inName ? offsets.map((at) => folderKey.text.length + at) : offsets;
  const isSolid =
    followsWords(path, matched) ||
    (inName && abbreviates(wanted, nameKey, offsets)) ||
    quotesPath(wanted, path) ||
    shortensPath(wanted, path, matched);
  return { matched, weak: !isSolid };
}

/** For queries that cannot be prose, such as `#parse` or `parse:10`, where a match inside a word is solid enough. */
export const holdsAsTyped = (query: string, name: string): boolean =>
  keyOf(name).folded.includes(keyOf(query).folded);

/** 0 when the name does not match. */
function scoreOfName(query: string, name: string): number {
  const ranking = new Ranking(query, 1);
  ranking.add(packNames([{ path: '', names: [name] }]));
  return ranking.hits[0]?.score ?? 0;
}

/** The things whose names match, best first and each with its score. With no query, all stay in their order. */
export function rankByName<T>(query: string, things: T[], nameOf: (thing: T) => string): [T, number][] {
  return things
    .map((thing): [T, number] => [thing, query ? scoreOfName(query, nameOf(thing)) : 1])
    .filter(([, score]) => score > 0)
    .sort(([, a], [, b]) => b - a);
}
