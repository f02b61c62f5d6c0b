// Watches what the user does in the editors: edits, saves, switches, closed tabs and the number of problems.
import * as vscode from 'vscode';
import { UNWATCHED } from '../pace';
import { activeEditor, isUserFile, userFileOfTab } from '../workspace/editors';
import { watchDebugging } from './debug-log';
import { record, recordLatest, sizeEventLog } from './event-log';
import { watchTerminals } from './terminal-log';

/** Starts everything that watches what the user does, the terminals and the debugger included. */
export function startRecording(): vscode.Disposable {
  const active = activeEditor(isUserFile);
  recent = active ? [active.document.uri.toString()] : [];
  for (const [uri] of vscode.languages.getDiagnostics()) {
    if (isUserFile(uri)) recount(uri);
  }
  return vscode.Disposable.from(
    sizeEventLog(),
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.workspace.onDidSaveTextDocument(onSave),
    { dispose: () => pendingEdits.forEach(({ timer }) => clearTimeout(timer)) },
    vscode.languages.onDidChangeDiagnostics(onDiagnostics),
    vscode.window.onDidChangeActiveTextEditor(onSwitch),
    vscode.window.tabGroups.onDidChangeTabs(onTabs),
    watchTerminals(),
    watchDebugging(),
  );
}

/** Changes to a file are one event until the typing pauses for this long. */
const EDIT_DEBOUNCE_MS = 2000;

interface PendingEdits {
  document: vscode.TextDocument;
  changeCount: number;
  timestamp: number;
  timer: NodeJS.Timeout;
}

const pendingEdits = new Map<string, PendingEdits>();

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

interface Counts {
  errors: number;
  warnings: number;
}

/** By URI, for the files that have an error or a warning. */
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
  // Counts change with every few keys and with every file of a build, and would fill the log.
  recordLatest({ kind: 'diagnostic_change', ...totals });
}

function onDiagnostics({ uris }: vscode.DiagnosticChangeEvent): void {
  // One failed count must not stop the later ones, nor the bundles that wait for them.
  logged = logged.then(() => logChanges(uris)).catch(() => undefined);
}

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

function onSwitch(editor: vscode.TextEditor | undefined): void {
  if (!editor || !isUserFile(editor.document.uri)) return;
  const [fromUri = null] = recent;
  const toUri = editor.document.uri.toString();
  if (toUri !== fromUri) record({ kind: 'file_switch', fromUri, toUri });
  recent = withFirst(recent, toUri, MAX_RECENT_FILES);
}

function onTabs(change: vscode.TabChangeEvent): void {
  for (const uri of change.closed.map(userFileOfTab)) {
    if (uri && uri.scheme !== 'untitled') closed = withFirst(closed, uri.toString(), MAX_CLOSED_FILES);
  }
}
