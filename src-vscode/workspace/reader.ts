// Reads a file as the editor would show it, and one that the user named as an excerpt that is ready for the masker.
import * as vscode from 'vscode';
import { BridgeError, isRefusal } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import type { LinesAtUri } from '../../src-shared/source-kinds';
import { count, sizeOf } from '../../src-shared/text';
import type { Excerpt } from '../secrets/masker';
import { rangeOfLines, toLf } from '../text/lines';
import { credentialPathOf, parseUri, requireServable } from './access';
import { asUtf8, decodeFile, languagesAt, unreadable, type Decoded, type Unread } from './decode';
import { causeOf, type Disk } from './disk';
import { OpenDocuments } from './file-identity';
import type { LanguageOf } from './language-table';
import { formatNotebook, isTextOutput, parseNotebook, type Notebook } from './notebook';
import { nameOf, withSlash } from './path-strings';
import { diskAt, originOf, relativePath } from './paths';

export interface FileText extends Decoded {
  language: string;
  /** What is missing from a notebook's text. */
  cut?: string;
  /** While the file on the disk has this stamp, it holds this text. */
  stamp?: string;
}

type FromDisk = Omit<FileText, 'language'>;

/** Is told the stamp of the bytes that were read, whatever they turn out to be. */
type OnStamp = (stamp: string | undefined) => void;

const tooLarge = (size: number): Unread => ({ kind: 'large', reason: `too large (${sizeOf(size)})` });

/**
 * Reads the files at or below one root as the editor would show them, with LF line ends. What is the same for
 * all of them is looked up once, so make one for each piece of work. The path of the root itself is `''`.
 */
export class Reader {
  private readonly disk: Disk;
  private readonly languageOf: LanguageOf;
  private readonly documents: OpenDocuments<vscode.TextDocument>;
  private readonly notebooks: OpenDocuments<vscode.NotebookDocument>;

  constructor(private readonly root: vscode.Uri) {
    this.disk = diskAt(root);
    this.languageOf = languagesAt(root);
    this.documents = new OpenDocuments(root, vscode.workspace.textDocuments);
    this.notebooks = new OpenDocuments(root, vscode.workspace.notebookDocuments);
  }

  isOpen(path: string): boolean {
    return this.documents.get(path) !== undefined || this.notebooks.get(path) !== undefined;
  }

  /** A notebook gives its cells, and any other file its text. */
  async read(path: string, maxBytes: number, onStamp?: OnStamp): Promise<FileText | Unread> {
    const open = this.notebooks.get(path);
    if (open && (open.isDirty || open.isUntitled)) return notebookText(cellsOf(open), maxBytes);
    if (!this.fullPath(path).endsWith('.ipynb')) return this.readAsText(path, maxBytes, onStamp);
    // Images make up most of a notebook's bytes, so the limit applies to its cells.
    const json = await this.readAsText(path, MAX_BLOCK_BYTES, onStamp);
    if (isRefusal(json)) return json;
    const notebook = parseNotebook(json.text);
    if (!notebook) return limited(json, maxBytes);
    return notebookText(notebook, maxBytes, json);
  }

  /** Even a notebook gives its text, which is JSON. */
  async readAsText(path: string, maxBytes: number, onStamp?: OnStamp): Promise<FileText | Unread> {
    const document = this.documents.get(path);
    // A saved file comes from disk, since the editor may not have reloaded it yet.
    const editorIsNewer = document && (document.isDirty || this.root.scheme !== 'file');
    let content: FromDisk | Unread = editorIsNewer
      ? { text: document.getText() }
      : await this.fromDisk(path, maxBytes, onStamp);
    if (isRefusal(content)) {
      if (!document || content.kind !== 'unreadable') return content;
      // A deleted file lives on in its tab.
      content = { text: document.getText() };
    }
    const text = toLf(content.text);
    const language = document?.languageId ?? this.languageOf(this.fullPath(path), text);
    const { doubtfulEncoding, stamp } = content;
    return limited({ text, language, doubtfulEncoding, stamp }, maxBytes);
  }

