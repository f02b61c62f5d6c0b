// Which `[masked]` of an edited text is which of the original. They all look alike, so only their surroundings tell:
//
//     - password: [masked]        - password: [masked]    <- the second, since `username: ann` is in its entry
//       username: bob               username: ann
//     - password: [masked]        - password: [masked]    <- the first
//       username: ann               username: bob
//
// A diff would take both password lines for unchanged, and give each user the other's. A *clue* is a word, such as
// `ann`, that is near one old mask and one new one. Where there is none, or two disagree, a mask gets no partner.
import { MASK } from '../../secrets/secret';
import { diffLines, type Change } from '../../text/line-diff';
import { depthOf, indentOf, isBlank, isComment, type Span } from '../../text/lines';
import { addTo, firstIndex, range, theOnly, within } from './lists';

interface Mask {
  line: number;
  /** The words before it on its line, such as `db password`. Masks with the same lead are called namesakes. */
  lead: string;
  /** The words of the line that it stands under. */
  heading: string;
  /** Its counterpart in the other text. */
  partner?: Mask;
  /** The keys and section names above it, but for their numbers, which change when a list is sorted. */
  path?: string[];
  /** The lines of its entry and the headings above it, sorted and joined, to be compared as one. */
  whole?: string[];
  words?: string[];
  /** For a mask in no entry: each word between it and the next namesake, with its side, as in `above ann`. */
  beside?: string[];
}

/** A line with those under it. */
interface Block extends Span {
  parent?: Block;
  /** It is an item of a list, so what identifies it, such as `name: ann`, may be on any of its lines. */
  isItem: boolean;
}

/** The original text or the edited one. */
interface Side {
  lines: string[];
  /** For each line, its words. */
  keys: string[];
  /** For each line, the block that it starts. */
  blocks: Block[];
  masks: Mask[];
}

type Clues = (mask: Mask) => string[] | undefined;

const MAX_DEPTH = 20;
const MASK_AND_ITS_NAME = /(\w{0,40}\W{0,10}?\[masked\])/;

/** Quotes, commas and case come and go when a file is tidied. `dbPassword2` gives `db password 2`. */
const keyWordsOf = (line: string): string =>
  (line.replaceAll(MASK, ' ').match(/\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu) ?? []).join(' ').toLowerCase();

const wordsAt = ({ keys }: Side, lines: number[]): string[] =>
  lines.flatMap((line) => keys[line]?.match(/\S+/g) ?? []);

const withoutNumbers = (words: string): string => words.replace(/\d+/g, '#');

const isSection = (line: string): boolean => /^\[+[^[\]]+\]+\s*$/.test(line) && !line.includes(MASK);

/** `db:`, `"db": {` and `[db]` name all that is under them. `users = [{` only opens its first item. */
const isKey = (line = ''): boolean => isSection(line) || /^\s*["']?[\w.-]+["']? ?[:=] ?\{?\s*$/.test(line);

const unpaired = (masks: Mask[]): Mask[] => masks.filter(({ partner }) => !partner);

function pair(old: Mask, next: Mask): void {
  old.partner = next;
  next.partner = old;
}

/** A value is in a group once, however often it gives that key. */
function groupBy<Value>(
  values: Value[],
  keysOf: (value: Value) => string[] | undefined,
): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    for (const key of new Set(keysOf(value))) addTo(groups, key, value);
  }
  return groups;
}

