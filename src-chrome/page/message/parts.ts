// Makes blocks of the slices that split.ts cuts. It is a file of its own so that the page loads none of the cutting.

import type { Slice } from '../../../src-shared/block/split';
import type { Block } from '../../../src-shared/protocol';

/** A slice with the metadata and report of its block. Its label ends in its part's number. */
export interface BlockInPart extends Block {
  /** The label without that number, for when the part is split again. */
  wholeLabel: string;
}

export type Part = BlockInPart[];

/** `parts` are what `sliceBlocks` has made of the blocks' texts. */
export function labelParts(blocks: (Block | BlockInPart)[], parts: Slice[][]): Part[] {
  return parts.map((slices, index) =>
    slices.map(({ from, id, text, tokens }): BlockInPart => {
      const whole = blocks[from]!;
      const wholeLabel = 'wholeLabel' in whole ? whole.wholeLabel : whole.metadata.label;
      const label = `${wholeLabel} (part ${index + 1} of ${parts.length})`;
      const metadata = { ...whole.metadata, unique_block_id: id, label };
      return { ...whole, metadata, wholeLabel, text, tokens };
    }),
  );
}
