import type * as vscode from 'vscode';
import type { SourceOf } from '../../src-shared/source-kinds';
import type { Selection } from '../bundle/schema';
import type { Masker } from '../masker';
import { snippetDraft } from '../sources/snippet';

export async function readSelection(
  { languageId }: vscode.TextDocument,
  source: SourceOf<'snippet'>,
  masker: Masker,
): Promise<Selection> {
  const { pieces } = await snippetDraft(source);
  const snippet = pieces.map((piece) => masker.piece(piece)).join('');
  return { uri: source.uri, startLine: source.startLine, endLine: source.endLine, snippet, languageId };
}
