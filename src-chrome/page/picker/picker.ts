import type { Item, Workspace } from '../../../src-shared/protocol';
import { searchesContents } from '../../../src-shared/search/query';
import { sleep } from '../../../src-shared/time';
import { addItems } from '../message/add';
import { chipsOf } from '../message/blocks';
import { findMentioned } from '../reply/mentioned-items';
import { askAll, watchWindows } from '../tab/ask-windows';
import { childOf, listen, onAbort } from '../tab/lifetime';
import { askWindow } from '../tab/worker-port';
import type { Action } from '../ui/keys';
import { isOurs, isShowing, report, toast } from '../ui/layer';
import { Panel } from '../ui/list-panel';
import type { List } from '../ui/rows';
import { browseList, menuList, searchList, type Ways } from './menu';
import type { Typing } from './trigger';

const DEBOUNCE_MS = 15;
const CONTENTS_DEBOUNCE_MS = 120;
/** A longer wait than this is shown, lest the picker seem dead. */
const SLOW_MS = 400;
/** When one window has found nothing, Enter waits this long for the others. */
const STUCK_MS = 2000;

// We never press Send, so an Enter that has waited in vain cannot be handed back.
const PICKED_NOTHING = 'Nothing was picked. Press Enter again to send.';

/** One use of the trigger, from the `@` to an insertion or a dismissal. */
export class Picker {
  readonly panel: Panel;
  private query?: string;
  private windows?: Workspace[];
  private problem?: string;
  private mentioned?: Item[];
  /** The lists that Back returns to, and last the one that is showing. */
  private trail: List[] = [];
  /** Replaced by each new request, which drops the older one's reply and stops its work in VS Code. */
  private request = new AbortController();
  private pending = true;
  private waitingAction?: Action;
  /** The empty list of the windows that have answered, while others have not. */
  private soFar?: List;
  private inserting = false;
  /** Runs from the first key that has no answer yet, so steady typing cannot put it off. */
  private slowTimer?: ReturnType<typeof setTimeout>;
  private isSlow = false;

  private readonly ways: Ways = {
    open: (list) => this.open(list),
    browse: (folder) => void this.browse(folder),
    insert: (items) => void this.insert(items, false),
  };

  constructor(private readonly typing: Typing) {
    const { composer } = typing;
    this.panel = new Panel(composer, {
      insert: (items, attach) => void this.insert(items, attach),
      isAdded: (item) => !!chipsOf(composer).find(item),
    });
    const { signal } = this.panel.life;
    // Engines apply an edit in a microtask, or in the page's own handler, so the check comes after both.
    const checkSoon = (): void => void setTimeout(() => this.check());
    const edits = new MutationObserver(checkSoon);
    edits.observe(composer.element, { childList: true, characterData: true, subtree: true });
    onAbort(signal, () => edits.disconnect());
    listen('input', checkSoon, signal);
    listen('focusin', (event) => event.target !== composer.element && this.dismiss(), signal);
    listen('pointerdown', (event) => isOurs(event) || this.dismiss(), signal);
    listen('compositionstart', ({ isTrusted }) => isTrusted && typing.onCompositionStart(), signal);
    document.addEventListener('selectionchange', checkSoon, { signal });
  }

  get isOpen(): boolean {
    return !this.panel.life.signal.aborted;
  }

  /** In a search of contents, another trigger is a part of the query. Elsewhere it starts a new picker. */
  get takesAnyText(): boolean {
    return this.isOpen && !this.inserting && searchesContents(this.query ?? '');
  }

  onBeforeInput(event: InputEvent): void {
    this.check();
    this.typing.onBeforeInput(event);
  }

  /** True when the key is ours. */
  onKey(event: KeyboardEvent, action?: Action): boolean {
    const accepts = action === 'accept' || action === 'attach';
    // A second Enter must not send the message while its block is on the way.
    if (this.inserting)
      return action === 'close'
        ? this.panel.act(action)
        : accepts && event.target === this.typing.composer.element;
    if (this.check() === 'waiting' || (this.trail.length && !isShowing())) this.dismiss();
    this.typing.onKey(event);
    if (!this.isOpen || !action) return false;
    if (!this.pending || !accepts) return this.panel.act(action);
    // Words after a trigger that has yet to find anything are prose, and their Enter is the site's.
    const isProse = this.query === ' ' || (this.hasStraySpace && this.isSlow);
    if (isProse) this.dismiss();
    else this.wait(action);
    return !isProse;
  }

  private wait(action: Action): void {
    const { signal } = this.request;
    this.waitingAction = action;
    setTimeout(() => {
      if (!signal.aborted && this.waitingAction && this.soFar) this.showResults(this.soFar);
    }, STUCK_MS);
  }

