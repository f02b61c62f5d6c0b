// The documents that a review's diffs show. They are a file system in memory, since VS Code offers typing and its
// Revert Block only in a document that can be saved. Each edit is taken as it is made, so saving has nothing to do.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { activeTab, allTabs } from '../../workspace/editors';
import { originOf, REVIEW_SCHEME, REVIEW_TITLE } from '../../workspace/paths';
import type { ProjectFile } from '../plan/project';
import { textIn } from '../target/file-state';
import { uriOf } from '../target/plan-reply';
import type { Entry } from './contents';

interface Side {
  path: string;
  file?: ProjectFile;
  /** What a snippet from it says of itself. Only `proposed` can be edited. */
  revision: 'before the proposed edits' | 'proposed' | 'preview';
  text: string;
  /** A preview has none. */
  entry?: Entry;
}

const PAUSE_MS = 1000;
const ENDED = 'This review has ended. Apply the reply again.';

/** By the query of each document's URI. */
const sides = new Map<string, Side>();

/** VS Code caches a document by its URI, so each side gets its own. */
export function documentFor(side: Side): vscode.Uri {
  const { path, file, revision } = side;
  const named = { id: randomUUID(), file: file ? uriOf(file).toString() : '', revision };
  const query = new URLSearchParams(named).toString();
  sides.set(query, side);
  return vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `/${path}`, query });
}

/** The review's file of which `uri` is either side. */
export const entryShownAt = (uri: vscode.Uri): Entry | undefined => sides.get(uri.query)?.entry;

/** Also closes the tabs that show one of them, without a question about saving. */
export async function closeDocuments(uris: vscode.Uri[]): Promise<void> {
  const queries = new Set(uris.map(({ query }) => query));
  for (const query of queries) sides.delete(query);
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && queries.has(uri.query),
  );
  for (const document of unsaved) await document.save();
  const tabs = allTabs().filter(({ input }) => {
    if (input instanceof vscode.TabInputTextDiff) return queries.has(input.modified.query);
    return input instanceof vscode.TabInputText && queries.has(input.uri.query);
  });
  await vscode.window.tabGroups.close(tabs);
}

/** The API gives no handle on the tab of the diff editor for several files, so it is known by its title. */
export function isReviewTab(tab: vscode.Tab | undefined): boolean {
  const showsOneFile = (tab?.input as { uri?: unknown } | undefined)?.uri !== undefined;
  return tab !== undefined && !showsOneFile && tab.label.startsWith(REVIEW_TITLE);
}

/** A right side in a tab of its own. */
const isSecondTab = (tab: vscode.Tab | undefined): boolean =>
  tab?.input instanceof vscode.TabInputText && tab.input.uri.scheme === REVIEW_SCHEME;

const isOurs = (tab: vscode.Tab | undefined): boolean => isReviewTab(tab) || isSecondTab(tab);

let isSaving = false;
let pauseTimer: NodeJS.Timeout | undefined;

/**
 * VS Code opens a second tab for a document that stays unsaved, and asks before closing it. An ordinary save would
 * format and trim the text. The one command that does not takes whichever tab is active when it arrives, so it is not
 * sent while any file of the user's is unsaved.
 */
async function keepSaved(document: vscode.TextDocument): Promise<void> {
  if (isSaving) return;
  isSaving = true;
  try {
    for (let saved = 0; saved < document.version;) {
      // We may have heard of the edit late. The answer comes after all that has happened to the tabs since.
      await vscode.commands.executeCommand('noop');
      if (!isOurs(activeTab()) || allTabs().some((tab) => tab.isDirty && !isOurs(tab))) return;
      saved = document.version;
      await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
    }
  } finally {
    isSaving = false;
  }
}

/** Steady typing can still be caught unsaved. Closing that tab during the typing would bring the question too. */
function closeSecondTabs(): void {
  const tabs = allTabs().filter((tab) => isSecondTab(tab) && !tab.isActive && !tab.isDirty);
  void vscode.window.tabGroups.close(tabs, true);
}

/** Call it before an edit of our own too. A tab that is closed while that edit is on its way brings the question. */
export function restartPause(): void {
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(closeSecondTabs, PAUSE_MS);
}

function takeEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent, onEdit: () => void): void {
  const side = sides.get(document.uri.query);
  if (!side?.entry || contentChanges.length === 0) return;
  side.text = textIn(document);
  if (side.revision === 'proposed') side.entry.edited = side.text;
  onEdit();
  keepSaved(document).catch(() => undefined);
  restartPause();
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

const FILE_SYSTEM: vscode.FileSystemProvider = {
  // With a time and size that never change, VS Code neither reloads a document nor finds a conflict in saving it.
  stat: (uri) => ({
    type: vscode.FileType.File,
    ctime: 0,
    mtime: 0,
    size: 0,
    permissions: originOf(uri).revision === 'proposed' ? undefined : vscode.FilePermission.Readonly,
  }),
  // The BOM overrules `files.encoding`.
  readFile: ({ query }) => Buffer.from(`\uFEFF${sides.get(query)?.text ?? ENDED}`),
  writeFile: () => undefined,
  readDirectory: () => [],
  createDirectory: refuse,
  delete: refuse,
  rename: refuse,
  watch: () => vscode.Disposable.from(),
  onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
};

export const registerDocuments = (onEdit: () => void): vscode.Disposable =>
  vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(REVIEW_SCHEME, FILE_SYSTEM, { isCaseSensitive: true }),
    vscode.workspace.onDidChangeTextDocument((event) => takeEdit(event, onEdit)),
  );
