// Compares what a conversation was sent with the files as they are now. After `src/` was sent and `a.ts` in it was
// renamed to `b.ts`, checking the sent files finds `a.ts` gone, and listing the folder finds `b.ts` added. The last
// step pairs the two as a rename. What stays unpaired is deleted, or new.
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES, type LeftOut } from '../../src-shared/protocol';
import { sourceId } from '../../src-shared/source-kinds';
import { sizeOf } from '../../src-shared/text';
import { skippedOnTheWay } from '../index/folder-contents';
import { canBePicked, isUsuallyBinary, type Omission } from '../index/folder-files';
import type { Job } from '../pace';
import type { Hidden } from '../secrets/versions';
import { setting } from '../settings';
import { digestOf } from '../text/digest';
import { isServable, parseUri } from '../workspace/access';
import { identityInStamp } from '../workspace/disk';
import { placeOf, relativePath } from '../workspace/paths';
import { CurrentFiles, fileAt, isFresh, uriOf, type CurrentFile, type IndexedFile } from './current-files';
import { asFenced, findSnippet } from './patch';
import { renamesAmong } from './renames';
import {
  earlierText,
  GONE,
  hasOnlyParts,
  keepText,
  keyOf,
  noteFile,
  type FileAt,
  type SentFile,
} from './sent-blocks';
import { versionOf, type SentSoFar } from './sent-so-far';

export type Difference = (
  | { kind: 'new'; was?: undefined; now: CurrentFile }
  | { kind: 'deleted'; was: SentFile; now?: undefined }
  | { kind: 'changed' | 'renamed'; was: SentFile; now: CurrentFile }
) & {
  /** The model may have another text in mind than `was`, or none, so a patch would mislead it. */
  isOfUnsureText?: boolean;
};

export const keysOf = ({ was, now }: Difference): string[] => [was ?? [], now ?? []].flat().map(keyOf);

interface Comparison {
  differences: Difference[];
  /** Files that may have changed, and cannot be given. */
  leftOut: LeftOut[];
  /** The keys of the files in `leftOut`. */
  doubtfulKeys: Set<string>;
  /** The keys of the files that each folder and set had or has, by its `content_source_id`. */
  groupKeys: Map<string, Set<string>>;
}

const OUT_OF_REACH: Omission = { kind: 'unreadable', reason: 'outside the workspace, and no longer open' };

const LINES_LOST: Omission = { kind: 'forgotten', reason: 'the lines that were sent can no longer be found' };

const EDITED: Omission = { kind: 'forgotten', reason: 'its block was edited by hand before it was sent' };

const MOVED_AWAY: Omission = {
  kind: 'forgotten',
  reason: 'its files have moved, and may have new ones beside them',
};

export const compare = (sent: SentSoFar, job: Job, current = new CurrentFiles(job)): Promise<Comparison> =>
  new Comparer(sent, job, current).run();

class Comparer {
  private readonly differences: Difference[] = [];
  private readonly leftOut: LeftOut[] = [];
  private readonly doubtfulKeys = new Set<string>();
  private readonly groupKeys = new Map<string, Set<string>>();
  /** What the folders and sets hold now, by key. `since` is when the model last heard of its group. */
  private readonly listed = new Map<string, IndexedFile & { since: number }>();
  private readonly gone = new Map<string, SentFile>();
  private readonly added: CurrentFile[] = [];
  /** The folders that were sent and can no longer be found. */
  private readonly goneFolders: FileAt[] = [];
  private chars = 0;

  constructor(
    private readonly sent: SentSoFar,
    private readonly job: Job,
    private readonly current: CurrentFiles,
  ) {}

  async run(): Promise<Comparison> {
    await this.listGroups();
    const checkedKeys = new Set(this.sent.unfollowed.map(keyOf));
    for (const was of this.sent.files) {
      await this.job.pause('Comparing files');
      // The model has only parts of it, so as a file of its folder it is new.
      if (hasOnlyParts(was) && this.listed.has(keyOf(was))) continue;
      checkedKeys.add(keyOf(was));
      await this.check(was);
    }
    for (const [key, file] of this.listed) {
      await this.job.pause('Reading new files');
      if (!checkedKeys.has(key)) await this.addNew(file);
    }
    await this.pairRenames(checkedKeys);
    const { differences, leftOut, doubtfulKeys, groupKeys } = this;
    for (const file of this.sent.unfollowed) this.giveUp(file, EDITED);
    for (const folder of this.goneFolders) {
      const hasLeftIt = ({ kind, was }: Difference): boolean =>
        kind === 'renamed' && keyOf(was).startsWith(`${keyOf(folder)}/`);
      if (differences.some(hasLeftIt))
        leftOut.push({ path: `${relativePath(uriOf(folder))}/`, ...MOVED_AWAY });
    }
    for (const difference of differences) difference.isOfUnsureText ||= this.isUnsure(difference.was);
    return { differences, leftOut, doubtfulKeys, groupKeys };
  }

