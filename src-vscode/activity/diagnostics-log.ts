// Records when the number of errors or warnings changes.
import * as vscode from 'vscode';
import { UNWATCHED } from '../pace';
import { isUserFile } from '../workspace/editors';
import { recordLatest } from './event-log';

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
