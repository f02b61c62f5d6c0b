import { escapeControls } from '../../src-shared/block/format';
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import type { SourceOf } from '../../src-shared/source-kinds';
import { count, grouped, sizeOf } from '../../src-shared/text';
import { identityOfFolder } from '../changes/current-files';
import { contentsOf, type FolderContents } from '../index/folder-contents';
import { canBePicked, FolderFiles } from '../index/folder-files';
import { filesInTreeOrder } from '../index/listing';
import type { Job } from '../pace';
import { sourceAt } from '../workspace/item-of';
import { pathPrefixOf } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';

/** Two fences, a language id and their line ends. */
const FENCE_BYTES = 24;
const LARGEST_FOLDERS_NAMED = 3;

export async function gather(source: SourceOf<'folder' | 'codebase'>, job: Job): Promise<Content> {
  const contents = await contentsOf(source.uri, job);
  const sent = { group: source, folderIdentity: identityOfFolder(contents) };
  return { sections: readFiles(contents, job), leftOut: contents.leftOut, sent };
}

/** Reads a file only when the one before has been dealt with, and adds to `leftOut` as it goes. */
async function* readFiles(contents: FolderContents, job: Job): AsyncGenerator<RawSection> {
  const { folder, listings, leftOut } = contents;
  const paths = filesInTreeOrder(listings);
  const files = new FolderFiles(folder.uri);
  const prefix = pathPrefixOf(folder);
  const root = folder.uri.toString();
  let bytes = 0;
  let done = 0;
  job.describe(() => `Read ${grouped(done)} of ${count(paths.length, 'file')}`);
  for (const path of paths) {
    const file = files.readKept(path) ?? (await files.read(path));
    done++;
    if (isRefusal(file)) {
      await job.pause();
      leftOut.push({ path, ...file, source: canBePicked(file) ? sourceAt(folder, path) : undefined });
      continue;
    }
    const header = `File: ${prefix}${path}`;
    bytes += Buffer.byteLength(header) + Buffer.byteLength(file.text) + FENCE_BYTES;
    if (bytes > MAX_BLOCK_BYTES) throw await tooLarge(contents, files, job);
    yield { header: [header], path, gives: { root, path }, ...file };
  }
  if (bytes === 0) yield nothingRead(contents, prefix);
}

/** A block with nothing between its tags would say neither to the model nor to the user what happened. */
function nothingRead({ folder, path, leftOut }: FolderContents, prefix: string): RawSection {
  if (leftOut.every(({ kind }) => kind === 'git-data')) {
    throw nothingToGive(`${path || folder.name} holds no files. Pick another folder.`);
  }
  return { header: [], text: escapeControls(`Every file in ${prefix + path || './'} was left out.`) };
}

/** The folder directly below `base` that holds a file: `src/lib/` for `src/lib/a/b.ts` below `src/`. */
function subfolderOf(path: string, base: string): string {
  const slash = path.indexOf('/', base.length);
  if (slash >= 0) return path.slice(0, slash + 1);
  return base || './';
}

/** Names the largest folders, going by sizes, so that nothing more is read. */
async function tooLarge(contents: FolderContents, files: FolderFiles, job: Job): Promise<BridgeError> {
  const leftOutPaths = new Set(contents.leftOut.map((entry) => entry.path));
  const sizes = new Map<string, number>();
  for (const path of filesInTreeOrder(contents.listings)) {
    await job.pause('Measuring folders');
    const bytes = leftOutPaths.has(path) ? 0 : await files.likelyBytes(path);
    if (bytes === 0) continue;
    const subfolder = subfolderOf(path, contents.path);
    sizes.set(subfolder, (sizes.get(subfolder) ?? 0) + bytes);
  }
  const largest = [...sizes]
    .sort(([, a], [, b]) => b - a)
    .slice(0, LARGEST_FOLDERS_NAMED)
    .map(([path, size]) => `${path} (${sizeOf(size)})`);
  return new BridgeError(
    'TOO_LARGE',
    `This is more than the ${sizeOf(MAX_BLOCK_BYTES)} that one block can hold. ` +
      `The largest folders are ${largest.join(', ')}. Pick a smaller folder, or add these to ctxbridge.exclude.`,
  );
}
