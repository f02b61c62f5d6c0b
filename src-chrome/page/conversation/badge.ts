import type { Item } from '../../../src-shared/protocol';
import type { SentList } from '../../port-methods';
import { identityKey } from '../tab/items';

export function sentBadgeOf(item: Item, sent?: SentList): string | undefined {
  const status = sent?.statuses[identityKey(item)];
  return status === 'changed' ? 'changed since sent' : status;
}
