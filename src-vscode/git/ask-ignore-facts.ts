import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { RuleFile } from '../../src-shared/ignore/layers';
import { statLocal } from '../files/disk';
import { below } from '../files/path-strings';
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
}

const NOTHING = Buffer.alloc(0);

/** `parents` are the folders above git's directory, nearest first, up to the top of its repository. */
export async function askIgnoreFacts(git: Git, parents: string[]): Promise<Reading> {
  const run = (...args: string[]): Promise<Buffer> => runGit(git, '-c', 'core.fsmonitor=false', ...args);
  const [gitPaths, config, userPaths, trackedPaths] = await Promise.all([
    run('rev-parse', '--git-path', 'info/exclude', '--git-path', 'index', '--git-path', 'config'),
    run('config', '--list'),
    // Git for Windows may have its home on a share, or wherever HOME says, so git is the one to expand `~`.
    // With no home at all it fails here, and then has no file of the user's either.
    run('-c', 'core.home=~/', 'config', '--path', '--get-regexp', '^core[.](home|excludesfile)$').catch(
      () => NOTHING,
    ),
    run('ls-files', '-z'),
  ]);
  return readingOf(git.directory, parents, { gitPaths, config, userPaths, trackedPaths });
}

/** What can be told from the disk alone. */
export function factsWithoutGit(folder: string, parents: string[]): IgnoreFacts {
  return readingOf(folder, parents, {
    gitPaths: NOTHING,
    config: NOTHING,
    userPaths: NOTHING,
    trackedPaths: NOTHING,
  }).facts;
}

type Answers = Record<'gitPaths' | 'config' | 'userPaths' | 'trackedPaths', Buffer>;

function readingOf(
  folder: string,
  parents: string[],
  { gitPaths, config, userPaths, trackedPaths }: Answers,
): Reading {
  const top = parents.at(-1) ?? folder;
  const [excludeFile = path.join(top, '.git/info/exclude'), ...indexAndConfig] = String(gitPaths)
    .split('\n')
    .filter(Boolean)
    .map((file) => path.resolve(folder, file));
  const home = coreOption(userPaths, 'home') ?? os.homedir();
  const userFolder = path.join(process.env.XDG_CONFIG_HOME || path.join(home, '.config'), 'git');
  const configuredFile = coreOption(userPaths, 'excludesfile');
  const globalFile = path.resolve(top, configuredFile ?? path.join(userFolder, 'ignore'));
  const sites: RuleSite[] = [
    ...parents.map(gitignoreAbove),
    { file: excludeFile, appliesFrom: top, origin: '.git/info/exclude', kind: 'exclude' },
    { file: globalFile, appliesFrom: top, origin: 'your global git ignore file', kind: 'exclude' },
  ];
  const userConfigs = [path.join(home, '.gitconfig'), path.join(userFolder, 'config')];
  return {
    facts: {
      ruleFiles: sites.map((site) => ruleFileAt(site, folder)),
      ignoreCase: isOn(coreOption(config, 'ignorecase')),
      composesNames: isOn(coreOption(config, 'precomposeunicode')),
      trackedPaths,
    },
    inputs: [...sites.map((site) => site.file), ...indexAndConfig, ...userConfigs],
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
  appliesFrom: string;
}

const gitignoreAbove = (parent: string, index: number): RuleSite => ({
  file: path.join(parent, '.gitignore'),
  appliesFrom: parent,
  origin: `${'../'.repeat(index + 1)}.gitignore`,
  kind: 'gitignore',
});

function ruleFileAt({ file, appliesFrom, origin, kind }: RuleSite, folder: string): RuleFile {
  const wayDown = below(appliesFrom, folder);
  return { origin, kind, text: readRules(file), descent: wayDown ? `${wayDown}/` : '' };
}

function readRules(file: string): string {
  try {
    return statLocal(file).kind === 'file' ? fs.readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
