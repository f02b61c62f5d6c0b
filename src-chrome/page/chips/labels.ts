// What the chips are called.
import type { PlacedBlock } from '../message/blocks';
import { tellingFolders } from '../message/names';

/** A block with no record, such as one pasted from another browser, goes by its tag. */
export const labelOf = ({ record, tag }: PlacedBlock): string => record?.metadata.label ?? tag ?? '';

/** The label after as many parent folders as tell it from its namesakes: `user/service.py`, `order/service.py`. */
export function distinctLabel(block: PlacedBlock, all: readonly PlacedBlock[]): string {
  const label = labelOf(block);
  const namesakes = all.flatMap((other) => (labelOf(other) === label && other.record?.metadata) || []);
  return block.record ? tellingFolders(block.record.metadata, namesakes) + label : label;
}
