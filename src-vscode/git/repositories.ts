// Finds the workspace's repositories, and the git program to ask about them.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError, messageOf } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { UNWATCHED, type Job } from '../pace';
import { isServable, parseUri } from '../workspace/access';
import { isOpenNow } from '../workspace/editors';
import { uriBelow, workspaceFolders } from '../workspace/paths';
import { askAhead, locate, type Git, type Location } from './run';
import { STATUS, statusOf, type Status } from './status';

/** The part of a repository that lies in the workspace. */
export interface Checkout {
  uri: vscode.Uri;
  git: Git;
  location: Location;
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

/** Each directory that is in a repository, once. */
function checkoutsAt(uris: vscode.Uri[], signal: AbortSignal): Checkout[] {
  const program = gitProgram();
  const byPath = new Map<string, Checkout>();
  for (const uri of uris) {
    const git = { program, directory: uri.fsPath, signal, answers: new Map() };
    const location = locate(uri.fsPath);
    if (location) byPath.set(uri.fsPath, { uri, git, location });
  }
  return [...byPath.values()];
}

/** For a question about history, which needs no status. It starts no process, since it is asked at every key. */
export const findCheckouts = async (signal: AbortSignal, folder?: string): Promise<Checkout[]> =>
  checkoutsAt(await directories(folder), signal);

/**
 * Each repository is followed by those inside it. The status comes from git itself, because the Git extension's is
 * stale and it does not open a repository above a folder without asking. A repository that git refuses is left out,
 * and `onFailure` is told why.
 */
export async function findRepositories(
  job: Job,
  onFailure: (uri: vscode.Uri, reason: string) => void,
  folder?: string,
): Promise<Repository[]> {
  const repositories: Repository[] = [];
  // No change is told twice, though git's answer about a folder includes all that is below it.
  const taken = new Map<string, Checkout>();
  function isUntold(checkout: Checkout): boolean {
    const { folder, parents } = checkout.location;
    return taken.get(folder) === checkout && !parents.some((parent) => taken.has(parent));
  }

  async function add(found: Checkout[]): Promise<void> {
    for (const one of found) if (!taken.has(one.location.folder)) taken.set(one.location.folder, one);
    const checkouts = found.filter(isUntold);
    await askAhead(
      checkouts.map(({ git }) => [git, ...STATUS]),
      job,
    );
    for (const { uri, git, location } of checkouts) {
      const status = await statusOf(git, location).catch((error: unknown) => {
        onFailure(uri, messageOf(error));
        // A broken submodule fails the status of the repository around it.
        return statusOf(git, location, '--ignore-submodules=dirty').catch(() => undefined);
      });
      if (!status) continue;
      repositories.push({ uri, git, location, status });
      const nested = status.nested.map((path) => uriBelow(uri, path));
      if (nested.length > 0) await add(checkoutsAt(nested, job.signal));
    }
  }

  await add(await findCheckouts(job.signal, folder));
  job.signal.throwIfAborted();
  return repositories;
}

export const NO_REPOSITORY = 'No git repository was found in this workspace. Open a folder that is in one.';
