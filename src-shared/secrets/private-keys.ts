import type { Secret } from './secret';

const MARKER =
  /-{4} ?(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-(Lines): \d+|Private-MAC:/g;
/** The `n` of a `\n` is no part of a line, and JSON may write `/` as `\/`. */
const FULL_LINE = /(?<!\\)(?:[A-Za-z\d+/=]|\\\/){32,4096}/g;
/** What is shorter could be a line number or the code that joins the lines, as in `pem.append(`. */
const LAST_LINE = /(?<![\\.])(?:(?<![\w+/])|(?<=\\n))(?!\d+\t)(?:[A-Za-z\d+/=]|\\\/){4,}(?![\w+/=.(:-])/g;
/** In characters: room for the headers of an encrypted key, or for an indent and quotes. */
const REACH = 240;
/** White space aside: quotes and the code that joins two lines, but no marker. */
const BETWEEN_LINES = /^(?!.*-----).{0,32}$/;
const AFTER_PUBLIC_MARKER = /BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY)[A-Z ]{0,20}-----[^A-Z]*$/;

/** The base64 lines that follow a BEGIN line or lead to an END line. Either may have been cut off. */
export function findPrivateKeys(text: string, found: Secret[]): void {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-')) return;
  let from = 0;
  let begun = false;
  let inDiff = false;
  const collect = (to: number, ended: boolean): void => {
    if (!begun && !ended) return;
    for (const [start, end] of keyLines(text.slice(from, to), begun, ended)) {
      const prefix = inDiff && text.startsWith('\n+', from + start - 1) ? 1 : 0;
      found.push({ start: from + start + prefix, end: from + end, kind: 'private key' });
    }
  };
  for (const marker of text.matchAll(MARKER)) {
    const begins = marker[1] === 'BEGIN' || marker[2] !== undefined;
    // A plus sign is also a base64 digit, so only the marker's own line can tell a diff.
    const prefixed = /(?:^|\n)(?:[ +]-?|--)$/.test(text.slice(Math.max(0, marker.index - 3), marker.index));
    inDiff ||= prefixed;
    collect(marker.index, !begins);
    from = marker.index + marker[0].length;
    begun = begins;
    inDiff = begins && prefixed;
  }
  collect(text.length, false);
}

export const mayHoldHunks = (text: string): boolean => text.includes('@@ -');

/** A hunk may show the middle of a key and neither marker. Its lines are then told by their width. */
export function findKeysInHunks(text: string, found: Secret[]): void {
  const first = mayHoldHunks(text) ? text.search(/^@@+ -\d/m) : -1;
  if (first < 0) return;
  const withoutPlus = ([start, end]: Span): Span => [
    text.startsWith('\n+', start - 1) ? start + 1 : start,
    end,
  ];
  const runs: Span[][] = [];
  let after = -Infinity;
  for (const [start, end] of spans(text.slice(first), FULL_LINE, first)) {
    if (start - after > REACH || !BETWEEN_LINES.test(text.slice(after, start).replace(/\s/g, '')))
      runs.push([]);
    runs.at(-1)?.push(withoutPlus([start, end]));
    after = end;
  }
  const isWhole = ([start, end]: Span): boolean =>
    end - start >= 64 && end - start <= 76 && looksEncoded(text.slice(start, end));
  for (const run of runs) {
    if (run.filter(isWhole).length < 2) continue;
    const [from, to] = [run[0]![0], run.at(-1)![1]];
    if (AFTER_PUBLIC_MARKER.test(text.slice(Math.max(0, from - REACH), from))) continue;
    const [last] = spans(text.slice(to, to + REACH), LAST_LINE, to);
    if (last && looksEncoded(text.slice(...last))) run.push(withoutPlus(last));
    for (const [start, end] of run) found.push({ start, end, kind: 'private key' });
  }
}

type Span = [start: number, end: number];

function keyLines(body: string, begun: boolean, ended: boolean): Span[] {
  const lines = spans(body, FULL_LINE, 0);
  const joins = (from: number, to: number): boolean =>
    to - from <= REACH && !body.slice(from, to).includes('-----');
  const isKey = (chain: Span[]): boolean => chain.some((line) => looksEncoded(body.slice(...line)));

  const head: Span[] = [];
  let after = 0;
  for (const line of begun ? lines : []) {
    if (!joins(after, line[0])) break;
    head.push(line);
    after = line[1];
  }
  const tail: Span[] = [];
  let before = body.length;
  for (const line of ended ? lines.toReversed() : []) {
    if (!joins(line[1], before)) break;
    tail.push(line);
    before = line[0];
  }

  const key = [head, tail].filter(isKey).flat();
  const rest = tail[0] && isKey(tail) ? tail[0][1] : undefined;
  if (rest !== undefined) return key.concat(spans(body.slice(rest), LAST_LINE, rest));
  if (!isKey(head)) return key;
  // With no END line, a short word may as well be the next prompt.
  const [last] = spans(body.slice(after, after + REACH), LAST_LINE, after);
  const cutOff = last && /^\s+$/.test(body.slice(after, last[0])) && last[1] === body.length;
  return last && (cutOff || looksEncoded(body.slice(...last))) ? [...key, last] : key;
}

function spans(text: string, pattern: RegExp, offset: number): Span[] {
  return Array.from(text.matchAll(pattern), (m) => [offset + m.index, offset + m.index + m[0].length]);
}

/** Two in five base64 digits are capitals, against one in eight letters of a name or a path. */
function looksEncoded(line: string): boolean {
  return /[a-z]/.test(line) && /[\d+/=]/.test(line) && line.replace(/[^A-Z]/g, '').length * 5 >= line.length;
}
