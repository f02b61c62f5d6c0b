// What a program's output leaves in a terminal: no escape codes and no overwritten text.
// It takes the output as it comes, in bounded memory, so redraws cost nothing that was printed before them.
import { Jumps, Returns, type Step } from './cursor';
import { isNotable, type OutputLine } from './excerpt';
import {
  blanked,
  cellsOf,
  EMPTY,
  erasedFrom,
  isBlank,
  MAX_JUMP,
  Screen,
  shifted,
  statesOf,
  tabAt,
  textOf,
  widthOf,
  type Line,
} from './screen';

/** Stands for zsh's way to start its prompt on a new line: an inverse `%`, a row of spaces and a return. */
const FRESH_LINE = 'fresh line';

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

const HEAD_CHARS = 16 * 1024;
const TROUBLE_CHARS = 32 * 1024;
/** Our own notes have room even when errors have filled theirs. */
const NOTE_CHARS = 1024;
/** Up to twice as much is held between two trims. */
const TAIL_CHARS = 128 * 1024;
/** This much after a gap is not shown, since it may be the rest of a private key. One of 8,192 bits is shorter. */
const UNSAFE_CHARS = 16 * 1024;
/** The details of an error follow it. */
const LINES_AFTER_TROUBLE = 10;
/** What a line costs beside its text, so that empty lines have a limit too. */
const LINE_CHARS = 16;

const sizeOf = ({ text }: OutputLine): number => text.length + LINE_CHARS;

/** The lines that have left the screen, within a fixed size: the first, the last, and any errors between. */
class Scrollback {
  private readonly early: OutputLine[] = [];
  private earlyChars = 0;
  private linesToFollow = 0;
  private gap = 0;
  private tail: OutputLine[] = [];
  private tailChars = 0;

  get isEmpty(): boolean {
    return this.early.length === 0 && this.tail.length === 0;
  }

  get newest(): OutputLine | undefined {
    return this.tail.at(-1);
  }

  add(line: OutputLine): void {
    this.tail.push(line);
    this.tailChars += sizeOf(line);
    if (this.tailChars <= 2 * TAIL_CHARS) return;
    let dropped = 0;
    for (const old of this.tail) {
      if (this.tailChars <= TAIL_CHARS) break;
      this.tailChars -= sizeOf(old);
      this.keepIfWanted(old);
      dropped++;
    }
    this.tail = this.tail.slice(dropped);
  }

  lines(): OutputLine[] {
    if (this.gap === 0 && this.earlyChars < HEAD_CHARS) return [...this.early, ...this.tail];
    let chars = 0;
    const tail = this.tail.map((line, index) => {
      const isUnsafe = chars < UNSAFE_CHARS && !line.missing && !isNotable(line.text);
      chars += sizeOf(line);
      return isUnsafe || index === 0 ? { ...line, isUnsafe, gap: index === 0 ? this.gap : 0 } : line;
    });
    return [...this.early, ...tail];
  }

  private keepIfWanted(line: OutputLine): void {
    const hasRoom = this.earlyChars < HEAD_CHARS + TROUBLE_CHARS;
    if (hasRoom && isNotable(line.text)) this.linesToFollow = LINES_AFTER_TROUBLE + 1;
    const isNote = line.missing !== undefined && this.earlyChars < HEAD_CHARS + TROUBLE_CHARS + NOTE_CHARS;
    if (this.earlyChars < HEAD_CHARS || isNote || (hasRoom && this.linesToFollow > 0)) {
      this.early.push({ ...line, gap: this.gap });
      this.earlyChars += sizeOf(line);
      this.gap = 0;
    } else {
      this.gap++;
    }
    this.linesToFollow--;
  }
}

const ALTERNATE_SCREEN = /^\?(?:\d+;)*(?:1049|1047|47)(?:;|$)/;
const FULL_RESET = '\x1bc';

const FULL_SCREEN = 'the display of a full-screen program';
const EARLIER_SCREENS = 'earlier states of a screen that was redrawn';
const CLEARED = 'output from before the screen was cleared';