  /** A space goes on only in a search of contents, or while some path holds it. */
  private get hasStraySpace(): boolean {
    return /\S /.test(this.query ?? '') && !searchesContents(this.query ?? '');
  }

  dismiss(): void {
    if (!this.inserting) this.panel.close();
  }

  private check(): 'waiting' | undefined {
    if (!this.isOpen || this.inserting) return undefined;
    const state = this.typing.check();
    if (state === 'waiting') return state;
    if (state === 'ended' || /^ ./s.test(state.query) || state.query.includes('\n')) this.dismiss();
    else if (state.query !== this.query) this.setQuery(state.query);
    return undefined;
  }

  private setQuery(query: string): void {
    const first = this.query === undefined;
    this.query = query;
    this.waitingAction = undefined;
    if (!first) return this.load();
    chipsOf(this.typing.composer).refresh();
    void watchWindows(this.panel.life.signal, (windows, problem) => {
      [this.windows, this.problem, this.mentioned] = [windows, problem, undefined];
      if (this.trail.length < 2 && !this.inserting) this.load();
    });
  }

  private newRequest(): AbortSignal {
    this.request.abort();
    this.request = childOf(this.panel.life.signal);
    [this.pending, this.soFar] = [true, undefined];
    return this.request.signal;
  }

  private load(): void {
    const signal = this.newRequest();
    const { windows, problem, query = '' } = this;
    this.slowTimer ??= setTimeout(() => {
      this.isSlow = true;
      if (!this.inserting) this.panel.show({ rows: [], note: 'Waiting for VS Code…' });
    }, SLOW_MS);
    if (!windows) return;
    if (problem) this.showResults({ rows: [], note: problem });
    else if (query.trim()) void this.search(query, windows, signal);
    else this.showMenu(windows, signal);
  }

  private showMenu(windows: Workspace[], signal: AbortSignal): void {
    const chips = chipsOf(this.typing.composer);
    const menu = (): List =>
      menuList(windows, this.mentioned?.filter((item) => !chips.find(item)) ?? [], this.ways);
    this.showResults(menu());
    if (this.mentioned || this.inserting) return;
    findMentioned(windows, signal, (items) => {
      this.mentioned = items;
      if (items.length && !this.inserting) this.showResults(menu());
    });
  }

  private async search(query: string, windows: Workspace[], signal: AbortSignal): Promise<void> {
    await sleep(searchesContents(query) ? CONTENTS_DEBOUNCE_MS : DEBOUNCE_MS);
    askAll(
      windows,
      (id) => askWindow(id, 'search', { query }, { signal }),
      signal,
      (answers) => {
        const list = searchList(query, answers, windows, this.ways);
        if (this.inserting) return;
        if (list.rows.length || answers.complete) this.showResults(list);
        else if (answers.results.length && !searchesContents(query)) this.soFar = list;
      },
    );
  }

  private showResults(list: List): void {
    clearTimeout(this.slowTimer);
    [this.slowTimer, this.isSlow] = [undefined, false];
    if (this.hasStraySpace && !list.rows.length) {
      if (this.waitingAction) toast(PICKED_NOTHING);
      return this.dismiss();
    }
    this.trail = [];
    this.open(list);
  }

  private open(list: List): void {
    // Nothing that is still on its way may replace a list that the user has opened.
    if (this.trail.length) this.request.abort();
    const seen = this.trail.findIndex(({ title }) => title === list.title);
    this.trail = [...(seen < 0 ? this.trail : this.trail.slice(0, seen)), list];
    const previous = this.trail.at(-2);
    this.panel.show({ ...list, back: previous && (() => this.open(previous)) });
    const action = this.waitingAction;
    [this.pending, this.waitingAction] = [false, undefined];
    if (action && !this.panel.act(action)) toast(PICKED_NOTHING);
  }

  private async browse(folder: Item): Promise<void> {
    const signal = this.newRequest();
    this.panel.setBusy('Listing the folder…');
    try {
      const listing = await askWindow(
        folder.windowId,
        'list_folder_contents',
        { uri: folder.uri ?? '' },
        { signal },
      );
      this.open(browseList(folder, listing, this.ways));
    } catch (error) {
      if (!signal.aborted) this.pending = false;
      report(error);
    }
    this.panel.setBusy();
  }

  private async insert(items: Item[], attach: boolean): Promise<void> {
    if (this.inserting) return;
    this.check();
    if (!this.isOpen) return;
    this.inserting = true;
    const job = {
      signal: this.panel.life.signal,
      progress: (message: string) => this.panel.setBusy(message),
    };
    try {
      if (await addItems(this.typing.composer, items, { spot: this.typing.spot(), attach, job }))
        this.panel.close();
    } catch (error) {
      report(error);
    }
    this.inserting = false;
    this.panel.setBusy();
    this.check();
  }
}
