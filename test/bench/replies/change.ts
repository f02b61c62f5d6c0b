export interface Line {
  sign: ' ' | '-' | '+';
  text: string;
}

/** What a commit does to one file, as a diff that holds every line. Secrets are masked, as a model sees them. */
export interface Change {
  path: string;
  lines: Line[];
}

/** From `start` up to, and without, `end`. */
export interface Span {
  start: number;
  end: number;
}

export const oldSide = (lines: Line[]) => lines.filter(({ sign }) => sign !== '+').map(({ text }) => text);
export const newSide = (lines: Line[]) => lines.filter(({ sign }) => sign !== '-').map(({ text }) => text);
export const isBlank = (text: string) => text.trim() === '';
export const indentOf = (text: string) => /^\s*/.exec(text)[0];

/** The longest stretches in which every flag is set. */
export function spansOf(flags: boolean[]): Span[] {
  const spans: Span[] = [];
  for (const [index, flag] of flags.entries()) {
    if (!flag) continue;
    if (spans.at(-1)?.end === index) spans.at(-1).end++;
    else spans.push({ start: index, end: index + 1 });
  }
  return spans;
}

export const changedSpans = (lines: Line[]) => spansOf(lines.map(({ sign }) => sign !== ' '));