const noteOf = (missing: string): OutputLine => ({
  text: `[left out: ${missing}]`,
  overflow: 0,
  gap: 0,
  missing,
});

function outputLineOf(line: Line): OutputLine {
  // A copy, since a slice would keep the whole chunk that it came in alive.
  const text = Buffer.from(textOf(line)).toString();
  return { text, overflow: line.overflow, gap: 0 };
}

/** `code` is a control character or a short escape, or else a sequence without its `ESC [`. */
function stepOf(code: string): Step {
  if (/^(?:\r|[01]?G)$/.test(code)) return 'return';
  if (/^0?[JK]$/.test(code)) return 'erase';
  if (code === '2K') return 'erase-line';
  return /^(?:\d*[AF]|\x1bM)$/.test(code) ? 'up' : 'other';
}

export class TerminalOutput {
  /** The start of an escape that the last chunk did not finish. */
  private unfinished = '';
  private scrollback = new Scrollback();
  private readonly screen = new Screen((line) => this.retire(line));
  private readonly jumps = new Jumps(this.screen);
  private readonly returns = new Returns(this.screen);
  /** A program such as vim or watch is drawing. Its layout rests on the terminal's size, so it is not followed. */
  private isOnAlternateScreen = false;
  private lastText = '';

  write(chunk: string): void {
    const input = this.unfinished + chunk;
    this.unfinished = '';
    for (const match of input.matchAll(TOKEN)) {
      const [whole, text, freshLine, parameters, final = '', stringStart] = match;
      const isLast = match.index + whole.length === input.length;
      if (text !== undefined) this.text(text);
      else if (freshLine !== undefined) this.control(FRESH_LINE);
      else if (stringStart !== undefined) this.unfinished = isLast ? stringStart : '';
      else if (isLast && UNFINISHED_ESCAPE.test(whole)) this.unfinished = whole.slice(0, MAX_ESCAPE_CHARS);
      else if (parameters !== undefined) this.sequence(parameters, final);
      else this.control(whole);
    }
  }

  /** Says in the text that something is missing here, and goes on below. */
  skip(missing: string): void {
    this.returns.finish();
    this.retireScreen();
    this.note(missing);
  }

  /** Without empty lines at either end. */
  lines(): OutputLine[] {
    const lines = [
      ...this.scrollback.lines(),
      ...this.returns.visibleLines().flatMap(statesOf).map(outputLineOf),
    ];
    const isSomething = ({ text, gap }: OutputLine): boolean => text !== '' || gap > 0;
    return lines.slice(Math.max(0, lines.findIndex(isSomething)), lines.findLastIndex(isSomething) + 1);
  }

  /** Ends what was waiting to see the next token. */
  private before(step: Step, text?: string): void {
    this.jumps.see(step, text);
    this.returns.see(step, text);
  }

  private setMode(parameters: string, final: string): void {
    if (final === 'm' || !ALTERNATE_SCREEN.test(parameters)) return;
    this.isOnAlternateScreen = final === 'h';
    if (this.isOnAlternateScreen) this.skip(FULL_SCREEN);
  }

  private text(text: string): void {
    if (this.isOnAlternateScreen) return;
    this.before('text', text);
    this.lastText = text;
    this.screen.write(cellsOf(text));
  }

  /** A control character such as `\r`, or a short escape such as `ESC 7`. */
  private control(code: string): void {
    if (code === FULL_RESET) this.isOnAlternateScreen = false;
    if (this.isOnAlternateScreen) return;
    this.before(stepOf(code));
    const { screen } = this;
    switch (code) {
      case '\n':
      case '\v':
      case '\f':
      case '\x1bD':
      case '\x1bE':
        return screen.lineFeed();
      case '\r':
        return screen.toColumn(0);
      case '\b':
        return screen.toColumn(screen.column - 1);
      case '\t':
        if (screen.column >= widthOf(screen.line)) return screen.write(tabAt(screen.column));
        return screen.toColumn(screen.column + tabAt(screen.column).length);
      case '\x1bM':
        return screen.up(1);
      case '\x1b7':
        return this.jumps.save();
      case '\x1b8':
        return this.jumps.restore();
      case FULL_RESET:
        return this.clearAll();
      case FRESH_LINE:
        if (!isBlank(screen.line)) screen.freshLine();
    }
  }

