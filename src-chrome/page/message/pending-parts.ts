import type { Composer } from '../../composers/composer';
import { messageIn, subscribeToMessages, type Message } from './blocks';
import {
  afterBlockRemoved,
  afterPartInserted,
  NO_PENDING_PARTS,
  splitToOffer,
  withOrphansMovedTo,
  withoutSplit,
  withSplit,
  type PendingParts,
  type Split,
} from './splits';

/** One for the whole tab, since parts outlive the composer that they began in. */
let pending = NO_PENDING_PARTS;

function update(composer: Composer, state: PendingParts): void {
  pending = state;
  messageIn(composer).refresh();
}

/** For a split whose first part has to wait until the blocks in the draft have been sent. */
export function queueSplit(split: Split, blockIdsInDraft: string[]): void {
  update(split.composer, withSplit(pending, split, blockIdsInDraft));
}

export function notePartInserted(split: Split): void {
  update(split.composer, afterPartInserted(pending, split));
}

export function noteBlockRemoved(composer: Composer, blockId: string): void {
  update(composer, afterBlockRemoved(pending, blockId));
}

export function dropSplit(composer: Composer, id: symbol): void {
  update(composer, withoutSplit(pending, id));
}

/** From now on, a message that is refreshed takes over the splits whose composer has left the page. */
export function keepPartsWithComposer(): void {
  subscribeToMessages(({ composer }) => {
    pending = withOrphansMovedTo(pending, composer);
  });
}

/** The split whose next part this message offers. */
export function splitOfferedIn({ composer, blocks }: Message): Split | undefined {
  const blockIds = blocks.map(({ id }) => id);
  return splitToOffer(pending, composer, blockIds);
}
