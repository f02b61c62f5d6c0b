// What can be told from a path's text alone, with no look at the disk or the workspace.
import path from 'node:path';

/** The path of `target` below `root` with forward slashes, or `undefined` when it lies elsewhere. */
export function below(root: string, target: string, platform = path): string | undefined {
  const relative = platform.relative(root, target);
  const steps = relative.split(platform.sep);
  return steps[0] === '..' || platform.isAbsolute(relative) ? undefined : steps.join('/');
}

/** VS Code lowers a drive's letter; people, and the other tools that they paste from, do not. */
export function fullPath(fsPath: string, platform = path): string {
  if (platform.sep === '/') return fsPath;
  return fsPath.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export const nameOf = (anyPath: string): string => path.posix.basename(anyPath);

export const withSlash = (anyPath: string): string => (anyPath.endsWith('/') ? anyPath : `${anyPath}/`);

export const withoutSlash = (anyPath: string): string =>
  anyPath.endsWith('/') ? anyPath.slice(0, -1) : anyPath;

/** `a/b/c.ts` gives `a/b/` and `c.ts`, and `a/b/` gives `a/` and `b/`. */
export function folderAndName(anyPath: string): [folder: string, name: string] {
  const nameStart = withoutSlash(anyPath).lastIndexOf('/') + 1;
  return [anyPath.slice(0, nameStart), anyPath.slice(nameStart)];
}

/** `a/b/c.ts` gives `a/`, `b/` and `c.ts`. */
export const stepsOf = (anyPath: string): string[] => anyPath.match(/[^/]+\/?/g) ?? [];

/** Git, Subversion, Mercurial, Jujutsu, Bazaar, Pijul, Sapling, Plastic and Fossil keep their data under a dot and this. */
const DOT_NAMES = 'git|svn|hg|jj|bzr|pijul|sl|plastic|fslckout';
const OTHER_NAMES = String.raw`_svn|_darcs|_FOSSIL_|_MTN|\$tf`;

/** Windows and macOS open `.GIT` as `.git`, and Windows also `.git.`, `GIT~1` and `.git::$INDEX_ALLOCATION`. */
const OWN_NAME = new RegExp(
  String.raw`(^|[/\\])(\.(${DOT_NAMES})|(${DOT_NAMES})~\d|${OTHER_NAMES})[. ]*([/\\:]|$)`,
  'i',
);

/** `CVS`, `RCS` and `SCCS` can also be source folders, so only what those systems put there counts, in their spelling. */
const OWN_FILE =
  /(^|[/\\])(CVS[/\\](Root|Repository|Entries(\.(Log|Static|Backup))?|Base|Baserev|Tag|Template)|RCS[/\\][^/\\]+,v|SCCS[/\\]s\.[^/\\]+)([/\\]|$)/;

/** True in a version control system's own data, which holds copies of files such as `.env`, and hooks that run. */
export const isVersionControlData = (anyPath: string): boolean =>
  OWN_NAME.test(anyPath) || OWN_FILE.test(anyPath);

export const VERSION_CONTROL_DATA = 'version control data';

/** For text that is not a file as it stands. Line numbers then count in that revision or cell. */
export interface Version {
  /** Such as `HEAD`, `staged` or the start of a commit's hash. */
  revision?: string;
  /** A notebook's cell, counted from 1. */
  cell?: number;
}

/** `a.ts (HEAD)` and `a.ipynb (cell 2)`. The name of a file as it stands gains nothing. */
export function withVersion(name: string, { revision, cell }: Version): string {
  const words = [revision, cell && `cell ${cell}`].filter(Boolean).join(', ');
  return words ? `${name} (${words})` : name;
}
