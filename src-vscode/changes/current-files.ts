// Reads the files that were sent as they are now, and looks for those that have moved.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal, messageOf } from '../../src-shared/errors';
import type { Source } from '../../src-shared/source-kinds';
import { filesMatching, openFolder } from '../index/folder-contents';
import { FolderFiles, type Omission } from '../index/folder-files';
import { filesInTreeOrder, type Listing } from '../index/listing';
import { findSet } from '../index/sets';
import { checkedWalkOf, indexOf } from '../index/watched-index';
import type { Job } from '../pace';
import { Masker, MaskingFailure, type Excerpt, type MaskedText } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';
import { parseUri } from '../workspace/access';
import { changedAtInStamp, identityInStamp, identityOnDisk, type Disk } from '../workspace/disk';
import { isOpen } from '../workspace/editors';
import { OpenDocuments } from '../workspace/file-identity';
import { nameOf } from '../workspace/path-strings';
import {
  diskAt,
  placeOf,
  relativePath,
  relativePrefixOf,
  uriBelow,
  workspaceFolders,
  type Place,
} from '../workspace/paths';
import { excerptOfFile, type FileExcerpt } from '../workspace/reader';
import { patchOf, type SentPatch } from './patch';
import { isAlike, isSameText, type Rename } from './renames';
import { earlierText, keyOf, type FileAt, type SentBlock, type SentFile } from './sent-blocks';

/** The search for a file that has moved reads at most this many others. */
const MAX_STRANGERS_READ = 200;
/** A disk's clock may lag behind the program's by a tick. */
const TICK_MS = 20;
const MISSING_CODES = ['ENOENT', 'ENOTDIR', 'FileNotFound'];

export const uriOf = ({ root, path }: FileAt): vscode.Uri => uriBelow(vscode.Uri.parse(root), path);

export function fileAt(uri: vscode.Uri): FileAt {
  const place = placeOf(uri);
  if (place) return { root: place.folder.uri.toString(), path: place.path };
  const root = uri.toString();
  const document = uri.scheme === 'untitled' ? documentAt(root) : undefined;
  return { root, path: '', untitled: document && new WeakRef(document) };
}

const documentAt = (root: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === root);

/** Its `text` is as a block would give it, but also hides what its earlier version did. */
export interface CurrentFile extends FileAt, MaskedText {
  raw: FileExcerpt;
  digest: string;
}

/** A file that the index has in a workspace folder. */
export type IndexedFile = FileAt & Place;

interface Root {
  disk: Disk;
  files: FolderFiles;
  unsaved: OpenDocuments<{ uri: vscode.Uri }>;
  isInReach: boolean;
}

/** Looks up once what is the same for all files of a root, so make one for each piece of work. */
export class CurrentFiles {
  private readonly roots = new Map<string, Root>();

  /** `walkOf` gives the listings in which what has moved is looked for. */
  constructor(
    private readonly job: Job,
    private readonly walkOf = checkedWalkOf,
  ) {}

  /** Reads no file, so that thousands can be looked at for every `@`. */
  async glance(was: SentFile): Promise<'unchanged' | 'gone' | 'out of reach' | 'may differ'> {
    const { disk, unsaved, isInReach } = this.rootAt(was.root);
    if (!isInReach) return 'out of reach';
    if (was.root.startsWith('untitled:')) {
      const document = documentAt(was.root);
      return document && document === was.untitled?.deref() ? 'may differ' : 'out of reach';
    }
    if (unsaved.get(was.path)) return 'may differ';
    try {
      const { kind, stamp } = await disk.stat(was.path);
      if (kind === 'folder') return 'gone';
      return stamp !== undefined && stamp === was.stamp ? 'unchanged' : 'may differ';
    } catch (error) {
      return MISSING_CODES.includes((error as NodeJS.ErrnoException).code ?? '') ? 'gone' : 'may differ';
    }
  }

