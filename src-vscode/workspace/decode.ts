import { isUtf8 } from 'node:buffer';

export interface Decoded {
  text: string;
  guessedEncoding?: string;
}

/** VS Code's names for `files.encoding`, where the Encoding Standard spells them otherwise. */
const LABELS: Record<string, string> = {
  shiftjis: 'shift_jis',
  eucjp: 'euc-jp',
  euckr: 'euc-kr',
  cp950: 'big5',
  big5hkscs: 'big5',
  macroman: 'macintosh',
  koi8r: 'koi8-r',
  koi8u: 'koi8-u',
  koi8ru: 'koi8-u',
};
const labelOf = (encoding: string): string =>
  LABELS[encoding] ?? encoding.replace(/^(windows|utf)(?=\d)/, '$1-').replace(/^iso8859/, 'iso-8859-');

/** Tried in order on bytes that are not UTF-8. Each must decode cleanly and yield words of its own script. */
const GUESSES: [label: string, sign: RegExp][] = [
  ['euc-jp', /[\u3041-\u30ff]{2}/],
  ['shift_jis', /[\u3041-\u30ff]{2}/],
  ['windows-1251', /^[^Ѐ-я]*[А-Яа-я][а-я]{2,}(?![A-Za-z])/],
  ['gbk', /[\u4e00-\u9fff]{2}/],
];

function decodeAs(label: string, bytes: Uint8Array, fatal = true): string | undefined {
  try {
    // Without `stream`, some versions of Node read windows-1252 as Latin-1 and lose € and curly quotes.
    const decoder = new TextDecoder(label, { fatal });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

function decodeUtf32(bytes: Buffer, littleEndian: boolean): string | undefined {
  let text = '';
  for (let at = 4; at + 4 <= bytes.length; at += 4) {
    const code = littleEndian ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
    if (code > 0x10ffff) return undefined;
    text += String.fromCodePoint(code);
  }
  return text;
}

/** Text has tabs, line ends, form feeds and escapes, but hardly any other control character. */
function looksLikeText(text: string): boolean {
  const head = text.slice(0, 4096);
  const odd = head.match(/[^\P{Cc}\t-\r\x1b]/gu)?.length ?? 0;
  return !text.includes('\0') && odd <= 2 + head.length / 20;
}

/** Without a BOM, UTF-16 shows as zero bytes that keep to one side of each pair. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const zeros = [0, 0];
  bytes.subarray(0, 4096).forEach((byte, at) => (zeros[at % 2]! += byte ? 0 : 1));
  const [even = 0, odd = 0] = zeros;
  if (Math.max(even, odd) < Math.min(bytes.length, 4096) / 10 || Math.min(even, odd) * 8 > even + odd)
    return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function read(bytes: Buffer, configured: string): Partial<Decoded> {
  const mark = bytes.toString('hex', 0, 4);
  if (mark === 'fffe0000' || mark === '0000feff') return { text: decodeUtf32(bytes, mark === 'fffe0000') };
  if (mark.startsWith('fffe')) return { text: decodeAs('utf-16le', bytes) };
  if (mark.startsWith('feff')) return { text: decodeAs('utf-16be', bytes) };
  if (bytes.includes(0)) {
    const label = configured.startsWith('utf-16') ? configured : unmarkedUtf16(bytes);
    return {
      text: label && decodeAs(label, bytes),
      guessedEncoding: label === configured ? undefined : label,
    };
  }
  const text = configured.startsWith('utf') ? undefined : decodeAs(configured, bytes);
  if (text !== undefined) return { text };
  // UTF-8 with a stray byte is still UTF-8: any other reading would garble all of its good letters.
  const lossy = bytes.toString('utf8');
  const bad = lossy.match(/\uFFFD/g)?.length ?? 0;
  if ((lossy.match(/[^\0-\x7f]/g)?.length ?? 0) > bad * 3) {
    return { text: lossy.replace(/^\uFEFF/, ''), guessedEncoding: 'UTF-8 with invalid bytes' };
  }
  for (const [label, sign] of GUESSES) {
    const guess = decodeAs(label, bytes);
    if (guess && sign.test(guess)) return { text: guess, guessedEncoding: label };
  }
  return { text: decodeAs('windows-1252', bytes, false), guessedEncoding: 'windows-1252' };
}

/** The text without its BOM, or `undefined` for a binary file. `encoding` is the `files.encoding` setting. */
export function decode(content: Uint8Array, encoding: () => string): Decoded | undefined {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (isUtf8(bytes) && !bytes.includes(0)) {
    const text = bytes.toString('utf8');
    return { text: text.charCodeAt(0) === 0xfeff ? text.slice(1) : text };
  }
  const { text, guessedEncoding } = read(bytes, labelOf(encoding()));
  return text !== undefined && looksLikeText(text) ? { text, guessedEncoding } : undefined;
}
