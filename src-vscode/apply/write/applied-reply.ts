// What one reply, or the undoing of one, has written. It is kept so that it can be undone.
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { isTrivial } from '../../text/lines';
import { causeOf } from '../../workspace/disk';
import { folded } from '../../workspace/file-identity';
import { withFreeNames } from '../plan/plan';
import type { FileChange, FileState } from '../target/file-state';
import { writeChanges, type Outcome, type World } from './transaction';

/** What undoing would do to one file. A rename is one of these, so it is undone whole or not at all. */
export interface Undoing {
  applied: FileChange;
  change: FileChange;
  /** A file that has been given the old name since. It would be deleted. */
  inTheWay?: FileState;
  /** The paths at which the user would lose what they have changed since. */
  editedPaths: string[];
}

/** A file that was made and then deleted comes to no change. */
const isSomething = ({ from, to }: FileChange): boolean => from !== undefined || to !== undefined;

/** Most disks take `Button.tsx` for `button.tsx`. */
const isSameName = (a?: FileState, b?: FileState): boolean => !!a && !!b && folded(a.path) === folded(b.path);

/** Whether undoing would lose nothing: the file has a text from just before or after the reply, saved or not. */
function holdsOnlyKnownText({ from, to }: FileChange, now: FileState): boolean {
  const known = [from?.saved, from?.unsaved, to?.saved, to?.unsaved];
  return known.includes(now.saved) && (now.unsaved === undefined || known.includes(now.unsaved));
}

/** The lines that `file` has and `other` lacks, trimmed, and without those such as `}` that any file has. */
function linesOnlyIn(file?: FileState, other?: FileState): string[] {
  const linesOf = (one?: FileState): string[] =>
    one ? (one.unsaved ?? one.saved).split('\n').map((line) => line.trim()) : [];
  const others = new Set(linesOf(other));
  return linesOf(file).filter((line) => !others.has(line) && !isTrivial(line));
}

export class AppliedReply {
  /** One for each file, in however many steps it was written. */
  private readonly applied = new Set<FileChange>();
  /** The changes of several steps, between which the user changed the file too. */
  private readonly holdingUserEdits = new Set<FileChange>();
  private readonly madeFolders: string[] = [];

  constructor(private readonly world: World) {}

  get changes(): FileChange[] {
    return [...this.applied];
  }

  async write(changes: FileChange[]): Promise<Outcome> {
    const outcome = await writeChanges(changes, this.world);
    this.record(outcome);
    return outcome;
  }

  record({ done, madeFolders }: Outcome): void {
    const earlier = this.changes;
    for (const change of done) {
      const { from, to } = change;
      const first = from && earlier.find((other) => other.to?.path === from.path);
      const whole = first ? { from: first.from, to } : change;
      if (isSomething(whole)) this.applied.add(whole);
      if (!first) continue;
      this.applied.delete(first);
      if (this.holdingUserEdits.has(first) || !holdsOnlyKnownText(first, from))
        this.holdingUserEdits.add(whole);
    }
    this.madeFolders.push(...madeFolders);
  }

  /** `stuck` has a sentence on each file that cannot be undone for now. */
  async planUndo(): Promise<{ undoings: Undoing[]; stuck: Refusal[] }> {
    const undoings: Undoing[] = [];
    const stuck: Refusal[] = [];
    for (const applied of this.applied) {
      const undoing = await this.undoingOf(applied);
      if (isRefusal(undoing)) stuck.push(undoing);
      else undoings.push(undoing);
    }
    return { undoings, stuck };
  }

  /** Those of `wanted` that can be undone without the rest of the reply. */
  possibleAmong(wanted: Undoing[]): Undoing[] {
    const possible = withFreeNames(wanted, ({ applied }) => ({
      frees: applied.to?.path,
      needs: this.heirOf(applied)?.to?.path,
    }));
    const left = this.changes.filter((change) => !possible.some(({ applied }) => applied === change));
    const removed = new Set(left.flatMap(({ from, to }) => linesOnlyIn(from, to)));
    // A new file may hold the text of a deleted one, so it stays until that one is back.
    const isDeletionLeft = left.some(({ to }) => !to);
    // Code that the reply moved stays in its new file until it is back in the old one.
    const safe = possible.filter(({ applied: { from, to } }) => {
      if (!from && isDeletionLeft) return false;
      return !linesOnlyIn(to, from).some((line) => removed.has(line));
    });
    return safe.length < possible.length ? this.possibleAmong(safe) : possible;
  }

  /** What is left out of `undoings` can be undone later. */
  async undo(undoings: Undoing[]): Promise<Outcome> {
    const changes = undoings.flatMap(({ change, inTheWay }) =>
      inTheWay ? [{ from: inTheWay }, change] : change,
    );
    const outcome = await writeChanges(changes.filter(isSomething), this.world);
    for (const { applied, change } of undoings) {
      if (!isSomething(change) || outcome.done.includes(change)) this.applied.delete(applied);
    }
    for (const folder of this.madeFolders.toReversed()) this.world.disk.removeFolderIfEmpty(folder);
    return outcome;
  }

  /** The other file of the reply that has taken this one's old name. */
  private heirOf(applied: FileChange): FileChange | undefined {
    return this.changes.find((other) => other !== applied && isSameName(other.to, applied.from));
  }

  /**
   * Whether the file now at an old path is one that the reply put there. After `a.ts` to `A.ts` it is, unless the disk
   * tells cases apart and the user has made a new `a.ts`.
   */
  private hasTakenName(old: FileState): boolean {
    if (this.changes.some(({ to }) => to?.path === old.path)) return true;
    return this.changes.some(({ to }) => isSameName(to, old)) && !this.world.disk.lists(old.path);
  }

  private async undoingOf(applied: FileChange): Promise<Undoing | Refusal> {
    const { from, to } = applied;
    const now = to && (await this.asItIsNow(to));
    if (now && isRefusal(now)) return now;
    const undoing: Undoing = { applied, change: { from: now, to: from }, editedPaths: [] };
    const isEdited = now ? !holdsOnlyKnownText(applied, now) : from !== undefined;
    if (to && (isEdited || this.holdingUserEdits.has(applied))) undoing.editedPaths.push(to.path);
    if (!from) return undoing;

    const inTheWay = this.hasTakenName(from) ? undefined : await this.asItIsNow(from);
    if (inTheWay && isRefusal(inTheWay)) return inTheWay;
    if (inTheWay && !holdsOnlyKnownText(applied, inTheWay)) undoing.editedPaths.push(from.path);
    return { ...undoing, inTheWay };
  }

  /** A file that still has the bytes of `known` is not decoded again, so it need not be fit for editing. */
  private async asItIsNow(known: FileState): Promise<FileState | Refusal | undefined> {
    const { path } = known;
    const { disk, editors, nameOf } = this.world;
    const stuck = (why: string): Refusal => ({ reason: `${nameOf(path)} ${why}` });
    const forbidden = this.world.whyForbidden(path);
    if (forbidden) return stuck(forbidden);
    const unsaved = editors.unsavedText(path);
    try {
      const bytes = disk.read(path);
      if (bytes?.equals(known.bytes)) return { ...known, unsaved };
      const now = bytes && (await this.world.readState(path));
      if (now) return isRefusal(now) ? stuck(now.reason) : { ...now, path };
    } catch (error) {
      return stuck(`could not be read: ${causeOf(error)}. Check it, and undo again.`);
    }
    if (unsaved === undefined) return undefined;
    return stuck('is gone, but its editor holds unsaved text. Save or close that editor.');
  }
}
