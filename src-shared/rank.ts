import {
  advance,
  align,
  bestAlignment,
  keyOf,
  lettersOf,
  offsetsOf,
  scoreOf,
  startsWord,
  type Alignment,
  type Key,
} from './fuzzy';

/** The names in one folder. The folder's path, and the name of each subfolder, end in a slash. */
export interface Shelf {
  path: string;
  names: string[];
}

export interface Hit {
  shelf: Shelf;
  name: string;
  score: number;
}

/** For a shelf's path, the names in it that are open or recent, each with a weight from 0 to 1. */
export type Lifts = Map<string, Map<string, number>>;

// Each tier beats all of the one below, whatever the letters, the length and the lift.
const TIER = 10_000;
const IN_PATH = TIER;
const IN_NAME = 2 * TIER;
const WHOLE_STEM = 3 * TIER;
export const WHOLE_NAME = 4 * TIER;
// Length only settles ties: forty letters of path cost one point, an eighth of a word start.
const LENGTH = 1 / 40;
// For "index": an open deep/index.ts beats a closed index.ts. For "us": an open status.ts still loses to user.ts.
const LIFT = 6;

interface Prepared {
  folder: Key;
  /** Those of the folder and of every name. */
  allLetters: number;
  keys: Key[];
  letters: Int32Array;
}

const prepared = new WeakMap<Shelf, Prepared>();

function prepare(shelf: Shelf): Prepared {
  let ready = prepared.get(shelf);
  if (!ready) {
    const folder = keyOf(shelf.path);
    const keys = shelf.names.map(keyOf);
    const letters = new Int32Array(keys.map((key) => lettersOf(key.folded)));
    const allLetters = letters.reduce((all, has) => all | has, lettersOf(folder.folded));
    ready = { folder, allLetters, keys, letters };
    prepared.set(shelf, ready);
  }
  return ready;
}

const join = (folder: Key, name: Key): Key => ({
  text: folder.text + name.text,
  folded: folder.folded + name.folded,
});

const endsWithSteps = (folder: string, steps: string): boolean =>
  !steps || (folder.endsWith(steps) && (folder.at(-steps.length - 1) ?? '/') === '/');

/** The tier of a name that is all of `wanted`, or that and an extension. Otherwise 0. */
function wholeTier(folded: string, wanted: string): number {
  // This one letter turns most names away, and far more cheaply than `startsWith`.
  const next = folded.length > wanted.length ? folded[wanted.length] : '/';
  if ((next !== '/' && next !== '.') || !folded.startsWith(wanted)) return 0;
  const rest = folded.slice(wanted.length);
  if (rest === '' || rest === '/') return WHOLE_NAME;
  return rest.lastIndexOf('.') === 0 && !rest.includes('/') ? WHOLE_STEM : 0;
}

/** Keeps the best `limit` names of all the shelves that it is shown. */
export class Ranking {
  readonly hits: Hit[] = [];
  private readonly query: string;
  private readonly letters: number;
  /** The letters of the query from each offset on. */
  private readonly lettersFrom: Int32Array;
  private readonly ceiling: number;
  private readonly queryFolder: string;
  private readonly queryName: string;
  private readonly literal: boolean;
  private floor = 0;

  constructor(
    query: string,
    private readonly limit: number,
    private readonly lifts?: Lifts,
  ) {
    this.query = keyOf(query).folded;
    this.letters = lettersOf(this.query);
    this.lettersFrom = new Int32Array(this.query.length + 1);
    for (let at = this.query.length - 1; at >= 0; at--)
      this.lettersFrom[at] = this.lettersFrom[at + 1]! | lettersOf(this.query[at]!);
    this.ceiling = bestAlignment(this.query.length);
    this.queryFolder = this.query.slice(0, this.query.lastIndexOf('/', this.query.length - 2) + 1);
    this.queryName = this.query.slice(this.queryFolder.length);
    // After a space the user may well be writing prose again, so only a literal match keeps the query alive.
    this.literal = this.query.includes(' ');
  }

