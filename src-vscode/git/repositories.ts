import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { messageOf } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { isServable } from '../workspace/access';
import { locate, statusOf, type Status } from './patches';
import type { Place } from './run';

/** The part of a repository that lies in the workspace. */
export interface Repository extends Place {
  uri: vscode.Uri;
  status: Status;
}

interface GitApi {
  git: { path: string };
  repositories: { rootUri: vscode.Uri }[];
}

const GIT_EXTENSION_MS = 400;

/** Where the Git extension has found the program, which need not be on the PATH. */
let discovered: string | undefined;

export function gitProgram(): string {
  const configured = vscode.workspace.getConfiguration('git').get<string | string[] | null>('path');
  return [configured ?? []].flat().find(existsSync) ?? discovered ?? 'git';
}

/** Asked each time, since the extension is absent until the workspace is trusted. */
async function gitApi(): Promise<GitApi | undefined> {
  const extension = vscode.extensions.getExtension<{ getAPI: (version: 1) => GitApi }>('vscode.git');
  return (await extension?.activate())?.getAPI(1);
}

/**
 * The Git extension names the program and the repositories below the folders. The status comes from git itself,
 * because the extension's is stale and it does not open a repository above a folder without asking.
 * A repository that git refuses costs only itself, and is given to `onFailure` with git's reason.
 */
export async function findRepositories(
  signal: AbortSignal,
  onFailure: (uri: vscode.Uri, reason: string) => void,
): Promise<Repository[]> {
  const api = await within(GIT_EXTENSION_MS, gitApi());
  discovered = api?.git.path ?? discovered;
  const failed =
    (uri: vscode.Uri) =>
    (error: unknown): undefined =>
      void onFailure(uri, messageOf(error));
  const claimed: { root: string; prefix: string }[] = [];

  async function open(uris: vscode.Uri[]): Promise<Repository[]> {
    const places = uris.map((uri) => ({ uri, directory: uri.fsPath, signal }));
    const found = await Promise.all(places.map((place) => locate(place).catch(failed(place.uri))));
    const opened = places.map(async (place, at) => {
      const here = found[at];
      if (!here) return [];
      const above = found.filter((other) => other && other.prefix.length < here.prefix.length);
      const covers = (other?: typeof here): boolean =>
        other?.root === here.root && here.prefix.startsWith(other.prefix);
      if (claimed.some(covers) || above.some(covers)) return [];
      claimed.push(here);
      // A broken submodule fails the status of the repository around it.
      const status =
        (await statusOf(place, here.prefix).catch(failed(place.uri))) ??
        (await statusOf(place, here.prefix, '--ignore-submodules=dirty').catch(() => undefined));
      if (!status) return [];
      const nested = await open(
        status.nested.map((path) => vscode.Uri.joinPath(place.uri, path.replace(/\/$/, ''))),
      );
      return [{ ...place, status }, ...nested];
    });
    return (await Promise.all(opened)).flat();
  }

  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  const known = (api?.repositories ?? []).map((repository) => repository.rootUri);
  const servable = await Promise.all(known.map(isServable));
  const inside = known.filter((_, at) => servable[at]);
  const repositories = await open([...folders, ...inside].filter((uri) => uri.scheme === 'file'));
  signal.throwIfAborted();
  return repositories;
}
