// Which `[masked]` of an edited text is which of the original. They all look alike, so only their surroundings tell:
//
//     - password: [masked]        - password: [masked]    <- the second, since `username: ann` is in its entry
//       username: bob               username: ann
//     - password: [masked]        - password: [masked]    <- the first
//       username: ann               username: bob
//
// A diff would take both password lines for unchanged, and give each user the other's. Where the surroundings are
// silent or disagree, a mask is left without a partner.
import { diffLines, type Change } from '../../line-diff';
import { MASK } from '../../secrets/secret';
import { isBlank } from '../read/edit';
import { indentOf, isComment } from './lines';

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

/** Quotes, commas and a list's dash come and go when entries are sorted. */
const wordsOf = (line: string): string => line.match(/[\p{L}\d]+/gu)?.join(' ') ?? '';

const startsItem = (line: string): boolean => /^\s*- |^\s+[{(]\s*$/.test(line);

/** A `[section]` heading holds the lines under it without indenting them, and so does a key with a list. */
function depthOf(line: string): number {
  if (/^\[+[^[\]]+\]+\s*$/.test(line) && !line.includes(MASK)) return -1;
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

export function masksIn(lines: string[]): Mask[] {
  const masks: Mask[] = [];
  /** A secret of several lines, such as a private key, has a mask on each. */
  let first = { line: 0, lead: '' };
  for (const [line, text] of lines.entries()) {
    if (text.trim() === MASK && masks.at(-1)?.line === line - 1) {
      masks.push({ line, lead: `${first.lead} +${line - first.line}` });
      continue;
    }
    const pieces = text.includes(MASK) ? text.split(MASK).map(wordsOf) : [];
    for (const [at, lead] of pieces.slice(0, -1).entries()) {
      // Several on a line may be a whole list, in which each name follows its password.
      first = { line, lead: pieces.length > 2 ? `${lead} | ${pieces[at + 1]}` : lead };
      masks.push(first);
    }
  }
  return masks;
}

const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

/** Whether one of `lines` is between the first and the last of `masks`. */
function liesAmong(masks: Mask[], lines: number[]): boolean {
  const [first, last] = [masks[0]?.line ?? 0, masks.at(-1)?.line ?? 0];
  return lines.some((line) => first <= line && line <= last);
}

function groupBy<Value>(values: Value[], keysOf: (value: Value) => Iterable<string>): Map<string, Value[]> {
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
class Side {
  /** For each line, a short key that is the same for the same words. It is empty for a line with none. */
  readonly keys: string[];
  private readonly blocks: Block[];

  constructor(
    private readonly lines: string[],
    keysByWords: Map<string, string>,
  ) {
    this.blocks = blocksOf(lines);
    this.keys = lines.map(wordsOf).map((words) => {
      if (!keysByWords.has(words)) keysByWords.set(words, String(keysByWords.size));
      return keysByWords.get(words) ?? '';
    });
  }

  /** The block of a line, and those around it, innermost first. */
  private blocksAround(line: number): Block[] {
    const blocks: Block[] = [];
    for (let block = this.blocks[line]; block; block = block.parent) blocks.push(block);
    return blocks;
  }

  /** Those of `lines` whose words are also on one of `otherLines` of the other text. */
  twinsOf(lines: number[], other: Side, otherLines: number[]): number[] {
    const otherKeys = new Set(otherLines.map((line) => other.keys[line]));
    return lines.filter((line) => this.keys[line] !== '' && otherKeys.has(this.keys[line]));
  }

  headingOf({ line }: Mask): string {
    return this.keys[this.blocks[line]?.parent?.from ?? -1] ?? '';
  }

  /** What tells each of some namesakes from the others: the lines of its own entry, and the headings above that. */
  entriesOf(namesakes: Mask[]): Map<Mask, Set<string>> {
    const entries = new Map<Mask, Set<string>>();
    for (const [at, mask] of namesakes.entries()) {
      const previous = namesakes[at - 1]?.line ?? -1;
      const next = namesakes[at + 1]?.line ?? Infinity;
      const around = this.blocksAround(mask.line);
      const own = around.filter(({ from, to }) => previous < from && to <= next);
      const entry = own.find(({ isItem }) => isItem) ?? own[1];
      const keys = new Set(around.map(({ from }) => this.keys[from] ?? ''));
      for (let line = entry?.from ?? 0; entry && line < entry.to; line++) {
        // A comment at the end of one entry may be the title of the next.
        if (!isComment(this.lines[line] ?? '')) keys.add(this.keys[line] ?? '');
      }
      keys.delete('');
      entries.set(mask, keys);
    }
    return entries;
  }
}

class Pairing {
  /** From a mask of the edited text to one of the original. */
  readonly partners = new Map<Mask, Mask>();
  private readonly taken = new Set<Mask>();
  private readonly before: Side;
  private readonly after: Side;
  private readonly changes: Change[];
  /** From a line that the diff keeps to its number in the original. */
  private readonly stayed = new Map<number, number>();

  /** The lines that the diff removes and adds again elsewhere, in the original and in the edited text. */
  private readonly movedFrom: number[];
  private readonly movedTo: number[];

  constructor(before: string[], after: string[]) {
    const keysByWords = new Map([['', '']]);
    this.before = new Side(before, keysByWords);
    this.after = new Side(after, keysByWords);
    this.changes = diffLines(before, after);
    const removed = this.changes.flatMap(({ from, to }) => range(from, to));
    const added = this.changes.flatMap(({ newFrom, newTo }) => range(newFrom, newTo));
    this.movedFrom = this.before.twinsOf(removed, this.after, added);
    this.movedTo = this.after.twinsOf(added, this.before, removed);
    const end = { from: before.length, newFrom: after.length, newTo: after.length };
    let line = 0;
    for (const { from, newFrom, newTo } of [...this.changes, end]) {
      for (; line < newFrom; line++) this.stayed.set(line, line + from - newFrom);
      line = newTo;
    }
  }

  /** The only `password:` may move, but not to a heading that had a secret of its own: it may be that one, renamed. */
  pairOnlyOnes(old: Mask, next: Mask, all: Mask[]): void {
    const heading = this.after.headingOf(next);
    const staysUnder = heading === this.before.headingOf(old);
    if (staysUnder || !all.some((other) => this.before.headingOf(other) === heading))
      this.pair([old], [next]);
  }

  pairNamesakes(then: Mask[], now: Mask[]): void {
    const entries = new Map([...this.before.entriesOf(then), ...this.after.entriesOf(now)]);
    const linesOf = (mask: Mask): Set<string> => entries.get(mask) ?? new Set();
    this.pairByClues(then, now, (mask) => [[...linesOf(mask)].sort().join('\n')]);
    this.pairByClues(then, now, linesOf);
    this.pairInPlace(then, now);
  }

  /** `password:` becomes `db_password:`. Each must be the only one left in its change, under the same heading. */
  pairRenamed(then: Mask[], now: Mask[]): void {
    const [oldOnes, newOnes] = [this.unpaired(then), this.unpaired(now)];
    if (oldOnes.length === 0 || newOnes.length === 0) return;
    for (const { from, to, newFrom, newTo } of this.changes) {
      const [old, otherOld] = oldOnes.filter(({ line }) => from <= line && line < to);
      const [next, otherNext] = newOnes.filter(({ line }) => newFrom <= line && line < newTo);
      if (!old || !next || otherOld || otherNext || old.lead === next.lead) continue;
      if (this.before.headingOf(old) === this.after.headingOf(next)) this.pair([old], [next]);
    }
  }

  private unpaired(masks: Mask[]): Mask[] {
    return masks.filter((mask) => !this.partners.has(mask) && !this.taken.has(mask));
  }

  private pair(then: Mask[], now: Mask[]): void {
    for (const [at, mask] of now.entries()) {
      const partner = then[at] as Mask;
      this.partners.set(mask, partner);
      this.taken.add(partner);
    }
  }

  /** A clue counts when one old and one new mask have it. Two masks pair when all of their clues lead to each other. */
  private pairByClues(then: Mask[], now: Mask[], cluesOf: (mask: Mask) => Iterable<string>): void {
    const newOnes = groupBy(this.unpaired(now), cluesOf);
    const leadsTo = new Map<Mask, Set<Mask>>();
    for (const [clue, [old, otherOld]] of groupBy(this.unpaired(then), cluesOf)) {
      const [next, otherNext] = newOnes.get(clue) ?? [];
      if (!old || !next || otherOld || otherNext) continue;
      leadsTo.set(old, (leadsTo.get(old) ?? new Set<Mask>()).add(next));
      leadsTo.set(next, (leadsTo.get(next) ?? new Set<Mask>()).add(old));
    }
    for (const next of now) {
      const [old, other] = leadsTo.get(next) ?? [];
      if (old && !other && leadsTo.get(old)?.size === 1) this.pair([old], [next]);
    }
  }

  /** A flat file shows no entries. Its masks keep their order if each of their lines stays, and none between moves. */
  private pairInPlace(then: Mask[], now: Mask[]): void {
    const [oldOnes, newOnes] = [this.unpaired(then), this.unpaired(now)];
    if (oldOnes.length !== newOnes.length || newOnes.length === 0) return;
    const allStay = newOnes.every(({ line }, at) => this.stayed.get(line) === oldOnes[at]?.line);
    const isReordered = liesAmong(then, this.movedFrom) || liesAmong(now, this.movedTo);
    if (allStay && !isReordered) this.pair(oldOnes, newOnes);
  }
}

/** For each of `now`, the masks of `after`, the one of `then` that it is. */
export function pairMasks(before: string[], then: Mask[], after: string[], now: Mask[]): Map<Mask, Mask> {
  const pairing = new Pairing(before, after);
  const byLead = groupBy(then, ({ lead }) => [lead]);
  for (const [lead, namesakes] of groupBy(now, ({ lead }) => [lead])) {
    const oldOnes = byLead.get(lead) ?? [];
    const [old, next] = [oldOnes[0], namesakes[0]];
    if (old && next && oldOnes.length === 1 && namesakes.length === 1) pairing.pairOnlyOnes(old, next, then);
    else pairing.pairNamesakes(oldOnes, namesakes);
  }
  pairing.pairRenamed(then, now);
  return pairing.partners;
}
