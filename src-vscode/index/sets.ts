// The sets in `ctxbridge.sets`, and the settings that each comes from.
import * as vscode from 'vscode';
import { isRecord } from '../../src-shared/peer';
import type { SetName } from '../../src-shared/source-kinds';
import { workspaceFolders } from '../workspace/paths';

/** One level of settings, and the workspace folders that it speaks of. */
export interface Level {
  target: vscode.ConfigurationTarget;
  folders: readonly vscode.WorkspaceFolder[];
  /** The setting's value there, as it was written. */
  value: Record<string, unknown>;
}

export interface NamedSet {
  name: string;
  files: string[];
  instructions: string;
  level: Level;
  /** What is wrong with the entry. */
  fault?: string;
}

const inspect = (scope?: vscode.Uri): ReturnType<vscode.WorkspaceConfiguration['inspect']> =>
  vscode.workspace.getConfiguration('ctxbridge', scope).inspect('sets');

const levelOf = (target: Level['target'], folders: Level['folders'], value: unknown): Level => ({
  target,
  folders,
  value: isRecord(value) ? value : {},
});

/** The narrowest first. Without a workspace file, the one folder's settings are the workspace's. */
export function levels(): Level[] {
  const { Global, Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
  const folders = workspaceFolders();
  const withOwnSettings = vscode.workspace.workspaceFile ? folders : [];
  return [
    ...withOwnSettings.map((folder) =>
      levelOf(WorkspaceFolder, [folder], inspect(folder.uri)?.workspaceFolderValue),
    ),
    levelOf(Workspace, folders, inspect()?.workspaceValue),
    levelOf(Global, folders, inspect()?.globalValue),
  ];
}

function setOf(name: string, entry: unknown, level: Level): NamedSet {
  const { files = [], instructions = '' } = isRecord(entry) ? entry : {};
  const patterns: unknown[] = [files].flat();
  if (
    isRecord(entry) &&
    ('files' in entry || 'instructions' in entry) &&
    typeof instructions === 'string' &&
    patterns.every((one) => typeof one === 'string')
  ) {
    return { name, files: patterns, instructions: instructions.trim() === '' ? '' : instructions, level };
  }
  const fault = `In ctxbridge.sets, "${name}" must look like {"files": ["src/"], "instructions": "…"}.`;
  return { name, files: [], instructions: '', level, fault };
}

export const folderUriOf = ({ level }: NamedSet): string | undefined => level.folders[0]?.uri.toString();

/**
 * Of two sets with one name, the narrower is taken whole. VS Code would merge them, and a project could then put
 * its own instructions into the user's set.
 */
export function allSets(): NamedSet[] {
  const sets: NamedSet[] = [];
  for (const level of levels()) {
    const isTaken = (name: string): boolean =>
      sets.some((set) => set.name === name && set.level.folders.some((one) => level.folders.includes(one)));
    for (const [name, entry] of Object.entries(level.value)) {
      if (!isTaken(name)) sets.push(setOf(name, entry, level));
    }
  }
  return sets;
}

export const findSet = ({ name, folder }: SetName): NamedSet | undefined =>
  allSets().find((set) => set.name === name && (folder === undefined || folder === folderUriOf(set)));

export const isFromProject = ({ level }: NamedSet): boolean =>
  level.target !== vscode.ConfigurationTarget.Global;
