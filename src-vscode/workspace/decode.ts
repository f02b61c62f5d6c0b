// Turns bytes into the text and the language that the editor would show. What is not UTF-8 is VS Code's to decode.
import { isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import type { Refusal } from '../../src-shared/errors';
import { within } from '../../src-shared/time';
import { isDecodedBinary, isPlainlyBinary } from './disk';
import { languageTable, type Language, type LanguageOf } from './language-table';

export interface Decoded {
  text: string;
  /** The file's `files.encoding`, when some of its bytes came out as replacement characters. */
  doubtfulEncoding?: string;
}

/** Why a file gave no text. */
export interface Unread extends Refusal {
  kind: 'binary' | 'large' | 'unreadable';
}

export const BINARY: Unread = { kind: 'binary', reason: 'binary' };
export const unreadable = (cause: string): Unread => ({
  kind: 'unreadable',
  reason: `could not be read: ${cause}`,
});

/** What VS Code has from version 1.100. Just before that, `decode` is there too, but throws. */
interface Decoder {
  decode: (bytes: Uint8Array, options: { uri: vscode.Uri } | { encoding: string }) => Thenable<string>;
}
type DocumentWithEncoding = vscode.TextDocument & { encoding: string };
const [MAJOR = 0, MINOR = 0] = vscode.version.split('.').map(Number);
export const DECODES_BYTES = MAJOR > 1 || MINOR >= 100;

/** The decoder needs the window, which may have lost its connection to a remote extension host. */
const DECODE_MS = 10_000;
const REPLACEMENT = '\uFFFD';
const BOM = Buffer.from('\uFEFF');

/** Valid UTF-8 without its BOM, or else nothing. UTF-16 may be valid UTF-8 too, but for its zero bytes. */
export function asUtf8(bytes: Buffer): Buffer | undefined {
  if (!isUtf8(bytes) || bytes.includes(0)) return undefined;
  return BOM.every((byte, at) => bytes[at] === byte) ? bytes.subarray(BOM.length) : bytes;
}

/** A whole file that is not UTF-8. */
export async function decodeFile(bytes: Buffer, uri: vscode.Uri): Promise<Decoded | Unread> {
  if (isPlainlyBinary(bytes)) return BINARY;
  const opened = async (): Promise<string> => (await vscode.workspace.openTextDocument(uri)).getText();
  return fromEditor(DECODES_BYTES ? decodeBytes(bytes, uri) : opened(), uri);
}

/** The hunks of a file's patch. Before version 1.100 VS Code decodes only files, so they are read as UTF-8. */
export async function decodeHunks(bytes: Buffer, uri: vscode.Uri): Promise<Decoded | Unread> {
  const text = asUtf8(bytes)?.toString('utf8');
  if (text !== undefined) return { text };
  return DECODES_BYTES ? fromEditor(decodeBytes(bytes, uri), uri) : unlessBinary(bytes.toString('utf8'), uri);
}

function decodeBytes(bytes: Buffer, uri: vscode.Uri): Thenable<string> {
  const { decode, textDocuments } = vscode.workspace as typeof vscode.workspace & Decoder;
  // An open file may have an encoding that no setting knows of, chosen with Reopen with Encoding.
  const open = textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (!open || open.getText().includes(REPLACEMENT)) return decode(bytes, { uri });
  return decode(bytes, { encoding: (open as DocumentWithEncoding).encoding });
}

async function fromEditor(decoding: Thenable<string>, uri: vscode.Uri): Promise<Decoded | Unread> {
  const answer = await within(DECODE_MS, Promise.allSettled([decoding]));
  if (!answer) return unreadable('VS Code did not decode it in time');
  const [decoded] = answer;
  // VS Code rejects what it takes for binary.
  return decoded.status === 'fulfilled' ? unlessBinary(decoded.value, uri) : BINARY;
}

/** Also tells when the encoding is in doubt. */
function unlessBinary(text: string, uri: vscode.Uri): Decoded | Unread {
  if (isDecodedBinary(text)) return BINARY;
  if (!text.includes(REPLACEMENT)) return { text };
  const scope = { uri, languageId: languagesAt(uri)(uri.path, text) };
  return {
    text,
    doubtfulEncoding: vscode.workspace.getConfiguration('files', scope).get('encoding', 'utf8'),
  };
}

interface Manifest {
  contributes?: { languages?: Language[] };
}

let lastTable: { key: string; languageOf: LanguageOf } | undefined;

/** The languages of the installed extensions, with the `files.associations` that hold at `uri`. */
export function languagesAt(uri: vscode.Uri): LanguageOf {
  const associations = vscode.workspace.getConfiguration('files', uri).get('associations', {});
  const extensions = vscode.extensions.all;
  const key = JSON.stringify([associations, extensions.length]);
  if (lastTable?.key !== key) {
    const manifests = extensions.map((extension) => extension.packageJSON as Manifest);
    const contributed = manifests.flatMap((manifest) => manifest.contributes?.languages ?? []);
    lastTable = { key, languageOf: languageTable(contributed, associations) };
  }
  return lastTable.languageOf;
}
