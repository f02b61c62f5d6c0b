import * as vscode from 'vscode';
import type { Job } from '../pace';
import { isServable } from '../workspace/access';
import { activeEditor, isOpenNow, isUserFile } from '../workspace/editors';
import type { Problem } from './bundle-schema';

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

const DOING = 'Reading problems';

function problemsIn(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Problem[] {
  const problems = diagnostics.filter(isErrorOrWarning).map((one) => problemOf(uri.toString(), one));
  return problems.sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Errors before warnings, and within each the active file's first. */
export async function readProblems(job: Job): Promise<Problem[]> {
  const activeUri = activeEditor(isUserFile)?.document.uri.toString();
  const isOpen = isOpenNow();
  // A virtual file system may be slow to say whether a file is servable, so no file waits for another.
  const files: { problems: Problem[]; servable: Promise<boolean> }[] = [];
  for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
    await job.pause(DOING);
    const problems = isUserFile(uri) ? problemsIn(uri, diagnostics) : [];
    if (problems.length === 0) continue;
    const file = { problems, servable: isServable(uri, isOpen) };
    if (uri.toString() === activeUri) files.unshift(file);
    else files.push(file);
  }
  const bySeverity: Record<Problem['severity'], Problem[]> = { error: [], warning: [] };
  for (const { problems, servable } of files) {
    await job.pause(DOING);
    if (!(await servable)) continue;
    for (const problem of problems) bySeverity[problem.severity].push(problem);
  }
  return bySeverity.error.concat(bySeverity.warning);
}
