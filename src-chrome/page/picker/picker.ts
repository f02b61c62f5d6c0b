import type { Caller } from '../../../src-shared/peer';
import type { Item, Workspace } from '../../../src-shared/protocol';
import { searchesContents } from '../../../src-shared/query';
import { sleep } from '../../../src-shared/time';
import { targetOf } from '../../composers/page-tree';
import type { Reply } from '../../port-methods';
import { sentBadgeOf } from '../conversation/badge';
import { filesToSave, saveSet } from '../conversation/save-set';
import { SentFacts } from '../conversation/sent-facts';
import { addItems } from '../message/add';
import { messageIn } from '../message/blocks';
import { secondPickOf } from '../message/choose-delivery';
import type { DraftRange } from '../message/draft-range';
import { liesInside } from '../message/inside-folder';
import type { NamedParts } from '../reply/mentioned-items';
import type { ConnectedWindows } from '../tab/answers';
import { askEveryWindow } from '../tab/ask-windows';
import { childOf, listen } from '../tab/lifetime';
import { isInOurUi, isLayerVisible } from '../ui/layer';
import type { Action, List } from '../ui/list';
import { ListPanel } from '../ui/list-panel';
import { showError, toast } from '../ui/toasts';
import { APPLY, applyList } from './apply-list';
import { listEdits, openReview, searchApply } from './apply-reply';
import { findMenuFacts, RowEstimates, WindowWatcher } from './lookups';
import { isNews, menuList, partsList, withoutKnown, type MenuActions } from './menu';
import { listInside, resultsList } from './result-lists';
import { CHANGES, RECENT, withOwnRows, type ListedReply, type OwnFacts } from './rows';
import * as states from './state';
import type { QueryWatcher, Reading } from './trigger';

const DEBOUNCE_MS = 15;
const CONTENTS_DEBOUNCE_MS = 120;
/** A longer wait than this is shown, lest the picker seem dead. */
const SLOW_MS = 400;
/** When one window has found nothing, Enter waits this long for the others. */
const STUCK_MS = 2000;
/** A site may show its own menu this long after the key. */
const SITE_MENU_MS = 300;

// We never press Send, so an Enter that has waited in vain cannot be handed back.
const PICKED_NOTHING = 'Nothing was picked. Press Enter again to send.';
const READ_FIRST = 'This project’s set has instructions. Read them, then press Enter again.';

/** One use of the trigger, from the `@` to an insertion or a dismissal. */
export class Picker {
  private readonly panel: ListPanel;
  private readonly windows: WindowWatcher;
  private state = states.OPENING;
  private readonly sent = new SentFacts(() => this.panel.redraw());
  /** Replaced by each new request, which drops the older one's reply and stops its work in VS Code. */
  private request = new AbortController();
  /** Runs from the first key that has no answer yet, so steady typing cannot put it off. */
  private slowTimer?: ReturnType<typeof setTimeout>;

  private readonly rowActions: MenuActions = {
    open: (list) => this.openList(list),
    browse: (item) =>
      void this.openOnceLoaded(`Opening ${item.label}…`, (caller) =>
        listInside(item, this.rowActions, caller),
      ),
    apply: (reply, goal) => void this.apply(reply, goal),
    findParts: (parts) => void this.openOnceLoaded('Searching…', (caller) => this.listParts(parts, caller)),
    insert: (items) => this.insert(items, false),
    say: toast,
    saveSet: (name) => this.saveSet(name),
    review: (listed) =>
      void this.replaceQuery((range, caller) => openReview(this.watcher.composer, listed, range, caller)),
  };
  private readonly watcher: QueryWatcher;

  constructor(watcher: QueryWatcher) {
    this.watcher = watcher;
    const { composer } = watcher;
    const estimates = new RowEstimates();
    this.panel = new ListPanel(composer, {
      insert: (items, attach) => this.insert(items, attach),
      isAdded: (item) => secondPickOf(item.source) !== 'replace' && this.isInMessage(item),
      badgeOf: (item) => sentBadgeOf(item, this.sent.now),
      saveSet: () => this.saveSet(),
      comesWith: (item, folder) => !item.ignored && liesInside(item, folder),
      onRender: (box, rows) => estimates.follow(box, rows, this.panel.signal),
    });
    this.windows = new WindowWatcher(this.panel.signal, (connected) => this.setWindows(connected));
    // A click in the composer moves the caret, which ends the query, or only brings the user back from VS Code.
    const dismissIfElsewhere = (event: Event): void => {
      if (!isInOurUi(event) && !event.composedPath().includes(composer.element)) this.dismiss();
    };
    listen('focusin', dismissIfElsewhere, this.panel.signal);
    listen('pointerdown', dismissIfElsewhere, this.panel.signal);
    watcher.watch(this.panel.signal, () => this.followQuery());
  }

  get isOpen(): boolean {
    return this.panel.isOpen;
  }

  get takesAnyText(): boolean {
    return this.isOpen && states.takesAnyText(this.state);
  }

