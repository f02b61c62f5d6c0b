// Cuts a block into segments: the stretches that follow each other in the file with nothing left out between them.
import { isBlank } from '../read/edit';
import { saysRemoval } from '../read/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { indentOf, isCloser, isImport, quoted, type Failure } from '../place/lines';
import { definitionsIn, type Definition } from '../place/outline';
import { isPlaceholder } from '../place/placeholders';

export interface Segment {
  /** The first and the last are not blank. */
  lines: string[];
  blanksBefore: number;
  blanksAfter: number;
  /** The placeholders on either side, where the reply has one. */
  above?: string;
  below?: string;
}

function segmentOf(lines: string[], above?: string, below?: string): Segment[] {
  const first = lines.findIndex((line) => !isBlank(line));
  const end = lines.findLastIndex((line) => !isBlank(line)) + 1;
  if (first < 0) return [];
  return [
    { lines: lines.slice(first, end), blanksBefore: first, blanksAfter: lines.length - end, above, below },
  ];
}

export function cutAtPlaceholders(file: FileLines, lines: string[]): Segment[] {
  const cuts = lines.flatMap((_, at) => (isPlaceholder(file, lines, at) ? [at] : []));
  return [-1, ...cuts].flatMap((cut, nth) => {
    const next = cuts[nth] ?? lines.length;
    return segmentOf(lines.slice(cut + 1, next), lines[cut], lines[next]);
  });
}

/** The file's definition of the same name and depth, if it has just one. */
export function namesakeOf(file: FileLines, { name, indent }: Definition): Definition | undefined {
  const [only, another] = file.definitionsOf(name).filter((other) => other.indent === indent);
  return another ? undefined : only;
}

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

function seamsIn(file: FileLines, lines: string[]): Seam[] {
  const definitions = definitionsIn(lines);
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

/**
 * Cuts again where the model went from one function to the next without a word about those between. Unchanged
 * functions on both sides are there to show that those go, and a sentence can say so too.
 */
export function cutAtSilentGaps(
  file: FileLines,
  segment: Segment,
  shownNames: Set<string>,
  intro: string,
): Segment[] | Failure {
  const { lines, above, below } = segment;
  const isUnchanged = ({ line, to }: Definition): boolean =>
    findLines(file, lines.slice(line, to)).starts.length > 0;
  const cuts: number[] = [];
  for (const { at, from, to, sides } of seamsIn(file, lines)) {
    const skipped = file.definitionsWithin({ from, to }).filter(({ name }) => !shownNames.has(name));
    const [first] = skipped;
    const unchanged = first ? sides.filter(isUnchanged).length : 0;
    const isSaidToGo =
      !!first &&
      saysRemoval(intro) &&
      skipped.some(({ name }) => intro.includes(name.split('.').at(-1) ?? name));
    if (isSaidToGo || unchanged === 2) continue;
    if (first && unchanged === 1 && sides.length === 2 && (above ?? below) !== undefined) {
      return {
        reason: `it leaves out what follows ${quoted(lines.slice(sides[0]?.line))} with no placeholder, so whether that goes or stays is not certain.`,
      };
    }
    const isBare =
      (above ?? below) === undefined &&
      indentOf(lines[at] ?? '') === indentOf(lines[0] ?? '') &&
      !isCloser(lines[at] ?? '');
    if (first || to < from || isBare || (from === 0 && file.definitionsWithin({ from, to }).length > 0))
      cuts.push(at);
  }
  if (cuts.length === 0) return [segment];
  const pieces = [0, ...cuts].flatMap((cut, nth) =>
    segmentOf(
      lines.slice(cut, cuts[nth]),
      nth === 0 ? above : undefined,
      nth === cuts.length ? below : undefined,
    ),
  );
  return pieces;
}
