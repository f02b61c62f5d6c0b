// The lines that have left the screen, within a fixed size: the first, the last, and any trouble between.
import { isNotable } from './failure';

export interface OutputLine {
  text: string;
  /** How many more characters it had. */
  overflow: number;
  /** How many lines are missing just before it. */
  gap: number;
  /** Our own words about something that is missing, such as `the screens of a full-screen program`. */
  missing?: string;
  /** Not to be shown: it could be the rest of a secret whose start is missing. */
  isUnsafe?: boolean;
}

const HEAD_CHARS = 16 * 1024;
const TROUBLE_CHARS = 32 * 1024;
/** Our own notes have room even when errors have filled theirs. */
const NOTE_CHARS = 1024;
/** Up to twice as much is held between two trims. */
const TAIL_CHARS = 128 * 1024;
/** More than a private key of 8,192 bits. */
const UNSAFE_CHARS = 16 * 1024;
/** The details of an error follow it. */
const LINES_AFTER_TROUBLE = 10;
/** What a line costs beside its text, so that empty lines have a limit too. */
const LINE_CHARS = 16;

const sizeOf = ({ text }: OutputLine): number => text.length + LINE_CHARS;

export class Scrollback {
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
