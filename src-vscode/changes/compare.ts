// Compares what a model has seen with the files as they are now.
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES, type LeftOut } from '../../src-shared/protocol';
import { sourceId } from '../../src-shared/source-kinds';
import { sizeOf } from '../../src-shared/text';
import { skippedOnTheWay } from '../index/folder-contents';
import { canBePicked, isUsuallyBinary, type Omission } from '../index/folder-files';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';
import { isServable } from '../workspace/access';
import { identityInStamp } from '../workspace/disk';
import { placeOf, relativePath, relativePrefixOf, type Place } from '../workspace/paths';
import { earlierText, GONE, keepText, keyOf, uriOf, type FileAt, type GivenFile } from './given';
import { filesOfGroup } from './group-files';
import { foundAgain, hiddenEarlier, maskedEarlierText, patchOf } from './patch';
import { Present, type PresentFile } from './present';
import { isFresh, movedElsewhere, renamesAmong } from './renames';
import type { Seen } from './seen';

export type Difference =
  | { kind: 'new'; was?: undefined; now: PresentFile }
  | { kind: 'deleted'; was: GivenFile; now?: undefined }
  | { kind: 'changed' | 'renamed'; was: GivenFile; now: PresentFile };

export interface Comparison {
  differences: Difference[];
  /** Files that may have changed, and cannot be given. */
  leftOut: LeftOut[];
  /** The keys of those. */
  doubtfulKeys: Set<string>;
  /** Those of them that cannot be followed any further. */
  lost: GivenFile[];
  /** The keys of the files that each folder and set had or has, by its `content_source_id`. */
  groupKeys: Map<string, Set<string>>;
}

const OUT_OF_REACH: Omission = { kind: 'unreadable', reason: 'outside the workspace, and no longer open' };

const LINES_LOST: Omission = { kind: 'forgotten', reason: 'the lines that were sent can no longer be found' };

export const compare = (seen: Seen, job: Job): Promise<Comparison> => new Comparer(seen, job).run();

class Comparer {
  private readonly present: Present;
  private readonly differences: Difference[] = [];
  private readonly leftOut: LeftOut[] = [];
  private readonly doubtfulKeys = new Set<string>();
  private readonly lost: GivenFile[] = [];
  private readonly groupKeys = new Map<string, Set<string>>();
  /** What the folders and sets hold now, by key. `since` is when the model last heard of its group. */
  private readonly listed = new Map<string, Place & FileAt & { since: number }>();
  private readonly gone = new Map<string, GivenFile>();
  private readonly added: PresentFile[] = [];
  private chars = 0;

  constructor(
    private readonly seen: Seen,
    private readonly job: Job,
  ) {
    this.present = new Present(job);
  }

  async run(): Promise<Comparison> {
    await this.listGroups();
    const wholeKeys = new Set<string>();
    for (const was of this.seen.files) {
      await this.job.pause('Comparing files');
      // The model has only lines of it, so as a file of its folder it is new.
      if (was.lines && this.listed.has(keyOf(was))) continue;
      wholeKeys.add(keyOf(was));
      await this.check(was);
    }
    for (const [key, file] of this.listed) {
      await this.job.pause('Reading new files');
      if (!wholeKeys.has(key)) await this.addNew(file);
    }
    await this.pairRenames(wholeKeys);
    const { differences, leftOut, doubtfulKeys, lost, groupKeys } = this;
    return { differences, leftOut, doubtfulKeys, lost, groupKeys };
  }

  private async listGroups(): Promise<void> {
    for (const { source, block } of this.seen.groups) {
      const keys = new Set(block.files.map(keyOf));
      for (const { folder, path } of await filesOfGroup(source, block.patterns ?? [], this.job)) {
        await this.job.pause('Listing files');
        const file = {
          folder,
          path,
          root: folder.uri.toString(),
          since: Math.max(block.madeAt, this.seen.lastToldAt),
        };
        const key = keyOf(file);
        keys.add(key);
        this.listed.set(key, file);
      }
      this.groupKeys.set(sourceId(source), keys);
    }
  }

  private async check(was: GivenFile): Promise<void> {
    if (was.lines && was.digest === GONE) return;
    const look = await this.present.glance(was);
    if (look === 'unchanged') return;
    if (look === 'out of reach') return this.giveUp(was, OUT_OF_REACH);
    if (look === 'gone') {
      if (was.digest !== GONE) this.gone.set(keyOf(was), was);
      return;
    }
    const now = await this.read(was);
    if (isRefusal(now)) return this.leaveOut(was, now);
    if (was.lines && !earlierText(was) && !(await foundAgain(was, now, this.job)))
      return this.giveUp(was, LINES_LOST);
    if (was.digest === GONE) this.added.push(this.counted(now));
    else if (await this.differs(was, now))
      this.differences.push({ kind: 'changed', was, now: this.counted(now) });
  }

