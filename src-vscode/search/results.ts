import { MAX_RESULTS, type Item } from '../../src-shared/protocol';

/** The best of `items`, each once. */
export function bestOf(items: Item[]): Item[] {
  const byId = new Map<string, Item>();
  for (const item of items.toSorted((a, b) => b.score - a.score)) {
    if (!byId.has(item.content_source_id)) byId.set(item.content_source_id, item);
  }
  return [...byId.values()].slice(0, MAX_RESULTS);
}