  /** As if the user had picked it by name. */
  async readNamed(
    file: FileAt,
    credentialFile?: string,
    hiddenElsewhere?: Hidden,
  ): Promise<CurrentFile | Omission> {
    try {
      const raw = await excerptOfFile(uriOf(file));
      return await this.masked(file, {
        ...raw,
        credentialFile: raw.credentialFile ?? credentialFile,
        hiddenElsewhere,
      });
    } catch (error) {
      this.job.signal.throwIfAborted();
      return { kind: 'unreadable', reason: messageOf(error) };
    }
  }

  /** As a folder's block would. The caller has seen it in the index, so it is no link. */
  async readListed(file: FileAt, place: Place, hiddenElsewhere?: Hidden): Promise<CurrentFile | Omission> {
    const raw = await this.rootAt(file.root).files.read(file.path);
    const path = relativePrefixOf(place.folder) + place.path;
    return isRefusal(raw) ? raw : this.masked(file, { ...raw, path, hiddenElsewhere });
  }

  async masked({ root, path, untitled }: FileAt, raw: FileExcerpt): Promise<CurrentFile | Omission> {
    const masked = await this.mask(raw);
    return isRefusal(masked)
      ? masked
      : { root, path, untitled, raw, ...masked, digest: digestOf(masked.text) };
  }

  /** The text that was sent, masked so that it also hides what `now` does. Nothing if it is lost or cannot be checked. */
  async maskedEarlier(was: SentFile, now?: CurrentFile): Promise<MaskedText | undefined> {
    const earlier = earlierText(was);
    if (!earlier) return undefined;
    const masked = await this.mask({
      text: earlier.text,
      path: relativePath(uriOf(was)),
      credentialFile: was.credentialFile ?? now?.raw.credentialFile,
      hiddenElsewhere: new Map([...(was.hidden ?? []), ...(now?.hidden ?? [])]),
      findSecrets: earlier.isMasked ? () => Promise.resolve([]) : undefined,
    });
    return isRefusal(masked) ? undefined : masked;
  }

  /** The values that the sent version hides. A text that is kept without masks, as around a snippet, is searched now. */
  async hiddenEarlier(was: SentFile): Promise<Hidden | undefined> {
    if (earlierText(was)?.isMasked !== false) return was.hidden;
    return (await this.maskedEarlier(was))?.hidden;
  }

  /** Nothing when the text that was sent is lost. */
  async patchSince(was: SentFile, now: CurrentFile): Promise<SentPatch | undefined> {
    const earlier = await this.maskedEarlier(was, now);
    return earlier && this.job.run(patchOf(earlier.text, now.text, was.lines));
  }

  /**
   * Follows files that have moved out of what was sent, such as from `a/one.ts` to `c/`, of which the model has
   * nothing. The user chose nothing there, so likeness is not enough: it has to be the same file to the disk, or
   * a fresh one with the same text.
   */
  async movedElsewhere(
    gone: SentFile[],
    { takenKeys, since, hidden }: { takenKeys: Set<string>; since: number; hidden: Hidden },
  ): Promise<Rename<CurrentFile>[]> {
    const renames: Rename<CurrentFile>[] = [];
    const waiting = new Set(gone);
    const byIdentity = new Map(gone.map((was) => [identityInStamp(was.stamp), was]));
    byIdentity.delete(undefined);
    const names = new Set(gone.map(({ path }) => nameOf(path)));
    let readsLeft = MAX_STRANGERS_READ;
    for await (const file of this.strangers(names, since)) {
      await this.job.pause('Looking for renames');
      if (takenKeys.has(keyOf(file))) continue;
      const stats = statsAt(file);
      const itself = stats && byIdentity.get(identityOnDisk(stats));
      if (!itself && (readsLeft === 0 || !isFresh(file, since))) continue;
      if (!itself) readsLeft--;
      const now = await this.readListed(file, file, hidden);
      if (isRefusal(now)) continue;
      const was =
        itself && isAlike(itself, now) ? itself : [...waiting].find((other) => isSameText(other, now));
      if (was && waiting.delete(was)) renames.push({ was, now });
      if (waiting.size === 0) break;
    }
    return renames;
  }

