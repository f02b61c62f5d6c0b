// Which `[masked]` of an edited text is which of the original. They all look alike, so only their surroundings tell:
//
//     - password: [masked]        - password: [masked]    <- the second, since `username: ann` is in its entry
//       username: bob               username: ann
//     - password: [masked]        - password: [masked]    <- the first
//       username: ann               username: bob
//
// A diff would take both password lines for unchanged, and give each user the other's. A *clue* is a word, such as
// `ann`, that is near one old mask and one new one. Where there is none, or two disagree, a mask gets no partner.
import { diffLines, type Change } from '../../text/line-diff';
import { groupBy, range, Side, withoutNumbers, type Mask, type Surroundings } from './near-masks';

/** Whether one of `lines` is between the first and the last of `masks`. */
function liesAmong(masks: Mask[], lines: number[]): boolean {
  const [first, last] = [masks[0]?.line ?? 0, masks.at(-1)?.line ?? 0];
  return lines.some((line) => first <= line && line <= last);
}

/** For each mask, old or new, where each of its clues leads. */
function linksOf(then: Mask[], now: Mask[], wordsNear: (mask: Mask) => Iterable<string>): Map<Mask, Mask[]> {
  const newOnes = groupBy(now, (mask) => new Set(wordsNear(mask)));
  const links = new Map<Mask, Mask[]>([...then, ...now].map((mask) => [mask, []]));
  for (const [word, [old, otherOld]] of groupBy(then, (mask) => new Set(wordsNear(mask)))) {
    const [next, otherNext] = newOnes.get(word) ?? [];
    if (!old || !next || otherOld || otherNext) continue;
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

  /** The only `password:` may move, but not to a heading that had a secret of its own: it may be that one, renamed. */
  pairOnlyOnes(old: Mask, next: Mask, all: Mask[]): void {
    const heading = this.after.headingOf(next);
    const staysUnder = heading === this.before.headingOf(old);
    if (staysUnder || !all.some((other) => this.before.headingOf(other) === heading)) this.pair(old, next);
  }

  pairNamesakes(then: Mask[], now: Mask[]): void {
    const all = new Map([...this.before.surroundingsOf(then), ...this.after.surroundingsOf(now)]);
    const near = (mask: Mask): Surroundings => all.get(mask) as Surroundings;
    this.pairByClues(then, now, (mask) => new Set([near(mask).path].filter(Boolean)));
    this.pairByClues(then, now, (mask) => new Set([near(mask).whole]));
    const changed = this.unpaired(now);
    this.pairByClues(then, now, (mask) => near(mask).words);
    this.pairInPlace(then, now);
    this.unpairContradicted(
      changed,
      linksOf(then, now, (mask) => near(mask).words),
    );
    this.unpairContradicted(
      changed,
      linksOf(then, now, (mask) => near(mask).beside),
    );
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
    const [[old, otherOld], [next, otherNext]] = [this.unpaired(oldOnes), this.unpaired(newOnes)];
    if (!old || !next || otherOld || otherNext) return;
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

/** For each mask of the edited text, in order, the number of the original's mask that it is. */
export function pairMasks(original: string[], edited: string[]): (number | undefined)[] {
  const [before, after] = [new Side(original), new Side(edited)];
  const pairing = new Pairing(before, after);
  const byLead = groupBy(before.masks, ({ lead }) => [lead]);
  for (const [lead, namesakes] of groupBy(after.masks, ({ lead }) => [lead])) {
    const oldOnes = byLead.get(lead) ?? [];
    const [old, next] = [oldOnes[0], namesakes[0]];
    if (old && next && oldOnes.length === 1 && namesakes.length === 1)
      pairing.pairOnlyOnes(old, next, before.masks);
    else pairing.pairNamesakes(oldOnes, namesakes);
  }
  pairing.pairRenamed(before.masks, after.masks);
  pairing.checkNumbered();
  const numbers = new Map<Mask | undefined, number>(before.masks.map((mask, at) => [mask, at]));
  return after.masks.map((mask) => numbers.get(pairing.partners.get(mask)));
}
