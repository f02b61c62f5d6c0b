import type { Item } from '../../../src-shared/protocol';
import { holdsFiles } from '../../../src-shared/source-kinds';
import type { Composer } from '../../composers/composer';
import type { PickedFile } from '../../port-methods';
import { messageIn } from '../message/blocks';
import type { DraftRange } from '../message/draft-range';
import { erase } from '../message/edit-queue';
import { askWorker } from '../tab/worker-port';
import { toast } from '../ui/toasts';

/** Those that are marked in the picker, or else those in the message. */
export function filesToSave(composer: Composer, marked: Item[]): PickedFile[] {
  const inMessage = messageIn(composer).blocks.flatMap(({ record }) =>
    record ? { ...record.metadata, source: record.source } : [],
  );
  return (marked.length ? marked : inMessage).filter(({ source }) => holdsFiles(source));
}

/** True when the query has done its job. With marks it has not, since the user may go on to insert them. */
export async function saveSet(
  composer: Composer,
  marked: Item[],
  query: DraftRange,
  name?: string,
): Promise<boolean> {
  toast(await askWorker('save_set', { files: filesToSave(composer, marked), name }));
  if (marked.length) return false;
  await erase(composer, query);
  return true;
}
