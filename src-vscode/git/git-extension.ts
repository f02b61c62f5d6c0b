// What VS Code's own Git extension knows. It is absent until the workspace is trusted, so nothing is remembered.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { within } from '../../src-shared/time';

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
export async function knownRepositoryRoots(): Promise<vscode.Uri[]> {
  const extension = gitExtension();
  if (extension) await within(ACTIVATION_MS, extension.activate());
  return gitApi()?.repositories.map((repository) => repository.rootUri) ?? [];
}
