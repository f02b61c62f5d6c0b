/** Turns CRLF and CR into LF. Most texts hold neither, and looking is quicker than replacing. */
export const toLf = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

/** The offset of the next line break, or of the text's end. */
export function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;

/** The size of a text in UTF-8, without encoding it. */
export function utf8Length(text: string): number {
  // Every UTF-16 unit takes at least one byte, so only the further ones are counted.
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x7f) continue;
    // é takes two bytes and 字 three. 🙂 takes four, which is two for each of its surrogates.
    bytes += code <= 0x7ff || isSurrogate(code) ? 1 : 2;
  }
  return bytes;
}

/** `1,200` for a whole number. A page's first `toLocaleString` loads locale data, which would hold a chip up by 20 ms. */
export const grouped = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 file`, `1,200 files`. */
export const count = (n: number, noun: string): string => `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;

/** `~12k` for 12,345. More than two significant digits would pass an estimate off as a count. */
export function roughly(tokens: number): string {
  const rounded = Number(tokens.toPrecision(2));
  if (rounded >= 1e6) return `~${rounded / 1e6}M`;
  return rounded >= 1e3 ? `~${rounded / 1e3}k` : `~${Math.round(rounded)}`;
}

/** `~12k tokens`, `~1 token`. */
export const roughTokens = (tokens: number): string => `${roughly(tokens)} token${tokens === 1 ? '' : 's'}`;

const KB = 1024;
const MB = 1024 * KB;

/** `12 bytes`, `340 KB`, `1.5 MB`. */
export function sizeOf(bytes: number): string {
  if (bytes >= MB) return `${Number((bytes / MB).toFixed(1))} MB`;
  if (bytes >= KB) return `${Math.round(bytes / KB)} KB`;
  return count(bytes, 'byte');
}
