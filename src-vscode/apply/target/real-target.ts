// Where a write to a path would really land.
import fs from 'node:fs';
import path from 'node:path';
import { folded, resolveRealPath } from '../../workspace/file-identity';

export interface RealTarget {
  /** With every link followed. For what is missing, the real path of its nearest ancestor and then the rest. */
  realPath: string;
  /** `blocked` is a path that goes on below a file. */
  kind: 'file' | 'folder' | 'special' | 'missing' | 'blocked';
  /** The last name of the path is itself a link. */
  isLink: boolean;
  /** How many names at the end of the path do not exist. */
  missingNames: number;
}

function entryAt(fsPath: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(fsPath);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}

function kindOf(stats: fs.Stats, missingNames: number): RealTarget['kind'] {
  if (missingNames > 0) return stats.isDirectory() ? 'missing' : 'blocked';
  if (stats.isDirectory()) return 'folder';
  return stats.isFile() ? 'file' : 'special';
}

/** Linux leaves a name as it was given, even on a disk that ignores case, such as `/mnt/c` under WSL. */
function spelledAsOnDisk(realPath: string): string {
  const [folder, name] = [path.dirname(realPath), path.basename(realPath)];
  const otherCase = name === name.toLowerCase() ? name.toUpperCase() : name.toLowerCase();
  if (otherCase === name || !fs.existsSync(path.join(folder, otherCase))) return realPath;
  const names = fs.readdirSync(folder);
  const listed = names.includes(name) ? name : names.find((other) => folded(other) === folded(name));
  return path.join(folder, listed ?? name);
}

/** Nothing when there is no telling, as for a link that leads nowhere. */
export function realTargetOf(fsPath: string): RealTarget | undefined {
  const missing: string[] = [];
  try {
    let nearest = fsPath;
    let entry = entryAt(nearest);
    while (!entry) {
      if (path.dirname(nearest) === nearest) return undefined;
      missing.unshift(path.basename(nearest));
      nearest = path.dirname(nearest);
      entry = entryAt(nearest);
    }
    const real = spelledAsOnDisk(resolveRealPath(nearest));
    return {
      realPath: path.join(real, ...missing),
      kind: kindOf(fs.statSync(real), missing.length),
      isLink: missing.length === 0 && entry.isSymbolicLink(),
      missingNames: missing.length,
    };
  } catch {
    return undefined;
  }
}
