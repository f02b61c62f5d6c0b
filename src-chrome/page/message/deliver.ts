import type { Block } from '../../../src-shared/protocol';
import type { Composer } from '../../composers/composer';
import { sitePreferences } from '../tab/site';
import { draftWith, siteMaxChars, textOf, type Batch, type Delivered } from './batch';
import { messageIn, type PlacedBlock } from './blocks';
import { chooseDelivery, joinBlocks, secondPickOf } from './choose-delivery';
import type { DraftRange } from './draft-range';
import { erase, requireRangeOfBlock } from './edit-queue';
import { acceptsLargeDraft, batchAwaitingAnswer, deliverBy } from './delivery-choices';

export interface DeliveryOptions {
  /** What the blocks replace. Without it they go in at the caret. */
  range?: DraftRange;
  attach?: boolean;
}

/** Makes one batch of the blocks and any that are waiting for an answer, and sends it on its way. */
function deliverBatch(composer: Composer, blocks: Block[], options: DeliveryOptions): Promise<Delivered> {
  const { thresholdKB, whenLarge } = sitePreferences();
  const waiting = batchAwaitingAnswer();
  const batch: Batch = {
    composer,
    blocks: joinBlocks(waiting?.blocks ?? [], blocks),
    range: options.range,
    maxBytes: Math.min(thresholdKB * 1024, siteMaxChars()),
    splitId: waiting?.splitId,
  };
  const text = textOf(batch.blocks);
  const choice = chooseDelivery({
    // After "Insert anyway" the draft's size is settled, and only a block that is large by itself asks again.
    textToFit: acceptsLargeDraft(composer) ? text : draftWith(batch, text),
    siteMaxChars: siteMaxChars(),
    thresholdKB,
    whenLarge,
    wantsAttachment: !!options.attach,
    isQuestionOpen: !!waiting,
  });
  return deliverBy(choice, batch);
}

/** Puts a block in the place of an old one, or at the caret when that has been sent or deleted. */
export async function replaceBlock(composer: Composer, oldId: string, block: Block): Promise<Delivered> {
  const range = composer.read().includes(oldId) ? requireRangeOfBlock(composer, oldId) : undefined;
  return deliverBatch(composer, [block], { range });
}

/** An attached block is never replaced, since only the site can remove its file. */
function blockReplacedBy(composer: Composer, { source, metadata }: Block): PlacedBlock | undefined {
  if (secondPickOf(source) !== 'replace') return undefined;
  const earlier = messageIn(composer).find(metadata);
  return earlier?.attachment ? undefined : earlier;
}

export async function deliver(
  composer: Composer,
  blocks: Block[],
  options: DeliveryOptions = {},
): Promise<Delivered> {
  const newBlocks: Block[] = [];
  let lastReplacement: Delivered;
  for (const block of blocks) {
    const earlier = options.attach ? undefined : blockReplacedBy(composer, block);
    if (earlier) lastReplacement = await replaceBlock(composer, earlier.id, block);
    else newBlocks.push(block);
  }
  if (newBlocks.length) {
    const range = options.range ?? batchAwaitingAnswer()?.range;
    return deliverBatch(composer, newBlocks, { ...options, range });
  }
  // Every block took an older one's place, so nothing has replaced the `@query`.
  await erase(composer, options.range);
  return lastReplacement;
}
