import type { FileKind } from './file-kinds';
import type { Secret } from './secret';

/** Some characters near which a secret may stand, such as `ghp_` or `://`, and the way to look there. */
export interface Cue {
  /** Only the first three characters are compared, and loosely, so `find` checks the text itself. */
  text: string;
  /** Adds to `found`. It may return the offset before which no other cue need be tried. */
  find: (text: string, at: number, found: Secret[], file: FileKind) => number | void;
}

/** Tries a pattern that has the flag `y` at one offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
