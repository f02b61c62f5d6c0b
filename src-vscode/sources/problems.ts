import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { readProblems } from '../live/problems';
import { originOf } from '../live/wording';
import { relativePath, shownPath } from '../workspace/paths';
import type { Draft, Piece } from './content';

export async function problemsDraft(): Promise<Draft> {
  const files = new Map<string, string[]>();
  for (const problem of await readProblems()) {
    const { uri, line, column, severity, message } = problem;
    const lines = files.get(uri) ?? [];
    lines.push(`${line}:${column} ${severity}: ${message.replaceAll('\n', '\n  ')}${originOf(problem)}`);
    files.set(uri, lines);
  }
  if (files.size === 0) {
    const advice = 'Many languages check only open files, so open the one in question and try again.';
    throw new BridgeError('NOTHING_TO_GIVE', `VS Code reports no errors or warnings. ${advice}`);
  }
  const pieces = [...files].map(([file, lines]): Piece => {
    const uri = vscode.Uri.parse(file);
    return {
      header: [`File: ${shownPath(uri)}`],
      language: 'text',
      text: lines.join('\n'),
      path: relativePath(uri),
    };
  });
  return { pieces };
}
