// Where a write to a path would really land.
import fs from 'node:fs';
import path from 'node:path';
import { resolveRealPath } from '../../files/real-path';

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
    const real = resolveRealPath(nearest);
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
