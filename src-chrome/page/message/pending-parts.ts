import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { conversations } from '../conversation/current-conversation';
import { messageIn, subscribeToMessages, type Message } from './blocks';
import { onSent } from './sends';
import { afterReturn, afterSend, splitHolding, splitToOffer, withSplit, type Split } from './splits';

/** Oldest first. One list for the whole tab, since parts outlive the composer that they began in. */
let splits: Split[] = [];

export function addSplit(split: Split): void {
  splits = withSplit(splits, split);
  messageIn(split.composer).refresh();
}

export function dropSplit(composer: Composer, id: symbol): void {
  splits = splits.filter((split) => split.id !== id);
  messageIn(composer).refresh();
}

export function trackParts(): void {
  onSent(({ conversation, blocks }) => {
    const ids = blocks.map(({ id }) => id);
    splits = afterSend(splits, conversation, ids);
  });
  subscribeToMessages(({ composer, blocks }) => {
    const ids = blocks.map(({ id }) => id);
    splits = splits
      // A site may replace its composer with each message, so splits whose composer has gone move to this one.
      .map((split) => (isOnPage(split.composer.element) ? split : { ...split, composer }))
      .map((split) => (split.composer === composer ? afterReturn(split, ids) : split));
  });
}

/** The split whose next part this message offers. */
export function splitOfferedIn({ composer, blocks }: Message): Split | undefined {
  const own = splits.filter((split) => split.composer === composer);
  const blockIds = blocks.map(({ id }) => id);
  return splitToOffer(own, conversations.current, blockIds);
}

/** The split whose unsent part holds a block. */
export const splitOfBlock = (id: string): Split | undefined => splitHolding(splits, id);
