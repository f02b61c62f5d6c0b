// Finds a folder's repository on the disk, without starting git.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { resolveRealPath } from '../workspace/file-identity';

/** In a submodule or a worktree `.git` is a file. Git passes over a `.git` folder that has no HEAD. */
function isTop(folder: string): boolean {
  const dotGit = join(folder, '.git');
  return fs.existsSync(dotGit) && (fs.existsSync(join(dotGit, 'HEAD')) || fs.statSync(dotGit).isFile());
}

/** The folders above `realFolder`, nearest first, up to the top of its repository. */
export function parentsInRepository(realFolder: string): string[] | undefined {
  const parents: string[] = [];
  let current = realFolder;
  while (!isTop(current)) {
    const parent = dirname(current);
    if (parent === current) return undefined;
    parents.push(parent);
    current = parent;
  }
  return parents;
}

/** By its real path, as git goes. A folder that is gone is in none. */
export function isInRepository(folder: string): boolean {
  try {
    return parentsInRepository(resolveRealPath(folder)) !== undefined;
  } catch {
    return false;
  }
}
