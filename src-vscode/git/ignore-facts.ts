// Asks git what decides which files of a folder it ignores: the rule files, two options and the tracked paths.
// The answer is remembered for as long as it holds. A failure to get one is not remembered.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../src-shared/errors';
import type { RuleFile } from '../../src-shared/ignore';
import { within } from '../../src-shared/time';
import { statLocal } from '../workspace/disk';
import { below } from '../workspace/path-strings';
import { locate, runGit, type Git, type Location } from './run';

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
async function askUserFiles(git: Git): Promise<UserFiles> {
  // Git's home on Windows may be a share, or wherever HOME says. So git expands `~`, in an option that we make up.
  const query = ['-c', 'core.home=~/', 'config', '--path', '--get-regexp', '^core[.](home|excludesfile)$'];
  const user = userFilesOf(await runGit(git, ...query).catch(nothingIfHomeless));
  if (!/^[\\/]{2}/.test(user.ignoreFile)) return user;
  // VS Code's Node refuses a share that is not in `security.allowedUNCHosts`, so git reads the file: merging it
  // with itself prints it.
  const printed = runGit(git, 'merge-file', '--stdout', user.ignoreFile, user.ignoreFile, user.ignoreFile);
  return { ...user, ignoreText: String(await printed.catch(() => NOTHING)) };
}

function userFilesOf(userPaths: Buffer): UserFiles {
  const home = coreOption(userPaths, 'home') ?? `${os.homedir()}/`;
  const folder = `${process.env.XDG_CONFIG_HOME || `${home}.config`}/git`;
  return {
    configs: [`${home}.gitconfig`, `${folder}/config`],
    ignoreFile: coreOption(userPaths, 'excludesfile') ?? `${folder}/ignore`,
  };
}

/** A worktree shares the `config` and `info/` of the repository that it was made from. */
const sharedFolderOf = ({ gitFolder }: Location): string =>
  path.resolve(gitFolder, textIn(path.join(gitFolder, 'commondir')).trim());

/** Where an ignore file may be, and the folder that its rules are relative to. */
interface RuleSite extends Pick<RuleFile, 'origin' | 'kind'> {
  file: string;
  text?: string;
  from: string;
}

function ruleSitesOf(location: Location, user: UserFiles): RuleSite[] {
  const { parents, top } = location;
  const above = parents.map((from, index): RuleSite => {
    const origin = `${'../'.repeat(index + 1)}.gitignore`;
    return { file: path.join(from, '.gitignore'), from, origin, kind: 'gitignore' };
  });
  const own = { file: path.join(sharedFolderOf(location), 'info/exclude'), origin: '.git/info/exclude' };
  const global = { file: path.resolve(top, user.ignoreFile), origin: 'your global git ignore file' };
  return [
    ...above,
    { ...own, from: top, kind: 'exclude' },
    { ...global, from: top, kind: 'exclude', text: user.ignoreText },
  ];
}

/** Without git's answers, this is what can be told from the disk alone. */
function factsAt(
  location: Location,
  user = userFilesOf(NOTHING),
  config: Buffer = NOTHING,
  trackedPaths: Buffer = NOTHING,
): IgnoreFacts {
  const ruleFiles = ruleSitesOf(location, user).map(({ file, text, from, origin, kind }) => {
    const wayDown = below(from, location.folder);
    return { origin, kind, text: text ?? textIn(file), descent: wayDown ? `${wayDown}/` : '' };
  });
  const ignoreCase = isOn(coreOption(config, 'ignorecase'));
  return {
    ruleFiles,
    ignoreCase,
    composesNames: isOn(coreOption(config, 'precomposeunicode')),
    trackedPaths,
  };
}

/** The files that the facts depend on. */
const inputsOf = (location: Location, user: UserFiles): string[] => [
  ...ruleSitesOf(location, user).map(({ file }) => file),
  path.join(location.gitFolder, 'index'),
  path.join(sharedFolderOf(location), 'config'),
  ...user.configs,
];

/** Git lists `name=value` or `name value` once for each file that sets an option, and the last one holds. */
function coreOption(config: Buffer, name: string): string | undefined {
  const lines = [...String(config).matchAll(new RegExp(`^core\\.${name}(?:[= ]|$)(.*)$`, 'gm'))];
  return lines.at(-1)?.[1];
}

