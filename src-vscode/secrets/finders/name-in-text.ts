// What the finders of named values share: the place of a name, and ways to look around it.
import { matchAt } from '../cue';
import type { FileKind } from '../file-kinds';
import type { Secret } from '../secret';
import { quotedAt, type Span } from './literals';

/** A name in a text, and the secrets found there so far. */
export interface NameInText {
  text: string;
  file: FileKind;
  name: string;
  /** Where the name ends. Every pattern is tried here. */
  end: number;
  found: Secret[];
}

/** A value that may be given to the name. Where its place is `doubtful`, plain words in it are no secret. */
export interface Candidate {
  span: Span | undefined;
  isDoubtful?: boolean;
}

export const sticky = (source: string, flags = ''): RegExp => new RegExp(source, `y${flags}`);

export const GAP = String.raw`[ \t]{0,40}`;

/** The offset after `pattern`, when that follows the name. */
export function after({ text, end }: NameInText, pattern: RegExp): number | undefined {
  const match = matchAt(pattern, text, end);
  return match ? end + match[0].length : undefined;
}

export function quotedAfter(place: NameInText, pattern: RegExp): Span | undefined {
  const at = after(place, pattern);
  return at === undefined ? undefined : quotedAt(place.text, at);
}

export function textBefore({ text, name, end }: NameInText): string {
  const start = end - name.length;
  return text.slice(Math.max(0, start - 200), start);
}

/** What stands before the name on its line, as far as that is near. */
export function lineBefore(place: NameInText): string {
  const near = textBefore(place);
  return near.slice(near.lastIndexOf('\n') + 1);
}

/** Indentation; the signs of a diff, a list and a comment; the words that set a variable; a name's own start. */
export const LINE_START = /^[+-]?[ \t]*(?:[#;]+ ?|- )?(?:(?:export|set|ENV|ARG) +)?(?:["']|[\w.]+\[\d+\])?$/;
