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

/** Enough to tell what a file is. */
const SAMPLE = 4096;

/** Unassigned and private code points, which any binary shows when read as UTF-16. */
const NO_LETTER = /[\p{Cn}\p{Co}]/u;

const MARKS = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

/**
 * Tried in order on bytes that are not UTF-8. Each must decode cleanly and show its `sign`, and its `words`
 * must hold most of what is not ASCII: accented letters also decode, but as strays among Latin ones.
 */
const GUESSES: [label: string, sign: RegExp, words?: RegExp][] = [
  ['euc-jp', /[ぁ-ヿ]{2}/],
  ['shift_jis', /[ぁ-ヿ]{2}/],
  ['windows-1251', /[а-я]{3}/, /(?<!\p{L})(?:[А-ЯЁІЇЄ]?[а-яёіїє]+|[А-ЯЁ]+)(?!\p{L})/gu],
  ['euc-kr', /^(?!.*\p{sc=Han}).*[가-힣]{2} [가-힣]{2}/su],
  ['gbk', /\p{sc=Han}{4}/u, /[\p{sc=Han}\u3000-〿！-～]{2,}/gu],
];

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;
const beyondAscii = (text: string): number => text.replace(/[\0-\x7f]+/g, '').length;

function decodeUtf32(bytes: Buffer, littleEndian: boolean): string | undefined {
  if (bytes.length % 4) return undefined;
  let text = '';
  for (let at = 0; at < bytes.length; at += 4) {
    const code = littleEndian ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
    if (code > 0x10ffff) return undefined;
    text += String.fromCodePoint(code);
  }
  return text.replace(/^\uFEFF/, '');
}

function decodeAs(label: string, bytes: Buffer, fatal = true): string | undefined {
  if (label.startsWith('utf-32')) return decodeUtf32(bytes, label.endsWith('le'));
  try {
    // Without `stream`, some versions of Node read windows-1252 as Latin-1 and lose € and curly quotes.
    const decoder = new TextDecoder(label, { fatal });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** Text has tabs, line ends, form feeds and escapes, but hardly any other control character of ASCII. */
function looksLikeText(text: string): boolean {
  const head = text.slice(0, SAMPLE);
  return !text.includes('\0') && countOf(/[\0-\b\x0e-\x1a\x1c-\x1f\x7f]/g, head) <= 1 + head.length / 50;
}

/** Without a BOM, only the right width and byte order give mostly ASCII, or real letters between spaces. */
function unmarkedWide(bytes: Buffer): string | undefined {
  return MARKS.map(([, label]) => label).find((label) => {
    const head = decodeAs(label, bytes.subarray(0, SAMPLE), false);
    if (!head || !looksLikeText(head)) return false;
    if (countOf(/[\t-~]/g, head) * 2 > head.length) return true;
    return countOf(/[ \n]/g, head) > 1 + head.length / 200 && !NO_LETTER.test(head);
  });
}

/** Unicode with a stray byte is still Unicode: any other reading would garble all of its good letters. */
function damaged(label: string, bytes: Buffer): Partial<Decoded> {
  const text = decodeAs(label, bytes, false);
  if (label !== 'utf-8' && NO_LETTER.test(text?.slice(0, SAMPLE) ?? '')) return {};
  return { text, guessedEncoding: `${label.toUpperCase()} with invalid bytes` };
}

/** Source code now and then holds a zero byte in a string, which no composer would take. */
function withZerosShown(text: string): string | undefined {
  const head = text.slice(0, SAMPLE);
  if (countOf(/\0/g, head) * 40 > head.length || !looksLikeText(head.replaceAll('\0', ''))) return undefined;
  return text.replaceAll('\0', '␀');
}

function guess(bytes: Buffer): Partial<Decoded> {
  const lossy = bytes.toString('utf8');
  if (beyondAscii(lossy) > countOf(/\uFFFD/g, lossy) * 3) return damaged('utf-8', bytes);
  for (const [label, sign, words] of GUESSES) {
    const text = decodeAs(label, bytes);
    if (!text || !sign.test(text)) continue;
    if (words && beyondAscii(text.replace(words, '')) * 4 > beyondAscii(text)) continue;
    return { text, guessedEncoding: label };
  }
  return { text: decodeAs('windows-1252', bytes, false), guessedEncoding: 'windows-1252' };
}

function read(bytes: Buffer, configured: string): Partial<Decoded> {
  const start = bytes.toString('hex', 0, 4);
  const marked = start.startsWith('efbbbf') ? 'utf-8' : MARKS.find(([mark]) => start.startsWith(mark))?.[1];
  if (marked) {
    const text = decodeAs(marked, bytes);
    return text === undefined ? damaged(marked, bytes) : { text };
  }
  if (bytes.includes(0)) {
    const shown = isUtf8(bytes) ? withZerosShown(bytes.toString('utf8')) : undefined;
    if (shown) return { text: shown, guessedEncoding: 'UTF-8 with zero bytes, shown as ␀' };
    const label = unmarkedWide(bytes) ?? (configured.startsWith('utf-16') ? configured : undefined);
    return {
      text: label && decodeAs(label, bytes),
      guessedEncoding: label === configured ? undefined : label,
    };
  }
  const text = configured.startsWith('utf') ? undefined : decodeAs(configured, bytes);
  if (text === undefined) return guess(bytes);
  // Node gives private code points for the letters that its tables lack, such as Hong Kong's in Big5.
  return { text, guessedEncoding: /\p{Co}/u.test(text) ? `${configured} with unknown letters` : undefined };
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