  /** Only Escape and Cancel stop an insertion, so this leaves one running. */
  dismiss(): void {
    if (!this.isInserting) this.panel.close();
  }

  onBeforeInput(event: InputEvent): void {
    this.followQuery();
    this.watcher.onBeforeInput(event);
  }

  takesKey(event: KeyboardEvent, action: Action | undefined): boolean {
    if (!this.isInserting) {
      // If the key before this one has still not reached the draft, the page has swallowed it.
      const lostAKey = this.followQuery() === 'lagging';
      const isHiddenByPage = this.state.trail.length > 0 && !isLayerVisible();
      if (lostAKey || isHiddenByPage) this.dismiss();
      this.watcher.onKey(event);
    }
    if (!this.isOpen || !action) return false;
    if (this.panel.isAside && !states.loadingOf(this.state)) {
      if (action === 'accept' || action === 'close') this.dismiss();
      return false;
    }
    const meaning = states.meaningOfKey(
      this.state,
      action,
      targetOf(event) === this.watcher.composer.element,
    );
    if (action === 'accept' && this.state.phase.name === 'ready' && this.panel.hidesWhatEnterPicks) {
      this.dismiss();
      return true;
    }
    if (meaning === 'list') return this.panel.act(action);
    if (meaning === 'retry') this.retry();
    if (meaning === 'hold' || meaning === 'retry') this.hold(action);
    if (meaning === 'dismiss') this.dismiss();
    return meaning !== 'site' && meaning !== 'dismiss';
  }

  private get isInserting(): boolean {
    return this.state.phase.name === 'inserting';
  }

  private get ownFacts(): OwnFacts {
    return { sent: this.sent.now, savable: filesToSave(this.watcher.composer, this.panel.marked).length };
  }

  private isInMessage(item: Item): boolean {
    const message = messageIn(this.watcher.composer);
    return !!(message.find(item) ?? message.findFolderHolding(item));
  }

  private hold(action: Action): void {
    const { signal } = this.request;
    this.state = states.whileLoading(this.state, { heldAction: action });
    setTimeout(() => {
      const loading = states.loadingOf(this.state);
      if (!signal.aborted && loading?.heldAction && loading.emptySoFar) this.showResults(loading.emptySoFar);
    }, STUCK_MS);
  }

  private followQuery(): Reading['status'] | undefined {
    if (!this.isOpen || this.isInserting) return undefined;
    const reading = this.watcher.read();
    if (reading.status === 'ended') this.dismiss();
    if (reading.status === 'query' && reading.query !== this.state.query) this.setQuery(reading.query);
    return reading.status;
  }

  private setQuery(query: string): void {
    const isFirst = this.state.query === undefined;
    this.state = states.withQuery(this.state, query);
    if (!isFirst) return this.loadForQuery();
    messageIn(this.watcher.composer).refresh();
    this.windows.checkNow();
  }

  private setWindows(connected: ConnectedWindows): void {
    this.state = states.withWindows(this.state, connected);
    if (connected.windows.length) this.sent.ask();
    const hasOpenedAList = this.state.trail.length > 1;
    if (!hasOpenedAList && !this.isInserting) this.loadForQuery();
  }

  private retry(): void {
    this.state = { ...this.state, connected: undefined };
    this.loadForQuery();
    this.windows.checkNow();
  }

  private startRequest(): AbortSignal {
    this.request.abort();
    this.request = childOf(this.panel.signal);
    this.state = states.startLoading(this.state);
    return this.request.signal;
  }

  private loadForQuery(): void {
    const signal = this.startRequest();
    this.slowTimer ??= setTimeout(() => this.showWaiting(), SLOW_MS);
    const { connected, query = '' } = this.state;
    if (!connected) return;
    if (connected.problem) this.showResults({ rows: [], note: connected.problem, isBlocked: true });
    else if (query.toLowerCase() === APPLY) this.loadApply(connected.windows, signal);
    else if (query.trim()) void this.search(query, connected.windows, signal);
    else this.loadMenu(connected.windows, signal);
  }

  private showWaiting(note = 'Waiting for VS Code…'): void {
    if (!states.loadingOf(this.state)) return this.stopSlowTimer();
    this.state = states.whileLoading(this.state, { isSlow: true });
    this.panel.show({ rows: [], note });
  }

  private stopSlowTimer(): void {
    clearTimeout(this.slowTimer);
    this.slowTimer = undefined;
  }

  private loadMenu(windows: Workspace[], signal: AbortSignal): void {
    const showMenu = (): void => {
      const facts = {
        ...withoutKnown(this.state.menuFacts, (item) => this.isInMessage(item), this.sent.now),
        ...this.ownFacts,
      };
      this.showResults(menuList(windows, facts, this.watcher.trigger, this.rowActions));
    };
    showMenu();
    if (this.isInserting) return;
    findMenuFacts(this.watcher, windows, this.sent.known, signal, (facts) => {
      this.state = { ...this.state, menuFacts: { ...this.state.menuFacts, ...facts } };
      if (!this.isInserting) showMenu();
    });
  }