function blocksOf(lines: string[]): Block[] {
  const open: { block: Block; depth: number }[] = [];
  return lines.map((line, at) => {
    const block: Block = { from: at, to: lines.length, isItem: /^\s*- |^\s*\[?[{(]\s*$/.test(line) };
    if (isBlank(line)) return block;
    // A `[section]` heading holds the lines under it without indenting them, and so does a key with a list.
    const depth = isSection(line) ? -1 : depthOf(line) + (/^\s*- /.test(line) ? 0.5 : 0);
    for (let last = open.at(-1); last && last.depth >= depth; last = open.at(-1)) {
      last.block.to = at;
      open.pop();
    }
    block.parent = open.at(-1)?.block;
    open.push({ block, depth });
    return block;
  });
}

/**
 * A line with masks may hold whole entries, as `[{password: [masked], name: ann}]` does. It is laid out as a list,
 * with one mask to a line.
 */
function unfolded(line: string): string[] {
  if (!line.includes(MASK)) return [line];
  const lines: string[] = [];
  let depth = 0;
  for (const part of line.split(/(?<=[{}(),;])/)) {
    const indent = indentOf(line) + ' '.repeat(Math.min(depth, MAX_DEPTH));
    const hasSeveral = part.indexOf(MASK) !== part.lastIndexOf(MASK);
    for (const piece of hasSeveral ? part.split(MASK_AND_ITS_NAME) : [part]) {
      if (/[^\s}),;]/.test(piece)) lines.push(indent + piece.trim());
    }
    if (/[{(]$/.test(part)) depth++;
    if (/[})]$/.test(part) && depth > 0) depth--;
  }
  return lines;
}

function sideOf(text: string[]): Side {
  const lines = text.flatMap(unfolded);
  const keys = lines.map(keyWordsOf);
  const blocks = blocksOf(lines);
  const masks: Mask[] = [];
  /** A secret of several lines, such as a private key, has a mask on each. */
  let first = { line: 0, lead: '' };
  for (const [line, own] of lines.entries()) {
    if (!own.includes(MASK)) continue;
    const goesOn = own.trim() === MASK && masks.at(-1)?.line === line - 1;
    if (!goesOn) first = { line, lead: keyWordsOf(own.slice(0, own.indexOf(MASK))) };
    const lead = goesOn ? `${first.lead} +${line - first.line}` : first.lead;
    masks.push({ line, lead, heading: keys[blocks[line]?.parent?.from ?? -1] ?? '' });
  }
  return { lines, keys, blocks, masks };
}

/** The lines of a mask's list item, section or paragraph, if the namesakes at `previous` and `next` are outside. */
function entryOf(
  lines: string[],
  line: number,
  around: Block[],
  previous: number,
  next: number,
): number[] | undefined {
  const own = around.filter(({ from, to }) => previous < from && to <= next);
  const block = own.find(({ isItem }) => isItem) ?? own[1];
  // A comment at the end of one block may be the title of the next.
  if (block) return range(block.from, block.to).filter((at) => !isComment(lines[at] ?? ''));
  let [from, to] = [line, line + 1];
  while (from > previous && !isBlank(lines[from - 1] ?? '')) from--;
  while (to <= next && !isBlank(lines[to] ?? '')) to++;
  const isAlone = previous < from && to <= next;
  return isAlone && to - from > 1 ? range(from, to) : undefined;
}

/** Notes in each of some namesakes what tells it from the others. */
function noteSurroundings(side: Side, namesakes: Mask[]): void {
  for (const [at, mask] of namesakes.entries()) {
    const previous = namesakes[at - 1]?.line ?? -1;
    const next = namesakes[at + 1]?.line ?? side.lines.length;
    const around: Block[] = [];
    for (let block = side.blocks[mask.line]; block; block = block.parent) around.push(block);
    const entry = entryOf(side.lines, mask.line, around, previous, next);
    const headings = around.map(({ from }) => from);
    const own = [...headings, ...(entry ?? [])];
    const keyLines = headings.filter((line) => isKey(side.lines[line]));
    mask.path = [withoutNumbers(wordsAt(side, keyLines).join(' '))].filter(Boolean);
    mask.whole = [[...new Set(own.map((line) => side.keys[line]))].filter(Boolean).sort().join('\n')];
    mask.words = wordsAt(side, own);
    if (entry) continue;
    mask.beside = [
      ...wordsAt(side, range(previous + 1, mask.line)).map((word) => `above ${word}`),
      ...wordsAt(side, range(mask.line + 1, next)).map((word) => `below ${word}`),
    ];
  }
}

/** For each mask, old or new, the mask of the other text that each of its clues leads to. */
function linksOf(then: Mask[], now: Mask[], wordsNear: Clues): Map<Mask, Mask[]> {
  const newOnes = groupBy(now, wordsNear);
  const links = new Map<Mask, Mask[]>([...then, ...now].map((mask) => [mask, []]));
  for (const [word, oldOnes] of groupBy(then, wordsNear)) {
    const [old, next] = [theOnly(oldOnes), theOnly(newOnes.get(word) ?? [])];
    if (!old || !next) continue;
    links.get(old)?.push(next);
    links.get(next)?.push(old);
  }
  return links;
}

/**
 * Two masks pair when all of their clues lead to each other, and outnumber the old one's own words that are gone.
 * So a new `carl` does not get the password of `bob`, who is gone, for being an `admin` too.
 */
function pairByClues(then: Mask[], now: Mask[], wordsNear: Clues): void {
  const links = linksOf(then, now, wordsNear);
  const owners = groupBy(then, wordsNear);
  for (const next of unpaired(now)) {
    const clues = links.get(next) ?? [];
    const [old] = clues;
    if (!old || old.partner || clues.some((other) => other !== old)) continue;
    const kept = new Set(wordsNear(next));
    const gone = new Set(wordsNear(old)?.filter((word) => owners.get(word)?.length === 1 && !kept.has(word)));
    if (links.get(old)?.length === clues.length && clues.length > gone.size) pair(old, next);
  }
}

function unpairContradicted(masks: Mask[], links: Map<Mask, Mask[]>): void {
  for (const next of masks) {
    if (links.get(next)?.some((old) => old !== next.partner)) next.partner = undefined;
  }
}

/** Gives a test of whether namesakes keep their order: each of their lines stays, and none between them moves. */
function orderTestOf(before: Side, after: Side, changes: Change[]): (then: Mask[], now: Mask[]) => boolean {
  const removed = changes.flatMap(({ from, to }) => range(from, to));
  const added = changes.flatMap(({ newFrom, newTo }) => range(newFrom, newTo));
  const removedKeys = new Set(removed.map((line) => before.keys[line]).filter(Boolean));
  const addedKeys = new Set(added.map((line) => after.keys[line]).filter(Boolean));
  const movedFrom = removed.filter((line) => addedKeys.has(before.keys[line]));
  const movedTo = added.filter((line) => removedKeys.has(after.keys[line]));
  const liesAmong = (masks: Mask[], lines: number[]): boolean =>
    within(lines, masks[0]?.line ?? 0, masks.at(-1)?.line ?? 0).length > 0;
  /** The number in the original of a line that the diff keeps. */
  function formerLineOf(line: number): number | undefined {
    const { to = 0, newTo = 0 } = changes[firstIndex(changes, ({ newFrom }) => newFrom > line) - 1] ?? {};
    return line < newTo ? undefined : line + to - newTo;
  }
  return (then, now) =>
    then.length === now.length &&
    !liesAmong(then, movedFrom) &&
    !liesAmong(now, movedTo) &&
    now.every(({ partner, line }, at) =>
      partner ? partner === then[at] : formerLineOf(line) === then[at]?.line,
    );
}

/** `smtp_password:` becomes `app_smtp_password:`. Any other new name must be the only one, and in the same place. */
function pairRenamed(then: Mask[], now: Mask[], changes: Change[]): void {
  const [oldLeads, newLeads] = [then, now].map((masks) => new Set(masks.map(({ lead }) => lead)));
  const newOnes = unpaired(now).filter(({ lead }) => !oldLeads?.has(lead));
  const givenUp = unpaired(then).filter(({ lead }) => !newLeads?.has(lead));
  pairByClues(givenUp, newOnes, ({ lead }) => lead.split(' '));
  const [old, next] = [theOnly(unpaired(then)), theOnly(unpaired(newOnes))];
  if (!old || !next || old.heading !== next.heading) return;
  const change = changes.find(({ from, to }) => from <= old.line && old.line < to);
  if (change && change.newFrom <= next.line && next.line < change.newTo) pair(old, next);
}

/**
 * The masks with a number in their lead, such as `users[0].password`, by that lead without it. The `words` of each
 * become those of every line with its number.
 */
function numberedIn(side: Side): Map<string, Mask[]> {
  const numbered = side.masks.filter(({ lead }) => / \d|\d /.test(lead));
  const byNumber = groupBy(range(0, side.lines.length), (line) => side.keys[line]?.match(/\d+/g) ?? []);
  for (const mask of numbered) {
    const lines = (mask.lead.match(/\d+/g) ?? []).flatMap((number) => byNumber.get(number) ?? []);
    mask.words = wordsAt(side, lines).filter((word) => !/\d/.test(word));
  }
  return groupBy(numbered, ({ lead }) => [withoutNumbers(lead)]);
}

/** For each mask of the edited text, in order, its index among the original's masks. Nothing where that is unsure. */
export function pairMasks(original: string[], edited: string[]): (number | undefined)[] {
  const [before, after] = [sideOf(original), sideOf(edited)];
  const changes = diffLines(before.lines, after.lines);
  const keepsOrder = orderTestOf(before, after, changes);
  const byLead = groupBy(before.masks, ({ lead }) => [lead]);
  for (const [lead, now] of groupBy(after.masks, ({ lead }) => [lead])) {
    const then = byLead.get(lead) ?? [];
    const [old, next] = [theOnly(then), theOnly(now)];
    if (old && next) {
      // Under another heading that had a secret of its own, such as `token:`, the new one may be that one, renamed.
      const mayBeOther =
        next.heading !== old.heading && before.masks.some(({ heading }) => heading === next.heading);
      if (!mayBeOther) pair(old, next);
      continue;
    }
    noteSurroundings(before, then);
    noteSurroundings(after, now);
    // By the surest sign first: the same keys above, then an unchanged entry, single words, and the order.
    pairByClues(then, now, ({ path }) => path);
    pairByClues(then, now, ({ whole }) => whole);
    const changed = unpaired(now);
    pairByClues(then, now, ({ words }) => words);
    if (keepsOrder(then, now)) for (const [at, mask] of now.entries()) pair(then[at] as Mask, mask);
    for (const clues of ['words', 'beside'] as const) {
      const links = linksOf(then, now, (mask) => mask[clues]);
      unpairContradicted(changed, links);
    }
  }
  pairRenamed(before.masks, after.masks, changes);
  // When `users[0].name` and `users[1].name` trade values, `users[0].password` is no longer what it was.
  const oldNumbered = numberedIn(before);
  for (const [pattern, now] of numberedIn(after)) {
    const links = linksOf(oldNumbered.get(pattern) ?? [], now, ({ words }) => words);
    unpairContradicted(now, links);
  }
  const numbers = new Map<Mask | undefined, number>(before.masks.map((mask, at) => [mask, at]));
  return after.masks.map(({ partner }) => numbers.get(partner));
}
