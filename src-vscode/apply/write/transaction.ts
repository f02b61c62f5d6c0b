// The one place that writes to the workspace, for accepting and for undoing. Its rule: at every moment, each text that
// the user had is whole on the disk or in an editor. For "edit a, rename b to c, delete d" it goes like this:
//
//   1. Copy `a` to a spare name beside it, write `a`, and read both back.
//   2. Rename `b` to `c`.
//   3. Rename `d` to a spare name.
//   4. Give the editor of `c` the unsaved text of `b`.
//   5. Remove the two spare files, and drop the unsaved text of `b`.
//
// Until the last step nothing is gone, and each step can be taken back with no free space. A failure takes them back
// from the last to the first.
import { randomBytes } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import type { Refusal } from '../../../src-shared/errors';
import { UNWATCHED } from '../../pace';
import { causeOf } from '../../workspace/disk';
import { folded } from '../../workspace/file-identity';
import type { FileChange, FileState } from '../target/file-state';

/** Synchronous, so that nothing of ours comes between looking at a file and changing it. Failures throw. */
export interface WritableDisk {
  exists(path: string): boolean;
  /** Whether its folder has that very spelling. True when the folder cannot be listed. */
  lists(path: string): boolean;
  /** Nothing when the path is free. */
  read(path: string): Buffer | undefined;
  /** Makes an empty file. It fails where the path is taken. */
  create(path: string, mode?: number): void;
  /** In place, so the file keeps its owner, mode and other links. A failure may leave it half written. */
  write(path: string, bytes: Buffer): void;
  /** It fails where `to` is taken. */
  rename(from: string, to: string): void;
  /** A file that is gone already is no failure. */
  remove(path: string): void;
  makeFolder(path: string): void;
  /** It never throws. */
  removeFolderIfEmpty(path: string): void;
  /** Absent where deleted files go to no trash. It fails on a drive that has none. */
  trash?: (path: string) => Promise<void>;
}

interface Editors {
  /** Nothing when no editor has unsaved changes to the file. */
  unsavedText(path: string): string | undefined;
  /** Gives the file's editor this text, unsaved. */
  put(path: string, text: string): Promise<void>;
  /** Has the file's editor show what is on the disk, which drops its unsaved text. */
  reload(path: string): Promise<void>;
}

/** All that writing needs from outside. The tests give it a disk and editors in memory, and fail each call in turn. */
export interface World {
  disk: WritableDisk;
  editors: Editors;
  /** For a file that exists. */
  readState(path: string): Promise<FileState | Refusal>;
  /** Why the path may not be written at this moment, in words that follow its name. */
  whyForbidden(path: string): string | undefined;
  /** The path as the user is told it. */
  nameOf: (path: string) => string;
}

export interface Outcome {
  /** The changes that hold now. After a failure, these are only those that could not be taken back. */
  done: FileChange[];
  /** Outermost first. */
  madeFolders: string[];
  /** What went wrong, and how the files stand. */
  failure?: string;
  /** What else the user must know, such as that a drive had no trash. */
  notes: string[];
}

interface Step {
  change: FileChange;
  takeBack: () => void | Promise<void>;
  /** What the user is told if it cannot be taken back, such as `a.ts is rewritten`. */
  effect: string;
}

const CHANGED = 'it changed just now';
const PRIVATE = 0o600;

/** Such as `.ctxbridge-1a2b3c4d-cart.py`. It ends as its file does, so one that a crash leaves is masked alike. */
function spareNameFor(path: string): string {
  const ending = [...basename(path)].slice(-50).join('');
  return join(dirname(path), `.ctxbridge-${randomBytes(4).toString('hex')}-${ending}`);
}

const pathOf = ({ from, to }: FileChange): string => (from ?? to)?.path ?? '';

function verbOf({ from, to }: FileChange): string {
  if (!from) return 'created';
  if (!to) return 'deleted';
  return from.path === to.path ? 'written' : 'renamed';
}

/** The file stays where it is on the disk, with the bytes that it has. */
const leavesDiskAlone = ({ from, to }: FileChange): boolean =>
  from !== undefined && from.path === to?.path && from.bytes.equals(to.bytes);

class Transaction {
  private readonly steps: Step[] = [];
  private readonly madeFolders: string[] = [];
  private readonly notes: string[] = [];
  /** The spare names of the files that have stepped aside, and of the copies of those that are rewritten. */
  private readonly asides = new Map<FileChange, string>();
  private readonly copies: string[] = [];
  /** The changes of which every step has been made. */
  private readonly complete = new Set<FileChange>();
  /** The change that steps are being made for, which a failure names. */
  private current: FileChange = {};

  constructor(
    private readonly changes: FileChange[],
    private readonly world: World,
  ) {}

  async run(): Promise<Outcome> {
    try {
      await this.makeSteps();
    } catch (error) {
      return this.rollBack(error);
    }
    return this.finish();
  }

