import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { canBePicked, FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { sourceAt } from '../workspace/item-of';
import { pathPrefixOf, relativePrefixOf, type Place } from '../workspace/paths';
import type { RawSection } from './content';

interface InFolder {
  files: FolderFiles;
  root: string;
  headerPrefix: string;
  reportPrefix: string;
}

const CAUSES_NAMED = 3;

/** Sentences on why nothing was given, each after a space. */
export const causesIn = (leftOut: LeftOut[]): string =>
  leftOut
    .slice(0, CAUSES_NAMED)
    .map(({ path, reason }) => ` ${path}: ${reason}.`)
    .join('');

/** Reads files that the user has not named one by one, from any of the workspace folders. */
export class FileSections {
  private readonly folders = new Map<number, InFolder>();

  /** `leftOut` receives the files that do not count. */
  constructor(
    private readonly leftOut: LeftOut[],
    private readonly job: Job,
  ) {}

  async read({ folder, path }: Place): Promise<RawSection | undefined> {
    await this.job.pause('Reading files');
    const { files, root, headerPrefix, reportPrefix } = this.inFolder(folder);
    const file = await files.read(path);
    if (!isRefusal(file)) {
      return {
        header: [`File: ${headerPrefix}${path}`],
        path: reportPrefix + path,
        gives: { root, path },
        ...file,
      };
    }
    const source = canBePicked(file) ? sourceAt(folder, path) : undefined;
    this.leftOut.push({ path: reportPrefix + path, ...file, source });
    return undefined;
  }

  /** Ends with the number that it gave. */
  async *readAll(places: Place[]): AsyncGenerator<RawSection, number> {
    let given = 0;
    for (const place of places) {
      const section = await this.read(place);
      if (!section) continue;
      given++;
      yield section;
    }
    return given;
  }

  private inFolder(folder: vscode.WorkspaceFolder): InFolder {
    const known = this.folders.get(folder.index) ?? {
      files: new FolderFiles(folder.uri),
      root: folder.uri.toString(),
      headerPrefix: pathPrefixOf(folder),
      reportPrefix: relativePrefixOf(folder),
    };
    this.folders.set(folder.index, known);
    return known;
  }
}
