// What an open picker asks VS Code besides its query: which windows there are, and estimates.
import type { Item } from '../../../src-shared/protocol';
import { FIND, MAX_QUESTION_CHARS } from '../../../src-shared/query';
import { isLive } from '../../../src-shared/source-kinds';
import { roughTokens } from '../../../src-shared/text';
import { identityKey } from '../../port-methods';
import { wordsAround } from '../message/draft-ranges';
import type { TypedQuery } from '../message/names';
import { MAX_PATHS } from '../reply/mentions';
import { askWindow, findWindows, type ConnectedWindows } from '../tab/ask-windows';
import { withoutRepeats } from '../tab/items';
import { childOf } from '../tab/lifetime';
import type { Row } from '../ui/list';
import type { RenderedRow } from '../ui/list-panel';

const RECHECK_MS = 1000;

/** Changes when the picker could show something else, and not when a window merely gets the focus. */
function signatureOf({ windows, problem }: ConnectedWindows): string {
  const each = windows.map(({ windowId, trusted, folders }) =>
    [windowId, trusted, ...folders.map(({ uri }) => uri)].join(),
  );
  return [problem, ...each.sort()].join('\n');
}

/** True while the user has yet to start VS Code, open a folder or trust it, which they may do at any moment. */
const isLacking = ({ windows }: ConnectedWindows): boolean =>
  !windows.length || windows.some(({ trusted, folders }) => !trusted || !folders.length);

/** Keeps an open picker's windows up to date. It asks again while something is wrong, and when told to. */
export class WindowWatcher {
  /** Counting those that have yet to answer. */
  areSeveral = false;
  private request?: AbortController;
  private signature?: string;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly pickerLife: AbortSignal,
    private readonly onChange: (connected: ConnectedWindows) => void,
  ) {}

  /** Reports the answer, even if nothing has changed. */
  checkNow(): void {
    this.signature = undefined;
    this.check();
  }

  checkSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), RECHECK_MS);
  }

  /** Reports the answer if it differs from the last. */
  check(): void {
    clearTimeout(this.timer);
    if (this.pickerLife.aborted) return;
    if (document.hidden && this.signature !== undefined) {
      const once = { once: true, signal: this.pickerLife };
      return document.addEventListener('visibilitychange', () => this.check(), once);
    }
    this.request?.abort();
    this.request = childOf(this.pickerLife);
    const { signal } = this.request;
    const isRecheck = this.signature !== undefined;
    void findWindows(signal, (connected, isComplete) => {
      // A recheck waits for every window, or a slow one would drop out of the list each time.
      if (signal.aborted || (isRecheck && !isComplete)) return;
      if (isComplete && isLacking(connected)) this.checkSoon();
      this.areSeveral = !isComplete || connected.windows.length > 1;
      const signature = signatureOf(connected);
      if (signature === this.signature) return;
      this.signature = signature;
      this.onChange(connected);
    });
  }
}

/** What follows `find:`, or else the words that are already in the draft. Of a long text, its start and its end. */
export function questionFor(range: TypedQuery, query = FIND): string {
  const text = query.slice(FIND.length).trim() || wordsAround(range);
  const half = MAX_QUESTION_CHARS / 2;
  return text.length > MAX_QUESTION_CHARS ? text.slice(0, half) + text.slice(-half) : text;
}

/** Estimates are asked for only once the list has come to rest, so they never compete with a search. */
const REST_MS = 150;

/** `estimate_tokens` counts a whole file or folder, which would be wrong for a snippet. */
const canBeSized = ({ source: { kind }, tokens }: Item, { isSized }: Row): boolean =>
  tokens !== undefined || kind === 'file' || kind === 'folder' || (!!isSized && isLive(kind));

function isInView(element: HTMLElement, view: DOMRect): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > view.top && top < view.bottom;
}

/** The token estimates on the rows of one picker. A row of several items has their sum. */
export class RowEstimates {
  /** By identity. `null` means that VS Code has no estimate, so that it is not asked again. */
  private readonly known = new Map<string, number | null>();
  private rows: { items: Item[]; element: HTMLElement }[] = [];
  /** Ends when the list is drawn again. */
  private drawing?: AbortController;
  private restTimer?: ReturnType<typeof setTimeout>;

  /** Fills in the rows that are in view, now and as `box` scrolls, until the next call or the end of `pickerLife`. */
  follow(box: HTMLElement, rendered: RenderedRow[], pickerLife: AbortSignal): void {
    this.drawing?.abort();
    this.drawing = childOf(pickerLife);
    const { signal } = this.drawing;
    this.rows = rendered.flatMap(({ row, element }) =>
      row.items?.every((item) => canBeSized(item, row)) ? { items: row.items, element } : [],
    );
    const askAtRest = (): void => {
      clearTimeout(this.restTimer);
      this.restTimer = setTimeout(() => this.askForRowsInView(box, signal), REST_MS);
    };
    this.fillIn();
    askAtRest();
    box.addEventListener('scroll', askAtRest, { signal });
  }

  private fillIn(): void {
    for (const { items, element } of this.rows) {
      const sizes = items.map((item) => item.tokens ?? this.known.get(identityKey(item)));
      if (!sizes.every((tokens) => typeof tokens === 'number')) continue;
      element.querySelector('.size')?.replaceChildren(roughTokens(sizes.reduce((sum, one) => sum + one, 0)));
    }
  }

  private askForRowsInView(box: HTMLElement, signal: AbortSignal): void {
    if (signal.aborted) return;
    const view = box.getBoundingClientRect();
    const inView = this.rows.filter(({ element }) => isInView(element, view)).flatMap(({ items }) => items);
    const wanted = withoutRepeats(inView, identityKey)
      .filter((item) => item.tokens === undefined && !this.known.has(identityKey(item)))
      .slice(0, MAX_PATHS);
    for (const windowId of new Set(wanted.map((item) => item.windowId))) {
      const items = wanted.filter((item) => item.windowId === windowId);
      // A row is of use without its estimate, so a failure is not shown.
      this.askFor(windowId, items, signal).catch(() => undefined);
    }
  }

  private async askFor(windowId: string, items: Item[], signal: AbortSignal): Promise<void> {
    const uris = items.map((item) => item.content_source_id);
    const { tokens } = await askWindow(windowId, 'estimate_tokens', { uris }, { signal });
    items.forEach((item, index) => this.known.set(identityKey(item), tokens[index] ?? null));
    this.fillIn();
  }
}
