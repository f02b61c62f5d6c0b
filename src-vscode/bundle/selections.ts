import type * as vscode from 'vscode';
import type { Selection } from '../bundle-schema';
import type { Masker } from '../masker';
import { snippetsOf } from '../workspace/editors';
import { excerptOfLines } from '../workspace/excerpt';

/** The masked text of each selection, or of the cursor's line when nothing is selected. */
export function readSelections(editor: vscode.TextEditor, masker: Masker): Promise<Selection[]> {
  const { languageId } = editor.document;
  const reading = snippetsOf(editor).map(async (source) => {
    const { uri, startLine, endLine } = source;
    const { excerpt } = await excerptOfLines(source);
    return { uri, startLine, endLine, snippet: masker.excerpt(excerpt), languageId };
  });
  return Promise.all(reading);
}
