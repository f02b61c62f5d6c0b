// Finds the file in which a project tells a model how to work there.
import path from 'node:path';
import type * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import type { Item } from '../../src-shared/protocol';
import { FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { credentialPathOf, placeOfRealPath, realPathOf, requireTrust } from '../workspace/access';
import { nameOf } from '../workspace/path-strings';
import { absolutePath, uriBelow, workspaceFolders } from '../workspace/paths';
import { findByExactPath } from './by-path';
import { pointerIn } from './pointers';

/** The first that has instructions is the project's. */
const USUAL_PATHS = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

/** A repository chooses where its links and pointers lead, so only one of the usual files may be an ignored one. */
async function fileAt(folder: vscode.WorkspaceFolder, named: string, job: Job): Promise<Item | undefined> {
  const realPath = realPathOf(uriBelow(folder.uri, named));
  const inFolder = realPath ? placeOfRealPath(realPath, [folder])?.path : named;
  if (!inFolder) return undefined;
  const uri = uriBelow(folder.uri, inFolder);
  const item = (await findByExactPath(absolutePath(uri), job)).find((one) => one.uri === uri.toString());
  if (item?.source.kind !== 'file' || credentialPathOf(uri)) return undefined;
  return item.ignored && !USUAL_PATHS.includes(inFolder) ? undefined : { ...item, matched: undefined };
}

/** The file, the one that it points at, or both. `seen` are those on the way here, since two may point at each other. */
async function follow(folder: vscode.WorkspaceFolder, item: Item, seen: string[], job: Job): Promise<Item[]> {
  const { path: own = '' } = item;
  const file = seen.includes(own) ? undefined : await new FolderFiles(folder.uri).read(own);
  if (!file || isRefusal(file) || file.text.trim() === '') return [];
  const pointer = pointerIn(file.text, nameOf(own));
  if (!pointer) return [item];
  const target =
    (await fileAt(folder, path.posix.join(path.posix.dirname(own), pointer.path), job)) ??
    (await fileAt(folder, pointer.path, job));
  const further = target ? await follow(folder, target, [...seen, own], job) : [];
  if (pointer.says === 'more' || further.length === 0) return [item, ...further];
  const isOnlyPointer = pointer.says === 'path' || USUAL_PATHS.includes(target?.path ?? '');
  return isOnlyPointer ? further : [...further, item];
}

async function instructionsOf(folder: vscode.WorkspaceFolder, job: Job): Promise<Item[]> {
  for (const usual of USUAL_PATHS) {
    const first = await fileAt(folder, usual, job);
    const items = first ? await follow(folder, first, [], job) : [];
    if (items.length > 0) return items;
  }
  return [];
}

export async function findInstructions(job: Job): Promise<Item[]> {
  requireTrust();
  return (await Promise.all(workspaceFolders().map((folder) => instructionsOf(folder, job)))).flat();
}