  private async makeSteps(): Promise<void> {
    const { changes } = this;
    const inTheWay = changes.filter((change) => this.isInTheWay(change));
    const otherDeletions = changes.filter((change) => !change.to && !inTheWay.includes(change));
    const withUnsavedText = changes.filter(({ to }) => to?.unsaved !== undefined);
    await this.forEach(withUnsavedText, (change) => this.requireOwnEditor(change));
    await this.forEach(changes, (change) => this.requireUnchanged(change));
    await this.forEach(inTheWay, (change) => this.stepAside(change));
    await this.forEach(changes, (change) => this.writeToDisk(change));
    await this.forEach(otherDeletions, (change) => this.stepAside(change));
    for (const change of withUnsavedText) await this.putUnsaved(change);
  }

  private async forEach(changes: FileChange[], act: (change: FileChange) => void): Promise<void> {
    for (const change of changes) {
      await UNWATCHED.pause();
      this.current = change;
      act(change);
    }
  }

  /** Whether its old name is some file's new one. `a.ts` to `A.ts` counts, since most disks take them for one. */
  private isInTheWay({ from, to }: FileChange): boolean {
    if (!from || from.path === to?.path) return false;
    return this.changes.some((other) => other.to && folded(other.to.path) === folded(from.path));
  }

  /** One editor cannot hold the unsaved texts of two files. */
  private requireOwnEditor(change: FileChange): void {
    const holder = this.changes.find(({ from }) => from?.path === change.to?.path);
    if (holder === change || holder?.from?.unsaved === undefined) return;
    throw new Error('it takes the name of a file that also has unsaved changes, so save one of them first');
  }

  private requireUnchanged(change: FileChange): void {
    const { disk, editors } = this.world;
    const { from, to } = change;
    const reason = [from, to].map((file) => file && this.world.whyForbidden(file.path)).find(Boolean);
    if (reason) throw new Error(`it ${reason.replace(/\.$/, '')}`);
    if (!from) return;
    const isOnDisk = disk.read(this.asides.get(change) ?? from.path)?.equals(from.bytes);
    if (!isOnDisk || editors.unsavedText(from.path) !== from.unsaved) throw new Error(CHANGED);
  }

  private stepAside(change: FileChange): void {
    const spare = spareNameFor(pathOf(change));
    this.requireUnchanged(change);
    this.rename(pathOf(change), spare);
    this.asides.set(change, spare);
    if (!change.to) this.complete.add(change);
  }

  private writeToDisk(change: FileChange): void {
    const { from, to } = change;
    if (!to) return;
    this.requireUnchanged(change);
    this.makeFolder(dirname(to.path));
    if (!from) this.create(to.path, to);
    if (from && from.path !== to.path) this.rename(this.asides.get(change) ?? from.path, to.path);
    if (from && !from.bytes.equals(to.bytes)) {
      const copy = spareNameFor(to.path);
      this.create(copy, { ...from, mode: PRIVATE }, `${this.world.nameOf(copy)} has its old text`);
      this.copies.push(copy);
      this.overwrite(to.path, from.bytes, to.bytes);
    }
    if (to.unsaved === undefined) this.complete.add(change);
  }

  private remember(effect: string, takeBack: Step['takeBack']): Step {
    const step = { change: this.current, takeBack, effect };
    this.steps.push(step);
    return step;
  }

  private makeFolder(folder: string): void {
    const { disk } = this.world;
    if (disk.exists(folder)) return;
    this.makeFolder(dirname(folder));
    disk.makeFolder(folder);
    this.madeFolders.push(folder);
  }

  private rename(from: string, to: string): void {
    const { disk, nameOf } = this.world;
    disk.rename(from, to);
    this.remember(`${nameOf(from)} is renamed to ${nameOf(to)}`, () => disk.rename(to, from));
  }

  private create(path: string, { bytes, mode }: FileState, effect?: string): void {
    const { disk, nameOf } = this.world;
    let isWritten = false;
    disk.create(path, mode);
    const step = this.remember(`${nameOf(path)} is made, and not filled`, () => {
      if (isWritten && disk.read(path)?.equals(bytes) === false) throw new Error(CHANGED);
      disk.remove(path);
    });
    disk.write(path, bytes);
    isWritten = true;
    step.effect = effect ?? `${nameOf(path)} is made`;
    this.readBack(path, bytes);
  }

  private overwrite(path: string, old: Buffer, next: Buffer): void {
    const { disk, nameOf } = this.world;
    let isWritten = false;
    const change = this.current;
    if (!disk.read(path)?.equals(old)) throw new Error(CHANGED);
    const step = this.remember(`${nameOf(path)} may be half written`, () => {
      const now = disk.read(path);
      if (now?.equals(old)) return;
      if (isWritten && !now?.equals(next)) throw new Error(CHANGED);
      step.effect = `${nameOf(path)} may be half written`;
      this.complete.delete(change);
      disk.write(path, old);
      this.readBack(path, old);
    });
    disk.write(path, next);
    isWritten = true;
    step.effect = `${nameOf(path)} is rewritten`;
    this.readBack(path, next);
  }

  /** Only the start is compared, since another program may already have appended to the file. */
  private readBack(path: string, bytes: Buffer): void {
    const start = this.world.disk.read(path)?.subarray(0, bytes.length);
    if (!start?.equals(bytes)) throw new Error('it did not read back as it was written');
  }

