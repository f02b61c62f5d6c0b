import { roughly } from '../../../src-shared/text';
import { askWindow } from '../tab/worker-port';
import { keyOf, type Row } from '../ui/rows';

/** Sizes are asked for only once the list has come to rest, so they never compete with a search. */
const REST_MS = 150;

/** Fills in token estimates for the file and folder rows in view, now and as the list scrolls. */
export function showSizes(
  box: HTMLElement,
  rows: Row[],
  elements: HTMLElement[],
  known: Map<string, number | null>,
  signal: AbortSignal,
): void {
  const sized = rows.flatMap(({ items = [] }, index) => {
    const [item] = items;
    const element = elements[index];
    const hasSize = items.length === 1 && /^(file|folder)$/.test(item?.source.kind ?? '');
    return item && element && hasSize ? [{ item, element }] : [];
  });
  const fill = (): void => {
    for (const { item, element } of sized) {
      const tokens = known.get(keyOf(item));
      if (typeof tokens === 'number') element.lastElementChild?.replaceChildren(`${roughly(tokens)} tokens`);
    }
  };
  const ask = (): void => {
    const view = box.getBoundingClientRect();
    const wanted = sized.filter(({ item, element }) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > view.top && top < view.bottom && !known.has(keyOf(item));
    });
    for (const windowId of new Set(wanted.map(({ item }) => item.windowId))) {
      const items = wanted.map(({ item }) => item).filter((item) => item.windowId === windowId);
      askWindow(windowId, 'estimate_tokens', { uris: items.map(({ uri = '' }) => uri) }, { signal }).then(
        ({ tokens }) => {
          items.forEach((item, index) => known.set(keyOf(item), tokens[index] ?? null));
          fill();
        },
        () => undefined,
      );
    }
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || ask(), REST_MS);
  };
  fill();
  soon();
  box.addEventListener('scroll', soon);
}
