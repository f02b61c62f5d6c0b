// Remembers git's facts about a folder for as long as they hold, and never a failure to learn them.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { statLocal } from '../workspace/disk';
import { resolveRealPath } from '../workspace/file-identity';
import { askIgnoreFacts, askUserFiles, factsWithoutGit, type IgnoreFacts } from './ask-ignore-facts';
import { parentsInRepository } from './repository-top';

export type { IgnoreFacts };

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
  /** Of `inputs`. It is absent while the facts are in doubt. */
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
  const folder = resolveRealPath(location);
  const parents = parentsInRepository(folder);
  if (!parents) return undefined;
  const facts = known.get(folder) ?? new KnownFacts(folder);
  known.set(folder, facts);
  return facts.get(parents, gitProgram);
}
