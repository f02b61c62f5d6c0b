// Splits terminal output, which arrives in chunks that may end anywhere, into text and instructions.

export type Token =
  | { kind: 'text'; text: string }
  /** A control character such as `\r`, or a short escape such as `ESC 7`. */
  | { kind: 'control'; code: string }
  /** `ESC [ 2 K` has the parameters `2` and the final letter `K`. */
  | { kind: 'sequence'; parameters: string; final: string };

/** Stands for zsh's way to start its prompt on a new line: an inverse `%`, a row of spaces and a return. */
export const FRESH_LINE = 'fresh line';

const CONTROLS = String.raw`\0-\x1f\x7f-\x9f`;
const TOKEN = new RegExp(
  [
    `([^${CONTROLS}]+)`,
    String.raw`(\x1b\[7m[%#]\x1b\[27m(?:\x1b\[\d?m){0,3} +\r)`,
    String.raw`\x1b\[([0-?]*[ -/]*)([@-~]?)`,
    // A string for the terminal itself, such as the OSC 633 marks of shell integration.
    String.raw`(\x1b[\]PX^_])[^\x07\x18\x1b]*`,
    String.raw`\x1b[ -/]*[0-~]?`,
    `[${CONTROLS}]`,
  ].join('|'),
  'g',
);
const UNFINISHED_ESCAPE = /^\x1b(?:\[[0-?]*)?[ -/]*$/;
/** Longer than any real sequence, so one that never ends cannot grow. */
const MAX_ESCAPE_CHARS = 256;

export class Tokenizer {
  /** The start of an escape that the last chunk did not finish. */
  private unfinished = '';

  read(chunk: string, take: (token: Token) => void): void {
    const input = this.unfinished + chunk;
    this.unfinished = '';
    for (const match of input.matchAll(TOKEN)) {
      const [whole, text, freshLine, parameters, final = '', stringStart] = match;
      const isLast = match.index + whole.length === input.length;
      if (text !== undefined) take({ kind: 'text', text });
      else if (freshLine !== undefined) take({ kind: 'control', code: FRESH_LINE });
      else if (stringStart !== undefined) this.unfinished = isLast ? stringStart : '';
      else if (isLast && UNFINISHED_ESCAPE.test(whole)) this.unfinished = whole.slice(0, MAX_ESCAPE_CHARS);
      else if (parameters !== undefined) take({ kind: 'sequence', parameters, final });
      else take({ kind: 'control', code: whole });
    }
  }
}
