/** The offset of the next line break, or of the text's end. */
export function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

export const firstLineOf = (text: string): string => text.slice(0, endOfLine(text, 0));

/** With an ellipsis where it was cut. */
export function cutShort(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  // The cut may fall between the two halves of an emoji.
  return `${text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Tells whether a block's text was edited. White space does not count, since a page's editor may rewrite that. */
export function checksumOf(text: string): number {
  const NO_BREAK_SPACE = 160;
  // FNV-1a
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 32 && code !== NO_BREAK_SPACE) sum = Math.imul(sum ^ code, 0x01000193);
  }
  return sum;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** `1,200` for a whole number. A page's first `toLocaleString` loads locale data, which would hold a chip up by 20 ms. */
export const grouped = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

/** `1 file`, `1,200 files`. */
export const count = (n: number, noun: string): string => `${grouped(n)} ${noun}${n === 1 ? '' : 's'}`;

/** `a.py, b.py and 3 more` */
export function someOf(names: string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${grouped(more)} more` : '');
}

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
