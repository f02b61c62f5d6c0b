const CONTROLS = String.raw`\0-\b\n-\x1f\x7f-\x9f`;
/** Its groups are a control sequence's parameters, that sequence's final letter, and plain text. */
const TOKEN = new RegExp(
  [
    // A control sequence, such as ESC [ 2 K.
    String.raw`\x1b\[([0-?]*)[ -/]*([@-~]?)`,
    // A string for the terminal itself, such as the OSC 633 marks of shell integration.
    String.raw`\x1b[\]PX^_][^\x07\x1b]*`,
    // Any other escape.
    String.raw`\x1b[ -/]*[0-~]?`,
    `[${CONTROLS}]`,
    `([^${CONTROLS}]+)`,
  ].join('|'),
  'g',
);
const FULL_RESET = '\x1bc';
const ALTERNATE_SCREEN = '?1049';

/** A cursor jump pads a line with spaces up to this column at most, which keeps the output linear in the input. */
const MAX_PADDING = 200;

/** Just enough of a terminal to tell what stayed visible. It has no width, so long lines stay whole. */
class Screen {
  private lines: string[][] = [[]];
  private row = 0;
  private column = 0;
  /** The normal screen, while a program such as vim draws on the alternate one. */
  private hidden?: string[][];

  /** The cursor's line. */
  private get line(): string[] {
    const line = this.lines[this.row] ?? [];
    this.lines[this.row] = line;
    return line;
  }

  write(text: string): void {
    const { line } = this;
    while (line.length < Math.min(this.column, MAX_PADDING)) line.push(' ');
    this.column = Math.min(this.column, line.length);
    for (const char of text) {
      line[this.column] = char;
      this.column++;
    }
  }

  control(char: string): void {
    if (char === '\n') this.moveTo(this.row + 1, 0);
    if (char === '\r') this.column = 0;
    if (char === '\b') this.moveTo(this.row, this.column - 1);
  }

  sequence(parameters: string, final: string): void {
    const { row, column } = this;
    const mode = parseInt(parameters) || 0;
    const steps = mode || 1;
    switch (final) {
      case 'A':
        return this.moveTo(row - steps, column);
      case 'B':
        return this.moveTo(row + steps, column);
      case 'C':
        return this.moveTo(row, column + steps);
      case 'D':
        return this.moveTo(row, column - steps);
      case 'E':
        return this.moveTo(row + steps, 0);
      case 'F':
        return this.moveTo(row - steps, 0);
      case 'G':
        return this.moveTo(row, steps - 1);
      case 'H':
        // A jump to a row of the screen, whose top is unknown. Windows uses it in place of line breaks.
        return this.moveTo(this.line.length > 0 ? row + 1 : row, 0);
      case 'J':
        return this.eraseScreen(mode);
      case 'K':
        return this.eraseLine(mode);
      case 'h':
        if (parameters === ALTERNATE_SCREEN) this.hidden ??= this.show([[]]);
        return;
      case 'l':
        if (parameters === ALTERNATE_SCREEN && this.hidden) {
          this.show(this.hidden);
          this.hidden = undefined;
        }
    }
  }

  /** Mode 0 erases from the cursor on. */
  private eraseLine(mode: number): void {
    this.line.length = mode === 0 ? Math.min(this.line.length, this.column) : 0;
  }

  /** Mode 0 erases from the cursor on, and mode 2 everything. */
  private eraseScreen(mode: number): void {
    if (mode === 0) {
      this.eraseLine(0);
      this.lines.length = this.row + 1;
    }
    if (mode === 2) this.show([[]]);
  }

  /** Returns the lines that were showing. */
  show(lines: string[][]): string[][] {
    const before = this.lines;
    this.lines = lines;
    this.moveTo(lines.length - 1, 0);
    return before;
  }

  text(): string {
    const lines = this.lines.map((line) => line.join('').trimEnd());
    return lines.join('\n').replace(/^\n+/, '').trimEnd();
  }

  private moveTo(row: number, column: number): void {
    this.row = Math.max(0, Math.min(row, this.lines.length));
    this.column = Math.max(0, Math.min(column, Math.max(this.line.length, MAX_PADDING)));
  }
}

/** What raw terminal output leaves on the screen: no escape codes and no overwritten text. */
export function cleanOutput(raw: string): string {
  const screen = new Screen();
  for (const [token, parameters, final = '', text] of raw.matchAll(TOKEN)) {
    if (text !== undefined) screen.write(text);
    else if (parameters !== undefined) screen.sequence(parameters, final);
    else if (token === FULL_RESET) screen.show([[]]);
    else screen.control(token);
  }
  return screen.text();
}

/** Where the last `maxChars` start: at a line if one fits, or else at a word, so no token or code is cut in two. */
function startOfLastChars(text: string, maxChars: number): number {
  if (text.length <= maxChars) return 0;
  const earliest = text.length - maxChars;
  // From one character before, in case `earliest` is itself the start of a line.
  const tail = text.slice(earliest - 1).trimEnd();
  const lineEnd = tail.search(/[\n\r]/);
  if (lineEnd >= 0) return earliest + lineEnd;
  return earliest + Math.max(0, tail.search(/\s/));
}

function startOfLastLines(text: string, maxLines: number): number {
  let lineEnd = text.length;
  for (let lines = 0; lines < maxLines; lines++) {
    if (lineEnd <= 0) return 0;
    lineEnd = text.lastIndexOf('\n', lineEnd - 1);
  }
  return lineEnd + 1;
}

/** Where the end of `text` starts that fits both limits. */
export function tailStart(text: string, maxChars: number, maxLines?: number): number {
  const byChars = startOfLastChars(text, maxChars);
  return maxLines === undefined ? byChars : Math.max(byChars, startOfLastLines(text, maxLines));
}
