import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { RuleFile } from '../../src-shared/ignore/layers';
import { statLocal } from '../workspace/disk';
import { below } from '../workspace/path-strings';
import { runGit, type Git } from './run';

/** What decides, beside the `.gitignore` files at and below a folder, which of its files git ignores. */
export interface IgnoreFacts {
  /** The one that takes precedence comes first. */
  ruleFiles: RuleFile[];
  ignoreCase: boolean;
  /** `core.precomposeUnicode`, which git sets in a repository that it makes on macOS. */
  composesNames: boolean;
  /** For `isTracked`. Git ignores no tracked file. */
  trackedPaths: Buffer;
  /** Why git did not answer. The rules on disk still apply, but some tracked files may not be known. */
  failure?: string;
}

export interface Reading {
  facts: IgnoreFacts;
  /** The files that the facts depend on. */
  inputs: string[];
  /** One of them is on a share, where we may not see it change. */
  isPartlyUnseen: boolean;
}

const NOTHING = Buffer.alloc(0);

/** With HOME unset, git has no files of the user's. */
function nothingIfHomeless(error: Error): Buffer {
  if (error.message.startsWith('failed to expand user dir')) return NOTHING;
  throw error;
}

/** Git's files that belong to the user, and to no repository. */
interface UserFiles {
  configs: string[];
  ignoreFile: string;
  /** Set when git has read the file for us. */
  ignoreText?: string;
}

/** Git answers this even in a repository that it refuses, such as another account's. */
export async function askUserFiles(git: Git): Promise<UserFiles> {
  // Git's home on Windows may be a share, or wherever HOME says. So git expands `~`, in an option that we make up.
  const query = ['-c', 'core.home=~/', 'config', '--path', '--get-regexp', '^core[.](home|excludesfile)$'];
  const user = userFilesOf(await runGit(git, ...query).catch(nothingIfHomeless));
  if (!/^[\\/]{2}/.test(user.ignoreFile)) return user;
  // VS Code's Node refuses a share that is not in `security.allowedUNCHosts`. Merged with itself, a file is printed.
  const printed = runGit(git, 'merge-file', '--stdout', user.ignoreFile, user.ignoreFile, user.ignoreFile);
  return { ...user, ignoreText: String(await printed.catch(() => NOTHING)) };
}

/** `parents` are the folders above git's directory, nearest first, up to the top of its repository. */
export async function askIgnoreFacts(
  git: Git,
  parents: string[],
  userFiles: Promise<UserFiles>,
): Promise<Reading> {
  const run = (...args: string[]): Promise<Buffer> => runGit(git, '-c', 'core.fsmonitor=false', ...args);
  const [gitPaths, config, trackedPaths, user] = await Promise.all([
    run('rev-parse', '--git-path', 'info/exclude', '--git-path', 'index', '--git-path', 'config'),
    run('config', '--list'),
    run('ls-files', '-z'),
    userFiles,
  ]);
  return readingOf(git.directory, parents, { gitPaths, config, trackedPaths }, user);
}

/** What can be told from the disk alone. */
export function factsWithoutGit(folder: string, parents: string[], user = userFilesOf(NOTHING)): IgnoreFacts {
  const answers = { gitPaths: NOTHING, config: NOTHING, trackedPaths: NOTHING };
  return readingOf(folder, parents, answers, user).facts;
}

function userFilesOf(userPaths: Buffer): UserFiles {
  const home = coreOption(userPaths, 'home') ?? `${os.homedir()}/`;
  const folder = `${process.env.XDG_CONFIG_HOME || `${home}.config`}/git`;
  return {
    configs: [`${home}.gitconfig`, `${folder}/config`],
    ignoreFile: coreOption(userPaths, 'excludesfile') ?? `${folder}/ignore`,
  };
}

type Answers = Record<'gitPaths' | 'config' | 'trackedPaths', Buffer>;

function readingOf(
  folder: string,
  parents: string[],
  { gitPaths, config, trackedPaths }: Answers,
  user: UserFiles,
): Reading {
  const top = parents.at(-1) ?? folder;
  const [excludeFile = path.join(top, '.git/info/exclude'), ...indexAndConfig] = String(gitPaths)
    .split('\n')
    .filter(Boolean)
    .map((file) => path.resolve(folder, file));
  const sites: RuleSite[] = [
    ...parents.map(gitignoreAbove),
    { file: excludeFile, appliesFrom: top, origin: '.git/info/exclude', kind: 'exclude' },
    {
      file: path.resolve(top, user.ignoreFile),
      text: user.ignoreText,
      appliesFrom: top,
      origin: 'your global git ignore file',
      kind: 'exclude',
    },
  ];
  return {
    facts: {
      ruleFiles: sites.map((site) => ruleFileAt(site, folder)),
      ignoreCase: isOn(coreOption(config, 'ignorecase')),
      composesNames: isOn(coreOption(config, 'precomposeunicode')),
      trackedPaths,
    },
    inputs: [...sites.map((site) => site.file), ...indexAndConfig, ...user.configs],
    isPartlyUnseen: user.ignoreText !== undefined,
  };
}

/** Git lists `name=value` or `name value` once for each file that sets an option, and the last one holds. */
function coreOption(config: Buffer, name: string): string | undefined {
  const lines = [...String(config).matchAll(new RegExp(`^core\\.${name}(?:[= ]|$)(.*)$`, 'gm'))];
  return lines.at(-1)?.[1];
}

/** An option with no value is on. */
const isOn = (value: string | undefined): boolean => /^(true|yes|on|1|)$/i.test(value ?? 'false');

/** Where an ignore file may be, and the folder that its rules are relative to. */
interface RuleSite extends Pick<RuleFile, 'origin' | 'kind'> {
  file: string;
  text?: string;
  appliesFrom: string;
}

const gitignoreAbove = (parent: string, index: number): RuleSite => ({
  file: path.join(parent, '.gitignore'),
  appliesFrom: parent,
  origin: `${'../'.repeat(index + 1)}.gitignore`,
  kind: 'gitignore',
});

function ruleFileAt({ file, text, appliesFrom, origin, kind }: RuleSite, folder: string): RuleFile {
  const wayDown = below(appliesFrom, folder);
  return { origin, kind, text: text ?? readRules(file), descent: wayDown ? `${wayDown}/` : '' };
}

function readRules(file: string): string {
  try {
    return statLocal(file).kind === 'file' ? fs.readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
