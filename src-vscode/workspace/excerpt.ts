// A file, or some lines of one, read for giving: checked for access, and ready for the masker.
import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { LinesAtUri } from '../../src-shared/params';
import { count, toLf } from '../../src-shared/text';
import type { Excerpt } from '../secrets/masker';
import { credentialPathOf, parseUri, requireServable } from './access';
import { rangeOfLines } from './lines';
import { originOf, relativePath } from './paths';
import { readFile, type FileText } from './read';

export type FileExcerpt = FileText & Excerpt;

export async function excerptOfFile(
  uri: vscode.Uri,
  notebookAs: 'cells' | 'json' = 'cells',
): Promise<FileExcerpt> {
  await requireServable(uri);
  const file = await readFile(uri, notebookAs);
  return {
    ...file,
    path: relativePath(uri),
    credentialFile: credentialPathOf(uri) ?? credentialPathOf(originOf(uri).file),
  };
}

/**
 * `endLine` is the last line given, which is less than was asked for when the file ends sooner.
 * A reference may point at where a cursor stands, which can be after the last line.
 */
export async function excerptOfLines(
  lines: LinesAtUri,
  isCursor = false,
): Promise<{ excerpt: FileExcerpt; endLine: number }> {
  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === lines.uri);
  // The lines of a notebook that is open as a text document are lines of its JSON.
  let file = await excerptOfFile(parseUri(lines.uri), document ? 'json' : 'cells');
  const hasColumns = lines.startColumn !== undefined || lines.endColumn !== undefined;
  if (document && hasColumns) {
    // Columns count the editor's characters, and the disk's may be newer or decoded otherwise.
    const text = toLf(document.getText());
    if (text !== file.text) file = { ...file, text, doubtfulEncoding: undefined, stamp: undefined };
  }
  const found = rangeOfLines(file.text, lines);
  if ('lineCount' in found) {
    if (isCursor) return { excerpt: { ...file, range: [0, 0] }, endLine: lines.endLine };
    const message = `${file.path} has only ${count(found.lineCount, 'line')}. Choose lines within it.`;
    throw new BridgeError('INVALID_REQUEST', message);
  }
  return { excerpt: { ...file, range: found.range }, endLine: found.endLine };
}
