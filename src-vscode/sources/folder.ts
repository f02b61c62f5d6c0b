import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import type { SourceOf } from '../../src-shared/source-kinds';
import { count, sizeOf } from '../../src-shared/text';
import { readerAt } from '../files/read';
import { USUALLY_BINARY } from '../index/browse';
import { indexOf } from '../index/cache';
import { contentsOf, type Contents } from '../index/folder-contents';
import { filesInTreeOrder } from '../index/folder-index';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import { credentialsBelow } from '../workspace/access';
import { sourceAt } from '../workspace/items';
import { shownPath, uriIn } from '../workspace/paths';
import type { Draft, Piece } from './content';

/** Two fences, a language id and their line ends. */
const FENCE_BYTES = 24;

/** Names the largest folders directly below `base`, going by sizes, so that nothing more is read. */
async function refusal(
  folder: vscode.WorkspaceFolder,
  base: string,
  files: string[],
  job: Job,
): Promise<BridgeError> {
  const { disk } = indexOf(folder);
  const limit = setting('maxFileSizeKB') * 1024;
  const sizes = new Map<string, number>();
  for (const path of files) {
    if (isDue()) await rest(job, 'Measuring folders');
    if (USUALLY_BINARY.test(path)) continue;
    const top = path.slice(0, path.indexOf('/', base.length) + 1) || base || './';
    try {
      const { size } = await disk.stat(path);
      if (size <= limit) sizes.set(top, (sizes.get(top) ?? 0) + size);
    } catch {
      // A file that has vanished adds nothing.
    }
  }
  const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, 3);
  return new BridgeError(
    'TOO_LARGE',
    `This is more than the ${sizeOf(MAX_BLOCK_BYTES)} that one block can hold. The largest folders are ` +
      `${largest.map(([path, size]) => `${path} (${sizeOf(size)})`).join(', ')}. ` +
      'Pick a smaller folder, or add these to ctxbridge.exclude.',
  );
}

/** Reads a file only when the one before has been dealt with, and adds to `leftOut` as it goes. */
async function* piecesIn({ folder, listings, leftOut }: Contents, job: Job): AsyncGenerator<Piece> {
  const files = filesInTreeOrder(listings);
  const read = readerAt(folder.uri);
  const limit = setting('maxFileSizeKB') * 1024;
  // What precedes any file's path from the folder, in the user's path style.
  const prefix = shownPath(uriIn(folder, 'x')).slice(0, -1);
  const holdsCredentials = credentialsBelow(folder.uri);
  let bytes = 0;
  for (const [done, path] of files.entries()) {
    if (isDue()) await rest(job, `Read ${done.toLocaleString('en-US')} of ${count(files.length, 'file')}`);
    if (holdsCredentials(path)) {
      leftOut.push({ path, reason: 'holds credentials', source: sourceAt(folder, path) });
      continue;
    }
    const file = await read(path, limit);
    if ('problem' in file) {
      const large = file.problem === 'large';
      const reason = large ? `${file.reason}; see ctxbridge.maxFileSizeKB` : file.reason;
      leftOut.push({ path, reason, source: large ? sourceAt(folder, path) : undefined });
      continue;
    }
    const header = `File: ${prefix}${path}`;
    bytes += Buffer.byteLength(header) + Buffer.byteLength(file.text) + FENCE_BYTES;
    if (bytes > MAX_BLOCK_BYTES) {
      const skipped = new Set(leftOut.map((entry) => entry.path));
      throw await refusal(
        folder,
        listings[0]?.path ?? '',
        files.filter((other) => !skipped.has(other)),
        job,
      );
    }
    yield { header: [header], path, ...file };
  }
}

export async function folderDraft(
  { uri }: SourceOf<'file' | 'folder' | 'tree' | 'codebase'>,
  job: Job,
): Promise<Draft> {
  const contents = await contentsOf(uri, job);
  return { pieces: piecesIn(contents, job), leftOut: contents.leftOut };
}