  private loadApply(windows: Workspace[], signal: AbortSignal): void {
    void searchApply(this.watcher.composer.element, windows, this.rowActions, signal, (list) => {
      if (!this.isInserting) this.showResults(list);
    });
  }

  private async search(query: string, windows: Workspace[], signal: AbortSignal): Promise<void> {
    await sleep(searchesContents(query) ? CONTENTS_DEBOUNCE_MS : DEBOUNCE_MS);
    if ([CHANGES, RECENT].includes(query.toLowerCase())) await this.sent.known;
    const caller: Caller = { signal, progress: (message) => this.showWaiting(message) };
    askEveryWindow(windows, 'search', { query }, caller, (answers) => {
      if (this.isInserting) return;
      const found = resultsList(this.watcher.trigger + query, answers, windows, this.rowActions, query);
      const list = withOwnRows(found, query, this.ownFacts, windows, this.rowActions);
      if (list.rows.length || answers.complete) return this.showResults(list);
      // A search of contents may rightly take long, so Enter never gives up on a window that is still at one.
      if (!answers.results.length || searchesContents(query)) return;
      this.state = states.whileLoading(this.state, { emptySoFar: list });
    });
  }

  private showResults(list: List): void {
    if (!states.endsAsProse(this.state, list))
      return this.display(list, states.withResults(this.state, list));
    if (states.loadingOf(this.state)?.heldAction) toast(PICKED_NOTHING);
    this.dismiss();
  }

  private openList(list: List): void {
    // Nothing that is still on its way may replace a list that the user has opened.
    this.request.abort();
    this.display(list, states.withOpenedList(this.state, list));
  }

  private display(list: List, nextState: states.PickerState): void {
    const heldAction = states.loadingOf(this.state)?.heldAction;
    this.state = nextState;
    this.stopSlowTimer();
    const previous = nextState.trail.at(-2);
    this.panel.show({ ...list, back: previous && (() => this.openList(previous)) });
    if (list.isBlocked) this.windows.checkSoon();
    if (!list.rows.length) {
      this.panel.stepAsideIfEmpty();
      setTimeout(() => this.panel.stepAsideIfEmpty(), SITE_MENU_MS);
    }
    if (heldAction && this.panel.activeRow?.mustBeSeen) return toast(READ_FIRST);
    if (!heldAction || this.panel.act(heldAction)) return;
    this.state = { ...this.state, isWarned: true };
    toast(PICKED_NOTHING);
  }

  /** False when it failed, or the user has gone on typing. */
  private async openOnceLoaded(busyText: string, load: (caller: Caller) => Promise<List>): Promise<boolean> {
    const signal = this.startRequest();
    this.panel.showBusy(busyText);
    const caller: Caller = { signal, progress: (message) => this.panel.showBusy(message) };
    const list = await load(caller).catch(showError);
    this.panel.hideBusy();
    if (signal.aborted) return false;
    if (list) this.openList(list);
    else this.state = states.stopLoading(this.state);
    return !!list;
  }

  /** The list stays on screen when there is nothing to review, and says why. */
  private async apply(reply: Reply, goal: 'review' | 'list'): Promise<void> {
    let listed: ListedReply | undefined;
    const isListed = await this.openOnceLoaded('Reading the edits…', async ({ signal }) => {
      listed = await listEdits({ reply }, signal);
      return applyList(listed, [], this.rowActions);
    });
    if (isListed && goal === 'review' && listed?.review) this.rowActions.review(listed);
  }

  private async listParts(parts: NamedParts, caller: Caller): Promise<List> {
    const items = await parts.find(caller);
    await this.sent.known;
    return partsList(items.filter((item) => isNews(item, (one) => this.isInMessage(one), this.sent.now)));
  }

  private insert(items: Item[], attach: boolean): void {
    void this.replaceQuery(async (range, caller) => {
      const isAdded = await addItems(this.watcher.composer, items, { range, attach }, caller);
      if (isAdded) void this.sent.sayIfRepeated(items);
      return isAdded;
    });
  }

  private saveSet(name?: string): void {
    void this.replaceQuery((range) => saveSet(this.watcher.composer, this.panel.marked, range, name));
  }

  /** `work` gives true once the query has done its job, and the picker then closes. */
  private async replaceQuery(work: (query: DraftRange, caller: Caller) => Promise<boolean>): Promise<void> {
    if (this.isInserting) return;
    this.followQuery();
    if (!this.isOpen) return;
    this.state = states.startInserting(this.state);
    const caller: Caller = {
      signal: this.panel.signal,
      progress: (message) => this.panel.showBusy(message),
    };
    try {
      const isDone = await work(this.watcher.range(), caller);
      if (isDone) this.panel.close();
    } catch (error) {
      showError(error);
    }
    this.state = states.stopInserting(this.state);
    this.panel.hideBusy();
    this.followQuery();
  }
}
