// VS Code's diff editor for several files. Its API gives no handle on the tab, which is found by its title.
import * as vscode from 'vscode';
import { allTabs } from '../../workspace/editors';
import { waitUntil } from '../write/wait';

/** A file that is made has no old side, and one that is deleted no new side. */
export type Sides = [label: vscode.Uri, old: vscode.Uri | undefined, next: vscode.Uri | undefined];

const OPEN_MS = 5000;

/** VS Code adds the number of files: `Proposed Edits #1 (3 files)`, which is not `Proposed Edits #12`. */
function hasTitle({ label, input }: vscode.Tab, title: string): boolean {
  const showsOneFile = (input as { uri?: unknown } | undefined)?.uri !== undefined;
  return !showsOneFile && label.startsWith(title) && !/^\d/.test(label.slice(title.length));
}

export const tabsTitled = (title: string): vscode.Tab[] => allTabs().filter((tab) => hasTitle(tab, title));

export const isActive = (title: string): boolean =>
  tabsTitled(title).some((tab) => tab.isActive && tab.group.isActive);

export async function openChanges(title: string, files: Sides[]): Promise<void> {
  await vscode.commands.executeCommand('vscode.changes', title, files);
  await waitUntil(() => tabsTitled(title).length > 0, OPEN_MS);
}

export async function closeTabs(tabs: vscode.Tab[]): Promise<void> {
  if (tabs.length > 0) await vscode.window.tabGroups.close(tabs);
}
