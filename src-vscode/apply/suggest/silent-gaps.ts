// A model may go from the imports to one function, or from that to the next, without a word about what lies between.
import { countText, isImport, quoted, type Unplaced } from '../../text/lines';
import { saysRemovalOf } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { gapsIn, type Gap } from './find-gaps';
import { segmentOf, type Segment } from './segments';

/** A deletion is shown with up to this many lines on either side. */
const CONTEXT_LINES = 4;

/** A few unchanged lines on both sides are there to show that the lines between them go. */
function fateOf(file: FileLines, segment: Segment, gap: Gap, intro: string): 'stays' | 'goes' | 'doubtful' {
  const { lines, above, below, isFirst } = segment;
  if (saysRemovalOf(intro, file.lines.slice(gap.from, gap.to), lines)) return 'goes';
  if ((above ?? below) === undefined) return 'stays';
  const shownLines = gap.sides.map(({ shown }) => lines.slice(shown.line, shown.to));
  const areUnchanged = shownLines.every((own) => findLines(file, own).starts.length > 0);
  const isOnlyContext = areUnchanged && shownLines.every((own) => countText(own) <= CONTEXT_LINES);
  // Only the top of the file, or the first lines of what it lies in, come before it.
  const followsHead = isFirst && gap.sides.length === 1 && gap.sides[0]?.shown.from === gap.at;
  // A class's first line, over a placeholder, is shown to say where that is.
  const isOnlyHeader = countText(shownLines[0] ?? []) < CONTEXT_LINES - 1;
  if (followsHead && (!areUnchanged || isOnlyHeader)) return 'stays';
  return isOnlyContext && !followsHead ? 'goes' : 'doubtful';
}

/** The segment, cut wherever it leaves out code with no placeholder. `block` holds the keys of all the block's lines. */
export function cutAtSilentGaps(
  file: FileLines,
  segment: Segment,
  block: Set<string>,
  intro: string,
): Segment[] | Unplaced {
  const { lines, above, below, isFirst, isLast } = segment;
  // One that starts in the middle of something quotes the file line by line.
  const lead = lines.slice(0, segment.definitions[0]?.from);
  if (above !== undefined && countText(lead) > 1 && !isImport(lines[0] ?? '')) return [segment];
  const cuts: number[] = [];
  for (const gap of gapsIn(file, segment, block)) {
    const fate = gap.from === gap.to ? 'stays' : fateOf(file, segment, gap, intro);
    if (fate === 'stays' && cuts.at(-1) !== gap.at) cuts.push(gap.at);
    if (fate !== 'doubtful') continue;
    const beside = quoted(lines.slice(gap.sides[0]?.shown.line));
    return {
      reason: `it leaves out code beside ${beside} with no placeholder, so whether that goes or stays is not certain.`,
      near: [gap],
    };
  }
  if (cuts.length === 0) return [segment];
  return [0, ...cuts].flatMap((cut, nth) =>
    segmentOf(lines.slice(cut, cuts[nth]), {
      ...(nth === 0 ? { above, isFirst } : { isFirst: false }),
      ...(nth === cuts.length ? { below, isLast } : { isLast: false }),
    }),
  );
}
