// All there is to one file: its bytes on the disk, their encoding, and what is only in the editor. A text is accepted
// only if it turns into bytes and back exactly. The Unicode encodings are done here, and the others by VS Code.
import { isAscii, isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { sizeOf } from '../../../src-shared/text';
import { toLf } from '../../text/lines';
import { realPathOf } from '../../workspace/access';
import { DECODES_BYTES, languagesAt } from '../../workspace/decode';
import { causeOf, isDecodedBinary, isPlainlyBinary, localDisk } from '../../workspace/disk';
import { isSameFile } from '../../workspace/file-identity';
import { placeOf } from '../../workspace/paths';

/** The texts have LF line ends. */
export interface FileState {
  /** The full path on the disk. */
  path: string;
  bytes: Buffer;
  /** The text of `bytes`. */
  saved: string;
  /** The editor's text, where the user has changes that are not saved. */
  unsaved?: string;
  /** Absent for a new file, which gets the usual one. */
  mode?: number;
  encoding: string;
  /** Absent when the file has several kinds, or CR alone. */
  lineEnd?: string;
}

/** A creation has no `from`, and a deletion no `to`. A rename has both, with different paths. */
export interface FileChange {
  from?: FileState;
  to?: FileState;
}

export const textOf = ({ saved, unsaved }: FileState): string => unsaved ?? saved;

export const textIn = (document: vscode.TextDocument): string => toLf(document.getText());

const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** What VS Code has from version 1.100. */
interface Codec {
  encode: (text: string, options: { encoding: string }) => Thenable<Uint8Array>;
  decode: (bytes: Uint8Array, options: { encoding: string }) => Thenable<string>;
}
const codec = vscode.workspace as typeof vscode.workspace & Codec;

const BOM = '\uFEFF';

/** By VS Code's names. It writes a BOM for all but the first. */
const UNICODE: Record<string, { encode: (text: string) => Buffer; decode: (bytes: Buffer) => string }> = {
  utf8: { encode: (text) => Buffer.from(text), decode: (bytes) => bytes.toString() },
  utf8bom: { encode: (text) => Buffer.from(BOM + text), decode: (bytes) => bytes.toString().slice(1) },
  utf16le: {
    encode: (text) => Buffer.from(BOM + text, 'utf16le'),
    decode: (bytes) => new TextDecoder('utf-16le').decode(bytes),
  },
  utf16be: {
    encode: (text) => Buffer.from(BOM + text, 'utf16le').swap16(),
    decode: (bytes) => new TextDecoder('utf-16be').decode(bytes),
  },
};

/** Before version 1.100 VS Code cannot encode, so only ASCII is done, which those encodings share. Else nothing. */
async function encode(text: string, encoding: string): Promise<Buffer | undefined> {
  if (UNICODE[encoding]) return UNICODE[encoding].encode(text);
  if (DECODES_BYTES) return Buffer.from(await codec.encode(text, { encoding }));
  const bytes = Buffer.from(text);
  return isAscii(bytes) ? bytes : undefined;
}

async function decode(bytes: Buffer, encoding: string): Promise<string | undefined> {
  if (UNICODE[encoding]) return UNICODE[encoding].decode(bytes);
  if (DECODES_BYTES) return codec.decode(bytes, { encoding });
  return isAscii(bytes) ? bytes.toString() : undefined;
}

const fileSettingsAt = (uri: vscode.Uri): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration('files', { uri, languageId: languagesAt(uri)(uri.path, '') });

const encodingForNewFile = (uri: vscode.Uri): string => fileSettingsAt(uri).get('encoding', 'utf8');

function lineEndForNewFile(uri: vscode.Uri): string {
  const lineEnd = fileSettingsAt(uri).get<string>('eol');
  if (lineEnd === '\n' || lineEnd === '\r\n') return lineEnd;
  return process.platform === 'win32' ? '\r\n' : '\n';
}

const ENCODING_BY_BOM = { efbbbf: 'utf8bom', fffe: 'utf16le', feff: 'utf16be' };

/** The encoding in which VS Code would save the file. It throws for what VS Code takes for binary. */
async function encodingOf(uri: vscode.Uri, bytes: Buffer): Promise<string> {
  for (const [bom, encoding] of Object.entries(ENCODING_BY_BOM)) {
    if (bytes.toString('hex', 0, 3).startsWith(bom)) return encoding;
  }
  // Only a document knows of an encoding that VS Code guessed, or that the user chose.
  const mustOpen = DECODES_BYTES && (!isUtf8(bytes) || bytes.includes(0));
  const document = documentOf(uri) ?? (mustOpen ? await vscode.workspace.openTextDocument(uri) : undefined);
  const chosen = DECODES_BYTES ? (document as { encoding?: string } | undefined)?.encoding : undefined;
  const encoding = chosen ?? encodingForNewFile(uri);
  // VS Code adds no BOM to a UTF-8 file that has none.
  return encoding === 'utf8bom' ? 'utf8' : encoding;
}

/** The documents that hold unsaved text of the file, under whichever path they were opened. */
export function unsavedDocumentsOf(uri: vscode.Uri): vscode.TextDocument[] {
  const realPath = realPathOf(uri);
  return vscode.workspace.textDocuments.filter(
    (document) =>
      document.isDirty &&
      (isSameFile(document.uri, uri) || (realPath !== undefined && realPathOf(document.uri) === realPath)),
  );
}

export const documentOf = (uri: vscode.Uri): vscode.TextDocument | undefined =>
  unsavedDocumentsOf(uri)[0] ??
  vscode.workspace.textDocuments.find((document) => isSameFile(document.uri, uri));

function isListedIn(settingName: string, uri: vscode.Uri): boolean {
  const patterns = vscode.workspace.getConfiguration('files', uri).get<object>(settingName, {});
  const base = placeOf(uri)?.folder ?? uri;
  // The only matcher of patterns that VS Code offers takes a document, of which it reads no more than this.
  const document = { uri, languageId: '' } as vscode.TextDocument;
  const filters = Object.entries(patterns).flatMap(([pattern, isOn]) =>
    isOn ? [{ pattern }, { pattern: new vscode.RelativePattern(base, pattern) }] : [],
  );
  return filters.length > 0 && vscode.languages.match(filters, document) > 0;
}

function isReadOnly(uri: vscode.Uri, mode: number): boolean {
  if (isListedIn('readonlyInclude', uri) && !isListedIn('readonlyExclude', uri)) return true;
  try {
    fs.accessSync(uri.fsPath, fs.constants.W_OK);
    // That passes for any file when run by root, so the mode counts too.
    return (mode & 0o222) === 0;
  } catch {
    return true;
  }
}

function lineEndOf(text: string, uri: vscode.Uri): string | undefined {
  if (!text.includes('\r')) return text.includes('\n') ? '\n' : lineEndForNewFile(uri);
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? undefined : '\r\n';
}

const BINARY: Refusal = { reason: 'is a binary file. Change it with a program that knows its format.' };

const NOTEBOOK: Refusal = {
  reason: 'is a notebook, and replies are not applied to cells. Put the code into a cell by hand.',
};

const tooOldFor = (encoding: string): Refusal => ({
  reason: `is saved as ${encoding}, which can be written safely only from VS Code 1.100 on. Update VS Code, or change it by hand.`,
});

async function decodeExactly(
  uri: vscode.Uri,
  bytes: Buffer,
): Promise<{ text: string; encoding: string } | Refusal> {
  if (isPlainlyBinary(bytes)) return BINARY;
  const encoding = await encodingOf(uri, bytes).catch(() => undefined);
  if (encoding === undefined) return BINARY;
  if (!UNICODE[encoding] && !isAscii(bytes) && isUtf8(bytes)) {
    return { reason: `is UTF-8, but VS Code opens it as ${encoding}. Reopen it with the encoding UTF-8.` };
  }
  const text = await decode(bytes, encoding);
  if (text === undefined) return tooOldFor(encoding);
  if (isDecodedBinary(text)) return BINARY;
  if ((await encode(text, encoding))?.equals(bytes)) return { text, encoding };
  return {
    reason: `does not decode cleanly as ${encoding}, so saving it would change other bytes. Set files.encoding for it, or change it by hand.`,
  };
}

async function readExisting(uri: vscode.Uri): Promise<FileState | Refusal> {
  const isNotebook = vscode.workspace.notebookDocuments.some((notebook) => isSameFile(notebook.uri, uri));
  if (isNotebook || /\.ipynb$/i.test(uri.path)) return NOTEBOOK;
  const mode = fs.statSync(uri.fsPath).mode & 0o7777;
  if (isReadOnly(uri, mode)) return { reason: 'is read-only. Make it writable, and apply the reply again.' };
  const { bytes } = await localDisk(uri.fsPath).read('', MAX_FILE_BYTES);
  if (!bytes) return { reason: `is larger than ${sizeOf(MAX_FILE_BYTES)}. Change it by hand.` };
  const decoded = await decodeExactly(uri, bytes);
  if (isRefusal(decoded)) return decoded;
  const [document, second] = unsavedDocumentsOf(uri);
  if (second) return { reason: 'has unsaved changes in two editors. Save or close one of them.' };
  const { text, encoding } = decoded;
  const unsaved = document && textIn(document);
  const lineEnd = lineEndOf(text, uri);
  return { path: uri.fsPath, bytes, saved: toLf(text), unsaved, mode, encoding, lineEnd };
}

/** The state of a file that exists, or why it cannot be edited. */
export const readState = (uri: vscode.Uri): Promise<FileState | Refusal> =>
  readExisting(uri).catch((error) => ({
    reason: `could not be read: ${causeOf(error)}. Check it in VS Code, and apply the reply again.`,
  }));

/** `state` with another text. Unsaved changes stay unsaved, and then the disk stays as it is. */
export async function withText(state: FileState, text: string): Promise<FileState | Refusal> {
  if (/\.ipynb$/i.test(state.path)) return NOTEBOOK;
  if (text === textOf(state)) return state;
  const { encoding, lineEnd } = state;
  if (lineEnd === undefined) {
    return {
      reason:
        'has mixed line ends, which VS Code would change throughout. Save it with one kind, or change it by hand.',
    };
  }
  const written = text.replaceAll('\n', lineEnd);
  const bytes = await encode(written, encoding);
  if (!bytes) return tooOldFor(encoding);
  // VS Code writes `?` for a character that the encoding lacks.
  if ((await decode(bytes, encoding)) !== written) {
    return {
      reason: `is saved as ${encoding}, which cannot hold some of the new text. Ask for other characters, or save it as UTF-8.`,
    };
  }
  return state.unsaved === undefined ? { ...state, bytes, saved: text } : { ...state, unsaved: text };
}

export async function newFileState(uri: vscode.Uri, text: string): Promise<FileState | Refusal> {
  const empty = { path: uri.fsPath, bytes: Buffer.alloc(0), saved: '' };
  return withText({ ...empty, encoding: encodingForNewFile(uri), lineEnd: lineEndForNewFile(uri) }, text);
}

/** Whether no file can be given that name, since one has it on the disk or in an editor. */
export const isTaken = (uri: vscode.Uri): boolean =>
  fs.existsSync(uri.fsPath) || unsavedDocumentsOf(uri).length > 0;
