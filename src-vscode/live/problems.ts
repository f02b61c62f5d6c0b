import * as vscode from 'vscode';
import type { Problem } from '../bundle/schema';
import { isServable } from '../workspace/access';
import { currentEditor, isUserFile } from '../workspace/editors';

function problemOf(uri: string, { severity, message, range, source, code }: vscode.Diagnostic): Problem {
  return {
    uri,
    severity: severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning',
    message,
    line: range.start.line + 1,
    column: range.start.character + 1,
    source,
    code: (typeof code === 'object' ? code.value : code)?.toString(),
  };
}

/** Errors before warnings, and within each the active file's first. */
export async function readProblems(): Promise<Problem[]> {
  const files = vscode.languages.getDiagnostics().map(async ([uri, all]) => {
    const serious = all.filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
    if (serious.length === 0 || !isUserFile(uri) || !(await isServable(uri))) return [];
    return serious
      .map((one) => problemOf(uri.toString(), one))
      .sort((a, b) => a.line - b.line || a.column - b.column);
  });
  const active = currentEditor()?.document.uri.toString();
  const rank = ({ severity, uri }: Problem): number =>
    (severity === 'error' ? 0 : 2) + (uri === active ? 0 : 1);
  return (await Promise.all(files)).flat().sort((a, b) => rank(a) - rank(b));
}
