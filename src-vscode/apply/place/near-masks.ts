// The masks of a text, and the words near each that may tell it from the others.
import { MASK } from '../../secrets/secret';
import { indentOf, isBlank, isComment } from '../../text/lines';

export interface Mask {
  line: number;
  /** The words before it on its line. Masks with the same lead are namesakes. */
  lead: string;
}

/** A line with those under it: `from` up to `to`. */
interface Block {
  from: number;
  to: number;
  parent?: Block;
  /** It is one of a list, so its name may be on any of its lines. */
  isItem: boolean;
}

export interface Surroundings {
  /** The keys and section names above a mask, but for their numbers, which change when a list is sorted. */
  path: string;
  /** The lines of a mask's own entry and the headings above it, in any order, as one text. */
  whole: string;
  words: Set<string>;
  /** Where nothing shows an entry: the words up to the namesake on each side, as in `above ann`. */
  beside: string[];
}

/** Quotes, commas and case come and go when a file is tidied. `dbPassword2` is `db`, `password` and `2`. */
const wordsIn = (line: string): string[] =>
  (line.replaceAll(MASK, ' ').match(/\p{Lu}?\p{Ll}+|\p{L}+|\d+/gu) ?? []).map((word) => word.toLowerCase());

const wordsOf = (line: string): string => wordsIn(line).join(' ');

export const withoutNumbers = (words: string): string => words.replace(/\d+/g, '#');

const startsItem = (line: string): boolean => /^\s*- |^\s*\[?[{(]\s*$/.test(line);

const isSection = (line: string): boolean => /^\[+[^[\]]+\]+\s*$/.test(line) && !line.includes(MASK);

/** `db:`, `"db": {` and `[db]` name all that is under them. `users = [{` only opens its first item. */
const isKey = (line: string): boolean => isSection(line) || /^\s*["']?[\w.-]+["']? ?[:=] ?\{?\s*$/.test(line);

/** A `[section]` heading holds the lines under it without indenting them, and so does a key with a list. */
function depthOf(line: string): number {
  if (isSection(line)) return -1;
  return indentOf(line).length + (/^\s*- /.test(line) ? 0.5 : 0);
}

/** For each line, the block that it starts. */
function blocksOf(lines: string[]): Block[] {
  const open: { block: Block; depth: number }[] = [];
  return lines.map((line, at) => {
    const block: Block = { from: at, to: lines.length, isItem: startsItem(line) };
    if (isBlank(line)) return block;
    const depth = depthOf(line);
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

export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, at) => from + at);

export function groupBy<Value>(
  values: Value[],
  keysOf: (value: Value) => Iterable<string>,
): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    for (const key of keysOf(value)) {
      const group = groups.get(key) ?? [];
      group.push(value);
      groups.set(key, group);
    }
  }
  return groups;
}

/** One of the two texts. */
export class Side {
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

  /** The entry of `users[0].password` is the lines with a `0`. */
  wordsByNumber({ lead }: Mask): string[] {
    const numbers = lead.match(/\d+/g) ?? [];
    const lines = [...new Set(numbers)].flatMap((number) => this.linesByWord.get(number) ?? []);
    return this.wordsAt(lines).filter((word) => !/\d/.test(word));
  }
}
