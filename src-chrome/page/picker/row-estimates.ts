import type { Item } from '../../../src-shared/protocol';
import { roughTokens } from '../../../src-shared/text';
import { askWindow } from '../tab/ask-windows';
import { identityKey } from '../tab/items';
import { childOf } from '../tab/lifetime';
import { onlyItemOf } from '../ui/list';
import type { RenderedRow } from '../ui/render-list';

/** Estimates are asked for only once the list has come to rest, so they never compete with a search. */
const REST_MS = 150;

interface ItemOnScreen {
  item: Item;
  element: HTMLElement;
}

/** `estimate_tokens` takes a URI, and answers for all that is there. */
const isWholeUri = ({ source }: Item): boolean => source.kind === 'file' || source.kind === 'folder';

function isInView(element: HTMLElement, view: DOMRect): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > view.top && top < view.bottom;
}

/** The token estimates on the file and folder rows of one picker. */
export class RowEstimates {
  /** By identity. `null` means that VS Code has no estimate, so that it is not asked again. */
  readonly #known = new Map<string, number | null>();
  #rows: ItemOnScreen[] = [];
  /** Ends when the list is drawn again. */
  #drawing?: AbortController;
  #restTimer?: ReturnType<typeof setTimeout>;

  /** Fills in the rows that are in view, now and as `box` scrolls, until the next call or the end of `pickerLife`. */
  follow(box: HTMLElement, rendered: RenderedRow[], pickerLife: AbortSignal): void {
    this.#drawing?.abort();
    this.#drawing = childOf(pickerLife);
    const { signal } = this.#drawing;
    this.#rows = rendered.flatMap(({ row, element }) => {
      const item = onlyItemOf(row);
      return item && isWholeUri(item) ? [{ item, element }] : [];
    });
    const askAtRest = (): void => {
      clearTimeout(this.#restTimer);
      this.#restTimer = setTimeout(() => this.#askForRowsInView(box, signal), REST_MS);
    };
    this.#fillIn();
    askAtRest();
    box.addEventListener('scroll', askAtRest, { signal });
  }

  #fillIn(): void {
    for (const { item, element } of this.#rows) {
      const tokens = this.#known.get(identityKey(item));
      if (typeof tokens !== 'number') continue;
      element.querySelector('.size')?.replaceChildren(roughTokens(tokens));
    }
  }

  #askForRowsInView(box: HTMLElement, signal: AbortSignal): void {
    if (signal.aborted) return;
    const view = box.getBoundingClientRect();
    const wanted = this.#rows
      .filter(({ item, element }) => !this.#known.has(identityKey(item)) && isInView(element, view))
      .map(({ item }) => item);
    for (const windowId of new Set(wanted.map((item) => item.windowId))) {
      const items = wanted.filter((item) => item.windowId === windowId);
      // A row is of use without its estimate, so a failure is not shown.
      this.#askFor(windowId, items, signal).catch(() => undefined);
    }
  }

  async #askFor(windowId: string, items: Item[], signal: AbortSignal): Promise<void> {
    const uris = items.map(({ uri }) => uri ?? '');
    const { tokens } = await askWindow(windowId, 'estimate_tokens', { uris }, { signal });
    items.forEach((item, index) => this.#known.set(identityKey(item), tokens[index] ?? null));
    this.#fillIn();
  }
}
