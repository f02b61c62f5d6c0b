import * as vscode from 'vscode';
import { watchDebugging } from './debug-log';
import { watchDiagnostics } from './diagnostics-log';
import { watchEditing } from './edit-log';
import { sizeEventLog } from './event-log';
import { watchRecentFiles } from './recent-files';
import { watchTerminals } from './terminal-log';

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
