import { stripVTControlCharacters } from 'node:util';
import { isRecord } from '../../src-shared/peer';
import { count } from '../../src-shared/text';
import type { OutputExcerpt } from '../text/terminal/excerpt';
import { outputExcerpt } from './notebook-output';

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
