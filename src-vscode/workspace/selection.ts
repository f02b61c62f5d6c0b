import type * as vscode from 'vscode';
import type { SourceOf } from '../../src-shared/source-kinds';

/** One snippet for each selection, or the cursor's line when nothing is selected. */
export function snippetsOf({ document, selection, selections }: vscode.TextEditor): SourceOf<'snippet'>[] {
  const file = { kind: 'snippet', uri: document.uri.toString() } as const;
  const selected = selections.filter(({ isEmpty }) => !isEmpty);
  if (!selected.length)
    return [{ ...file, startLine: selection.active.line + 1, endLine: selection.active.line + 1 }];
  return selected.map(({ start, end }) => ({
    ...file,
    startLine: start.line + 1,
    startColumn: start.character + 1,
    // A selection that ends at the start of a line holds nothing of that line.
    ...(end.character === 0
      ? { endLine: end.line }
      : { endLine: end.line + 1, endColumn: end.character + 1 }),
  }));
}
