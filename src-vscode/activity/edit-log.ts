// Records edits, saves and switches between files.
import * as vscode from 'vscode';
import { activeEditor, isUserFile } from '../workspace/editors';
import { record } from './event-log';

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