  private async fromDisk(path: string, maxBytes: number, onStamp?: OnStamp): Promise<FromDisk | Unread> {
    try {
      const { size, stamp, bytes } = await this.disk.read(path, maxBytes);
      onStamp?.(stamp);
      if (!bytes) return tooLarge(size);
      const utf8 = asUtf8(bytes);
      if (utf8) return { text: utf8.toString('utf8'), stamp };
      // Other encodings depend on settings too, so the same stamp may come to mean another text.
      return await decodeFile(bytes, this.root.with({ path: this.fullPath(path) }));
    } catch (error) {
      return unreadable(causeOf(error));
    }
  }

  private fullPath(path: string): string {
    return path ? withSlash(this.root.path) + path : this.root.path;
  }
}

const limited = (file: FileText, maxBytes: number): FileText | Unread =>
  file.text.length > maxBytes ? tooLarge(file.text.length) : file;

function notebookText(notebook: Notebook, maxBytes: number, json?: FileText): FileText | Unread {
  const { doubtfulEncoding, stamp } = json ?? {};
  const { text, cut } = formatNotebook(notebook);
  return limited({ text: toLf(text), cut, language: notebook.language, doubtfulEncoding, stamp }, maxBytes);
}

/** A running cell adds the pieces of a stream as items of one type. */
function textsByType({ items }: vscode.NotebookCellOutput): Record<string, string> {
  const texts: Record<string, string> = {};
  for (const { mime, data } of items) {
    texts[mime] = (texts[mime] ?? '') + (isTextOutput(mime) ? new TextDecoder().decode(data) : '');
  }
  return texts;
}

function cellsOf(notebook: vscode.NotebookDocument): Notebook {
  const isCode = (cell: vscode.NotebookCell): boolean => cell.kind === vscode.NotebookCellKind.Code;
  return {
    language: notebook.getCells().find(isCode)?.document.languageId ?? 'markdown',
    isFromEditor: true,
    cells: notebook.getCells().map((cell) => ({
      kind: isCode(cell) ? 'code' : 'markdown',
      source: cell.document.getText(),
      outputs: cell.outputs.map(textsByType),
    })),
  };
}

export type FileExcerpt = FileText & Excerpt;

function errorFor(name: string, { kind, reason }: Unread): BridgeError {
  switch (kind) {
    case 'large':
      return new BridgeError(
        'TOO_LARGE',
        `${name} is ${reason}; the limit is ${sizeOf(MAX_BLOCK_BYTES)}. Copy the part that you need into a smaller file.`,
      );
    case 'binary':
      return new BridgeError(
        'FILE_BINARY_OR_READ_ERROR',
        `${name} is a binary file. Attach it with the chat’s own button instead. If it is text, save it as UTF-8 with no zero bytes.`,
      );
    case 'unreadable':
      return new BridgeError(
        'FILE_BINARY_OR_READ_ERROR',
        `${name} ${reason}. Check it in VS Code, then try again.`,
      );
  }
}

/** The text of a file that the user named. Throws when it may not be served, or has none. */
export async function excerptOfFile(
  uri: vscode.Uri,
  notebookAs: 'cells' | 'json' = 'cells',
): Promise<FileExcerpt> {
  await requireServable(uri);
  const reader = new Reader(uri);
  const file = await (notebookAs === 'cells'
    ? reader.read('', MAX_BLOCK_BYTES)
    : reader.readAsText('', MAX_BLOCK_BYTES));
  if (isRefusal(file)) throw errorFor(nameOf(uri.path), file);
  return {
    ...file,
    path: relativePath(uri),
    credentialFile: credentialPathOf(uri) ?? credentialPathOf(originOf(uri).file),
  };
}

/**
 * `endLine` is the last line given, which is less than was asked for when the file ends sooner.
 * With `isCursor`, a line after the last one gives an empty excerpt and no error, since a cursor can stand there.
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