  /** A file that came with a folder is held to the folder's rules as they are now. */
  private async read(was: GivenFile): Promise<PresentFile | Omission> {
    const key = keyOf(was);
    const place = this.listed.get(key) ?? placeOf(uriOf(was));
    const hidden = await hiddenEarlier(was, this.job);
    if (!place || this.seen.namedKeys.has(key) || was.credentialFile !== undefined) {
      return this.present.readNamed(was, was.credentialFile, hidden);
    }
    if (!this.listed.has(key)) {
      const skipped = await skippedOnTheWay(place.folder, place.path, this.job);
      if (skipped) return { kind: skipped.kind ?? 'ignored', reason: skipped.reason };
      if (!(await isServable(uriOf(was)))) return OUT_OF_REACH;
    }
    return this.present.readListed(was, relativePrefixOf(place.folder) + place.path, hidden);
  }

  private async differs(was: GivenFile, now: PresentFile): Promise<boolean> {
    if (was.lines) return (await patchOf(was, now, this.job))?.text !== '';
    if (now.digest !== was.digest) return (await maskedEarlierText(was, now, this.job))?.text !== now.text;
    const hasOtherSecrets = was.rawDigest && was.rawDigest !== digestOf(now.raw.text);
    if (hasOtherSecrets) return true;
    // After a restart this regains the earlier text, and spares the next comparison the reading.
    was.stamp = now.raw.stamp;
    was.hidden ??= structuredClone(now.hidden);
    if (!earlierText(was)) keepText(was.digest, now.text, new Masker().isOn);
    return false;
  }

  /** What the folder's block has left out already is no news. */
  private async addNew(file: Place & FileAt & { since: number }): Promise<void> {
    const isNews = (): boolean => isFresh(`${file.folder.uri.fsPath}/${file.path}`, file.since);
    if (isUsuallyBinary(file.path) && !isNews()) return;
    const now = await this.present.readListed(file, relativePrefixOf(file.folder) + file.path);
    if (!isRefusal(now)) this.added.push(this.counted(now));
    else if (isNews()) this.leaveOut(file, now);
  }

  private async pairRenames(wholeKeys: Set<string>): Promise<void> {
    const { gone, job } = this;
    const hidden: Hidden = new Map();
    for (const was of gone.values()) {
      for (const [sought, lead] of (await hiddenEarlier(was, job)) ?? []) hidden.set(sought, lead);
    }
    const added = await this.addedMaskedAsGone(hidden);
    const followable = (): GivenFile[] => [...gone.values()].filter(({ lines }) => !lines);
    const renames = await renamesAmong(followable(), added, job);
    for (const { was } of renames) gone.delete(keyOf(was));
    // Under another name, a credential file would not be masked as one.
    const missing = followable().filter(({ credentialFile }) => credentialFile === undefined);
    if (missing.length > 0) {
      const takenKeys = new Set([...wholeKeys, ...this.listed.keys()]);
      renames.push(
        ...(await movedElsewhere(missing, { takenKeys, since: this.seen.since, hidden }, this.present, job)),
      );
    }
    for (const { was } of renames) gone.delete(keyOf(was));
    const renamedTo = new Set(renames.map(({ now }) => keyOf(now)));
    for (const rename of renames) this.differences.push({ kind: 'renamed', ...rename });
    for (const now of added) {
      if (!renamedTo.has(keyOf(now))) this.differences.push({ kind: 'new', now });
    }
    for (const was of gone.values()) this.differences.push({ kind: 'deleted', was });
  }

  /** A file that has moved to a harmless name would arrive with its values. `hidden` is of the files that are gone. */
  private async addedMaskedAsGone(hidden: Hidden): Promise<PresentFile[]> {
    const credentialFiles = [...this.gone.values()].filter((was) => was.credentialFile !== undefined);
    if (hidden.size === 0 && credentialFiles.length === 0) return this.added;
    const masked: PresentFile[] = [];
    for (const file of this.added) {
      const identity = identityInStamp(file.raw.stamp);
      const rawDigest = credentialFiles.length > 0 ? digestOf(file.raw.text) : undefined;
      const itself = credentialFiles.find(
        (was) =>
          was.rawDigest === rawDigest || (identity !== undefined && identity === identityInStamp(was.stamp)),
      );
      const credentialFile = itself?.credentialFile ?? file.raw.credentialFile;
      const now = await this.present.masked(file, { ...file.raw, credentialFile, hiddenElsewhere: hidden });
      if (isRefusal(now)) this.leaveOut(file, now);
      else masked.push(now);
    }
    return masked;
  }

  private counted(now: PresentFile): PresentFile {
    this.chars += now.text.length;
    if (this.chars <= MAX_BLOCK_BYTES) return now;
    const message = `The files that have changed are over ${sizeOf(MAX_BLOCK_BYTES)}. Pick those that you need.`;
    throw new BridgeError('TOO_LARGE', message);
  }

  private giveUp(was: GivenFile, omission: Omission): void {
    if (was.digest === GONE) return;
    this.lost.push(was);
    this.leaveOut(was, omission);
  }

  private leaveOut(file: FileAt, omission: Omission): void {
    const uri = uriOf(file);
    const isPickable = canBePicked(omission) || omission.kind === 'ignored';
    const source = isPickable ? ({ kind: 'file', uri: uri.toString() } as const) : undefined;
    this.doubtfulKeys.add(keyOf(file));
    this.leftOut.push({ path: relativePath(uri), ...omission, source });
  }
}
