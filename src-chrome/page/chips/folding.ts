// How many chips a strip has room for. Lengths are in CSS pixels, and a chip shortens its label to fit.

const MAX_CHIPS = 4;
const CHIP_WIDTH = 150;
const TOTAL_WIDTH = 100;
const COUNT_WIDTH = 190;
const NEXT_PART_WIDTH = 230;

/** All of the blocks, or else those that fit beside their count. */
export function chipsToShow(blocks: number, stripWidth: number, offersPart: boolean): number {
  const room = stripWidth - (offersPart ? NEXT_PART_WIDTH : 0);
  const fitting = (taken: number): number => Math.max(Math.floor((room - taken) / CHIP_WIDTH), 0);
  const allFit = blocks <= 1 || blocks <= Math.min(fitting(TOTAL_WIDTH), MAX_CHIPS);
  return allFit ? blocks : Math.min(fitting(COUNT_WIDTH), MAX_CHIPS - 1);
}