/** An option with no value is on. */
const isOn = (value: string | undefined): boolean => /^(true|yes|on|1|)$/i.test(value ?? 'false');

function textIn(file: string): string {
  try {
    return statLocal(file).kind === 'file' ? fs.readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}

/** How long a caller waits for git, and how long git may run. */
const AT_FIRST = { waitMs: 11_000, timeoutMs: 10_000 };
/** A git that is always slow must not hold up every key press, and must get the time to answer at last. */
const AFTER_FAILURE = { waitMs: 3000, timeoutMs: 120_000 };
/** How long facts are believed when the global ignore file is on a share, where we may not see it change. */
const UNSEEN_MS = 5000;

/** What is known of one folder. */
class KnownFacts {
  private facts?: IgnoreFacts;
  private inputs: string[] = [];
  /** The stamps of `inputs`, joined. It is absent while the facts are in doubt. */
  private stamp?: string;
  private expiresAt = Infinity;
  /** The wait for the call to git that is under way, which all callers share. */
  private asking?: Promise<void>;

  async get(location: Location, program: () => string): Promise<IgnoreFacts> {
    // A call that began earlier may miss a change since, so its answer is checked like any other.
    const joined = this.asking;
    await joined;
    const failedJustNow = joined !== undefined && this.facts?.failure !== undefined;
    if (this.facts && (failedJustNow || this.holds())) return this.facts;
    const { waitMs, timeoutMs } = this.facts?.failure === undefined ? AT_FIRST : AFTER_FAILURE;
    const git = { program: program(), directory: location.folder, timeoutMs };
    this.asking ??= within(
      waitMs,
      this.ask(git, location).finally(() => (this.asking = undefined)),
    );
    await this.asking;
    return this.facts ?? factsAt(location);
  }

  private holds(): boolean {
    return Date.now() < this.expiresAt && this.stamp !== undefined && this.stamp === stampOf(this.inputs);
  }

  private async ask(git: Git, location: Location): Promise<void> {
    const startedAt = Date.now();
    const stampBefore = stampOf(this.inputs);
    const isFirst = this.inputs.length === 0;
    const userFiles = askUserFiles(git);
    try {
      const [user, config, trackedPaths] = await Promise.all([
        userFiles,
        runGit(git, 'config', '--list'),
        runGit(git, '-c', 'core.fsmonitor=false', 'ls-files', '-z'),
      ]);
      const facts = factsAt(location, user, config, trackedPaths);
      this.inputs = inputsOf(location, user);
      this.expiresAt = user.ignoreText === undefined ? Infinity : Date.now() + UNSEEN_MS;
      const stamp = stampOf(this.inputs);
      const changedMeanwhile = isFirst ? this.inputs.some(changedSince(startedAt)) : stamp !== stampBefore;
      this.keep(facts, changedMeanwhile ? undefined : stamp);
    } catch (error) {
      const user = await userFiles.catch(() => undefined);
      // What git said last is still the best guess.
      const guess = !isFirst && this.facts ? this.facts : factsAt(location, user);
      this.keep({ ...guess, failure: messageOf(error) }, undefined);
    }
  }

  /** Equal facts stay the same object, which tells the index that its listings hold. */
  private keep(facts: IgnoreFacts, stamp: string | undefined): void {
    if (!isDeepStrictEqual(this.facts, facts)) this.facts = facts;
    this.stamp = stamp;
  }
}

/** A file on a share that VS Code may not reach does not exist, to Node, and `statSync` would throw. */
const changedSince =
  (time: number) =>
  (file: string): boolean =>
    fs.existsSync(file) && (fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= time;

function stampOf(files: string[]): string | undefined {
  const stamps = files.map((file) => (fs.existsSync(file) ? statLocal(file).stamp : 'absent'));
  return stamps.includes(undefined) ? undefined : stamps.join();
}

/** By the folder's real path. */
const known = new Map<string, KnownFacts>();

/**
 * Nothing for a folder outside any repository. The answer is the same object for as long as the facts stay
 * the same, and git runs only when one of their inputs has changed, or it failed the last time.
 */
export async function ignoreFactsAt(folder: string, program: () => string): Promise<IgnoreFacts | undefined> {
  const location = locate(folder);
  if (!location) return undefined;
  const facts = known.get(location.folder) ?? new KnownFacts();
  known.set(location.folder, facts);
  return facts.get(location, program);
}
