import type { Secret } from '../secret';

/** `-----BEGIN RSA PRIVATE KEY-----` and its END line, or what PuTTY writes in their place. */
const MARKER =
  /-{4} ?(?:BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+|Private-MAC:/g;
const OPENING_MARKER = /^-{4} ?BEGIN|^Private-Lines/;
/** A line of base64. The `n` of a `\n` is no part of it, and JSON may write `/` as `\/`. */
const FULL_LINE = /(?<!\\)(?:[A-Za-z\d+/=]|\\\/){32,4096}/g;
/** A key's shorter last line: `QUJD==`, not a line number, nor the `pem.append(` that joins the lines. */
const LAST_LINE = /(?<![\\.])(?:(?<![\w+/])|(?<=\\n))(?!\d+\t)(?:[A-Za-z\d+/=]|\\\/){4,}(?![\w+/=.(:-])/g;
/** In characters: room for the headers of an encrypted key, or for an indent and quotes. */
const REACH = 240;

interface Span {
  start: number;
  end: number;
}

/** The matches of a pattern within part of a text. */
function spansOf(pattern: RegExp, text: string, from: number, to: number): Span[] {
  return Array.from(text.slice(from, to).matchAll(pattern), (match) => ({
    start: from + match.index,
    end: from + match.index + match[0].length,
  }));
}

/** Two in five base64 digits are capitals, against one in eight letters of a name or a path. */
function looksEncoded(text: string, { start, end }: Span): boolean {
  const line = text.slice(start, end);
  const capitals = line.replace(/[^A-Z]/g, '').length;
  return /[a-z]/.test(line) && /[\d+/=]/.test(line) && capitals * 5 >= line.length;
}

/** A diff's plus is also a base64 digit, so it is matched with the line. */
function withoutPlus(text: string, { start, end }: Span): Span {
  return { start: text.startsWith('\n+', start - 1) ? start + 1 : start, end };
}

const asSecret = (span: Span): Secret => ({ ...span, kind: 'private key' });

/** The base64 lines that follow a BEGIN line or lead to an END line. Either may have been cut off. */
export function findPrivateKeys(text: string, found: Secret[]): void {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-')) return;
  const markers = spansOf(MARKER, text, 0, text.length);
  const opens = ({ start, end }: Span): boolean => OPENING_MARKER.test(text.slice(start, end));
  const isInDiff = ({ start }: Span): boolean =>
    /(?:^|\n)(?:[ +]-?|--)$/.test(text.slice(Math.max(0, start - 3), start));

  // Each stretch of text lies between two markers, or between one and an end of the text.
  for (let index = 0; index <= markers.length; index++) {
    const before = markers[index - 1];
    const after = markers[index];
    const isOpened = before !== undefined && opens(before);
    const isClosed = after !== undefined && !opens(after);
    if (!isOpened && !isClosed) continue;
    const stretch = { start: before?.end ?? 0, end: after?.start ?? text.length };
    const inDiff = (isOpened && isInDiff(before)) || (after !== undefined && isInDiff(after));
    for (const line of keyLines(text, stretch, isOpened, isClosed)) {
      found.push(asSecret(inDiff ? withoutPlus(text, line) : line));
    }
  }
}

function keyLines(text: string, stretch: Span, isOpened: boolean, isClosed: boolean): Span[] {
  const lines = spansOf(FULL_LINE, text, stretch.start, stretch.end);
  const ifKey = (run: Span[]): Span[] => (run.some((line) => looksEncoded(text, line)) ? run : []);
  const head = isOpened ? ifKey(linesAfter(text, stretch.start, lines)) : [];
  const tail = isClosed ? ifKey(linesBefore(text, stretch.end, lines)) : [];

  const tailEnd = tail.at(-1)?.end;
  if (tailEnd !== undefined) return [...head, ...tail, ...spansOf(LAST_LINE, text, tailEnd, stretch.end)];

  const headEnd = head.at(-1)?.end;
  if (headEnd === undefined) return [];
  // With no END line, a short word may as well be the next prompt.
  const [last] = spansOf(LAST_LINE, text, headEnd, Math.min(headEnd + REACH, stretch.end));
  if (!last) return head;
  const isCutOff = last.end === stretch.end && /^\s+$/.test(text.slice(headEnd, last.start));
  return isCutOff || looksEncoded(text, last) ? [...head, last] : head;
}

const isSmallGap = (text: string, from: number, to: number): boolean =>
  to - from <= REACH && !text.slice(from, to).includes('-----');

/** The lines that follow an offset, and each other, closely. */
function linesAfter(text: string, offset: number, lines: Span[]): Span[] {
  const firstApart = lines.findIndex(
    (line, at) => !isSmallGap(text, lines[at - 1]?.end ?? offset, line.start),
  );
  return firstApart < 0 ? lines : lines.slice(0, firstApart);
}

/** The lines that lead closely up to an offset. */
function linesBefore(text: string, offset: number, lines: Span[]): Span[] {
  const lastApart = lines.findLastIndex(
    (line, at) => !isSmallGap(text, line.end, lines[at + 1]?.start ?? offset),
  );
  return lines.slice(lastApart + 1);
}

/** White space aside: quotes and the code that joins two lines, but no marker. */
const BETWEEN_LINES = /^(?!.*-----).{0,32}$/;
const AFTER_PUBLIC_MARKER = /BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY)[A-Z ]{0,20}-----[^A-Z]*$/;

/** The middle of a key, with neither marker in view. Its lines are told by their width. */
export function findUnmarkedKeys(text: string, found: Secret[]): void {
  const isKeyLine = (line: Span): boolean => {
    const width = line.end - line.start;
    return width >= 64 && width <= 76 && looksEncoded(text, line);
  };
  for (const run of runsOfLines(text)) {
    if (run.filter(isKeyLine).length < 2) continue;
    const start = run[0]!.start;
    const end = run.at(-1)!.end;
    if (AFTER_PUBLIC_MARKER.test(text.slice(Math.max(0, start - REACH), start))) continue;
    const [last] = spansOf(LAST_LINE, text, end, end + REACH);
    if (last && looksEncoded(text, last)) run.push(withoutPlus(text, last));
    for (const line of run) found.push(asSecret(line));
  }
}

/** The lines of base64, grouped where they follow each other. */
function runsOfLines(text: string): Span[][] {
  const runs: Span[][] = [];
  let previousEnd = -Infinity;
  for (const line of spansOf(FULL_LINE, text, 0, text.length)) {
    const follows =
      line.start - previousEnd <= REACH &&
      BETWEEN_LINES.test(text.slice(previousEnd, line.start).replace(/\s/g, ''));
    if (!follows) runs.push([]);
    runs.at(-1)?.push(withoutPlus(text, line));
    previousEnd = line.end;
  }
  return runs;
}
