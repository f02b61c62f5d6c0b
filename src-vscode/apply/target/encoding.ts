// A file's text and its bytes, in both directions. The Unicode encodings are done here, and the others by VS Code.
import { isAscii, isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import { DECODES_BYTES, languagesAt } from '../../workspace/decode';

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

export const isUnicode = (encoding: string): boolean => Object.hasOwn(UNICODE, encoding);

/** Nothing where this VS Code is too old to say. ASCII is the same in all that it leaves out. */
export async function encode(text: string, encoding: string): Promise<Buffer | undefined> {
  if (isUnicode(encoding)) return UNICODE[encoding]?.encode(text);
  if (DECODES_BYTES) return Buffer.from(await codec.encode(text, { encoding }));
  const bytes = Buffer.from(text);
  return isAscii(bytes) ? bytes : undefined;
}

export async function decode(bytes: Buffer, encoding: string): Promise<string | undefined> {
  if (isUnicode(encoding)) return UNICODE[encoding]?.decode(bytes);
  if (DECODES_BYTES) return codec.decode(bytes, { encoding });
  return isAscii(bytes) ? bytes.toString() : undefined;
}

/** Nothing when the encoding cannot hold the text, for which VS Code would write `?`. */
export async function encodeExactly(text: string, encoding: string): Promise<Buffer | undefined> {
  const bytes = await encode(text, encoding);
  return bytes && (await decode(bytes, encoding)) === text ? bytes : undefined;
}

const fileSettingsAt = (uri: vscode.Uri): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration('files', { uri, languageId: languagesAt(uri)(uri.path, '') });

export const encodingForNewFile = (uri: vscode.Uri): string => fileSettingsAt(uri).get('encoding', 'utf8');

export function lineEndForNewFile(uri: vscode.Uri): string {
  const lineEnd = fileSettingsAt(uri).get<string>('eol');
  if (lineEnd === '\n' || lineEnd === '\r\n') return lineEnd;
  return process.platform === 'win32' ? '\r\n' : '\n';
}

function encodingByBom(bytes: Buffer): string | undefined {
  return ['utf8bom', 'utf16le', 'utf16be'].find((encoding) => {
    const bom = UNICODE[encoding]?.encode('');
    return bom?.equals(bytes.subarray(0, bom.length));
  });
}

/** The encoding in which VS Code would save the file. It throws for what VS Code takes for binary. */
export async function encodingOf(
  uri: vscode.Uri,
  bytes: Buffer,
  open?: vscode.TextDocument,
): Promise<string> {
  const byBom = encodingByBom(bytes);
  if (byBom) return byBom;
  // Only a document knows of an encoding that VS Code guessed, or that the user chose.
  const mustOpen = DECODES_BYTES && (!isUtf8(bytes) || bytes.includes(0));
  const document = open ?? (mustOpen ? await vscode.workspace.openTextDocument(uri) : undefined);
  const chosen = DECODES_BYTES ? (document as { encoding?: string } | undefined)?.encoding : undefined;
  const encoding = chosen ?? encodingForNewFile(uri);
  // VS Code adds no BOM to a UTF-8 file that has none.
  return encoding === 'utf8bom' ? 'utf8' : encoding;
}