  private async listGroups(): Promise<void> {
    // A block of changes has named what was left out until then.
    const lastChangesAt = this.sent.blocks.findLast(({ isChanges }) => isChanges)?.madeAt ?? 0;
    for (const { source, block } of this.sent.groups) {
      const keys = new Set(block.files.map(keyOf));
      const since = Math.max(block.madeAt, lastChangesAt);
      const places = await this.current.ofGroup(source, block);
      if (!places && 'uri' in source) this.goneFolders.push(fileAt(parseUri(source.uri)));
      for (const { folder, path } of places ?? []) {
        await this.job.pause('Listing files');
        const file = { folder, path, root: folder.uri.toString(), since };
        const key = keyOf(file);
        keys.add(key);
        this.listed.set(key, file);
      }
      this.groupKeys.set(sourceId(source), keys);
    }
  }

  private async check(was: SentFile): Promise<void> {
    if (was.lines && was.digest === GONE) return;
    const look = await this.current.glance(was);
    if (look === 'unchanged' && !this.hasSeenAnotherVersion(was)) return;
    if (look === 'out of reach') return this.giveUp(was, OUT_OF_REACH);
    if (look === 'gone') {
      if (was.digest !== GONE) this.gone.set(keyOf(was), was);
      return;
    }
    const now = await this.read(was);
    if (isRefusal(now)) return this.leaveOut(was, now);
    if (!(await this.canFollow(was, now))) return this.giveUp(was, LINES_LOST);
    if (was.digest === GONE) {
      this.added.push(this.counted(now));
    } else if (await this.differs(was, now)) {
      this.differences.push({ kind: 'changed', was, now: this.counted(now) });
    } else if (!(await this.holdsAll(this.glimpsesOf(was), now))) {
      // Say the file was sent, edited, sent in part and then put back. The model still believes that part.
      this.differences.push({ kind: 'changed', was, now: this.counted(now), isOfUnsureText: true });
    }
  }

  /** Whether all that the model has glimpsed of a file is as the file is now. */
  private async holdsAll(glimpses: SentFile[], now: CurrentFile): Promise<boolean> {
    for (const { digest, rawDigest, lines } of glimpses) {
      if (digest === now.digest || rawDigest === digestOf(now.raw.text)) continue;
      if (!lines || rawDigest || !(await this.job.run(findSnippet(now.text, lines, digest)))) return false;
    }
    return true;
  }

  private glimpsesOf(was: SentFile): SentFile[] {
    return this.sent.glimpses.get(keyOf(was)) ?? [];
  }

  private hasSeenAnotherVersion(was: SentFile): boolean {
    return this.glimpsesOf(was).some((seen) => versionOf(seen) !== versionOf(was));
  }

  private isUnsure(was: SentFile | undefined): boolean {
    if (!was) return false;
    return this.hasSeenAnotherVersion(was) || was.basis === 'edits' || this.sent.lacking.has(was);
  }

  /** A snippet needs the earlier text of its file. If that is lost and its lines are intact, `was` goes on from `now`. */
  private async canFollow(was: SentFile, now: CurrentFile): Promise<boolean> {
    if (!was.lines || earlierText(was)) return true;
    const found = await this.job.run(findSnippet(now.text, was.lines, was.digest));
    if (!found) return false;
    const sent = { text: found.text, hidden: now.hidden, isMasked: setting('maskSecrets') };
    Object.assign(was, noteFile({ ...was, lines: found.lines }, now.raw, sent));
    return earlierText(was) !== undefined;
  }

  /** A file that came with a folder is held to the folder's rules as they are now. */
  private async read(was: SentFile): Promise<CurrentFile | Omission> {
    const key = keyOf(was);
    const place = this.listed.get(key) ?? placeOf(uriOf(was));
    const hidden = await this.current.hiddenEarlier(was);
    if (!place || this.sent.namedKeys.has(key) || was.credentialFile !== undefined) {
      return this.current.readNamed(was, was.credentialFile, hidden);
    }
    if (!this.listed.has(key)) {
      const skipped = await skippedOnTheWay(place.folder, place.path, this.job);
      if (skipped) return { kind: skipped.kind ?? 'ignored', reason: skipped.reason };
      if (!(await isServable(uriOf(was)))) return OUT_OF_REACH;
    }
    return this.current.readListed(was, place, hidden);
  }

