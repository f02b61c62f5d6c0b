// Places a block that shows only some of a file: with placeholders, or as bare functions.
import { saysRemoval } from '../read/wording';
import type { FileLines } from '../place/file-lines';
import {
  clash,
  countText,
  indentOf,
  inOrder,
  isCloser,
  isFailure,
  quoted,
  type Failure,
  type Span,
  type Splice,
} from '../place/lines';
import { placeSegment, type Outcome } from './one-segment';
import { isOnlyDefinitions } from './open-ends';
import { definitionsIn, endOfStatement } from '../place/outline';
import { cutAtPlaceholders, cutAtSilentGaps, type Segment } from './segments';
import { placeUnanchored } from './unanchored';

const isSplice = (outcome: Outcome | undefined): outcome is Splice =>
  typeof outcome === 'object' && !isFailure(outcome);

/** What is left between the segments on either side that have their places. */
function windowOf(file: FileLines, outcomes: Outcome[], index: number): Span {
  let [before, after] = [index - 1, index + 1];
  while (before >= 0 && !isSplice(outcomes[before])) before--;
  while (after < outcomes.length && !isSplice(outcomes[after])) after++;
  const [previous, next] = [outcomes[before], outcomes[after]];
  return { from: isSplice(previous) ? previous.to : 0, to: isSplice(next) ? next.from : file.lines.length };
}

/** The rest of the class or the braces that an earlier segment opens, when this one lies in them or closes them. */
function enclosingSpan(
  file: FileLines,
  outcomes: Outcome[],
  index: number,
  { lines }: Segment,
): Span | undefined {
  const [first = ''] = lines;
  const depth = indentOf(first).length + Number(isCloser(first));
  for (const outcome of outcomes.slice(Math.max(0, index - 50), index).reverse()) {
    if (!isSplice(outcome)) continue;
    for (let at = outcome.to - 1; at >= outcome.from; at--) {
      const line = file.at(at);
      if (line.trim() === '' || line.trim() === '{' || indentOf(line).length >= depth) continue;
      const to = endOfStatement(file.lines, at);
      return to > outcome.to ? { from: outcome.to, to } : undefined;
    }
  }
  return undefined;
}

function narrowed(window: Span, span: Span | undefined): Span {
  return span && span.to > window.from ? { from: window.from, to: Math.min(window.to, span.to) } : window;
}

/** First each segment alone; then the doubtful ones between their neighbours, for as long as that settles any. */
function placeSegments(file: FileLines, segments: Segment[]): Outcome[] {
  const whole = { from: 0, to: file.lines.length };
  const outcomes = segments.map((segment) => placeSegment(file, segment, whole));
  for (let hasSettled = true; hasSettled;) {
    hasSettled = false;
    segments.forEach((segment, at) => {
      if (isSplice(outcomes[at]) || outcomes[at] === 'unanchored') return;
      const window = windowOf(file, outcomes, at);
      let outcome = placeSegment(file, segment, window);
      // A class's last line, or a method, under the first line of that class.
      const isMember = isOnlyDefinitions(
        segment.lines.filter(
          (line, index) =>
            index < segment.lines.length - 1 || indentOf(line) === indentOf(segment.lines[0] ?? ''),
        ),
      );
      if (!isSplice(outcome) && isMember)
        outcome = placeSegment(file, segment, narrowed(window, enclosingSpan(file, outcomes, at, segment)));
      if (!isSplice(outcome)) return;
      outcomes[at] = outcome;
      hasSettled = true;
    });
  }
  return outcomes;
}

/** With no placeholder, lines that are missing between the first and the last may just not have been shown. */
function dropsUnseenLines(file: FileLines, { lines, above, below }: Segment, { from, to }: Splice): boolean {
  if ((above ?? below) !== undefined) return false;
  const [had, has] = [countText(file.lines.slice(from, to)), countText(lines)];
  return definitionsIn(lines).length > 0 ? had - has > 10 && had > 2 * has : had > has;
}

export function placeExcerpt(file: FileLines, lines: string[], intro: string): Splice[] | Failure {
  const shownNames = new Set(definitionsIn(lines).map(({ name }) => name));
  const segments: Segment[] = [];
  for (const segment of cutAtPlaceholders(file, lines)) {
    const pieces = cutAtSilentGaps(file, segment, shownNames, intro);
    if (isFailure(pieces)) return pieces;
    segments.push(...pieces);
  }

  const outcomes = placeSegments(file, segments);
  const splices: Splice[] = [];
  for (const [at, segment] of segments.entries()) {
    let outcome = outcomes[at] ?? 'idle';
    if (outcome === 'idle') continue;
    if (outcome === 'unanchored') {
      outcome = placeUnanchored(
        file,
        segment,
        narrowed(windowOf(file, outcomes, at), enclosingSpan(file, outcomes, at, segment)),
      );
    }
    if (isFailure(outcome)) return outcome;
    if (dropsUnseenLines(file, segment, outcome) && !saysRemoval(intro)) {
      return {
        reason: `the code at ${quoted(segment.lines)} lacks lines that the file has there, and does not say whether they go.`,
        near: [outcome],
      };
    }
    const previous = splices.at(-1);
    // Whole functions are known by their names, in any order.
    const mayMove = isOnlyDefinitions(segment.lines) || isOnlyDefinitions(previous?.lines ?? []);
    if (previous && outcome.from < previous.to && !mayMove) {
      return { reason: `the code at ${quoted(segment.lines)} is not in the file’s order.`, near: [outcome] };
    }
    splices.push(outcome);
  }
  const sorted = inOrder(splices);
  const twice = sorted.find(
    (splice, at) => at > 0 && splice.from < splice.to && clash(splice, sorted[at - 1] ?? splice),
  );
  return twice ? { reason: `it gives the code at ${quoted(twice.lines)} twice.`, near: [twice] } : sorted;
}
