// What chips show of each block, by its id.
import type { BlockRecord } from '../port-methods';
import { keep } from './session-store';

export const remember = (record: BlockRecord): Promise<void> => keep(record.metadata.unique_block_id, record);

export const recall = (ids: string[]): Promise<Record<string, BlockRecord>> =>
  chrome.storage.session.get<Record<string, BlockRecord>>(ids);
