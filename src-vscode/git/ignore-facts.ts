import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RuleFile } from '../../src-shared/ignore-rules';
import { statLocal } from '../files/disk';
import { below } from '../files/path-strings';
import { runGit } from './run';

/** What decides, beside the `.gitignore` files at and below a folder, which of its files git ignores. */
export interface Repository {
  /** Strongest first. */
  ruleFiles: RuleFile[];
  ignoreCase: boolean;
  /** Every tracked path, in byte order and ended by a zero byte. Git ignores none of them. */
  tracked: Buffer;
}

function anyStartsWith(paths: Buffer, start: string): boolean {
  const wanted = Buffer.from(start);
  for (let low = 0, high = paths.length; low < high;) {
    const middle = (low + high) >> 1;
    const at = middle && paths.lastIndexOf(0, middle - 1) + 1;
    const order = Buffer.compare(paths.subarray(at, at + wanted.length), wanted);
    if (order === 0) return true;
    if (order > 0) high = at;
    else low = paths.indexOf(0, at) + 1 || high;
  }
  return false;
}

/** Whether git tracks a file or a submodule, or anything in a folder, whose path ends in a slash. */
export const tracks = ({ tracked }: Repository, entry: string): boolean =>
  anyStartsWith(tracked, `${entry.replace(/\/$/, '')}\0`) ||
  (entry.endsWith('/') && anyStartsWith(tracked, entry));

const known = new Map<string, { inputs: string[]; stamp?: string; repository: Repository }>();

/** Empty when git is missing or refuses; the rules on disk then still apply. */
const git = (directory: string, ...args: string[]): Promise<Buffer> =>
  runGit({ directory, signal: AbortSignal.timeout(10_000) }, '-c', 'core.fsmonitor=false', ...args).catch(
    () => Buffer.alloc(0),
  );

function readRules(file: string): string {
  try {
    return statLocal(file).kind === 'file' ? fs.readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

function stampOf(files: string[]): string | undefined {
  const stamps = files.map((file) => (fs.existsSync(file) ? statLocal(file).stamp : 'absent'));
  return stamps.includes(undefined) ? undefined : stamps.join();
}

/** The folders above `folder`, nearest first, up to the top of its repository. */
function climb(folder: string): string[] | undefined {
  if (fs.existsSync(path.join(folder, '.git'))) return [];
  const parent = path.dirname(folder);
  const higher = parent === folder ? undefined : climb(parent);
  return higher && [parent, ...higher];
}

/** The same object for as long as the facts stay the same. Git runs only when one of its inputs has changed. */
export async function repositoryAt(location: string): Promise<Repository | undefined> {
  const folder = fs.realpathSync.native(location);
  const parents = climb(folder);
  if (!parents) return undefined;
  const last = known.get(folder);
  const stampBefore = last && stampOf(last.inputs);
  if (last?.stamp && last.stamp === stampBefore) return last.repository;

  const [places, config, tracked] = await Promise.all([
    git(
      folder,
      'rev-parse',
      ...['info/exclude', 'index', 'config'].flatMap((name) => ['--git-path', name]),
    ).then(String),
    git(folder, 'config', '--get-regexp', '^core\\.(excludesfile|ignorecase)$').then(String),
    git(folder, 'ls-files', '-z'),
  ]);
  const top = parents.at(-1) ?? folder;
  const own = (places.trim() || path.join(top, '.git/info/exclude'))
    .split('\n')
    .map((file) => path.resolve(folder, file));
  const option = (name: string): string | undefined =>
    [...config.matchAll(new RegExp(`^core\\.${name} ?(.*)$`, 'gm'))].at(-1)?.[1];
  const userFolder = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git');
  const globalFile =
    option('excludesfile')?.replace(/^~(?=\/)/, os.homedir()) ?? path.join(userFolder, 'ignore');
  const files = [
    ...parents.map((parent, up) => [
      path.join(parent, '.gitignore'),
      parent,
      `${'../'.repeat(up + 1)}.gitignore`,
    ]),
    [own[0], top, '.git/info/exclude'],
    [path.resolve(top, globalFile), top, 'your global git ignore file'],
  ] as [file: string, appliesFrom: string, origin: string][];
  const found: Repository = {
    ruleFiles: files.map(([file, appliesFrom, origin]) => ({
      origin,
      text: readRules(file),
      descent: below(appliesFrom, folder)?.replace(/.$/s, '$&/'),
    })),
    ignoreCase: /^(true|yes|on|1|)$/i.test(option('ignorecase') ?? 'false'),
    tracked,
  };
  const repository = last && isDeepStrictEqual(last.repository, found) ? last.repository : found;
  const configs = [path.join(os.homedir(), '.gitconfig'), path.join(userFolder, 'config')];
  const inputs = [...files.map(([file]) => file), ...own, ...configs];
  const stamp = stampOf(inputs);
  known.set(folder, { inputs, repository, stamp: !last || stamp === stampBefore ? stamp : undefined });
  return repository;
}