  add(shelf: Shelf): void {
    const { folder, allLetters, keys, letters } = prepare(shelf);
    if ((allLetters & this.letters) !== this.letters) return;
    const { query } = this;
    const inFolder = advance(query, 0, folder.folded);
    const rightFolder = endsWithSteps(folder.folded, this.queryFolder);
    // A name must hold what the folder leaves of the query, and more once a match in the path is too little.
    const pathsLose = IN_PATH + this.ceiling + LIFT <= this.floor;
    const needed = this.lettersFrom[pathsLose ? (rightFolder ? this.queryFolder.length : 0) : inFolder]!;
    const lifts = this.lifts?.get(shelf.path);
    let afterFolder: Alignment | undefined;
    for (let index = 0; index < keys.length; index++) {
      const has = letters[index]!;
      if ((has & needed) !== needed) continue;
      const key = keys[index]!;
      let tier = rightFolder ? wholeTier(key.folded, this.queryName) : 0;
      const lift = lifts ? LIFT * (lifts.get(shelf.names[index]!) ?? 0) : 0;
      const extra = lift - LENGTH * (folder.folded.length + key.folded.length);
      if ((tier || IN_NAME) + this.ceiling + extra <= this.floor) continue;
      const inName = (has & this.letters) === this.letters && advance(query, 0, key.folded) === query.length;
      tier ||= inName ? IN_NAME : IN_PATH;
      if (tier + this.ceiling + extra <= this.floor) continue;
      if (!inName && advance(query, inFolder, key.folded) < query.length) continue;
      if (this.literal && !(folder.folded + key.folded).includes(query)) continue;
      const from = inName ? undefined : (afterFolder ??= align(query, folder));
      const score = tier + extra + scoreOf(align(query, key, from));
      if (score > this.floor) this.keep({ shelf, name: shelf.names[index]!, score });
    }
  }

  private keep(hit: Hit): void {
    this.hits.splice(this.hits.findLastIndex((other) => other.score >= hit.score) + 1, 0, hit);
    if (this.hits.length > this.limit) this.hits.pop();
    if (this.hits.length === this.limit) this.floor = this.hits.at(-1)!.score;
  }
}

/** Which letters of the path matched, and whether the match is too loose to act on without a look. */
export function explain(query: string, folder: string, name: string): { matched: number[]; weak: boolean } {
  const wanted = keyOf(query).folded;
  const nameKey = keyOf(name);
  const path = join(keyOf(folder), nameKey);
  const inName = advance(wanted, 0, nameKey.folded) === wanted.length;
  const offsets = offsetsOf(align(wanted, inName ? nameKey : path));
  const matched = offsets.map((at) => at + (inName ? path.text.length - nameKey.text.length : 0));
  const strays = matched.filter((at, index) => matched[index - 1] !== at - 1 && !startsWord(path, at));
  const stem = nameKey.text.replace(/(?<=.)\.[^.]*$/, '');
  const abbreviates = inName && offsets[0] === 0 && wanted.length * 2 > stem.length;
  // "sc/btn" shortens src/button.ts: each typed step starts a word and stays within one step of the path.
  const followsSteps = (at: number, index: number): boolean =>
    wanted[index] === '/' ||
    ((wanted[index - 1] ?? '/') === '/'
      ? startsWord(path, at)
      : !path.folded.slice(matched[index - 1], at).includes('/'));
  const shortensPath = wanted.includes('/') && matched.every(followsSteps);
  const solid = strays.length === 0 || abbreviates || path.folded.includes(wanted) || shortensPath;
  return { matched, weak: !solid };
}

/** Ranks things that have a name and no path. With no query their order stays. */
export function rankByName<T>(query: string, things: T[], nameOf: (thing: T) => string): [T, number][] {
  return things
    .map((thing): [T, number] => {
      if (!query) return [thing, 1];
      const ranking = new Ranking(query, 1);
      ranking.add({ path: '', names: [nameOf(thing)] });
      return [thing, ranking.hits[0]?.score ?? 0];
    })
    .filter(([, score]) => score > 0)
    .sort((a, b) => b[1] - a[1]);
}
