// Secrets in base64, which the lines around them give away: the body of a private key, and the values of a
// Kubernetes Secret.
import { endOfLine } from '../../src-shared/text';
import type { Secret } from './secret';
import { indentAt, linesBelow, matchAt, quotedAt, STARTS_BLOCK, type Offsets } from './syntax';
import { isExample, isTemplate } from './values';

/** `-----BEGIN RSA PRIVATE KEY-----` and its END line, or what PuTTY writes in their place. */
const MARKER =
  /-{4} ?(?:BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+|Private-MAC:/g;
const OPENING_MARKER = /^-{4} ?BEGIN|^Private-Lines/;
/** A line of base64. The `n` of a `\n` is no part of it, and JSON may write `/` as `\/`. */
const FULL_LINE = /(?<!\\)(?:[A-Za-z\d+/=]|\\\/){32,4096}/g;
/** A key's shorter last line: `QUJD==`, not a line number, nor the `pem.append(` that joins the lines. */
const LAST_LINE = /(?<![\\.])(?:(?<![\w+/])|(?<=\\n))(?!\d+\t)(?:[A-Za-z\d+/=]|\\\/){4,}(?![\w+/=.(:-])/g;
/**
 * How many characters may stand between two lines of a key: room for the headers of an encrypted key, or for an
 * indent and quotes.
 */
const REACH = 240;

interface Stretch {
  start: number;
  end: number;
}

/** The matches of a pattern within part of a text. */
function stretchesOf(pattern: RegExp, text: string, from: number, to: number): Stretch[] {
  return Array.from(text.slice(from, to).matchAll(pattern), (match) => ({
    start: from + match.index,
    end: from + match.index + match[0].length,
  }));
}

/** Two in five base64 digits are capitals, against one in eight letters of a name or a path. */
function looksEncoded(text: string, { start, end }: Stretch): boolean {
  const line = text.slice(start, end);
  const capitals = line.replace(/[^A-Z]/g, '').length;
  return /[a-z]/.test(line) && /[\d+/=]/.test(line) && capitals * 5 >= line.length;
}

/** A diff's plus is also a base64 digit, so it is matched with the line. */
function withoutPlus(text: string, { start, end }: Stretch): Stretch {
  return { start: text.startsWith('\n+', start - 1) ? start + 1 : start, end };
}

const asSecret = (line: Stretch): Secret => ({ ...line, kind: 'private key' });

/** The base64 lines that follow a BEGIN line or lead to an END line. Either may have been cut off. */
export function findPrivateKeys(text: string, found: Secret[]): void {
  if (!text.includes('PRIVATE KEY') && !text.includes('Private-')) return;
  const markers = stretchesOf(MARKER, text, 0, text.length);
  const opens = ({ start, end }: Stretch): boolean => OPENING_MARKER.test(text.slice(start, end));
  const isInDiff = ({ start }: Stretch): boolean =>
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

function keyLines(text: string, stretch: Stretch, isOpened: boolean, isClosed: boolean): Stretch[] {
  const lines = stretchesOf(FULL_LINE, text, stretch.start, stretch.end);
  const ifKey = (run: Stretch[]): Stretch[] => (run.some((line) => looksEncoded(text, line)) ? run : []);
  const head = isOpened ? ifKey(linesAfter(text, stretch.start, lines)) : [];
  const tail = isClosed ? ifKey(linesBefore(text, stretch.end, lines)) : [];

  const tailEnd = tail.at(-1)?.end;
  if (tailEnd !== undefined) return [...head, ...tail, ...stretchesOf(LAST_LINE, text, tailEnd, stretch.end)];

  const headEnd = head.at(-1)?.end;
  if (headEnd === undefined) return [];
  // With no END line, a short word may as well be the next prompt.
  const [last] = stretchesOf(LAST_LINE, text, headEnd, Math.min(headEnd + REACH, stretch.end));
  if (!last) return head;
  const isCutOff = last.end === stretch.end && /^\s+$/.test(text.slice(headEnd, last.start));
  return isCutOff || looksEncoded(text, last) ? [...head, last] : head;
}

const isSmallGap = (text: string, from: number, to: number): boolean =>
  to - from <= REACH && !text.slice(from, to).includes('-----');

/** The lines that follow an offset, and each other, closely. */
function linesAfter(text: string, offset: number, lines: Stretch[]): Stretch[] {
  const firstApart = lines.findIndex(
    (line, at) => !isSmallGap(text, lines[at - 1]?.end ?? offset, line.start),
  );
  return firstApart < 0 ? lines : lines.slice(0, firstApart);
}

/** The lines that lead closely up to an offset. */
function linesBefore(text: string, offset: number, lines: Stretch[]): Stretch[] {
  const lastApart = lines.findLastIndex(
    (line, at) => !isSmallGap(text, line.end, lines[at + 1]?.start ?? offset),
  );
  return lines.slice(lastApart + 1);
}

/** What may stand between two lines, apart from white space: quotes and the code that joins them, but no marker. */
const BETWEEN_LINES = /^(?!.*-----).{0,32}$/;
const AFTER_PUBLIC_MARKER = /BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY)[A-Z ]{0,20}-----[^A-Z]*$/;

/** The middle of a key, with neither marker in view. Its lines are told by their width. */
function findUnmarkedKeys(text: string, found: Secret[]): void {
  const isKeyLine = (line: Stretch): boolean => {
    const width = line.end - line.start;
    return width >= 64 && width <= 76 && looksEncoded(text, line);
  };
  for (const run of runsOfLines(text)) {
    if (run.filter(isKeyLine).length < 2) continue;
    const start = run[0]!.start;
    const end = run.at(-1)!.end;
    if (AFTER_PUBLIC_MARKER.test(text.slice(Math.max(0, start - REACH), start))) continue;
    const [last] = stretchesOf(LAST_LINE, text, end, end + REACH);
    if (last && looksEncoded(text, last)) run.push(withoutPlus(text, last));
    for (const line of run) found.push(asSecret(line));
  }
}

/** The lines of base64, grouped where they follow each other. */
function runsOfLines(text: string): Stretch[][] {
  const runs: Stretch[][] = [];
  let previousEnd = -Infinity;
  for (const line of stretchesOf(FULL_LINE, text, 0, text.length)) {
    const follows =
      line.start - previousEnd <= REACH &&
      BETWEEN_LINES.test(text.slice(previousEnd, line.start).replace(/\s/g, ''));
    if (!follows) runs.push([]);
    runs.at(-1)?.push(withoutPlus(text, line));
    previousEnd = line.end;
  }
  return runs;
}

const KUBERNETES_VALUE = 'value of a Kubernetes Secret';
const IS_SECRET = /kind"?: ?["']?Secret\b/;
/** `kind: Secret`, for which the group matches, or `data:`. */
const FIELD =
  /^[ \t]{0,200}(?:- )?"?(?:(kind)"?: ["']?Secret["']?,?|(?:data|stringData)"?:(?: \{)?)[ \t]*(?:#.*)?$/my;
const ENTRY = /"?[\w.-]{1,253}"?:[ \t]+/y;

/** The fields of one manifest, which may come in any order. */
interface Manifest {
  indent: number;
  isSecret: boolean;
  /** Where its `data:` and `stringData:` lines start. */
  data: number[];
}

const withoutComment = (value: string): string => (value.split(' #', 1)[0] ?? '').trimEnd();

/** Nothing, or what a template or the reader is to fill in. */
const isNoValue = (value: string): boolean =>
  /^(?:""|'')?,?$/.test(value) || isTemplate(value) || (/^[A-Za-z_ -]+$/.test(value) && isExample(value));

/** `"data":{"db":"…"}` and `data: {db: …}`, as `kubectl apply` keeps a copy in an annotation. */
const DATA_IN_ONE_LINE = /\b(?:data|stringData)"?: ?\{([^{}\n]{1,65536})\}/dg;
const VALUE_IN_LINE = /: ?(?:"((?:[^"\\]|\\.){1,8192})"|([^\s,"]+))/dg;

