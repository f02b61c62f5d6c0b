// What a reply asks for, before any file has been looked at.
import type { UnusedBlock } from '../../../src-shared/protocol';
import { hasText, hasWords } from '../../text/lines';

/** A line that is looked for and stays (` `), is looked for and goes (`-`), or is new (`+`). */
export interface HunkLine {
  sign: ' ' | '-' | '+';
  text: string;
}

/** Some text to find, with what becomes of it. */
export interface Hunk {
  lines: HunkLine[];
  /** A block with several `=======` lines is divided at the last, and here at each earlier one. */
  otherDivisions?: HunkLine[][];
  /** Where the reply says that it starts, from 1. */
  lineNumber?: number;
  /** The lines that the reply says it lies under, outermost first, as in `@@ def total():`. */
  headings?: string[];
  isAtEnd?: boolean;
  /** Set when a diff changes whether the file ends in a line break. */
  finalNewline?: boolean;
  /** The text to find may be a part of one line. */
  mayBePartOfLine?: boolean;
}

/** Code with no marks: a whole file, a file with placeholders, or some functions. */
export interface Code {
  lines: string[];
  /** The word after its fence. */
  language: string;
  /** A comment that names the file, which is not among `lines`, and the line where it stood. */
  pathComment?: { text: string; at: number };
  /** The block before it, which may quote the lines that this one replaces. */
  follows?: string[];
  /** The words of the line of prose above it, which may name the class that it is for. */
  names?: string[];
}

/** What speaks for an edit's file, once that is found. */
export interface Evidence {
  /** `earlier` where the edit does not name that file. The user's answer counts as a label. */
  namedBy?: Edit['namedBy'];
  /** It is plain code that fits a part of the file, and so is no text for a new one of that name. */
  isPart?: boolean;
}

interface Origin extends Evidence {
  /** The block that it comes from. A line of prose that deletes or renames has none. */
  block?: UnusedBlock;
  /** It is not written in an exact form, so its file is at most suggested. */
  isGuess?: boolean;
}

export type TextOperation = Origin &
  (
    | { form: 'hunk'; hunk: Hunk }
    | { form: 'code'; code: Code }
    /** `mayAppend` is set for an empty SEARCH, which also serves to add to the end of a file that exists. */
    | { form: 'create'; lines: string[]; finalNewline: boolean; mayAppend?: boolean }
    /** It is plainly meant as an edit, and cannot be read. `lines` are its code, where it has no marks. */
    | { form: 'broken'; reason: string; lines?: string[] }
  );

export type Operation =
  | TextOperation
  /** `lines` is the file's text, where a diff gives it. */
  | (Origin & { form: 'delete'; lines?: string[] })
  | (Origin & { form: 'rename'; to: string });

/** An edit in a form with marks of its own, such as a diff. `path` is the file that those name, if they do. */
export interface Marked {
  operation: Operation;
  path?: string;
}

export interface Edit {
  operation: Operation;
  /** The paths that it may be for. */
  paths: string[];
  /**
   * A `label` is one path on its own, as in a heading or a diff's header. Its `paths` are the ways to read it, of which
   * the last holds if no file has any. A `sentence` right above the block mentions them among other words. With
   * `earlier` they come from further up.
   */
  namedBy: 'label' | 'sentence' | 'earlier';
}

export type Naming = Omit<Edit, 'operation'>;

export const labelled = (path: string): Naming => ({ paths: [path], namedBy: 'label' });

export const oldLinesOf = (lines: HunkLine[]): string[] =>
  lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);

export const newLinesOf = (lines: HunkLine[]): string[] =>
  lines.filter(({ sign }) => sign !== '-').map(({ text }) => text);

export const CUT_OFF =
  'The reply is cut off in the middle of an edit to this file. Ask the model to write it again.';

const MAX_START_CHARS = 60;

/** How a message names some code: by its first line with words, cut short. */
export function startOf(lines: string[]): string {
  const line = (lines.find(hasWords) ?? lines.find(hasText) ?? '').trim();
  return line.length > MAX_START_CHARS ? `${line.slice(0, MAX_START_CHARS)}…` : line;
}
