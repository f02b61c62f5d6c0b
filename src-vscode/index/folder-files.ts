// Reads the files of a folder in bulk, and keeps their texts in memory for the next time.
import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import type { LeftOutKind } from '../../src-shared/protocol';
import { isCredentialFile } from '../secrets/credential-files';
import { setting } from '../settings';
import { realPathOf } from '../workspace/access';
import { DECODES_BYTES, type Unread } from '../workspace/decode';
import { statLocal, type Disk } from '../workspace/disk';
import { diskAt } from '../workspace/paths';
import { Reader, type FileText } from '../workspace/reader';
import { costOf, keptTexts } from './kept-texts';

/** Why a file does not count. */
export interface Omission {
  kind: LeftOutKind;
  reason: string;
}

const USUALLY_BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|pdf|zip|gz|jar|woff2?|[ot]tf|mp[34]|wasm|so|dll|exe|class|pyc)$/i;

/** For an estimate, which reads nothing. A block tells text by content. */
export const isUsuallyBinary = (path: string): boolean => USUALLY_BINARY.test(path);

/** The user can still add such a file by its name. */
export const canBePicked = ({ kind }: Omission): boolean => kind === 'credentials' || kind === 'large';

/**
 * Which of the files below a root count when the user has not named them one by one: in a folder's block and
 * its estimate, a search of contents, and a diff. Credential files, large files and binary files do not.
 * Ignore rules are the index's matter. The path of the root itself is `''`.
 */
export class FolderFiles {
  private readonly maxBytes = setting('maxFileSizeKB') * 1024;
  private readonly disk: Disk;
  private readonly reader: Reader;
  /** Work that began before a change of settings keeps the old store, so that its texts do not reach the new one. */
  private readonly kept = keptTexts();
  /** Credential files are told by their full paths, since the root may itself be `.aws`, or a link to it. */
  private readonly rootPaths: string[];

  constructor(root: vscode.Uri) {
    this.disk = diskAt(root);
    this.reader = new Reader(root);
    this.rootPaths = [...new Set([root.path, realPathOf(root) ?? root.path])];
  }

  holdsCredentials(path: string): boolean {
    return this.rootPaths.some((root) => isCredentialFile(path ? `${root}/${path}` : root));
  }

  isTooLarge(bytes: number): boolean {
    return bytes > this.maxBytes;
  }

  async read(path: string): Promise<FileText | Omission> {
    return this.readKept(path) ?? this.readAnew(path);
  }

  /** What `read` gave before, if the file has not changed since. For a loop that cannot afford a promise a file. */
  readKept(path: string): FileText | Omission | undefined {
    const fullPath = this.fullPathOf(path);
    const known = this.kept.get(fullPath);
    return known && known.stamp === this.stampOf(path, fullPath) ? known.file : undefined;
  }

  private async readAnew(path: string): Promise<FileText | Omission> {
    if (this.holdsCredentials(path)) return { kind: 'credentials', reason: 'holds credentials' };
    let stamp: string | undefined;
    const file = await this.reader.read(path, this.maxBytes, (ofBytes) => (stamp = ofBytes));
    if (isRefusal(file) && file.kind === 'large') return overSizeLimit(file.reason);
    if (stamp && this.canKeep(path) && followsFromBytes(file)) {
      this.kept.set(this.fullPathOf(path), { stamp, file }, costOf(file));
    }
    return file;
  }

  private fullPathOf(path: string): string {
    return `${this.disk.localRoot}/${path}`;
  }

  /** Not an open file, whose text, encoding and language are the editor's. */
  private canKeep(path: string): boolean {
    return this.disk.localRoot !== undefined && path !== '' && !this.reader.isOpen(path);
  }

  private stampOf(path: string, fullPath: string): string | undefined {
    if (!this.canKeep(path)) return undefined;
    try {
      return statLocal(fullPath).stamp;
    } catch {
      return undefined;
    }
  }

  /** Whether the file may count, going by its name alone. */
  mayCount(path: string): boolean {
    return !this.holdsCredentials(path) && !isUsuallyBinary(path);
  }

  /** What `read` would probably give, in bytes, going by the file's name and size. */
  async likelyBytes(path: string): Promise<number> {
    if (!this.mayCount(path)) return 0;
    try {
      const { size } = await this.disk.stat(path);
      return this.isTooLarge(size) ? 0 : size;
    } catch {
      // A file that has vanished adds nothing.
      return 0;
    }
  }
}

/**
 * Whether the same bytes would always give this result, so that it can be kept. An error may not come again, and
 * before version 1.100 VS Code decodes by opening the file, which may show an earlier state of it.
 */
function followsFromBytes(file: FileText | Unread): boolean {
  return isRefusal(file) ? file.kind === 'binary' : DECODES_BYTES || file.stamp !== undefined;
}

export const overSizeLimit = (reason: string): Omission => ({
  kind: 'large',
  reason: `${reason}; see ctxbridge.maxFileSizeKB`,
});
