import * as vscode from 'vscode';
import type { Problem } from '../bundle-schema';
import { isServable } from '../workspace/access';
import { activeEditor, isUserFile } from '../workspace/editors';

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

const isErrorOrWarning = ({ severity }: vscode.Diagnostic): boolean =>
  severity === vscode.DiagnosticSeverity.Error || severity === vscode.DiagnosticSeverity.Warning;

async function problemsIn(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Promise<Problem[]> {
  const serious = diagnostics.filter(isErrorOrWarning);
  if (serious.length === 0 || !isUserFile(uri) || !(await isServable(uri))) return [];
  const problems = serious.map((diagnostic) => problemOf(uri.toString(), diagnostic));
  return problems.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Errors before warnings, and within each the active file's first. */
export async function readProblems(): Promise<Problem[]> {
  const activeUri = activeEditor(isUserFile)?.document.uri.toString();
  const byFile = await Promise.all(
    vscode.languages.getDiagnostics().map(([uri, diagnostics]) => problemsIn(uri, diagnostics)),
  );
  const bySeverity = ({ severity }: Problem): number => (severity === 'error' ? 0 : 1);
  const byPlace = ({ uri }: Problem): number => (uri === activeUri ? 0 : 1);
  return byFile.flat().sort((a, b) => bySeverity(a) - bySeverity(b) || byPlace(a) - byPlace(b));
}
