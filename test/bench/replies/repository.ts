import { execFileSync } from 'node:child_process';

/** In bytes. A larger file, like a binary one, keeps its path in the project and has no text. */
const LARGEST_TEXT = 1e6;

export type Repository = ReturnType<typeof openRepository>;

export const withLf = (text: string) => text.replaceAll('\r\n', '\n');

/** Reads the history in a checkout or a git directory. It needs no work tree. */
export function openRepository(folder: string) {
  const run = (args: string[], input?: string) =>
    execFileSync('git', ['-C', folder, '--literal-pathspecs', ...args], { input, maxBuffer: 2 ** 30 });
  const git = (...args: string[]) => run(args).toString();
  const textsById = new Map<string, string>();

  function load(ids: string[]) {
    const output = run(['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
    let offset = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', offset) + 1;
      const [, type, size] = output.toString('utf8', offset, start - 1).split(' ');
      const content = output.subarray(start, type === 'missing' ? start : start + Number(size));
      const isText = content.length <= LARGEST_TEXT && !content.includes(0);
      textsById.set(id, isText ? withLf(content.toString()) : '');
      offset = type === 'missing' ? start : start + content.length + 1;
    }
  }

  /** The text of each regular file of a commit, or of those in `paths`. */
  function filesAt(commit: string, paths: string[] = []): Record<string, string> {
    const listing = git('ls-tree', '-r', '-z', commit, '--', ...paths);
    const entries = [...listing.matchAll(/100\d{3} blob (\w+)\t([^\0]+)/g)];
    const unread = entries.map(([, id]) => id).filter((id) => !textsById.has(id));
    if (unread.length > 0) load(unread);
    return Object.fromEntries(entries.map(([, id, path]) => [path, textsById.get(id)]));
  }

  return { git, filesAt };
}
