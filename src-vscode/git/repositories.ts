// Finds the workspace's repositories, and the git program to ask about them.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { UNWATCHED, type Job } from '../pace';
import { isServable, parseUri } from '../workspace/access';
import { isOpenNow } from '../workspace/editors';
import { uriBelow, workspaceFolders } from '../workspace/paths';
import { isInRepository, type Git } from './run';
import { locate, statusOf, type Location, type Status } from './status';

/** The part of a repository that lies in the workspace. */
export interface Checkout {
  uri: vscode.Uri;
  git: Git;
}

export interface Repository extends Checkout {
  status: Status;
}

/** What VS Code's own Git extension knows. It is absent until the workspace is trusted, so nothing is remembered. */
interface GitApi {
  git: { path: string };
  repositories: { rootUri: vscode.Uri }[];
}

const ACTIVATION_MS = 400;

const gitExtension = (): vscode.Extension<{ getAPI: (version: 1) => GitApi }> | undefined =>
  vscode.extensions.getExtension('vscode.git');

function gitApi(): GitApi | undefined {
  try {
    return gitExtension()?.exports.getAPI(1);
  } catch {
    // It is not active yet, is switched off, or has found no git.
    return undefined;
  }
}

/** The program that the editor uses, which need not be on the PATH. */
export function gitProgram(): string {
  const configured = vscode.workspace.getConfiguration('git').get<string | string[] | null>('path');
  const candidates = [configured ?? []].flat();
  return candidates.find(existsSync) ?? gitApi()?.git.path ?? 'git';
}

/** The roots of the repositories that the Source Control view shows. */
async function knownRepositoryRoots(): Promise<vscode.Uri[]> {
  const extension = gitExtension();
  if (extension) await within(ACTIVATION_MS, extension.activate());
  return gitApi()?.repositories.map((repository) => repository.rootUri) ?? [];
}

type OnFailure = (uri: vscode.Uri, reason: string) => void;

interface Located extends Checkout {
  location: Location;
}

/** Hundreds of processes at once would leave the extension host no share of the processor. */
const PROCESSES_AT_ONCE = Math.max(4, availableParallelism());

/** Whether git's answer about `outer` includes all of `inner`. */
const covers = (outer: Location, inner: Location): boolean =>
  outer.root === inner.root && inner.prefix.startsWith(outer.prefix);

/** One search for repositories. It remembers what it has taken, so that no change is told twice. */
class RepositorySearch {
  private readonly program = gitProgram();
  private readonly taken: Location[] = [];
  /** The latest calls to git. Each new one waits for the oldest of them. */
  private readonly calls: Promise<unknown>[] = [];

  constructor(
    private readonly job: Job,
    private readonly onFailure: OnFailure,
  ) {}

  /** The repositories at these directories, each followed by those inside it. */
  async at(uris: vscode.Uri[]): Promise<Repository[]> {
    const located = (await Promise.all(uris.map((uri) => this.locate(uri)))).filter((one) => !!one);
    const opening: Promise<Repository[]>[] = [];
    for (const one of located) {
      const higher = located
        .map((other) => other.location)
        .filter((other) => other.prefix.length < one.location.prefix.length);
      if ([...this.taken, ...higher].some((other) => covers(other, one.location))) continue;
      this.taken.push(one.location);
      opening.push(this.open(one));
    }
    return (await Promise.all(opening)).flat();
  }

  private inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    const earlier = this.calls.length < PROCESSES_AT_ONCE ? undefined : this.calls.shift();
    const result = Promise.allSettled([earlier]).then(async () => {
      // Each start gets a turn of its own. With `pause`, 200 submodules took a third longer.
      await this.job.giveWay('Asking git');
      return call();
    });
    this.calls.push(result);
    return result;
  }

  private async locate(uri: vscode.Uri): Promise<Located | undefined> {
    const git = { program: this.program, directory: uri.fsPath, signal: this.job.signal };
    try {
      const location = await this.inTurn(() => locate(git));
      return location && { uri, git, location };
    } catch (error) {
      this.onFailure(uri, messageOf(error));
      return undefined;
    }
  }

  private async open(located: Located): Promise<Repository[]> {
    const { uri, git } = located;
    const status = await this.status(located);
    if (!status) return [];
    const nested = await this.at(status.nested.map((path) => uriBelow(uri, path)));
    return [{ uri, git, status }, ...nested];
  }

  private async status({ uri, git, location }: Located): Promise<Status | undefined> {
    try {
      return await this.inTurn(() => statusOf(git, location));
    } catch (error) {
      this.onFailure(uri, messageOf(error));
      // A broken submodule fails the status of the repository around it.
      return this.inTurn(() => statusOf(git, location, '--ignore-submodules=dirty')).catch(() => undefined);
    }
  }
}

/** The workspace folders, and the repositories below them, which the Git extension names. `only` is the URI of one. */
async function directories(only?: string): Promise<vscode.Uri[]> {
  const uris = workspaceFolders().map((folder) => folder.uri);
  const roots = await knownRepositoryRoots();
  const isOpen = isOpenNow();
  for (const root of roots) {
    await UNWATCHED.pause();
    if (await isServable(root, isOpen)) uris.push(root);
  }
  const local = uris.filter((uri) => uri.scheme === 'file');
  if (only === undefined) return local;
  const wanted = parseUri(only).toString();
  const found = local.find((uri) => parseUri(uri.toString()).toString() === wanted);
  if (found) return [found];
  throw new BridgeError(
    'NOTHING_TO_GIVE',
    'That project is not open in this window. Open it, or pick another.',
  );
}

/**
 * The status comes from git itself, because the Git extension's is stale and it does not open a repository above
 * a folder without asking. A repository that git refuses is left out, and `onFailure` is told why.
 */
export async function findRepositories(
  job: Job,
  onFailure: OnFailure,
  folder?: string,
): Promise<Repository[]> {
  const repositories = await new RepositorySearch(job, onFailure).at(await directories(folder));
  job.signal.throwIfAborted();
  return repositories;
}

/** For a question about history, which needs no status. It starts no process, since it is asked at every key. */
export async function findCheckouts(signal: AbortSignal, folder?: string): Promise<Checkout[]> {
  const byPath = new Map<string, Checkout>();
  for (const uri of await directories(folder)) {
    if (!isInRepository(uri.fsPath)) continue;
    byPath.set(uri.fsPath, { uri, git: { program: gitProgram(), directory: uri.fsPath, signal } });
  }
  return [...byPath.values()];
}

export const NO_REPOSITORY = 'No git repository was found in this workspace. Open a folder that is in one.';
