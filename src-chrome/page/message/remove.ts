import type { Composer } from '../../composers/composer';
import { toast } from '../ui/toasts';
import { messageIn, type PlacedBlock } from './blocks';
import { eraseBlock } from './edit-queue';
import { noteBlockRemoved } from './pending-parts';

/** Takes a block out of the draft. Only the site can remove an attached file, so that is merely forgotten. */
export async function removeBlock(composer: Composer, block: PlacedBlock): Promise<void> {
  if (block.attachment) {
    toast(`To take ${block.attachment.name} out of the message, remove it with the site’s own button.`);
    messageIn(composer).forgetAttachment(block);
  } else {
    await eraseBlock(composer, block.id);
  }
  noteBlockRemoved(composer, block.id);
}
