// What a path in a reply may mean: by its spelling alone, and then on the disk, where links may lead it elsewhere.
import fs from 'node:fs';
import path from 'node:path';
import { folded, resolveRealPath } from '../../workspace/file-identity';

/** A workspace folder. */
export interface Root {
  name: string;
  /** Its full path with forward slashes, and its real path if a link leads to it. */
  paths: string[];
}

export interface Meaning {
  /** An index into the list of roots. */
  root: number;
  /** From that root. It is `''` for the root itself. */
  path: string;
  /**
   * In a root `/p/shop`, the file `a.ts` is `/p/shop/a.ts` in `full`, `a.ts` if `relative`, and `shop/a.ts` if `named`.
   * `slashed` is `/a.ts`, which counts as relative only if that file exists.
   */
  form: 'full' | 'relative' | 'named' | 'slashed';
}

const DRIVE = /^[a-z]:/i;

function pathOfFileUri(uri: string): string {
  try {
    return decodeURIComponent(uri.replace(/^file:(\/\/(?=\/))?/i, ''));
  } catch {
    return uri;
  }
}

/** `.\src\a.ts` gives `src/a.ts`, and `file:///c%3A/p/a.ts` gives `c:/p/a.ts`. */
export function tidyPath(written: string): string {
  const slashed = (/^file:\//i.test(written) ? pathOfFileUri(written) : written).replaceAll('\\', '/');
  const tidy = path.posix.normalize(slashed).replace(/^\/(?=[a-z]:\/)/i, '');
  // The second slash of `//server/share` is no repeat.
  return /^\/\/[^/]/.test(slashed) ? `/${tidy}` : tidy;
}

/** The rest of `tidy` below the folder `prefix`, if it lies there. */
function after(prefix: string, tidy: string, foldsCase: boolean): string | undefined {
  const folder = prefix.endsWith('/') ? prefix : `${prefix}/`;
  const start = `${tidy}/`.slice(0, folder.length);
  const matches = foldsCase ? start.toLowerCase() === folder.toLowerCase() : start === folder;
  return matches ? tidy.slice(folder.length) : undefined;
}

/** None means that the path lies outside every root. */
export function meaningsOf(tidy: string, roots: Root[], foldsCase: boolean): Meaning[] {
  if (/^(\.\.|~)(\/|$)/.test(tidy) || /^[a-z][a-z\d+.-]+:\//i.test(tidy)) return [];
  const isFull = tidy.startsWith('/') || DRIVE.test(tidy);
  const meanings: Meaning[] = [];
  for (const [root, { name, paths }] of roots.entries()) {
    if (!isFull) meanings.push({ root, path: tidy === '.' ? '' : tidy, form: 'relative' });
    for (const prefix of isFull ? paths : [name]) {
      const rest = after(prefix, tidy, foldsCase);
      if (rest !== undefined && (isFull || rest !== '')) {
        meanings.push({ root, path: rest, form: isFull ? 'full' : 'named' });
      }
    }
  }
  if (meanings.length > 0 || !/^\/[^/]/.test(tidy)) return meanings;
  return roots.map((_, root) => ({ root, path: tidy.slice(1), form: 'slashed' }));
}

/** `a.ts.` opens `a.ts`, `a.ts:x` is a hidden stream of it, and `nul.txt` is a device. */
const ODD_ON_WINDOWS = /[<>:"|?*]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d)(\.|\/|$)/i;
/** Control characters, and those that turn the text around them, by which `exe.txt` can show as `txt.exe`. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;
const MAX_NAME_BYTES = 255;

/** Why no file may have this path from a root, in words that follow the path. */
export function faultOfName(inRoot: string, platform: NodeJS.Platform): string | undefined {
  if (UNSEEN.test(inRoot)) return 'has a control character in its name';
  if (inRoot.split('/').some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
    return 'has too long a name';
  if (platform === 'win32' && ODD_ON_WINDOWS.test(inRoot)) return 'has a name that Windows does not allow';
  return undefined;
}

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

/** What is at a path itself, with no link followed. */
export function entryAt(fsPath: string): fs.Stats | undefined {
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

/** Where a write to a path would really land. Nothing when there is no telling, as for a link that leads nowhere. */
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
