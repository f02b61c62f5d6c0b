import path from 'node:path';

/** The path of `target` below `root` with forward slashes, or `undefined` when it lies elsewhere. */
export function below(root: string, target: string, platform = path): string | undefined {
  const relative = platform.relative(root, target);
  const steps = relative.split(platform.sep);
  return steps[0] === '..' || platform.isAbsolute(relative) ? undefined : steps.join('/');
}

/** Windows and macOS open `.GIT` as `.git`, and Windows also `.git.`, `GIT~1` and `.git::$INDEX_ALLOCATION`. */
export const isVersionControlData = (anyPath: string): boolean =>
  /(^|[/\\])(\.git[. ]*|git~1)([/\\:]|$)/i.test(anyPath);

/** VS Code lowers a drive's letter; people, and the other tools that they paste from, do not. */
export function fullPath(fsPath: string, platform = path): string {
  if (platform.sep === '/') return fsPath;
  return fsPath.replaceAll('\\', '/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export const nameOf = (anyPath: string): string => path.posix.basename(anyPath);

export const withSlash = (anyPath: string): string => (anyPath.endsWith('/') ? anyPath : `${anyPath}/`);

export const withoutSlash = (anyPath: string): string =>
  anyPath.endsWith('/') ? anyPath.slice(0, -1) : anyPath;

/** `a/b/c.ts` gives `a/`, `b/` and `c.ts`. */
export const stepsOf = (anyPath: string): string[] => anyPath.match(/[^/]+\/?/g) ?? [];
