import type * as vscode from 'vscode';
import { UNWATCHED } from '../pace';
import type { Masker } from '../secrets/masker';
import { hasSelection, snippetsOf } from '../workspace/editors';
import { excerptOfLines } from '../workspace/excerpt';
import { versionOf } from '../workspace/origin';
import type { Selection } from './bundle-schema';

/** The masked text of each selection, or of the cursor's line when nothing is selected. */
export async function readSelections(editor: vscode.TextEditor, masker: Masker): Promise<Selection[]> {
  const { languageId } = editor.document;
  const version = versionOf(editor.document.uri);
  const isCursor = !hasSelection(editor);
  const selections: Selection[] = [];
  for (const source of snippetsOf(editor)) {
    const { uri, startLine, endLine } = source;
    const { excerpt } = await excerptOfLines(source, isCursor);
    const snippet = await masker.longExcerpt(excerpt, UNWATCHED);
    selections.push({ uri, startLine, endLine, snippet, languageId, ...version });
  }
  return selections;
}