  /** The files that a folder or a set has now. Nothing for a folder that is gone. */
  async ofGroup(group: Source, { patterns = [], folderIdentity }: SentBlock): Promise<Place[] | undefined> {
    const { job } = this;
    if (!('uri' in group)) {
      const folders = group.kind === 'set' ? findSet(group)?.level.folders : workspaceFolders();
      return folders ? (await filesMatching(patterns, folders, job)).places : [];
    }
    const opened = await openFolder(parseUri(group.uri), job).catch(() => undefined);
    job.signal.throwIfAborted();
    const place = opened
      ? { ...opened, path: opened.listing.path }
      : await this.renamedFolder(folderIdentity);
    if (!place) return undefined;
    const { folder } = place;
    const { listings } = await indexOf(folder).walk(place.path, job);
    return filesInTreeOrder(listings).map((path) => ({ folder, path }));
  }

  /** Only the same folder on the disk will do. One that the files were merely moved into may hold what nobody chose. */
  private async renamedFolder(identity: string | undefined): Promise<Place | undefined> {
    for (const folder of identity ? workspaceFolders() : []) {
      const isIt = ({ path, stamp }: Listing): boolean =>
        identity === (stamp ? identityInStamp(stamp) : identityOfFolder({ folder, path }));
      for (const listing of (await this.walkOf(folder, this.job)).listings) {
        await this.job.pause('Looking for renames');
        if (isIt(listing)) return { folder, path: listing.path };
      }
    }
    return undefined;
  }

  /** The files that a move can have made: those of a folder that has changed, and those with one of these names. */
  private async *strangers(wanted: Set<string>, since: number): AsyncGenerator<IndexedFile> {
    for (const folder of workspaceFolders().filter(({ uri }) => uri.scheme === 'file')) {
      const root = folder.uri.toString();
      for (const { path, stamp, names } of (await this.walkOf(folder, this.job)).listings) {
        await this.job.pause('Looking for renames');
        const hasChanged = stamp
          ? changedAtInStamp(stamp) > since - TICK_MS
          : isFresh({ folder, path }, since);
        for (const name of names) {
          if (!name.endsWith('/') && (hasChanged || wanted.has(name)))
            yield { folder, root, path: path + name };
        }
      }
    }
  }

  private async mask(excerpt: Excerpt): Promise<MaskedText | Omission> {
    try {
      return await new Masker().maskFile(excerpt, this.job);
    } catch (error) {
      if (error instanceof MaskingFailure) return error.omission;
      throw error;
    }
  }

  private rootAt(root: string): Root {
    const known = this.roots.get(root);
    if (known) return known;
    const uri = vscode.Uri.parse(root);
    const { textDocuments, notebookDocuments } = vscode.workspace;
    const dirty = [...textDocuments, ...notebookDocuments].filter(({ isDirty }) => isDirty);
    const opened: Root = {
      disk: diskAt(uri),
      files: new FolderFiles(uri),
      unsaved: new OpenDocuments(uri, dirty),
      isInReach: placeOf(uri) !== undefined || isOpen(uri),
    };
    this.roots.set(root, opened);
    return opened;
  }
}

export function identityOfFolder(place: Place): string | undefined {
  const stats = place.folder.uri.scheme === 'file' ? statsAt(place) : undefined;
  return stats && identityOnDisk(stats);
}

/** Whether a local file or folder was written, made or moved since then. */
export const isFresh = (place: Place, since: number): boolean =>
  (statsAt(place)?.ctimeMs ?? 0) > since - TICK_MS;

function statsAt({ folder, path }: Place): fs.Stats | undefined {
  try {
    return fs.lstatSync(`${folder.uri.fsPath}/${path}`);
  } catch {
    return undefined;
  }
}
