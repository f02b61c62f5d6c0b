/** A control sequence, a string such as OSC 633, any other escape, a control character, or plain text. */
const TOKEN =
  /\x1b\[([0-?]*)[ -/]*([@-~]?)|\x1b[\]PX^_][^\x07\x1b]*|\x1b[ -/]*[0-~]?|[\0-\b\n-\x1f\x7f-\x9f]|([^\0-\b\n-\x1f\x7f-\x9f]+)/g;

/** A cursor jump pads a line with spaces up to this column at most, which keeps the output linear in the input. */
const MAX_PADDING = 200;

/** Just enough of a terminal to tell what stayed visible. It has no width, so long lines stay whole. */
class Screen {
  private lines: string[][] = [[]];
  private row = 0;
  private column = 0;
  /** The normal screen, while a program such as vim draws on the alternate one. */
  private hidden?: string[][];

  private get line(): string[] {
    return (this.lines[this.row] ??= []);
  }

  write(text: string): void {
    const { line } = this;
    while (line.length < Math.min(this.column, MAX_PADDING)) line.push(' ');
    this.column = Math.min(this.column, line.length);
    for (const char of text) line[this.column++] = char;
  }

  control(char: string): void {
    if (char === '\n') this.moveTo(this.row + 1, 0);
    if (char === '\r') this.column = 0;
    if (char === '\b') this.moveTo(this.row, this.column - 1);
  }

  sequence(parameters: string, final: string): void {
    const mode = parseInt(parameters) || 0;
    const steps = mode || 1;
    if (final === 'A' || final === 'F') this.moveTo(this.row - steps, final === 'A' ? this.column : 0);
    if (final === 'B' || final === 'E') this.moveTo(this.row + steps, final === 'B' ? this.column : 0);
    if (final === 'C') this.moveTo(this.row, this.column + steps);
    if (final === 'D') this.moveTo(this.row, this.column - steps);
    if (final === 'G') this.moveTo(this.row, steps - 1);
    // The screen's top row is unknown. Windows uses this jump in place of line breaks.
    if (final === 'H') this.moveTo(this.row + (this.line.length > 0 ? 1 : 0), 0);
    if (final === 'K') this.line.length = mode === 0 ? Math.min(this.line.length, this.column) : 0;
    if (final === 'J' && mode === 0) {
      this.sequence('', 'K');
      this.lines.length = this.row + 1;
    }
    if (final === 'J' && mode === 2) this.show([[]]);
    if (parameters === '?1049' && final === 'h' && !this.hidden) this.hidden = this.show([[]]);
    if (parameters === '?1049' && final === 'l' && this.hidden) {
      this.show(this.hidden);
      this.hidden = undefined;
    }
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
    else if (token === '\x1bc') screen.show([[]]);
    else screen.control(token);
  }
  return screen.text();
}

/**
 * Where the end of `text` starts that fits both limits. That is the start of a line if any fits, or else of
 * a word, so that no token or escape code is cut in two.
 */
export function tailStart(text: string, maxChars: number, maxLines = Infinity): number {
  let start = Math.max(0, text.length - maxChars);
  if (start > 0) {
    const tail = text.slice(start - 1).trimEnd();
    const lineEnd = tail.search(/[\n\r]/);
    start += lineEnd >= 0 ? lineEnd : Math.max(0, tail.search(/\s/));
  }
  for (let at = text.length, lines = 0; maxLines < Infinity && at > start;) {
    at = text.lastIndexOf('\n', at - 1);
    if (++lines === maxLines) return Math.max(start, at + 1);
  }
  return start;
}
