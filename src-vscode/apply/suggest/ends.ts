// Besides its lines, the ends of the file tie a segment that has no placeholder on that side, and so does its function's end.
import { indentOf, isBlank, isCloser, isComment, isImport, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { anchorsOf, type Anchor, type Survey } from './anchors';
import { isShownWhole, namesakeOf, type Segment } from './segments';

/** An end of the block at that end of the file is worth a rare line of context. */
const AT_END_OF_FILE = 3;

const hasText = (line: string): boolean => !isBlank(line);

/** New lines beyond it are less odd there too, since no placeholder hides what they might replace. */
const favouring = (line: number, anchors: Anchor[]): Anchor[] =>
  anchors.map((anchor) =>
    anchor.at === line
      ? { ...anchor, cost: anchor.cost - AT_END_OF_FILE - (anchor.beyond > 0 ? 2 : 0) }
      : anchor,
  );

export function headsOf(file: FileLines, survey: Survey, window: Span): Anchor[] {
  const { lines, definitions, below, isFirst, body } = survey.segment;
  if (body) return anchorsOf(file, survey, body, 1).filter(({ at }) => at >= window.from && at < window.to);
  const [first = ''] = lines;
  const anchors = anchorsOf(file, survey, window, 1);
  const opening = definitions[0]?.from === 0 ? definitions[0] : undefined;
  // A comment that starts as a function's old one does is a new version of that one.
  const own = opening && namesakeOf(file, opening, window);
  const inPreamble = anchors.filter(
    ({ at, beyond }) => own && beyond === 0 && at >= own.from && at < own.line,
  );
  const heads = inPreamble.length > 0 ? inPreamble : anchors;
  if (!isFirst || below === undefined || heads.length === 0) return heads;

  const start = file.lines.findIndex(hasText);
  const mayStartFile =
    !opening && indentOf(first) === '' && (isImport(first) || isComment(first) || !file.holds(first));
  const isNewStart = mayStartFile && file.at(start).trimEnd() !== first.trimEnd();
  return [
    ...(isNewStart ? [{ at: start, beyond: 0, cost: -AT_END_OF_FILE }] : []),
    ...favouring(start, heads),
  ];
}

/** Where the last function of the segment ends in the file, when no bracket closes it and it is shown whole. */
function endOfUnclosed(file: FileLines, segment: Segment, window: Span): number | undefined {
  const { lines, definitions } = segment;
  const last = lines.at(-1) ?? '';
  const open = definitions.find(
    ({ line, to }) => to === lines.length && !/^\s*class\b/.test(lines[line] ?? ''),
  );
  if (!open || (isCloser(last) && indentOf(last) === open.indent)) return undefined;
  return isShownWhole(segment, open) ? namesakeOf(file, open, window)?.to : undefined;
}

export function tailsOf(file: FileLines, survey: Survey, window: Span): Anchor[] {
  const { lines, above, below, isLast, body } = survey.segment;
  let tails = anchorsOf(file, survey, window, -1);
  if (isLast && above !== undefined && !body) {
    const end = file.lines.findLastIndex(hasText);
    tails = favouring(end, tails);
    if (!file.holds(lines.at(-1) ?? '')) tails.push({ at: end, beyond: 0, cost: -1 });
  }
  const unclosed = endOfUnclosed(file, survey.segment, window);
  if (unclosed === undefined || unclosed > window.to) return tails;
  // With a placeholder after it, a line from the middle of the function may still be its anchor.
  const within =
    below === undefined ? [] : tails.filter(({ at, beyond }) => beyond === 0 && at < unclosed - 1);
  const cost = tails.reduce((least, other) => Math.min(least, other.cost), 0);
  return [...within, { at: unclosed - 1, beyond: 0, cost }];
}