function takeInOneLine(text: string, found: Secret[]): void {
  for (const { 1: entries = '', index, indices } of text.matchAll(DATA_IN_ONE_LINE)) {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    const around = text.slice(Math.max(0, index - 500), index) + text.slice(to, to + 500);
    if (!IS_SECRET.test(around)) continue;
    for (const entry of entries.matchAll(VALUE_IN_LINE)) {
      const [start = 0, end = 0] = entry.indices?.findLast(Boolean) ?? [];
      if (!isNoValue(entries.slice(start, end)))
        found.push({ start: from + start, end: from + end, kind: KUBERNETES_VALUE });
    }
  }
}

function takeValues(text: string, lines: Offsets[], found: Secret[]): void {
  let blockIndent = Infinity;
  for (const [start, end] of lines) {
    const indent = start - (text.lastIndexOf('\n', start) + 1);
    let value: Offsets = [start, end];
    if (indent <= blockIndent) {
      const at = start + (matchAt(ENTRY, text, start)?.[0].length ?? end - start);
      blockIndent = matchAt(STARTS_BLOCK, text, at) ? indent : Infinity;
      if (blockIndent === indent) continue;
      value = quotedAt(text, at) ?? [at, at + withoutComment(text.slice(at, end)).length];
    }
    if (!isNoValue(text.slice(...value)))
      found.push({ start: value[0], end: value[1], kind: KUBERNETES_VALUE });
  }
}

