// The real disk and VS Code's editors, as the transaction's `World`. Files are written with Node's own calls, since
// VS Code's save empties a file before it writes, and its rename lets other extensions add edits.
import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { sleep } from '../../../src-shared/time';
import { linesWithEnds } from '../../text/lines';
import { allTabs, userFileOfTab } from '../../workspace/editors';
import { folded } from '../../workspace/file-identity';
import { relativePath } from '../../workspace/paths';
import { splicesBetween } from '../place/splices';
import { documentOf, readState, textIn, unsavedDocumentsOf, type FileChange } from '../target/file-state';
import { entryAt } from '../target/path-meanings';
import { forbiddenNow } from '../target/write-rules';
import type { World, WritableDisk } from './transaction';

const POLL_MS = 20;
/** The watcher usually reports within a fifth of this. */
const WATCHER_MS = 1000;
const EDITOR_MS = 3000;

function namesBeside(path: string): string[] {
  try {
    return fs.readdirSync(dirname(path));
  } catch {
    return [basename(path)];
  }
}

const LOCAL_DISK: WritableDisk = {
  exists: (path) => entryAt(path) !== undefined,
  lists: (path) => namesBeside(path).includes(basename(path)),
  read(path) {
    const entry = entryAt(path);
    if (entry && !entry.isFile()) throw new Error('it is not a regular file');
    return entry && fs.readFileSync(path);
  },
  create(path, mode) {
    fs.closeSync(fs.openSync(path, 'wx', mode));
    try {
      // The umask has taken some of the mode away.
      if (mode !== undefined) fs.chmodSync(path, mode);
    } catch {
      // FAT and some shares keep no modes.
    }
  },
  write(path, bytes) {
    const file = fs.openSync(path, 'r+');
    try {
      // Cut first: a cut after the write would take off what another program has added to the new text.
      if (fs.fstatSync(file).size > bytes.length) fs.ftruncateSync(file, bytes.length);
      fs.writeFileSync(file, bytes);
      // A share may report only now that it is full.
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  },
  rename(from, to) {
    // After `button.ts` has gone, Linux still answers for `Button.ts` for a second, on a FUSE disk that ignores case.
    const isTaken = entryAt(to) && namesBeside(to).some((name) => folded(name) === folded(basename(to)));
    if (isTaken) throw Object.assign(new Error(`${to} exists`), { code: 'EEXIST' });
    fs.renameSync(from, to);
  },
  remove: (path) => entryAt(path) && fs.unlinkSync(path),
  makeFolder: (path) => fs.mkdirSync(path),
  removeFolderIfEmpty(path) {
    try {
      // Windows would also remove a link that has taken the folder's place.
      if (entryAt(path)?.isDirectory()) fs.rmdirSync(path);
    } catch {
      // It holds the user's own files by now.
    }
  },
};

/** Whether `holds` came true in time. */
export async function waitUntil(holds: () => boolean, ms: number): Promise<boolean> {
  const endsAt = performance.now() + ms;
  while (!holds()) {
    if (performance.now() > endsAt) return false;
    await sleep(POLL_MS);
  }
  return true;
}

const documentAt = (path: string): vscode.TextDocument | undefined => documentOf(vscode.Uri.file(path));

const openDocument = async (path: string): Promise<vscode.TextDocument> =>
  documentAt(path) ?? vscode.workspace.openTextDocument(vscode.Uri.file(path));

function unsavedText(path: string): string | undefined {
  const [document] = unsavedDocumentsOf(vscode.Uri.file(path));
  return document && textIn(document);
}

/**
 * Only the lines that differ are replaced, so that cursors and folds elsewhere stay put. VS Code refuses the edit if
 * the document changes while it is on its way.
 */
async function put(path: string, text: string): Promise<void> {
  const document = await openDocument(path);
  const edit = new vscode.WorkspaceEdit();
  const splices = splicesBetween(linesWithEnds(textIn(document)), linesWithEnds(text));
  for (const { from, to, lines } of splices) {
    edit.replace(document.uri, new vscode.Range(from, 0, to, 0), lines.join(''));
  }
  if (edit.size > 0 && !(await vscode.workspace.applyEdit(edit)))
    throw new Error('its editor refused the edit');
}

/** Gives the file's editor `text`, unless the file is gone or no longer has the text `was`. */
export async function putIfStill(path: string, was: string, text: string): Promise<void> {
  const document = await openDocument(path).catch(() => undefined);
  if (document && textIn(document) === was) await put(path, text);
}

/** Only the command Revert File reloads a document, and it takes the active editor. */
async function reload(path: string): Promise<void> {
  const document = documentAt(path);
  if (!document) return;
  const unsaved = unsavedText(path);
  const viewColumn = vscode.window.visibleTextEditors.find(
    (editor) => editor.document === document,
  )?.viewColumn;
  await vscode.window.showTextDocument(document, { viewColumn });
  const isActive = await waitUntil(() => vscode.window.activeTextEditor?.document === document, EDITOR_MS);
  if (!isActive || unsavedText(path) !== unsaved) throw new Error('its editor was in use');
  await vscode.commands.executeCommand('workbench.action.files.revert');
  if (!(await waitUntil(() => !document.isDirty, EDITOR_MS))) throw new Error('its editor did not reload');
}

/** Opens the edited files' documents before the write, since only then can Ctrl+Z take the change back. */
export async function loadDocuments(changes: FileChange[]): Promise<void> {
  const edited = changes.flatMap(({ from, to }) => (from && from.path === to?.path ? from.path : []));
  await Promise.allSettled(edited.map(openDocument));
}

/** Waits until the editors show what was written, and closes the tabs of files that are gone. */
export async function catchUp(changes: FileChange[]): Promise<void> {
  const written = changes.flatMap(({ to }) => to ?? []);
  const stale = (): vscode.TextDocument[] =>
    written.flatMap(({ path, saved }) => {
      const document = documentAt(path);
      return document && !document.isDirty && textIn(document) !== saved ? document : [];
    });
  await waitUntil(() => stale().length === 0, WATCHER_MS);
  // What is still stale has no watcher. VS Code checks a hidden editor by itself once it is shown, but by size and
  // time, which a renamed file may share with the one whose name it took. So those are reloaded, with the visible.
  const visible = vscode.window.visibleTextEditors.map(({ document }) => document);
  const renamed = changes.flatMap(({ from, to }) => (from && to && from.path !== to.path ? to.path : []));
  for (const { uri } of stale().filter((one) => visible.includes(one) || renamed.includes(one.uri.fsPath))) {
    await reload(uri.fsPath).catch(() => undefined);
  }

  const gone = changes.flatMap(({ from }) => (from && !fs.existsSync(from.path) ? from.path : []));
  const tabs = allTabs().filter((tab) => !tab.isDirty && gone.includes(userFileOfTab(tab)?.fsPath ?? ''));
  await vscode.window.tabGroups.close(tabs);
}

export const shownNameOf = (path: string): string => relativePath(vscode.Uri.file(path));

/** A remote window has no trash. */
export const usesTrash = (): boolean =>
  vscode.env.remoteName === undefined && vscode.workspace.getConfiguration('files').get('enableTrash', true);

const trash = async (path: string): Promise<void> =>
  vscode.workspace.fs.delete(vscode.Uri.file(path), { useTrash: true });

export const realWorld = (): World => ({
  disk: { ...LOCAL_DISK, trash: usesTrash() ? trash : undefined },
  editors: { unsavedText, put, reload },
  readState: (path) => readState(vscode.Uri.file(path)),
  whyForbidden: (path) => forbiddenNow(vscode.Uri.file(path))?.reason,
  nameOf: shownNameOf,
});
