// A path that is typed in full.
import path from 'node:path';
import type * as vscode from 'vscode';
import type { Item } from '../../src-shared/protocol';
import { indexOf } from '../index/cache';
import { ignoredBy } from '../index/ignore-scope';
import { WHOLE_NAME } from '../index/rank';
import type { Job } from '../pace';
import { isServable, requireFolders } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/items';
import { stepsOf, withoutSlash } from '../workspace/path-strings';
import { absolutePath, uriBelow } from '../workspace/paths';

/** An exact path ranks above a fuzzy match of a whole name, unless it is ignored. */
const EXACT_SCORE = WHOLE_NAME + 1000;
const EXACT_BUT_IGNORED_SCORE = WHOLE_NAME - 1000;

/** `/etc`, `.` and `../a` name nothing inside a folder. */
const leavesFolder = (inFolder: string): boolean => /^(\/|\.\.?(\/|$))/.test(inFolder);

/** What a typed path may mean in `folder`: it can be full, or start with the folder's name, or with neither. */
function pathsMeantBy(typed: string, folder: vscode.WorkspaceFolder): string[] {
  const tidy = path.posix.normalize(typed.replaceAll('\\', '/'));
  return ['', `${folder.name}/`, `${absolutePath(folder.uri)}/`, '/']
    .filter((prefix) => tidy.toLowerCase().startsWith(prefix.toLowerCase()))
    .map((prefix) => withoutSlash(tidy.slice(prefix.length)))
    .filter((inFolder) => inFolder !== '' && !leavesFolder(inFolder));
}

/** Follows `inFolder` through the listings, ignored ones too, noting the first reason to pass it over. */
async function lookUp(folder: vscode.WorkspaceFolder, inFolder: string, job: Job): Promise<Item | undefined> {
  const index = indexOf(folder);
  let reached = '';
  let ignored: string | undefined;
  try {
    // One call settles the usual case, in which nothing is there.
    const { kind } = await index.disk.stat(inFolder);
    if (kind === 'special' || !(await isServable(uriBelow(folder.uri, inFolder)))) return undefined;
    for (const step of stepsOf(kind === 'folder' ? `${inFolder}/` : inFolder)) {
      const { names, skipped, subfolders, scope } = await index.list(reached, job);
      // A link to a folder is listed without a slash.
      const skip = skipped.find(({ name }) => name === step || `${name}/` === step);
      // A case-blind disk finds a file under a spelling that is not its own; fuzzy search has that one.
      if (!skip && !names.includes(step)) return undefined;
      const hiddenBy = subfolders.get(step)?.scope.hiddenBy ?? scope.hiddenBy;
      if (skip) ignored ??= skip.reason;
      else if (hiddenBy && !scope.isTracked(inFolder)) ignored ??= ignoredBy(hiddenBy);
      reached += step;
    }
  } catch {
    job.signal.throwIfAborted();
    return undefined;
  }
  const score = ignored ? EXACT_BUT_IGNORED_SCORE : EXACT_SCORE;
  const everyOffset = Array.from(reached, (_, offset) => offset);
  return itemOf(sourceAt(folder, reached), { ignored, score, matched: everyOffset });
}

/** The files and folders at exactly this path, ignored or not. */
export async function findByExactPath(typed: string, job: Job): Promise<Item[]> {
  const items: Item[] = [];
  for (const folder of requireFolders()) {
    for (const inFolder of pathsMeantBy(typed, folder)) {
      const item = await lookUp(folder, inFolder, job);
      if (item) items.push(item);
    }
  }
  return items;
}
