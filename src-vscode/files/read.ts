import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import { MAX_BLOCK_BYTES } from '../../src-shared/protocol';
import { sizeOf, toLf } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import { decode, type Decoded } from './decode';
import { causeOf } from './disk';
import { COMMON_LANGUAGES, languageTable, type Language } from './language-table';
import { formatNotebook, isTextOutput, parseNotebook, type Notebook } from './notebook';
import { nameOf } from './path-strings';
import { diskAt } from './virtual-disk';

export interface FileText extends Decoded {
  language: string;
}

export interface Unread {
  reason: string;
  problem: 'binary' | 'large' | 'unreadable';
}

let table: { key: string; languageOf: ReturnType<typeof languageTable> } | undefined;

function languagesAt(root: vscode.Uri): ReturnType<typeof languageTable> {
  const associations = vscode.workspace.getConfiguration('files', root).get('associations', {});
  const extensions = vscode.extensions.all;
  const key = JSON.stringify([associations, extensions.length]);
  if (table?.key !== key) {
    const contributed = extensions.flatMap(
      ({ packageJSON }) =>
        (packageJSON as { contributes?: { languages?: Language[] } }).contributes?.languages ?? [],
    );
    table = { key, languageOf: languageTable([...COMMON_LANGUAGES, ...contributed], associations) };
  }
  return table.languageOf;
}

/** From 1.100 VS Code lends its own decoder, which is slow but knows code pages that Node does not. */
async function decodeInEditor(bytes: Uint8Array, encoding: string): Promise<Decoded | undefined> {
  const lender = vscode.workspace as { decode?: (content: Uint8Array, options: object) => Promise<string> };
  if (encoding.startsWith('utf') || bytes.includes(0)) return undefined;
  const text = await within(
    1000,
    Promise.resolve().then(() => lender.decode?.(bytes, { encoding })),
  );
  return text && !text.includes('\uFFFD') ? { text } : undefined;
}

/** Decodes the bytes of a file at or below `root` by the `files.encoding` that holds for it. */
export function decoderAt(
  root: vscode.Uri,
): (bytes: Uint8Array, fullPath: string) => Promise<Decoded | undefined> {
  const languageOf = languagesAt(root);
  return async (bytes, fullPath) => {
    const encoding = (): string => {
      const scope = { uri: root.with({ path: fullPath }), languageId: languageOf(fullPath, '') };
      return vscode.workspace.getConfiguration('files', scope).get('encoding', 'utf8');
    };
    const decoded = decode(bytes, encoding);
    return (decoded?.guessedEncoding && (await decodeInEditor(bytes, encoding()))) || decoded;
  };
}

function cellsOf(notebook: vscode.NotebookDocument): Notebook {
  const isCode = (cell: vscode.NotebookCell): boolean => cell.kind === vscode.NotebookCellKind.Code;
  const textOf = ({ mime, data }: vscode.NotebookCellOutputItem): [string, string] => [
    mime,
    isTextOutput(mime) ? new TextDecoder().decode(data) : '',
  ];
  return {
    language: notebook.getCells().find(isCode)?.document.languageId ?? 'markdown',
    cells: notebook.getCells().map((cell) => ({
      kind: isCode(cell) ? 'code' : 'markdown',
      source: cell.document.getText(),
      outputs: cell.outputs.map((output) => Object.fromEntries(output.items.map(textOf))),
    })),
  };
}

/** The open documents at or below `root`, by their path from it. */
function openBelow<T extends { uri: vscode.Uri }>(root: vscode.Uri, documents: readonly T[]): Map<string, T> {
  const own = root.toString();
  const prefix = own.endsWith('/') ? own : `${own}/`;
  const open = new Map<string, T>();
  for (const document of documents) {
    const uri = document.uri.toString();
    if (uri === own) open.set('', document);
    else if (uri.startsWith(prefix))
      open.set(document.uri.path.slice(root.path.replace(/\/?$/, '/').length), document);
  }
  return open;
}

/**
 * Reads files at or below `root` as the editor would show them, with LF line ends. What is the same for
 * all of them is looked up once. With `cells` off, a notebook opened as JSON is read as JSON.
 */
export function readerAt(
  root: vscode.Uri,
  cells = true,
): (path: string, limit: number) => Promise<FileText | Unread> {
  const disk = diskAt(root);
  const languageOf = languagesAt(root);
  const decodeFile = decoderAt(root);
  const documents = openBelow(root, vscode.workspace.textDocuments);
  const notebooks = openBelow(root, vscode.workspace.notebookDocuments);
  const tooLarge = (size: number): Unread => ({ problem: 'large', reason: `too large (${sizeOf(size)})` });

  async function fromDisk(path: string, fullPath: string, limit: number): Promise<Decoded | Unread> {
    try {
      const bytes = await disk.read(path, limit);
      if (typeof bytes === 'number') return tooLarge(bytes);
      return (await decodeFile(bytes, fullPath)) ?? { problem: 'binary', reason: 'binary' };
    } catch (error) {
      return { problem: 'unreadable', reason: `could not be read: ${causeOf(error)}` };
    }
  }

  async function current(path: string, fullPath: string, limit: number): Promise<Decoded | Unread> {
    const document = documents.get(path);
    if (document && (document.isDirty || root.scheme !== 'file')) return { text: document.getText() };
    // A saved file comes from disk, which the editor may not have reloaded yet. The editor still settles
    // what the disk cannot: a deleted file, or an encoding that the user has chosen there.
    const saved = await fromDisk(path, fullPath, limit);
    const unsettled = 'problem' in saved ? saved.problem === 'unreadable' : saved.guessedEncoding;
    const shown = unsettled ? document?.getText() : undefined;
    return shown === undefined || /[\uFFFD\0]/.test(shown) ? saved : { text: shown };
  }

  return async (path, limit) => {
    const fullPath = path ? `${root.path.replace(/\/$/, '')}/${path}` : root.path;
    const open = cells ? notebooks.get(path) : undefined;
    const isNotebook = cells && fullPath.endsWith('.ipynb');
    // Images make up most of a notebook's bytes, so its limit applies to its cells.
    const read =
      open?.isDirty || open?.isUntitled
        ? undefined
        : await current(path, fullPath, isNotebook ? MAX_BLOCK_BYTES : limit);
    if (read && 'problem' in read) return read;
    const notebook = read ? isNotebook && parseNotebook(read.text) : open && cellsOf(open);
    const text = toLf(notebook ? formatNotebook(notebook) : (read?.text ?? ''));
    if (text.length > limit) return tooLarge(text.length);
    const language = notebook
      ? notebook.language
      : (documents.get(path)?.languageId ?? languageOf(fullPath, text));
    return { text, language, guessedEncoding: read?.guessedEncoding };
  };
}

export async function readText(uri: vscode.Uri, maxBytes = MAX_BLOCK_BYTES, cells = true): Promise<FileText> {
  const read = await readerAt(uri, cells)('', maxBytes);
  if (!('problem' in read)) return read;
  const name = nameOf(uri.path);
  if (read.problem === 'large') {
    throw new BridgeError(
      'TOO_LARGE',
      `${name} is ${read.reason}; the limit is ${sizeOf(maxBytes)}. Copy the part that you need into a smaller file.`,
    );
  }
  const message =
    read.problem === 'binary'
      ? `${name} is a binary file. Attach it with the chat’s own button instead.`
      : `${name} ${read.reason}. Check it in VS Code, then try again.`;
  throw new BridgeError('FILE_BINARY_OR_READ_ERROR', message);
}
