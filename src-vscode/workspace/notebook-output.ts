// The text of one output of a notebook's cell, as the notebook shows it and within a size.
import { count } from '../../src-shared/text';
import { findSecrets, findSecretsIn } from '../secrets/find-secrets';
import { maskSecrets } from '../secrets/secret';
import {
  excerptOf,
  indexesFrom,
  isError,
  isNotable,
  type OutputExcerpt,
  type OutputLine,
  type Show,
  type Size,
} from '../text/terminal/excerpt';
import { TerminalOutput } from '../text/terminal/output';
import { shapeOf } from '../text/terminal/screen';

/** Two shortened lines fit, such as an error's message and its frame. */
const SIZE: Size = { lines: 200, chars: 2000, lineChars: 800 };
const WHOLE: Size = { lines: Infinity, chars: Infinity, lineChars: Infinity };
/** This much is read at each end of an output. Reading megabytes would hold up the editor. */
const END_CHARS = 256 * 1024;
const MESSAGE_LINES = 2;
const NOTABLE_LINES = 5;

/** As much of a line as tells whether it is a progress bar. */
const BAR_CHARS = 200;
/** What follows a bar's label: `45%`, `███`, or `12/40 [==>  ]`. */
const GAUGE_START = /[\d.]+%|(?:\d+\/\d+ +)?(?:\[[#=>. -]{5}|[█▓▒░━■])/;
/** `100%` or `40/40`. */
const FINISHED = /\b100(?:\.0+)?%|\b(\d+)\/\1\b/;

/**
 * The block is masked later, and by then a secret that lost its start, its end or its name to the cut could not
 * be recognised. So those are masked here.
 */
const show: Show = (text, [start, end]) => {
  const part = text.slice(start, end);
  if (part.length === text.length) return part;
  const stillFound = new Set(
    findSecrets(part).map((secret) => `${secret.start + start}-${secret.end + start}`),
  );
  const lost = findSecretsIn(text, start, end).filter(
    (secret) => !stillFound.has(`${secret.start}-${secret.end}`),
  );
  return maskSecrets(text, lost, start, end);
};

/** The first line, the last, the second and so on. */
const fromBothEnds = (length: number): number[] =>
  indexesFrom(0, length).flatMap((index) => [index, length - 1 - index]);

/** The error, and the frames next to it: Python prints those above it, and JavaScript and Julia below. */
function errorFirst(lines: string[], errorName: string): number[] {
  const named = lines.findLastIndex((line) => line.startsWith(`${errorName}:`) || line === errorName);
  const error = named < 0 ? lines.length - 1 : named;
  const message = indexesFrom(error, error + MESSAGE_LINES);
  const above = indexesFrom(0, error).reverse();
  const below = indexesFrom(error + MESSAGE_LINES, lines.length);
  const turns = indexesFrom(0, Math.max(above.length, below.length));
  return [...message, ...turns.flatMap((turn) => [above[turn] ?? error, below[turn] ?? error])];
}

/** Both ends, and the first errors and warnings between them. */
function troubleFirst(lines: string[]): number[] {
  const all = indexesFrom(0, lines.length);
  const errors = all.filter((index) => isError(lines[index] ?? ''));
  const notable = all.filter((index) => isNotable(lines[index] ?? ''));
  const trouble = [...new Set([...errors, ...notable])].slice(0, NOTABLE_LINES);
  return [...trouble.slice(0, 1), 0, lines.length - 1, ...trouble, ...fromBothEnds(lines.length)];
}

/** Whether `next` is a later state of a bar that is not yet full. `fold 2: 85%` is none of `fold 1: 81%`. */
function isSameBar(line: string, next: string): boolean {
  const before = line.slice(0, BAR_CHARS).trim();
  const after = next.slice(0, BAR_CHARS).trim();
  const gaugeAt = before.search(GAUGE_START);
  if (gaugeAt < 0 || FINISHED.test(before.slice(gaugeAt))) return false;
  const labelOf = (text: string): string => text.slice(0, text.search(GAUGE_START)).trim();
  return labelOf(before) === labelOf(after) && shapeOf(before) === shapeOf(after);
}

/**
 * Jupyter saves the states of a progress bar as separate strings, and VS Code ends each with a line break when it
 * opens the notebook. This takes those states out, in a stream that has a return at the start of a line.
 */
function withRedrawsRejoined(raw: string): string {
  if (!/^\r|\n\r(?!\n)/.test(raw)) return raw;
  const isReplaced = (line: string, next = ''): boolean =>
    (line.endsWith('\r') || next.startsWith('\r')) && isSameBar(lastStateOf(line), next);
  const lines = raw.split('\n');
  return lines.filter((line, index) => !isReplaced(line, lines[index + 1])).join('\n');
}

const lastStateOf = (line: string): string => line.trimEnd().split('\r').at(-1) ?? '';

/** The whole lines at the end, whose start a cut has not damaged. */
function endOf(raw: string): string {
  const end = raw.slice(-END_CHARS);
  const lineStart = end.search(/[\r\n]/);
  return lineStart < 0 ? '' : end.slice(lineStart + 1);
}

function linesOf(raw: string, isFromEditor: boolean): OutputLine[] {
  const output = new TerminalOutput();
  // No terminal driver stands between a kernel and its notebook to add the returns.
  const write = (text: string): void =>
    output.write((isFromEditor ? withRedrawsRejoined(text) : text).replaceAll('\n', '\r\n'));
  if (raw.length <= 2 * END_CHARS) {
    write(raw);
  } else {
    const start = raw.slice(0, END_CHARS);
    const lineEnd = Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r'));
    // A line that is this long is shown only by its start, so it need not be whole.
    write(lineEnd > END_CHARS / 2 ? start.slice(0, lineEnd) : start);
    output.skip(`the middle of an output of ${count(raw.length, 'character')}`);
    write(endOf(raw));
  }
  return output.lines();
}

interface OutputOrigin {
  /** Given for a traceback, such as `KeyError`. */
  errorName?: string;
  isFromEditor?: boolean;
}

export function outputExcerpt(
  raw: string,
  { errorName, isFromEditor = false }: OutputOrigin = {},
): OutputExcerpt {
  const lines = linesOf(raw, isFromEditor);
  const texts = lines.map(({ text }) => text);
  const isShort = texts.join('\n').length < SIZE.chars;
  const size = isShort ? WHOLE : SIZE;
  const wanted = (): number[] =>
    errorName === undefined ? troubleFirst(texts) : errorFirst(texts, errorName);
  const notes = indexesFrom(0, lines.length).filter((index) => lines[index]?.missing);
  return excerptOf(lines, size, () => [...notes.slice(0, 1), ...wanted()], show);
}
