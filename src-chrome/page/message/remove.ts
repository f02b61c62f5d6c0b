import type { Composer } from '../../composers/composer';
import { toast } from '../ui/toasts';
import { messageIn, type PlacedBlock } from './blocks';
import { eraseBlock } from './edit-queue';
import { splitOfBlock } from './pending-parts';

/** Takes a block out of the draft. Only the site can remove an attached file, so that is merely forgotten. */
export async function removeBlock(composer: Composer, block: PlacedBlock): Promise<void> {
  const message = messageIn(composer);
  if (block.attachment) {
    toast(`To take ${block.attachment.name} out of the message, remove it with the site’s own button.`);
    message.forgetAttachment(block);
  } else {
    await eraseBlock(composer, block.id);
  }
  message.refresh();
  const split = splitOfBlock(block.id);
  if (!split) return;
  toast(
    `Part ${split.next + 1} of ${split.title} has not been sent, so it is offered again. No part is lost.`,
  );
}

/** The last goes first, so that the caret ends where the blocks began. */
export async function removeAllBlocks(composer: Composer, onError: (error: unknown) => void): Promise<void> {
  for (const block of messageIn(composer).blocks.toReversed())
    await removeBlock(composer, block).catch(onError);
}
