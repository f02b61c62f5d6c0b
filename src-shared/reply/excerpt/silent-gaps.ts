// A model may go from one function to the next without a word about those between them.
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { indentOf, isCloser, isImport, isTrivial, quoted, type Failure } from '../place/lines';
import { isClassHeader, type Definition } from '../place/outline';
import { saysRemoval } from '../read/wording';
import { isShownWhole, namesakeOf, segmentOf, type Segment } from './segments';

/** Two definitions that stand together in the block, or a class's first or last line beside a member. */
interface Seam {
  /** The index of the line in the segment that starts the second. */
  at: number;
  /** What lies between the two in the file. It runs backwards when they are out of order. */
  from: number;
  to: number;
  /** The definitions on its sides. */
  sides: Definition[];
}

function seamsIn(file: FileLines, { lines, definitions }: Segment): Seam[] {
  const seams: Seam[] = [];
  const open: { definition: Definition; lastKnown?: Definition }[] = [];
  const top: { lastKnown?: Definition } = {};
  const closeLast = (): void => {
    const { definition, lastKnown } = open.pop() ?? {};
    const [own, member] = [definition, lastKnown].map((other) => other && namesakeOf(file, other));
    const last = (definition?.to ?? 0) - 1;
    if (own && member && lastKnown && last >= lastKnown.to && isCloser(lines[last] ?? '')) {
      seams.push({ at: last, from: member.to, to: own.to, sides: [lastKnown] });
    }
  };
  for (const definition of definitions) {
    while ((open.at(-1)?.definition.to ?? Infinity) <= definition.line) closeLast();
    const parent = open.at(-1);
    const scope = parent ?? top;
    const own = namesakeOf(file, definition);
    const sibling = scope.lastKnown;
    const follows = sibling && namesakeOf(file, sibling);
    const lies = parent && namesakeOf(file, parent.definition);
    const isUnderImports = !parent && isImport(lines[0] ?? '');
    const from = follows?.to ?? (lies ? lies.line + 1 : isUnderImports ? 0 : undefined);
    if (own && from !== undefined)
      seams.push({
        at: definition.from,
        from,
        to: own.from,
        sides: sibling ? [sibling, definition] : [definition],
      });
    if (own) scope.lastKnown = definition;
    open.push({ definition });
  }
  while (open.length > 0) closeLast();
  return seams.sort((a, b) => a.at - b.at);
}

/** `hidden` when the functions that the seam passes over stay. Unchanged code beside it is there to show that they go. */
function meaningOf(
  file: FileLines,
  segment: Segment,
  seam: Seam,
  skipped: Definition[],
  intro: string,
): 'hidden' | 'adjacent' | 'doubtful' {
  const { lines, above, below } = segment;
  const { at, from, to, sides } = seam;
  const hasPlaceholder = (above ?? below) !== undefined;
  if (!sides.every((side) => isShownWhole(segment, side))) return 'adjacent';
  const unchanged = sides.filter(
    ({ line, to }) => findLines(file, lines.slice(line, to)).starts.length > 0,
  ).length;
  if (skipped.length === 0) {
    // A class's fields, between a method and the class's first or last line.
    const followsHeader = isClassHeader(lines.slice(0, at).findLast((line) => !isTrivial(line)) ?? '');
    const endsClass = isCloser(lines[at] ?? '') && !hasPlaceholder;
    if ((followsHeader || endsClass) && !file.lines.slice(from, to).every(isTrivial))
      return hasPlaceholder && unchanged > 0 ? 'doubtful' : 'hidden';
    const isNextFunction =
      indentOf(lines[at] ?? '') === indentOf(lines[0] ?? '') && !isCloser(lines[at] ?? '');
    return !hasPlaceholder && (to < from || isNextFunction) ? 'hidden' : 'adjacent';
  }
  if (saysRemoval(intro) && skipped.some(({ name }) => intro.includes(name.split('.').at(-1) ?? name)))
    return 'adjacent';
  if (unchanged === 2 && (hasPlaceholder || saysRemoval(intro))) return 'adjacent';
  return hasPlaceholder && (sides.length === 2 || unchanged === 1) ? 'doubtful' : 'hidden';
}

/** The segment, cut wherever it leaves out code with no placeholder. */
export function cutAtSilentGaps(
  file: FileLines,
  segment: Segment,
  isShown: (own: Definition) => boolean,
  intro: string,
): Segment[] | Failure {
  const { lines, above, below, isFirst, isLast } = segment;
  // One that starts in the middle of something quotes the file line by line.
  if (!isImport(lines[0] ?? '') && segment.definitions[0]?.from !== 0) return [segment];
  const cuts: number[] = [];
  for (const seam of seamsIn(file, segment)) {
    const skipped = file.definitionsWithin(seam).filter((own) => !isShown(own));
    const meaning = meaningOf(file, segment, seam, skipped, intro);
    if (meaning === 'hidden') cuts.push(seam.at);
    if (meaning !== 'doubtful') continue;
    const beside = quoted(lines.slice(seam.sides[0]?.line));
    return {
      reason: `it leaves out code beside ${beside} with no placeholder, so whether that goes or stays is not certain.`,
      near: [seam],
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
