import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { SourceOf } from '../../src-shared/source-kinds';
import { count, toLf } from '../../src-shared/text';
import { parseUri } from '../workspace/access';
import type { Draft, Piece } from './content';
import { filePiece } from './file';

export async function snippetDraft(source: SourceOf<'snippet'>): Promise<Draft & { pieces: Piece[] }> {
  const { startLine, startColumn = 1 } = source;
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === source.uri);
  // Lines of a notebook that is open as JSON are lines of that JSON.
  const file = await filePiece(parseUri(source.uri), !document);
  // Columns count the editor's characters, and the disk's may be newer or decoded otherwise.
  const piece =
    document && (source.startColumn ?? source.endColumn)
      ? { ...file, text: toLf(document.getText()), guessedEncoding: undefined }
      : file;
  const { text } = piece;
  const starts = [0];
  for (
    let at = text.indexOf('\n');
    at >= 0 && starts.length <= source.endLine;
    at = text.indexOf('\n', at + 1)
  ) {
    starts.push(at + 1);
  }
  const lineCount = starts.length - (starts.length > 1 && starts.at(-1) === text.length ? 1 : 0);
  if (startLine > starts.length) {
    const message = `${piece.path} has only ${count(lineCount, 'line')}. Ask for lines within it.`;
    throw new BridgeError('INVALID_REQUEST', message);
  }
  const endLine = Math.max(startLine, Math.min(source.endLine, lineCount));
  const offset = (line: number, column: number): number =>
    Math.min((starts[line - 1] ?? 0) + column - 1, (starts[line] ?? text.length + 1) - 1);
  const endColumn = endLine === source.endLine ? source.endColumn : undefined;
  const end = endColumn ? offset(endLine, endColumn) : (starts[endLine] ?? text.length);
  const header = [...piece.header, `lines: ${startLine}-${endLine}`];
  return {
    source: { ...source, endLine },
    pieces: [{ ...piece, header, range: [offset(startLine, startColumn), end] }],
  };
}
