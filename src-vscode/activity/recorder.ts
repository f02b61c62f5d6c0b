// Records edits, saves and switches between files.
import * as vscode from 'vscode';
import { UNWATCHED } from '../pace';
import { activeEditor, isUserFile, userFileOfTab } from '../workspace/editors';
import { watchDebugging } from './debug-log';
import { record, recordLatest, sizeEventLog } from './event-log';
import { watchTerminals } from './terminal-log';

/** Changes to a file with no longer pause between them are one event. */
const EDIT_DEBOUNCE_MS = 2000;

interface PendingEdits {
  document: vscode.TextDocument;
  changeCount: number;
  timestamp: number;
  timer: NodeJS.Timeout;
}

const pendingEdits = new Map<string, PendingEdits>();
let lastActiveUri: string | null = null;

function flushEdits(uri: string, cause: 'save' | 'time' = 'time'): void {
  const edits = pendingEdits.get(uri);
  if (!edits) return;
  clearTimeout(edits.timer);
  pendingEdits.delete(uri);
  const { document, changeCount, timestamp } = edits;
  // A reload from disk looks like typing when it happens, but leaves the file clean.
  const wasReloaded = cause !== 'save' && document.uri.scheme === 'file' && !document.isDirty;
  if (!wasReloaded) record({ kind: 'text_change', uri, changeCount }, timestamp);
}

/** Records the edits that are still being debounced. */
export function flushPendingEdits(): void {
  for (const uri of pendingEdits.keys()) flushEdits(uri);
}

function onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (contentChanges.length === 0 || !isUserFile(document.uri)) return;
  const uri = document.uri.toString();
  const earlier = pendingEdits.get(uri);
  pendingEdits.set(uri, {
    document,
    changeCount: (earlier?.changeCount ?? 0) + contentChanges.length,
    timestamp: Date.now(),
    timer: earlier?.timer.refresh() ?? setTimeout(() => flushEdits(uri), EDIT_DEBOUNCE_MS),
  });
}

function onSave({ uri, languageId }: vscode.TextDocument): void {
  if (!isUserFile(uri)) return;
  flushEdits(uri.toString(), 'save');
  record({ kind: 'file_save', uri: uri.toString(), languageId });
}

function onSwitch(editor: vscode.TextEditor | undefined): void {
  if (!editor || !isUserFile(editor.document.uri)) return;
  const toUri = editor.document.uri.toString();
  if (toUri !== lastActiveUri) record({ kind: 'file_switch', fromUri: lastActiveUri, toUri });
  lastActiveUri = toUri;
}

export function watchEditing(): vscode.Disposable {
  lastActiveUri = activeEditor(isUserFile)?.document.uri.toString() ?? null;
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(onSwitch),
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.workspace.onDidSaveTextDocument(onSave),
    { dispose: () => pendingEdits.forEach(({ timer }) => clearTimeout(timer)) },
  );
}

// Records when the number of errors or warnings changes.

interface Counts {
  errors: number;
  warnings: number;
}

/** Only files that have some. */
const countsByFile = new Map<string, Counts>();
let logged: Promise<void> = Promise.resolve();

/** Settles when every change so far is in the log. A build can report thousands of files at once. */
export const diagnosticsLogged = (): Promise<void> => logged;

/** Returns whether the file's counts differ from the ones last seen. */
function recount(uri: vscode.Uri): boolean {
  const now: Counts = { errors: 0, warnings: 0 };
  for (const { severity } of vscode.languages.getDiagnostics(uri)) {
    if (severity === vscode.DiagnosticSeverity.Error) now.errors++;
    if (severity === vscode.DiagnosticSeverity.Warning) now.warnings++;
  }
  const key = uri.toString();
  const before = countsByFile.get(key) ?? { errors: 0, warnings: 0 };
  if (now.errors + now.warnings > 0) countsByFile.set(key, now);
  else countsByFile.delete(key);
  return now.errors !== before.errors || now.warnings !== before.warnings;
}

async function logChanges(uris: readonly vscode.Uri[]): Promise<void> {
  let hasChanged = false;
  for (const uri of uris) {
    if (isUserFile(uri) && recount(uri)) hasChanged = true;
    await UNWATCHED.pause();
  }
  if (!hasChanged) return;
  const totals: Counts = { errors: 0, warnings: 0 };
  for (const { errors, warnings } of countsByFile.values()) {
    totals.errors += errors;
    totals.warnings += warnings;
  }
  // Counts change with every few keys and with every file of a build.
  recordLatest({ kind: 'diagnostic_change', ...totals });
}

export function watchDiagnostics(): vscode.Disposable {
  for (const [uri] of vscode.languages.getDiagnostics()) {
    if (isUserFile(uri)) recount(uri);
  }
  return vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    // One failed count must not stop the later ones, nor the bundles that wait for them.
    logged = logged.then(() => logChanges(uris)).catch(() => undefined);
  });
}

// The files that the user has used and closed, for ranking and for the bundle.

const MAX_RECENT_FILES = 50;
const MAX_CLOSED_FILES = 10;

let recent: string[] = [];
let closed: string[] = [];

/** URIs, most recently used first. */
export const recentFiles = (): readonly string[] => recent;

/** URIs, most recently closed first. Some may have been opened again. */
export const closedFiles = (): readonly string[] => closed;

const withFirst = (list: string[], uri: string, max: number): string[] =>
  [uri, ...list.filter((other) => other !== uri)].slice(0, max);

function onUse(editor: vscode.TextEditor | undefined): void {
  const uri = editor?.document.uri;
  if (uri && isUserFile(uri)) recent = withFirst(recent, uri.toString(), MAX_RECENT_FILES);
}

function onTabs(change: vscode.TabChangeEvent): void {
  for (const uri of change.closed.map(userFileOfTab)) {
    if (uri && uri.scheme !== 'untitled') closed = withFirst(closed, uri.toString(), MAX_CLOSED_FILES);
  }
}

export function watchRecentFiles(): vscode.Disposable {
  onUse(activeEditor(isUserFile));
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(onUse),
    vscode.window.tabGroups.onDidChangeTabs(onTabs),
  );
}

/** Starts everything that watches what the user does. */
export function startRecording(): vscode.Disposable {
  return vscode.Disposable.from(
    sizeEventLog(),
    watchEditing(),
    watchDiagnostics(),
    watchTerminals(),
    watchDebugging(),
    watchRecentFiles(),
  );
}