  private async differs(was: SentFile, now: CurrentFile): Promise<boolean> {
    if (was.lines) return (await this.current.patchSince(was, now))?.hunks !== '';
    if (now.digest !== was.digest) {
      const earlier = await this.current.maskedEarlier(was, now);
      return !earlier || asFenced(earlier.text) !== asFenced(now.text);
    }
    const hasOtherSecrets = was.rawDigest && was.rawDigest !== digestOf(now.raw.text);
    if (hasOtherSecrets) return true;
    // It is unchanged. Its stamp spares the next comparison the reading, and after a restart its text is regained.
    was.stamp = now.raw.stamp;
    if (now.text !== now.raw.text) was.rawDigest = digestOf(now.raw.text);
    was.hidden ??= structuredClone(now.hidden);
    if (!earlierText(was)) keepText(was.digest, now.text, setting('maskSecrets'));
    return false;
  }

  /** A file that cannot be given is named only if it has changed since the model last heard of its folder. */
  private async addNew(file: IndexedFile & { since: number }): Promise<void> {
    const isNews = (): boolean => isFresh(file, file.since);
    if (isUsuallyBinary(file.path) && !isNews()) return;
    const now = await this.current.readListed(file, file);
    if (!isRefusal(now)) this.added.push(this.counted(now));
    else if (isNews()) this.leaveOut(file, now);
  }

  private async pairRenames(checkedKeys: Set<string>): Promise<void> {
    const { gone, job } = this;
    const hidden: Hidden = new Map();
    for (const was of gone.values()) {
      for (const [sought, lead] of (await this.current.hiddenEarlier(was)) ?? []) hidden.set(sought, lead);
    }
    const added = await this.addedMaskedAsGone(hidden);
    const followable = [...gone.values()].filter(({ lines }) => !lines);
    const renames = await renamesAmong(followable, added, job);
    const paired = new Set(renames.map(({ was }) => was));
    // Under another name, a credential file would not be masked as one.
    const missing = followable.filter((was) => !paired.has(was) && was.credentialFile === undefined);
    if (missing.length > 0) {
      const takenKeys = new Set([...checkedKeys, ...this.listed.keys()]);
      renames.push(
        ...(await this.current.movedElsewhere(missing, { takenKeys, since: this.sent.since, hidden })),
      );
    }
    const unpaired = new Set(added);
    for (const { was, now } of renames) {
      gone.delete(keyOf(was));
      unpaired.delete(now);
      this.differences.push({ kind: 'renamed', was, now });
    }
    for (const now of unpaired) this.differences.push({ kind: 'new', now });
    for (const was of gone.values()) this.differences.push({ kind: 'deleted', was });
  }

  /** After `mv .env notes.txt` the new file must hide what the old one did. `hidden` is of the files that are gone. */
  private async addedMaskedAsGone(hidden: Hidden): Promise<CurrentFile[]> {
    const credentialFiles = [...this.gone.values()].filter((was) => was.credentialFile !== undefined);
    if (hidden.size === 0 && credentialFiles.length === 0) return this.added;
    const masked: CurrentFile[] = [];
    for (const file of this.added) {
      const identity = identityInStamp(file.raw.stamp);
      const rawDigest = credentialFiles.length > 0 ? digestOf(file.raw.text) : undefined;
      const itself = credentialFiles.find(
        (was) =>
          was.rawDigest === rawDigest || (identity !== undefined && identity === identityInStamp(was.stamp)),
      );
      const credentialFile = itself?.credentialFile ?? file.raw.credentialFile;
      const now = await this.current.masked(file, { ...file.raw, credentialFile, hiddenElsewhere: hidden });
      if (isRefusal(now)) this.leaveOut(file, now);
      else masked.push(now);
    }
    return masked;
  }

  /** Stops the comparison once the changed files are more than a block can hold. */
  private counted(now: CurrentFile): CurrentFile {
    this.chars += now.text.length;
    if (this.chars <= MAX_BLOCK_BYTES) return now;
    const message = `The files that have changed are over ${sizeOf(MAX_BLOCK_BYTES)}. Pick those that you need.`;
    throw new BridgeError('TOO_LARGE', message);
  }

  private giveUp(was: SentFile, omission: Omission): void {
    if (was.digest !== GONE) this.leaveOut(was, omission);
  }

  private leaveOut(file: FileAt, omission: Omission): void {
    const uri = uriOf(file);
    const isPickable = canBePicked(omission) || ['ignored', 'forgotten'].includes(omission.kind);
    const source = isPickable ? ({ kind: 'file', uri: uri.toString() } as const) : undefined;
    this.doubtfulKeys.add(keyOf(file));
    this.leftOut.push({ path: relativePath(uri), ...omission, source });
  }
}
