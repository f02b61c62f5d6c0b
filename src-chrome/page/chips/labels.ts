// What the chips are called, and how many of them fit in the strip.
import type { PlacedBlock } from '../message/blocks';

/** A block with no record, such as one pasted from another browser, goes by its tag. */
export const labelOf = ({ record, tag }: PlacedBlock): string => record?.metadata.label ?? tag ?? '';

/** Outermost first, starting with the workspace folder. */
function parentsOf({ record }: PlacedBlock): string[] {
  if (!record) return [];
  const { workspaceFolderName, path = '' } = record.metadata;
  const names = [workspaceFolderName ?? '', ...path.split('/')].filter(Boolean);
  return names.slice(0, -1);
}

/** The label after as many parent folders as tell it from its namesakes: `user/service.py`, `order/service.py`. */
export function distinctLabel(block: PlacedBlock, all: readonly PlacedBlock[]): string {
  const label = labelOf(block);
  const parents = parentsOf(block);
  const parentsOfNamesakes = all
    .filter((other) => labelOf(other) === label)
    .map(parentsOf)
    .filter((others) => others.join('/') !== parents.join('/'));
  if (!parentsOfNamesakes.length) return label;

  const isAmbiguous = (depth: number): boolean =>
    parentsOfNamesakes.some((others) => others.slice(-depth).join('/') === parents.slice(-depth).join('/'));
  let depth = 1;
  while (depth < parents.length && isAmbiguous(depth)) depth++;
  return [...parents.slice(-depth), label].join('/');
}

const MAX_CHIPS = 4;
// The room that each part of the strip needs, in CSS pixels. A chip shortens its label to fit.
const CHIP_WIDTH = 150;
const TOTAL_WIDTH = 100;
const COUNT_WIDTH = 190;
const NEXT_PART_WIDTH = 230;

/** How many chips show: one for each block, or else as many as fit beside the count that the rest fold into. */
export function chipsToShow(blocks: number, stripWidth: number, offersPart: boolean): number {
  const room = stripWidth - (offersPart ? NEXT_PART_WIDTH : 0);
  const fitting = (taken: number): number => Math.max(Math.floor((room - taken) / CHIP_WIDTH), 0);
  const allFit = blocks <= 1 || blocks <= Math.min(fitting(TOTAL_WIDTH), MAX_CHIPS);
  return allFit ? blocks : Math.min(fitting(COUNT_WIDTH), MAX_CHIPS - 1);
}
