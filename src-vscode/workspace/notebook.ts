// Writes a notebook as one script: its cells, and each output as the notebook shows it, cut to a size.
import { stripVTControlCharacters } from 'node:util';
import { isRecord } from '../../src-shared/peer';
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

/** An open notebook holds an error as the JSON of `{name, message, stack}`. Saved ones are brought to that form. */
const ERROR = 'application/vnd.code.notebook.error';
const STREAM = /\.(?:stdout|stderr)$/;
/** The text that comes with a richer output and says nothing of it: `<IPython.core.display.HTML object>`. */
const STAND_IN = /^<[\w.]+ (?:object|at 0x\w+|object at 0x\w+)>$/;

type OutputText = Pick<OutputExcerpt, 'text' | 'missing'>;

interface Cell {
  kind: string;
  source: string;
  /** Each output by its media types. */
  outputs: Record<string, string>[];
}

export interface Notebook {
  language: string;
  cells: Cell[];
  /** Its cells are those of an open notebook, and not of the saved file. */
  isFromEditor?: boolean;
}

export const isTextOutput = (type: string): boolean =>
  /^text\/(plain|markdown)|\.(stdout|stderr|error)$/.test(type);

/** Jupyter stores a text as a string or as a list of its lines. */
const textOf = (value: unknown, separator = ''): string =>
  [value]
    .flat()
    .filter((line) => typeof line === 'string')
    .join(separator);
const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

function outputOf(value: unknown): Record<string, string> {
  const { data, name, text, ename, evalue, traceback } = recordOf(value);
  if (traceback !== undefined || ename !== undefined) {
    return { [ERROR]: JSON.stringify({ name: ename, message: evalue, stack: textOf(traceback, '\n') }) };
  }
  if (!isRecord(data)) {
    return { [`application/vnd.code.notebook.${name === 'stderr' ? 'stderr' : 'stdout'}`]: textOf(text) };
  }
  return Object.fromEntries(
    Object.keys(data).map((type) => [type, isTextOutput(type) ? textOf(data[type]) : '']),
  );
}

function jsonRecordOf(json: string): Record<string, unknown> {
  try {
    return recordOf(JSON.parse(json));
  } catch {
    return {};
  }
}

/** Reads Jupyter's format 4. Anything else is `undefined`, and is then given as the text that it is. */
export function parseNotebook(json: string): Notebook | undefined {
  const file = jsonRecordOf(json);
  if (!Array.isArray(file.cells)) return undefined;
  const { language_info, kernelspec } = recordOf(file.metadata);
  return {
    language: textOf(recordOf(language_info).name) || textOf(recordOf(kernelspec).language) || 'python',
    cells: file.cells.map(recordOf).map((cell) => ({
      kind: textOf(cell.cell_type),
      source: textOf(cell.source),
      outputs: Array.isArray(cell.outputs) ? cell.outputs.map(outputOf) : [],
    })),
  };
}

/** A kernel sends a stream in pieces, so the states of one progress bar may be many outputs. */
function withStreamsJoined(outputs: Cell['outputs']): Cell['outputs'] {
  const joined: Cell['outputs'] = [];
  for (const output of outputs) {
    const type = Object.keys(output).find((key) => STREAM.test(key));
    const last = joined.at(-1);
    if (type && last?.[type] !== undefined) last[type] += output[type] ?? '';
    else joined.push({ ...output });
  }
  return joined;
}

function errorText(json: string): OutputText {
  const error = jsonRecordOf(json);
  const name = textOf(error.name);
  const message = textOf(error.message);
  const stack = stripVTControlCharacters(textOf(error.stack));
  if (!name && !message && !stack) return outputExcerpt(json);
  // Some kernels leave the message out of the traceback.
  const isTold = stack.includes(stripVTControlCharacters(message).trim().split('\n', 1)[0] || name);
  const headline = [name, message].filter(Boolean).join(': ');
  return outputExcerpt(isTold ? stack : `${stack}\n${headline}`, { errorName: name });
}

function outputText(output: Record<string, string>, isFromEditor?: boolean): OutputText {
  const types = Object.keys(output);
  const image = types.find((type) => type.startsWith('image/'));
  if (image || types.length === 0) return { text: `[${image ?? 'empty'} output left out]`, missing: [] };
  const richType = types.find((type) => !isTextOutput(type));
  const textType = types.find(
    (type) => isTextOutput(type) && !(richType && STAND_IN.test(output[type] ?? '')),
  );
  if (!textType) return { text: `[${richType} output left out]`, missing: [`${richType} output`] };
  const text = output[textType] ?? '';
  return textType === ERROR ? errorText(text) : outputExcerpt(text, { isFromEditor });
}

/** The cells as one script, with the `# %%` markers that VS Code and Jupytext use. `cut` says what is missing. */
export function formatNotebook({ cells, isFromEditor }: Notebook): { text: string; cut?: string } {
  const sections: string[] = [];
  let cutOutputs = 0;
  for (const { kind, source, outputs } of cells) {
    sections.push(`# %%${kind === 'code' ? '' : ` [${kind}]`}\n${source}`);
    for (const output of withStreamsJoined(outputs)) {
      const { text, missing } = outputText(output, isFromEditor);
      sections.push(`# %% [output]\n${text}`);
      if (missing.length > 0) cutOutputs++;
    }
  }
  const cut = cutOutputs > 0 ? `part of ${count(cutOutputs, 'cell output')}` : undefined;
  return { text: sections.join('\n\n'), cut };
}

/** Of one output. Two lines of the greatest length fit, such as an error's message and its frame. */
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

/** Whether `next` redraws an unfinished bar. `fold 1: 85%` redraws `fold 1: 81%`, and `fold 2: 85%` does not. */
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
  // A terminal gets `\r\n` at the end of a line, where a kernel writes only `\n`.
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

/** A long output keeps the lines that come first in `errorFirst` or `troubleFirst`, as many as fit. */
function outputExcerpt(raw: string, { errorName, isFromEditor = false }: OutputOrigin = {}): OutputExcerpt {
  const lines = linesOf(raw, isFromEditor);
  const texts = lines.map(({ text }) => text);
  const isShort = texts.join('\n').length < SIZE.chars;
  const size = isShort ? WHOLE : SIZE;
  const wanted = (): number[] =>
    errorName === undefined ? troubleFirst(texts) : errorFirst(texts, errorName);
  const notes = indexesFrom(0, lines.length).filter((index) => lines[index]?.missing);
  return excerptOf(lines, size, () => [...notes.slice(0, 1), ...wanted()], show);
}
