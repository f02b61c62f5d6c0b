import * as vscode from 'vscode';
import { RingBuffer } from '../../src-shared/ring-buffer';
import type { ActivityEvent, Happening } from '../bundle/schema';
import { applySetting, setting } from '../settings';
import { currentEditor, isUserFile } from '../workspace/editors';

const EDIT_DEBOUNCE_MS = 2000;

interface Edits {
  document: vscode.TextDocument;
  changeCount: number;
  timestamp: number;
  timer: NodeJS.Timeout;
}

let events = new RingBuffer<ActivityEvent>(1);
const pendingEdits = new Map<string, Edits>();
const problemCounts = new Map<string, { errors: number; warnings: number }>();
let activeUri: string | null = null;

export function record(happening: Happening, timestamp = Date.now()): void {
  events.push({ ...happening, timestamp });
}

/** Oldest first, with the edits that were still being debounced. */
export function eventsSince(time: number): ActivityEvent[] {
  for (const uri of pendingEdits.keys()) flushEdits(uri);
  return events
    .toArray()
    .filter((event) => event.timestamp >= time)
    .sort((a, b) => a.timestamp - b.timestamp);
}

function flushEdits(uri: string, saved = false): void {
  const edits = pendingEdits.get(uri);
  if (!edits) return;
  clearTimeout(edits.timer);
  pendingEdits.delete(uri);
  // A reload from disk looks like typing when it happens, but leaves the file clean.
  const reloaded = !saved && edits.document.uri.scheme === 'file' && !edits.document.isDirty;
  if (!reloaded) record({ kind: 'text_change', uri, changeCount: edits.changeCount }, edits.timestamp);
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
  flushEdits(uri.toString(), true);
  record({ kind: 'file_save', uri: uri.toString(), languageId });
}

function onSwitch(editor: vscode.TextEditor | undefined): void {
  if (!editor || !isUserFile(editor.document.uri)) return;
  const toUri = editor.document.uri.toString();
  if (toUri !== activeUri) record({ kind: 'file_switch', fromUri: activeUri, toUri });
  activeUri = toUri;
}

/** Whether the file's counts differ from the ones last seen. */
function recount(uri: vscode.Uri): boolean {
  const now = { errors: 0, warnings: 0 };
  for (const { severity } of vscode.languages.getDiagnostics(uri)) {
    if (severity === vscode.DiagnosticSeverity.Error) now.errors++;
    if (severity === vscode.DiagnosticSeverity.Warning) now.warnings++;
  }
  const before = problemCounts.get(uri.toString()) ?? { errors: 0, warnings: 0 };
  if (now.errors + now.warnings > 0) problemCounts.set(uri.toString(), now);
  else problemCounts.delete(uri.toString());
  return now.errors !== before.errors || now.warnings !== before.warnings;
}

function onDiagnostics({ uris }: vscode.DiagnosticChangeEvent): void {
  if (uris.filter(isUserFile).filter(recount).length === 0) return;
  const totals = { errors: 0, warnings: 0 };
  for (const { errors, warnings } of problemCounts.values()) {
    totals.errors += errors;
    totals.warnings += warnings;
  }
  // Counts change with every few keys and with every file of a build, so a run of changes takes one slot.
  const { newest } = events;
  if (newest?.kind === 'diagnostic_change') Object.assign(newest, totals, { timestamp: Date.now() });
  else record({ kind: 'diagnostic_change', ...totals });
}

function onBreakpoints({ added, removed, changed }: vscode.BreakpointsChangeEvent): void {
  if (added.length + removed.length + changed.length === 0) return;
  record({
    kind: 'breakpoint_change',
    added: added.length,
    removed: removed.length,
    changed: changed.length,
  });
}

export function watchEditing(): vscode.Disposable {
  activeUri = currentEditor()?.document.uri.toString() ?? null;
  for (const [uri] of vscode.languages.getDiagnostics()) if (isUserFile(uri)) recount(uri);
  return vscode.Disposable.from(
    applySetting('eventBufferSize', () => (events = events.resized(setting('eventBufferSize')))),
    vscode.window.onDidChangeActiveTextEditor(onSwitch),
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.workspace.onDidSaveTextDocument(onSave),
    vscode.languages.onDidChangeDiagnostics(onDiagnostics),
    vscode.debug.onDidChangeBreakpoints(onBreakpoints),
    { dispose: () => pendingEdits.forEach(({ timer }) => clearTimeout(timer)) },
  );
}
