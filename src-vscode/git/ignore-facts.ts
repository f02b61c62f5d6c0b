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
import { locate, runGit, type Git } from './run';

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

interface FactsAndInputs {
  facts: IgnoreFacts;
  /** The files that the facts depend on. */
  inputs: string[];
  /** One of the inputs is on a network share, where we may not see it change. */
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

/** `parents` are the folders above git's directory, nearest first, up to the top of its repository. */
async function askIgnoreFacts(
  git: Git,
  parents: string[],
  userFiles: Promise<UserFiles>,
): Promise<FactsAndInputs> {
  const run = (...args: string[]): Promise<Buffer> => runGit(git, '-c', 'core.fsmonitor=false', ...args);
  const [gitPaths, config, trackedPaths, user] = await Promise.all([
    run('rev-parse', '--git-path', 'info/exclude', '--git-path', 'index', '--git-path', 'config'),
    run('config', '--list'),
    run('ls-files', '-z'),
    userFiles,
  ]);
  return factsFrom(git.directory, parents, { gitPaths, config, trackedPaths }, user);
}

/** What can be told from the disk alone. */
function factsWithoutGit(folder: string, parents: string[], user = userFilesOf(NOTHING)): IgnoreFacts {
  const answers = { gitPaths: NOTHING, config: NOTHING, trackedPaths: NOTHING };
  return factsFrom(folder, parents, answers, user).facts;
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

function factsFrom(
  folder: string,
  parents: string[],
  { gitPaths, config, trackedPaths }: Answers,
  user: UserFiles,
): FactsAndInputs {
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

/** In milliseconds: how long a caller waits for git, and how long git may run. */
interface Patience {
  waitMs: number;
  timeoutMs: number;
}

const AT_FIRST: Patience = { waitMs: 11_000, timeoutMs: 10_000 };
/** A git that is always slow must not hold up every key press, and must get the time to answer at last. */
const AFTER_FAILURE: Patience = { waitMs: 3000, timeoutMs: 120_000 };
/** How long facts are believed when a change to them may go unseen. */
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

  constructor(private readonly folder: string) {}

  async get(parents: string[], program: () => string): Promise<IgnoreFacts> {
    // A call that began earlier may miss a change since, so its answer is checked like any other.
    const joined = this.asking;
    await joined;
    const failedJustNow = joined !== undefined && this.facts?.failure !== undefined;
    if (this.facts && (failedJustNow || this.holds())) return this.facts;
    this.asking ??= this.ask(parents, program());
    await this.asking;
    return this.facts ?? factsWithoutGit(this.folder, parents);
  }

  private holds(): boolean {
    return Date.now() < this.expiresAt && this.stamp !== undefined && this.stamp === stampOf(this.inputs);
  }

  private async ask(parents: string[], program: string): Promise<void> {
    const { waitMs, timeoutMs } = this.facts?.failure === undefined ? AT_FIRST : AFTER_FAILURE;
    const startedAt = Date.now();
    const stampBefore = stampOf(this.inputs);
    const git = { program, directory: this.folder, timeoutMs };
    const userFiles = askUserFiles(git);
    const answer = askIgnoreFacts(git, parents, userFiles).then(
      ({ facts, inputs, isPartlyUnseen }) => {
        const isFirst = this.inputs.length === 0;
        const stamp = stampOf(inputs);
        const changedMeanwhile = isFirst ? inputs.some(changedSince(startedAt)) : stamp !== stampBefore;
        this.inputs = inputs;
        this.expiresAt = isPartlyUnseen ? Date.now() + UNSEEN_MS : Infinity;
        this.keep(facts, changedMeanwhile ? undefined : stamp);
      },
      async (error) => {
        const user = await userFiles.catch(() => undefined);
        // What git said last is still the best guess.
        const guess =
          this.inputs.length > 0 && this.facts ? this.facts : factsWithoutGit(this.folder, parents, user);
        this.keep({ ...guess, failure: messageOf(error) }, undefined);
      },
    );
    const ended = answer.finally(() => (this.asking = undefined));
    await within(waitMs, ended);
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
export async function ignoreFactsAt(
  location: string,
  gitProgram: () => string,
): Promise<IgnoreFacts | undefined> {
  const found = locate(location);
  if (!found) return undefined;
  const { folder, parents } = found;
  const facts = known.get(folder) ?? new KnownFacts(folder);
  known.set(folder, facts);
  return facts.get(parents, gitProgram);
}