/** Every value under the `data` or `stringData` of a Secret is one, whatever its name. */
export function findKubernetesSecrets(text: string, found: Secret[]): void {
  if (!text.includes('Secret') || !IS_SECRET.test(text)) return;
  takeInOneLine(text, found);
  // A list holds manifests, so several may be open.
  const open: Manifest[] = [];
  const closeFrom = (indent: number): void => {
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      for (const start of last.isSecret ? last.data : []) takeValues(text, linesBelow(text, start), found);
      open.pop();
    }
  };
  for (let start = 0; start < text.length; start = endOfLine(text, start) + 1) {
    const indent = indentAt(text, start);
    const isBlank = /^[\n#{]?$/.test(text.charAt(start + indent));
    const startsEntry = text.startsWith('- ', start + indent - 2) && indent >= 2;
    if (text.startsWith('---', start)) closeFrom(0);
    else if (!isBlank) closeFrom(startsEntry ? indent : indent + 1);
    const field = matchAt(FIELD, text, start);
    if (!field) continue;
    if (open.at(-1)?.indent !== indent) open.push({ indent, isSecret: false, data: [] });
    const manifest = open.at(-1) as Manifest;
    if (field[1]) manifest.isSecret = true;
    else manifest.data.push(start);
  }
  closeFrom(0);
}

/** `  db: aHVudGVyMg==`. Its group is the value. */
const ENCODED_ENTRY =
  /^[ +-] +[\w.-]{1,253}: ["']?((?:[A-Za-z\d+/]{4}){1,1024}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?)["']?$/dgm;

/**
 * A terminal may show only some lines of a file, as `sed -n 5,9p` and `git diff` do, and a saved patch holds no more.
 * The `BEGIN` line or the `kind: Secret` that marks a secret is then out of view, so it is told by its encoding.
 */
export function findInFragment(text: string, found: Secret[]): void {
  findUnmarkedKeys(text, found);
  for (const { 1: value = '', indices } of text.matchAll(ENCODED_ENTRY)) {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    if (/^[ -~\n]{6,}$/.test(atob(value))) found.push({ start, end, kind: KUBERNETES_VALUE });
  }
}