  private async putUnsaved(change: FileChange): Promise<void> {
    const { path, unsaved: text = '' } = change.to as FileState;
    this.current = change;
    const { editors, nameOf } = this.world;
    const held = change.from?.path === path ? change.from.unsaved : undefined;
    if (editors.unsavedText(path) !== held) throw new Error(CHANGED);
    this.remember(`the editor of ${nameOf(path)} may have the new text, unsaved`, async () => {
      const now = editors.unsavedText(path);
      if (now === held) return;
      if (now !== undefined && now !== text) throw new Error(CHANGED);
      await (held === undefined ? editors.reload(path) : editors.put(path, held));
    });
    if (!leavesDiskAlone(change)) {
      // An editor that has missed a change on the disk could not be saved without a conflict.
      await editors.reload(path);
      if (editors.unsavedText(path) !== undefined) throw new Error(CHANGED);
    }
    await editors.put(path, text);
    this.complete.add(change);
  }

  private async rollBack(error: unknown): Promise<Outcome> {
    const { disk, nameOf } = this.world;
    const cause = `${nameOf(pathOf(this.current))} could not be ${verbOf(this.current)}: ${causeOf(error)}.`;
    /** A step that cannot be taken back keeps the earlier ones of its change, such as the copy of the old text. */
    const stuck = new Map<FileChange, Step[]>();
    for (const step of this.steps.toReversed()) {
      try {
        if (stuck.has(step.change)) stuck.get(step.change)?.unshift(step);
        else await step.takeBack();
      } catch {
        stuck.set(step.change, [step]);
      }
    }
    for (const folder of this.madeFolders.toReversed()) disk.removeFolderIfEmpty(folder);

    // A change that was complete, and of which no step could be taken back, still holds. Undo has to know of it.
    const isWhollyStuck = (change: FileChange): boolean =>
      stuck.get(change)?.length === this.steps.filter((step) => step.change === change).length;
    const done = [...this.complete].filter(isWhollyStuck);
    const effects = [...stuck.values()].flat().map(({ effect }) => effect);
    const state =
      effects.length === 0
        ? 'No file was changed.'
        : `Not all could be put back: ${effects.join('; ')}. The other files are as they were.`;
    return { done, madeFolders: this.madeFolders, failure: `${cause} ${state}`, notes: [] };
  }

  /** From here on nothing is taken back. A failure can leave a spare file behind, but can lose no text. */
  private async finish(): Promise<Outcome> {
    const { disk, nameOf } = this.world;
    for (const copy of this.copies) {
      await this.attempt(`The spare copy ${nameOf(copy)} could not be removed`, () => disk.remove(copy));
    }
    const done: FileChange[] = [];
    for (const change of this.changes) {
      const { from, to } = change;
      if (from && !to && !(await this.discard(from, this.asides.get(change) ?? ''))) continue;
      done.push(change);
      if (from) await this.dropUnsaved(from);
    }
    return { done, madeFolders: this.madeFolders, notes: this.notes };
  }

  /** Whether the file is gone from its own name. */
  private async discard({ path, bytes }: FileState, spare: string): Promise<boolean> {
    const { disk, nameOf } = this.world;
    let at = spare;
    const requireUnchanged = (): void => {
      if (disk.read(at)?.equals(bytes) === false) throw new Error(CHANGED);
    };
    const isGone = await this.attempt(`${nameOf(path)} could not be deleted`, async () => {
      requireUnchanged();
      if (!disk.trash) return disk.remove(at);
      // In the trash it should have its own name.
      if (!disk.exists(path)) {
        disk.rename(spare, path);
        at = path;
      }
      await disk.trash(at).catch(() => {
        requireUnchanged();
        disk.remove(at);
        this.notes.push(`${nameOf(path)} is deleted permanently, since the trash did not take it.`);
      });
    });
    if (!isGone && at === spare) this.notes.push(`Its text is in ${nameOf(spare)}.`);
    return isGone || at === spare;
  }

  /** Reloads the editor of a file that is deleted, renamed or undone, where it still holds the old unsaved text. */
  private async dropUnsaved({ path, unsaved }: FileState): Promise<void> {
    const { editors, nameOf } = this.world;
    const isRefilled = this.changes.some(({ to }) => to?.path === path && to.unsaved !== undefined);
    const now = editors.unsavedText(path);
    if (unsaved === undefined || now === undefined || isRefilled) return;
    await this.attempt(`The editor of ${nameOf(path)} keeps its unsaved text`, async () => {
      if (now !== unsaved) throw new Error(CHANGED);
      await editors.reload(path);
    });
  }

  /** Whether `act` succeeds. If not, the user is told `failure` and its cause. */
  private async attempt(failure: string, act: () => void | Promise<void>): Promise<boolean> {
    try {
      await act();
      return true;
    } catch (error) {
      this.notes.push(`${failure}: ${causeOf(error)}.`);
      return false;
    }
  }
}

/** Makes all of `changes` or none. It does not throw: the outcome says how the files stand. */
export const writeChanges = (changes: FileChange[], world: World): Promise<Outcome> =>
  new Transaction(changes, world).run();