  /** `ESC [ 2 K` has the parameters `2` and the final letter `K`. */
  private sequence(parameters: string, final: string): void {
    if ('hlm'.includes(final)) return this.setMode(parameters, final);
    if (this.isOnAlternateScreen) return;
    this.before(stepOf(parameters + final));
    if (!/^[\d;]*$/.test(parameters)) return;
    const { screen } = this;
    const { column } = screen;
    const [mode = 0, second = 0] = parameters.split(';').map(Number);
    const steps = Math.min(mode || 1, MAX_JUMP);
    if (final === 'E' || final === 'F') screen.toColumn(0);
    switch (final) {
      case 'A':
      case 'F':
        return screen.up(steps);
      case 'B':
      case 'E':
        return screen.down(steps);
      case 'C':
        return screen.toColumn(column + steps);
      case 'D':
        return screen.toColumn(column - (mode || 1));
      case 'G':
        return screen.toColumn(steps - 1);
      case 'H':
      case 'f':
        return this.jump(steps - 1, (second || 1) - 1);
      case 'd':
        return this.jump(steps - 1, column);
      case 'J':
        return this.eraseScreen(mode);
      case 'K':
        if (mode === 1) return screen.edit((line) => blanked(line, 0, column + 1));
        return screen.edit((line) => (mode === 0 ? erasedFrom(line, column) : EMPTY));
      case 'X':
        return screen.edit((line) => blanked(line, column, column + steps));
      case 'P':
        return screen.edit((line) => shifted(line, column, steps, 0));
      case '@':
        return screen.edit((line) => shifted(line, column, 0, steps));
      case 'M':
        return screen.shiftLines(steps, 0);
      case 'L':
        return screen.shiftLines(0, steps);
      case 'b':
        return this.text(this.lastText.slice(-1).repeat(steps));
      case 's':
        return this.jumps.save();
      case 'u':
        return this.jumps.restore();
    }
  }

  private jump(row: number, column: number): void {
    if (row > 0) return this.jumps.jump(row, column);
    if (!this.jumps.isOnOwnScreen) this.startScreen();
    if (!this.screen.isEmpty) this.note(EARLIER_SCREENS);
    this.jumps.home();
    this.screen.toColumn(column);
  }

  /** Mode 0 erases from the cursor on, 2 the screen, and 3 what has scrolled off it. */
  private eraseScreen(mode: number): void {
    if (mode === 0) this.screen.eraseBelow();
    if (mode === 3) this.clearAll();
    if (mode !== 2) return;
    if (this.jumps.isOnOwnScreen && this.screen.clear().length > 0) this.note(EARLIER_SCREENS);
    this.startScreen();
  }

  /** What was printed before a program such as `top` took the screen is kept above it. */
  private startScreen(): void {
    this.retireScreen();
    this.jumps.startScreen();
  }

  /** A watcher does this before each run, and the errors of its earlier runs may be mended. */
  private clearAll(): void {
    const hadText = this.screen.clear().length > 0 || !this.scrollback.isEmpty;
    this.scrollback = new Scrollback();
    if (hadText) this.note(CLEARED);
    this.jumps.startScreen();
  }

  private retireScreen(): void {
    for (const line of this.screen.clear()) this.retire(line);
  }

  private retire(line: Line): void {
    for (const state of statesOf(line)) this.scrollback.add(outputLineOf(state));
  }

  private note(missing: string): void {
    if (this.scrollback.newest?.missing !== missing) this.scrollback.add(noteOf(missing));
  }
}
