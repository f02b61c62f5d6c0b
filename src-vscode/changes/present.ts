// How a file that was given stands now.
import * as vscode from 'vscode';
import { isRefusal, messageOf } from '../../src-shared/errors';
import { FolderFiles, type Omission } from '../index/folder-files';
import type { Job } from '../pace';
import { Masker, MaskingFailure, type MaskedText } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';
import type { Disk } from '../workspace/disk';
import { isOpen } from '../workspace/editors';
import { OpenDocuments } from '../workspace/file-identity';
import { diskAt, placeOf } from '../workspace/paths';
import { excerptOfFile, type FileExcerpt } from '../workspace/read';
import { isUntitled, untitledDocumentOf, uriOf, type FileAt, type GivenFile } from './given';

/** Its `text` is as a block would give it, but also hides what its earlier version did. */
export interface PresentFile extends FileAt, MaskedText {
  raw: FileExcerpt;
  digest: string;
}

interface Root {
  disk: Disk;
  files: FolderFiles;
  unsaved: OpenDocuments<{ uri: vscode.Uri }>;
  isInReach: boolean;
}

const MISSING_CODES = ['ENOENT', 'ENOTDIR', 'FileNotFound'];

/** Looks up once what is the same for all files of a root, so make one for each piece of work. */
export class Present {
  private readonly roots = new Map<string, Root>();

  constructor(private readonly job: Job) {}

  /** Reads no file, so that thousands can be looked at for every `@`. */
  async glance(was: GivenFile): Promise<'unchanged' | 'gone' | 'out of reach' | 'may differ'> {
    const { disk, unsaved, isInReach } = this.rootAt(was.root);
    if (!isInReach) return 'out of reach';
    if (isUntitled(was)) {
      const document = untitledDocumentOf(was);
      return document && document === was.document?.deref() ? 'may differ' : 'out of reach';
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
  ): Promise<PresentFile | Omission> {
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
  async readListed(
    file: FileAt,
    pathInReport: string,
    hiddenElsewhere?: Hidden,
  ): Promise<PresentFile | Omission> {
    const raw = await this.rootAt(file.root).files.read(file.path);
    return isRefusal(raw) ? raw : this.masked(file, { ...raw, path: pathInReport, hiddenElsewhere });
  }

  async masked({ root, path }: FileAt, raw: FileExcerpt): Promise<PresentFile | Omission> {
    try {
      const masked = await new Masker().maskFile(raw, this.job);
      return { root, path, raw, ...masked, digest: digestOf(masked.text) };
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
