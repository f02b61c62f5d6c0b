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
import { addTo, theOnly } from './lists';

interface Mask {
  line: number;
  /** The words before it on its line, such as `db password`. Masks with the same lead are called namesakes. */
  lead: string;
}

/** A line with those under it. */
interface Block extends Span {
  parent?: Block;
  /** It is an item of a list, so what identifies it, such as `name: ann`, may be on any of its lines. */
  isItem: boolean;
}

interface Surroundings {
  /** The keys and section names above a mask, but for their numbers, which change when a list is sorted. */
  path: string;
  /** The lines of a mask's entry and the headings above it, sorted and joined, to be compared as one. */
  whole: string;
  words: Set<string>;
  /** For a mask in no entry: each word between it and the next namesake, with its side, as in `above ann`. */
  beside: string[];
}

/** Quotes, commas and case come and go when a file is tidied. `dbPassword2` is `db`, `password` and `2`. */
const wordPartsIn = (line: string): string[] =>
  (line.replaceAll(MASK, ' ').match(/\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu) ?? []).map((word) => word.toLowerCase());

const wordsOf = (line: string): string => wordPartsIn(line).join(' ');

const withoutNumbers = (words: string): string => words.replace(/\d+/g, '#');

const startsItem = (line: string): boolean => /^\s*- |^\s*\[?[{(]\s*$/.test(line);

const isSection = (line: string): boolean => /^\[+[^[\]]+\]+\s*$/.test(line) && !line.includes(MASK);

/** `db:`, `"db": {` and `[db]` name all that is under them. `users = [{` only opens its first item. */
const isKey = (line: string): boolean => isSection(line) || /^\s*["']?[\w.-]+["']? ?[:=] ?\{?\s*$/.test(line);

/** A `[section]` heading holds the lines under it without indenting them, and so does a key with a list. */
function nestingOf(line: string): number {
  if (isSection(line)) return -1;
  return depthOf(line) + (/^\s*- /.test(line) ? 0.5 : 0);
}

/** For each line, the block that it starts. */
function blocksOf(lines: string[]): Block[] {
  const open: { block: Block; depth: number }[] = [];
  return lines.map((line, at) => {
    const block: Block = { from: at, to: lines.length, isItem: startsItem(line) };
    if (isBlank(line)) return block;
    const depth = nestingOf(line);
    for (let last = open.at(-1); last && last.depth >= depth; last = open.at(-1)) {
      last.block.to = at;
      open.pop();
    }
    block.parent = open.at(-1)?.block;
    open.push({ block, depth });
    return block;
  });
}

const MAX_DEPTH = 20;
const MASK_AND_ITS_NAME = /(\w{0,40}\W{0,10}?\[masked\])/;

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

function masksIn(lines: string[]): Mask[] {
  const masks: Mask[] = [];
  /** A secret of several lines, such as a private key, has a mask on each. */
  let first = { line: 0, lead: '' };
  for (const [line, text] of lines.entries()) {
    if (text.trim() === MASK && masks.at(-1)?.line === line - 1) {
      masks.push({ line, lead: `${first.lead} +${line - first.line}` });
    } else if (text.includes(MASK)) {
      first = { line, lead: wordsOf(text.slice(0, text.indexOf(MASK))) };
      masks.push(first);
    }
  }
  return masks;
}

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

function groupBy<Value>(values: Value[], keysOf: (value: Value) => Iterable<string>): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) addTo(groups, key, value);
  }
  return groups;
}

/** The original text or the edited one, with its masks and the words near each. */
class Side {
  readonly lines: string[];
  readonly masks: Mask[];
  /** For each line, its words. */
  private readonly keys: string[];
  private readonly blocks: Block[];
  private readonly linesByWord: Map<string, number[]>;

  constructor(lines: string[]) {
    this.lines = lines.flatMap(unfolded);
    this.masks = masksIn(this.lines);
    this.blocks = blocksOf(this.lines);
    this.keys = this.lines.map(wordsOf);
    this.linesByWord = groupBy(range(0, this.lines.length), (line) => new Set(this.wordsAt([line])));
  }

  private wordsAt(lines: number[]): string[] {
    return lines.flatMap((line) => this.keys[line]?.match(/\S+/g) ?? []);
  }

  /** Those of `lines` whose words are also on one of `otherLines` of the other text. */
  twinsOf(lines: number[], other: Side, otherLines: number[]): number[] {
    const otherKeys = new Set(otherLines.map((line) => other.keys[line]));
    return lines.filter((line) => this.keys[line] !== '' && otherKeys.has(this.keys[line]));
  }

  headingOf({ line }: Mask): string {
    return this.keys[this.blocks[line]?.parent?.from ?? -1] ?? '';
  }

  /** What tells each of some namesakes from the others. */
  surroundingsOf(namesakes: Mask[]): [Mask, Surroundings][] {
    return namesakes.map((mask, at) => {
      const { line } = mask;
      const previous = namesakes[at - 1]?.line ?? -1;
      const next = namesakes[at + 1]?.line ?? this.lines.length;
      const around: Block[] = [];
      for (let block = this.blocks[line]; block; block = block.parent) around.push(block);
      const entry = this.entryOf(line, around, previous, next);
      const own = [...around.map(({ from }) => from), ...(entry ?? [])];
      const beside = entry
        ? []
        : [
            ...this.wordsAt(range(previous + 1, line)).map((word) => `above ${word}`),
            ...this.wordsAt(range(line + 1, next)).map((word) => `below ${word}`),
          ];
      const headings = around.map(({ from }) => from).filter((one) => isKey(this.lines[one] ?? ''));
      const path = withoutNumbers(this.wordsAt(headings).join(' '));
      const whole = [...new Set(own.map((one) => this.keys[one]))].filter(Boolean).sort().join('\n');
      return [mask, { path, whole, words: new Set(this.wordsAt(own)), beside }];
    });
  }

  /** The lines of a mask's list item, section or paragraph, if the namesakes at `previous` and `next` are outside. */
  private entryOf(line: number, around: Block[], previous: number, next: number): number[] | undefined {
    const own = around.filter(({ from, to }) => previous < from && to <= next);
    const block = own.find(({ isItem }) => isItem) ?? own[1];
    // A comment at the end of one block may be the title of the next.
    if (block) return range(block.from, block.to).filter((at) => !isComment(this.lines[at] ?? ''));
    let [from, to] = [line, line + 1];
    while (from > previous && !isBlank(this.lines[from - 1] ?? '')) from--;
    while (to <= next && !isBlank(this.lines[to] ?? '')) to++;
    const isAlone = previous < from && to <= next;
    return isAlone && to - from > 1 ? range(from, to) : undefined;
  }

  /** The words of a numbered mask's entry. For `users[0].password`, that is every line with a `0`. */
  wordsByNumber({ lead }: Mask): string[] {
    const numbers = lead.match(/\d+/g) ?? [];
    const lines = [...new Set(numbers)].flatMap((number) => this.linesByWord.get(number) ?? []);
    return this.wordsAt(lines).filter((word) => !/\d/.test(word));
  }
}

/** Whether one of `lines` is between the first and the last of `masks`. */
function liesAmong(masks: Mask[], lines: number[]): boolean {
  const [first, last] = [masks[0]?.line ?? 0, masks.at(-1)?.line ?? 0];
  return lines.some((line) => first <= line && line <= last);
}

/** For each mask, old or new, the mask of the other text that each of its clues leads to. */
function linksOf(then: Mask[], now: Mask[], wordsNear: (mask: Mask) => Iterable<string>): Map<Mask, Mask[]> {
  const newOnes = groupBy(now, (mask) => new Set(wordsNear(mask)));
  const links = new Map<Mask, Mask[]>([...then, ...now].map((mask) => [mask, []]));
  for (const [word, oldOnes] of groupBy(then, (mask) => new Set(wordsNear(mask)))) {
    const [old, next] = [theOnly(oldOnes), theOnly(newOnes.get(word) ?? [])];
    if (!old || !next) continue;
    links.get(old)?.push(next);
    links.get(next)?.push(old);
  }
  return links;
}

class Pairing {
  /** From a mask of the edited text to one of the original. */
  readonly partners = new Map<Mask, Mask>();
  private readonly taken = new Set<Mask>();
  private readonly changes: Change[];
  /** From a line that the diff keeps to its number in the original. */
  private readonly stayed = new Map<number, number>();

  /** The lines that the diff removes and adds again elsewhere, in the original and in the edited text. */
  private readonly movedFrom: number[];
  private readonly movedTo: number[];

  constructor(
    private readonly before: Side,
    private readonly after: Side,
  ) {
    this.changes = diffLines(before.lines, after.lines);
    const removed = this.changes.flatMap(({ from, to }) => range(from, to));
    const added = this.changes.flatMap(({ newFrom, newTo }) => range(newFrom, newTo));
    this.movedFrom = this.before.twinsOf(removed, this.after, added);
    this.movedTo = this.after.twinsOf(added, this.before, removed);
    const end = { from: before.lines.length, newFrom: after.lines.length, newTo: after.lines.length };
    let line = 0;
    for (const { from, newFrom, newTo } of [...this.changes, end]) {
      for (; line < newFrom; line++) this.stayed.set(line, line + from - newFrom);
      line = newTo;
    }
  }

  /**
   * Each text has one `password:`. They pair, unless the new one is under another heading that had a secret of its own,
   * such as `token:`. It may then be that one, renamed.
   */
  pairOnlyOnes(old: Mask, next: Mask, all: Mask[]): void {
    const heading = this.after.headingOf(next);
    const staysUnder = heading === this.before.headingOf(old);
    if (staysUnder || !all.some((other) => this.before.headingOf(other) === heading)) this.pair(old, next);
  }

  /** By the surest sign first: the same keys above, then an unchanged entry, single words, and the order. */
  pairNamesakes(then: Mask[], now: Mask[]): void {
    const all = new Map([...this.before.surroundingsOf(then), ...this.after.surroundingsOf(now)]);
    const near = (mask: Mask): Surroundings => all.get(mask) as Surroundings;
    this.pairByClues(then, now, (mask) => new Set([near(mask).path].filter(Boolean)));
    this.pairByClues(then, now, (mask) => new Set([near(mask).whole]));
    const changed = this.unpaired(now);
    this.pairByClues(then, now, (mask) => near(mask).words);
    this.pairInPlace(then, now);
    for (const clues of ['words', 'beside'] as const) {
      const links = linksOf(then, now, (mask) => near(mask)[clues]);
      this.unpairContradicted(changed, links);
    }
  }

  /** When `users[0].name` and `users[1].name` trade values, `users[0].password` is no longer what it was. */
  checkNumbered(): void {
    const byPattern = ({ masks }: Side): Map<string, Mask[]> =>
      groupBy(masks, ({ lead }) => (/ \d|\d /.test(lead) ? [withoutNumbers(lead)] : []));
    const oldOnes = byPattern(this.before);
    for (const [pattern, now] of byPattern(this.after)) {
      const then = new Set(oldOnes.get(pattern));
      const wordsNear = (mask: Mask): string[] =>
        (then.has(mask) ? this.before : this.after).wordsByNumber(mask);
      this.unpairContradicted(now, linksOf([...then], now, wordsNear));
    }
  }

  /** `smtp_password:` becomes `app_smtp_password:`. Any other new name must be the only one, and in the same place. */
  pairRenamed(then: Mask[], now: Mask[]): void {
    const [oldLeads, newLeads] = [then, now].map((masks) => new Set(masks.map(({ lead }) => lead)));
    const oldOnes = this.unpaired(then);
    const newOnes = this.unpaired(now).filter(({ lead }) => !oldLeads?.has(lead));
    const givenUp = oldOnes.filter(({ lead }) => !newLeads?.has(lead));
    this.pairByClues(givenUp, newOnes, ({ lead }) => new Set(lead.split(' ')));
    const [old, next] = [theOnly(this.unpaired(oldOnes)), theOnly(this.unpaired(newOnes))];
    if (!old || !next) return;
    const isInSameChange = this.changes.some(
      ({ from, to, newFrom, newTo }) =>
        from <= old.line && old.line < to && newFrom <= next.line && next.line < newTo,
    );
    if (isInSameChange && this.before.headingOf(old) === this.after.headingOf(next)) this.pair(old, next);
  }

  private unpaired(masks: Mask[]): Mask[] {
    return masks.filter((mask) => !this.partners.has(mask) && !this.taken.has(mask));
  }

  private pair(old: Mask, next: Mask): void {
    this.partners.set(next, old);
    this.taken.add(old);
  }

  /**
   * Two masks pair when all of their clues lead to each other, and outnumber the old one's own words that are gone.
   * So a new `carl` does not get the password of `bob`, who is gone, for being an `admin` too.
   */
  private pairByClues(then: Mask[], now: Mask[], wordsNear: (mask: Mask) => Set<string>): void {
    const links = linksOf(then, now, wordsNear);
    const owners = groupBy(then, wordsNear);
    for (const next of this.unpaired(now)) {
      const clues = links.get(next) ?? [];
      const [old] = clues;
      if (!old || this.taken.has(old) || clues.some((other) => other !== old)) continue;
      const gone = [...wordsNear(old)].filter(
        (word) => owners.get(word)?.length === 1 && !wordsNear(next).has(word),
      );
      if (links.get(old)?.length === clues.length && clues.length > gone.length) this.pair(old, next);
    }
  }

  /** With no clue, masks keep their order if each of their lines stays, and none between them moves. */
  private pairInPlace(then: Mask[], now: Mask[]): void {
    if (then.length !== now.length || liesAmong(then, this.movedFrom) || liesAmong(now, this.movedTo)) return;
    const keepsOrder = now.every((next, at) => {
      const partner = this.partners.get(next);
      return partner ? partner === then[at] : this.stayed.get(next.line) === then[at]?.line;
    });
    if (keepsOrder) for (const [at, next] of now.entries()) this.pair(then[at] as Mask, next);
  }

  private unpairContradicted(masks: Mask[], links: Map<Mask, Mask[]>): void {
    for (const next of masks) {
      if (links.get(next)?.some((old) => old !== this.partners.get(next))) this.partners.delete(next);
    }
  }
}

/** For each mask of the edited text, in order, its index among the original's masks. Nothing where that is unsure. */
export function pairMasks(original: string[], edited: string[]): (number | undefined)[] {
  const [before, after] = [new Side(original), new Side(edited)];
  const pairing = new Pairing(before, after);
  const byLead = groupBy(before.masks, ({ lead }) => [lead]);
  for (const [lead, namesakes] of groupBy(after.masks, ({ lead }) => [lead])) {
    const oldOnes = byLead.get(lead) ?? [];
    const [old, next] = [theOnly(oldOnes), theOnly(namesakes)];
    if (old && next) pairing.pairOnlyOnes(old, next, before.masks);
    else pairing.pairNamesakes(oldOnes, namesakes);
  }
  pairing.pairRenamed(before.masks, after.masks);
  pairing.checkNumbered();
  const numbers = new Map<Mask | undefined, number>(before.masks.map((mask, at) => [mask, at]));
  return after.masks.map((mask) => numbers.get(pairing.partners.get(mask)));
}
