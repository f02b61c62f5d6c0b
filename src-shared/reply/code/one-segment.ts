// Decides which lines of a file one segment takes the place of.
import { isBlank } from '../read/edit';
import { candidatesFor, placesIn, type Candidate } from './anchors';
import type { FileLines } from '../place/file-lines';
import { findLines, isLineAt } from '../place/find-lines';
import { countText, indentOf, isCloser, quoted, type Failure, type Span, type Splice } from '../place/lines';
import { isShownWhole, mayReplaceHidden, partsOf, type Parts } from './open-ends';
import { definitionsIn, nameDefinedBy, type Definition } from '../place/outline';
import { namesakeOf, type Segment } from './segments';

/** `unanchored` has no line in the file. `idle` changes nothing, wherever it stands. Either may be said of a smaller window. */
export type Outcome = Splice | Failure | 'unanchored' | 'idle';

/** A place elsewhere must score this much less: one more matching line at an end. */
const MARGIN = 1.9;
/** The same place with another end must: it would drop some three more lines, with nothing to show for it. */
const MARGIN_AT_AN_END = 0.5;

/** The last function of the segment, when nothing closes it and yet it is shown to its end. */
function unclosedFunction(
  file: FileLines,
  segment: Segment,
): { own: Definition; shown: Definition } | undefined {
  const { lines, below } = segment;
  const last = lines.at(-1) ?? '';
  const reachingEnd = definitionsIn(lines).filter(({ to }) => to === lines.length);
  const shown = reachingEnd.find(({ line }) => !/^\s*class\b/.test(lines[line] ?? ''));
  const own = shown && namesakeOf(file, shown);
  if (!shown || !own || (isCloser(last) && indentOf(last) === shown.indent) || !isShownWhole(segment, shown))
    return undefined;
  // Where a placeholder follows a line from the middle of the function, it stands for the rest of that.
  const isOwnLine = file
    .placesOf(last)
    .some((at) => at >= own.line && at < own.to && isLineAt(file, at, last));
  return below !== undefined && isOwnLine ? undefined : { own, shown };
}

/** A comment or a decorator above a function takes the place of the one of its kind that is there. */
function startOfOldPreamble(file: FileLines, head: string[], line: number): number | undefined {
  const [own] = file.definitionsWithin({ from: line, to: line + 1 });
  if (!own) return undefined;
  const kindOf = (text: string): string | undefined =>
    /^\s*(?:@[\w.]+|#\[\w+|\/\*|\/\/|#|--)/.exec(text)?.[0];
  const kind = kindOf(head[0] ?? '');
  const at = file.lines
    .slice(own.from, line)
    .findIndex((text) => kind !== undefined && kindOf(text) === kind);
  if (at < 0 || head.some(isBlank)) return undefined;
  const decorators = (lines: string[]): number => lines.filter((text) => /^\s*(?:@|#\[)/.test(text)).length;
  return decorators(file.lines.slice(own.from + at, line)) > decorators(head) ? undefined : own.from + at;
}

/** Where the span starts once the new lines at its head are counted in. Nothing when that is not certain. */
function startWith(file: FileLines, head: string[], from: number, window: Span): number | undefined {
  if (head.length === 0) return from;
  const preamble = startOfOldPreamble(file, head, from);
  if (preamble !== undefined) return preamble;
  // The body of a function is anchored, under a first line with a new name.
  const isHeader = (line = ''): boolean => nameDefinedBy(line) !== undefined && /[{:]$/.test(line);
  if (head.length === 1 && isHeader(head[0]) && isHeader(file.at(from - 1))) return from - 1;
  return mayReplaceHidden(file, head, from, -1, window) ? undefined : from;
}

function rivalsOf([best, ...others]: Candidate[]): Candidate[] {
  if (!best) return [];
  const isSamePlace = ({ from, to }: Span): boolean => from === best.from || to === best.to;
  return others.filter(
    (other) => best.score - other.score < (isSamePlace(other) ? MARGIN_AT_AN_END : MARGIN),
  );
}

function spliceOf(
  file: FileLines,
  segment: Segment,
  { head, tail }: Parts,
  span: Span,
  window: Span,
): Splice | Failure {
  const near = [span];
  const from = startWith(file, head, span.from, window);
  const doubted =
    from === undefined ? head : mayReplaceHidden(file, tail, span.to, 1, window) ? tail : undefined;
  if (from === undefined || doubted) {
    return {
      reason: `${quoted(doubted ?? [])} may be new, or may replace a line that the reply does not show. It needs lines of the file around it.`,
      near,
    };
  }
  const [had, has] = [countText(file.lines.slice(from, span.to)), countText(segment.lines)];
  if (had - has > 30 && had > 3 * has) {
    return {
      reason: `the code at ${quoted(segment.lines)} would drop ${had - has} lines without a word about them.`,
      near,
    };
  }
  return { from, to: span.to, lines: segment.lines };
}

export function placeSegment(file: FileLines, segment: Segment, window: Span): Outcome {
  const { lines } = segment;
  const parts = partsOf(file, segment, window);
  if (parts.core.length === 0) return 'unanchored';
  const unclosed = unclosedFunction(file, segment);
  if (unclosed) {
    parts.core = [...parts.core, ...parts.tail];
    parts.tail = [];
  }
  const end =
    unclosed &&
    ((from: number) =>
      from <= unclosed.own.line && unclosed.own.to <= window.to ? unclosed.own.to : undefined);
  const candidates = candidatesFor(file, parts.core, window, end);
  const [best] = candidates;
  const rivals = rivalsOf(candidates);
  if (best && rivals.length === 0) return spliceOf(file, segment, parts, best, window);
  if (findLines(file, lines).starts.length > 0) return 'idle';
  const near = best
    ? [best, ...rivals].slice(0, 5)
    : placesIn(file, parts.core, 0, window)
        .slice(0, 5)
        .map((from) => ({ from, to: from + lines.length }));
  return {
    reason: `the code at ${quoted(lines)} fits more than one place, or none. It needs more lines of the file around it.`,
    near,
  };
}
