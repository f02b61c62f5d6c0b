// The picker: it follows the query, asks VS Code for each list, and carries out what the user picks. state.ts says
// what a key means at each moment.
import type { Caller } from '../../../src-shared/peer';
import type { Item, Workspace } from '../../../src-shared/protocol';
import { FIND, searchesContents } from '../../../src-shared/query';
import { holdsFiles } from '../../../src-shared/source-kinds';
import { sleep } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import { targetOf } from '../../composers/page-tree';
import { SentFacts } from '../conversation/sent-files';
import { addItems, chosenForSet, saveSet } from '../message/actions';
import { messageIn } from '../message/blocks';
import { alreadyAdded, liesInside, secondPickOf } from '../message/choose-delivery';
import type { TypedQuery } from '../message/names';
import { alwaysAdd } from '../message/preamble';
import { isStillLast, startWatchingAnew } from '../reply/watch-reply';
import { isVisitingEditor } from '../reply/code-editors';
import { askEveryWindow, type ConnectedWindows } from '../tab/ask-windows';
import { sentBadgeOf } from '../tab/items';
import { childOf } from '../tab/lifetime';
import { isLayerVisible } from '../ui/layer';
import type { Action, List, Row } from '../ui/list';
import { ListPanel } from '../ui/list-panel';
import { showError, toast } from '../ui/toasts';
import { questionFor, RowEstimates, WindowWatcher } from './lookups';
import { menuList } from './menu';
import { followMenuFacts } from './menu-facts';
import type { QueryWatcher } from './query-watcher';
import { applyList, askedList } from './reply-lists';
import { followAsked, followEdits, openReview, proposeCommand, type Setting } from './reply-queries';
import { listInside, resultsList, withOwnRows } from './result-lists';
import { APPLY, ASKED, CHANGES, RECENT, SINCE, type ListedReply, type RowActions } from './rows';
import { isPick, PickerState } from './state';
import type { QueryState } from './trigger';

const DEBOUNCE_MS = 15;
const CONTENTS_DEBOUNCE_MS = 120;
/** A longer wait than this is shown, lest the picker seem dead. */
const SLOW_MS = 400;
/** When one window has found nothing, Enter waits this long for the others. */
const STUCK_MS = 2000;
/** A site may show its own menu this long after the key. */
const SITE_MENU_MS = 300;

// An Enter that we held cannot be passed on to the site later, since that would be pressing Send.
const PICKED_NOTHING = 'Nothing was picked. Press Enter again to send.';
const READING_REPLY = 'Reading the last reply…';
const HAS_CHANGED = 'The last reply has changed since it was listed, so no review was opened.';
const READ_FIRST = 'This project’s set has instructions. Read them, then press Enter again.';

/** One use of the trigger, from the `@` to an insertion or a dismissal. */
export class Picker {
  private readonly composer: Composer;
  private readonly panel: ListPanel;
  private readonly windows: WindowWatcher;
  private readonly state = new PickerState();
  private readonly sent = new SentFacts(
    (item) => this.isInMessage(item),
    () => this.panel.redraw(),
  );
  /** Replaced by each new request, which drops the older one's reply and stops its work in VS Code. */
  private request = new AbortController();
  /** Shows "Waiting for VS Code…". It runs from the first unanswered key, so steady typing cannot put it off. */
  private slowTimer?: ReturnType<typeof setTimeout>;
  /** The request of a menu whose suggestions have yet to come. */
  private suggesting?: AbortSignal;

  private readonly actions: RowActions = {
    open: (list) => this.openList(list),
    load: (busyText, make) => void this.openOnceLoaded(busyText, make),
    browse: (item) =>
      this.actions.load(`Opening ${item.label}…`, (caller) => listInside(item, this.actions, caller)),
    insert: (items) => void this.insert(items, false),
    always: (item) => void this.insertAlways(item).catch(showError),
    say: toast,
    saveSet: (name) =>
      void this.replaceQuery((range) => saveSet(this.composer, this.panel.marked, range, name)),
    apply: (goal) => this.apply(goal),
    review: (listed) => this.review(listed),
    proposeCommand: (command) =>
      void this.replaceQuery((range, caller) => proposeCommand(this.setting, command, range, caller)),
  };

  constructor(private readonly watcher: QueryWatcher) {
    this.composer = watcher.composer;
    startWatchingAnew();
    const estimates = new RowEstimates();
    this.panel = new ListPanel(this.composer, {
      insert: (items, attach) => void this.insert(items, attach),
      isAdded: (item) => secondPickOf(item.source) !== 'replace' && this.isInMessage(item),
      sayAdded: (item) => toast(alreadyAdded(item.source, item)),
      badgeOf: (item) => sentBadgeOf(item, this.sent.now),
      saveSet: () => this.actions.saveSet(),
      comesWith: (item, folder) => !item.ignored && liesInside(item, folder),
      onRender: (box, rows) => estimates.follow(box, rows, this.panel.signal),
    });
    this.windows = new WindowWatcher(this.panel.signal, (connected) => this.setWindows(connected));
    // A click in the composer may only bring the user back from VS Code. If it moves the caret, the query ends.
    this.panel.onLeave(() => {
      if (!isVisitingEditor()) this.dismiss();
    });
    watcher.watch(this.panel.signal, () => this.followQuery());
  }

  get isOpen(): boolean {
    return this.panel.isOpen;
  }

  get takesAnyText(): boolean {
    return this.isOpen && this.pickEnd === undefined && this.state.takesAnyText;
  }

  /** Where the query ends whose pick the user has made, while that waits for its list or its block. */
  get pickEnd(): number | undefined {
    return this.isOpen ? this.watcher.settledEnd() : undefined;
  }

  /** Only Escape and Cancel stop an insertion, so this leaves one running. */
  dismiss(): void {
    if (!this.state.isInserting) this.panel.close();
  }

  /** A VS Code window has come or gone. */
  onWindowsChanged(): void {
    this.windows.check();
  }

  onBeforeInput(event: InputEvent): void {
    this.followQuery();
    this.watcher.typing.onInput(event);
  }

  /** False when the key is the site's. */
  takesKey(event: KeyboardEvent, action: Action | undefined): boolean {
    if (!this.state.isInserting) {
      // If the key before this one has still not reached the draft, the page has swallowed it.
      const lostAKey = this.followQuery() === 'lagging';
      const isHiddenByPage = this.state.trail.length > 0 && !isLayerVisible();
      if (lostAKey || isHiddenByPage) this.dismiss();
      this.watcher.typing.onKey(event);
    }
    if (!this.isOpen || !action) return false;
    // In the middle of a question, → moves the caret.
    if (action === 'side' && this.watcher.isCaretInsideQuery) return false;
    if (this.panel.isAside && !(this.state.wait && isPick(action))) {
      if (action === 'accept' || action === 'close') this.dismiss();
      return false;
    }
    if (action === 'next' && this.endWaitAboveTop()) return true;
    this.waitIfAboveTop(action);
    const meaning = this.state.meaningOfKey(action, targetOf(event) === this.composer.element);
    const isAtRest = !this.state.wait && !this.state.isInserting;
    // The site would pick a row of its own menu unseen, so this Enter only uncovers that menu.
    if (action === 'accept' && isAtRest && this.panel.hidesWhatEnterPicks) {
      this.dismiss();
      return true;
    }
    if (meaning === 'list') return this.panel.act(action);
    if (meaning === 'listOrWarn' && !this.panel.act(action)) this.warn();
    if (meaning === 'retry') this.retry();
    if (meaning === 'hold' || meaning === 'retry') this.hold(action);
    if (meaning === 'dismiss') this.dismiss();
    return meaning !== 'site' && meaning !== 'dismiss';
  }

  private get setting(): Setting {
    const windows = this.state.connected?.windows.filter(({ trusted }) => trusted) ?? [];
    return { composer: this.composer, sent: this.sent, windows, life: this.panel.signal };
  }

  private get awaitsSuggestions(): boolean {
    return !!this.suggesting && !this.suggesting.aborted;
  }

  private get savable(): number {
    return chosenForSet(this.composer, this.panel.marked).filter(({ source }) => holdsFiles(source)).length;
  }

  private isInMessage(item: Item): boolean {
    const message = messageIn(this.composer);
    return !!(message.find(item) ?? message.findFolderHolding(item));
  }

  private warn(): void {
    this.state.isWarned = true;
    toast(PICKED_NOTHING);
  }

  /** Keeps an early key for the list that is on its way. */
  private hold(action: Action): void {
    const { signal } = this.request;
    this.state.wait?.held.push(action);
    if (!isPick(action)) return;
    this.watcher.settle();
    setTimeout(() => {
      const list = this.state.wait?.emptySoFar;
      if (list && !signal.aborted && this.state.holdsPick) this.showResults(list);
    }, STUCK_MS);
  }

  /** ↑ from the menu's top row leads to the suggestions, so it waits for them. */
  private waitIfAboveTop(action: Action): void {
    if (!this.awaitsSuggestions || action !== 'previous' || this.panel.active > 0 || this.state.isInserting)
      return;
    this.state.startWaiting();
    this.panel.showBusy('Looking for files that fit your words…');
  }

  /** ↓ takes that ↑ back. */
  private endWaitAboveTop(): boolean {
    if (!this.awaitsSuggestions || this.state.wait?.held.join() !== 'previous') return false;
    this.state.stopWaiting();
    this.panel.hideBusy();
    return true;
  }

  /** Carries out the keys that were held, as if the user had waited for the list before each. */
  private replay(held: Action[]): void {
    for (const action of held) {
      if (this.state.isInserting) return;
      const choosesRow = isPick(action) || action === 'mark' || action === 'markAndNext';
      this.waitIfAboveTop(action);
      if (this.state.wait) this.hold(action);
      else if (choosesRow && this.panel.activeRow?.mustBeSeen) return toast(READ_FIRST);
      else if (!this.panel.act(action) && isPick(action)) this.warn();
    }
  }

  private followQuery(): QueryState['status'] | undefined {
    if (!this.isOpen || this.state.isInserting) return undefined;
    const now = this.watcher.read();
    if (now.status === 'ended') this.dismiss();
    if (now.status === 'query' && now.query !== this.state.query) this.setQuery(now.query);
    return now.status;
  }

  private setQuery(query: string): void {
    const isFirst = this.state.query === undefined;
    this.state.setQuery(query);
    if (!isFirst) return this.loadForQuery();
    messageIn(this.composer).refresh();
    this.windows.checkNow();
  }

  private setWindows(connected: ConnectedWindows): void {
    const isStillThere = ({ windowId }: Workspace): boolean =>
      connected.windows.some((one) => one.windowId === windowId);
    // A list that the user has opened stays, unless its rows may be those of a window that has gone.
    const keepsList = this.state.trail.length > 1 && this.state.connected?.windows.every(isStillThere);
    this.state.connected = connected;
    if (connected.windows.length) this.sent.ask();
    if (this.state.isInserting) this.state.isOutOfDate = true;
    else if (!keepsList) this.loadForQuery();
  }

  private retry(): void {
    this.state.connected = undefined;
    this.loadForQuery();
    this.windows.checkNow();
  }

  private startRequest(): AbortSignal {
    this.request.abort();
    this.request = childOf(this.panel.signal);
    this.state.startWaiting();
    return this.request.signal;
  }

  private loadForQuery(): void {
    const signal = this.startRequest();
    this.state.isOutOfDate = false;
    this.slowTimer ??= setTimeout(() => this.showWaiting(), SLOW_MS);
    const { connected, query = '' } = this.state;
    if (!connected) return;
    if (connected.problem) this.showResults({ rows: [], note: connected.problem, isBlocked: true });
    else if (query.toLowerCase() === APPLY) this.loadEdits(signal);
    else if (query.toLowerCase() === ASKED) this.loadAsked(signal);
    else if (query.trim()) void this.search(query, connected.windows, signal);
    else void this.loadMenu(connected.windows, signal);
  }

  private showWaiting(note = 'Waiting for VS Code…'): void {
    if (!this.state.wait) return this.stopSlowTimer();
    this.state.wait.isSlow = true;
    this.panel.show({ rows: [], note });
  }

  private stopSlowTimer(): void {
    clearTimeout(this.slowTimer);
    this.slowTimer = undefined;
  }

  private loadMenu(windows: Workspace[], signal: AbortSignal): Promise<void> {
    const asking = {
      question: questionFor(this.watcher.range()),
      hasSeveralWindows: this.windows.areSeveral,
    };
    return followMenuFacts(this.setting, asking, signal, (facts) => {
      this.suggesting = facts.awaitsSuggestions ? signal : undefined;
      const { trigger } = this.watcher.typing;
      this.showResults(menuList(windows, { ...facts, savable: this.savable }, trigger, this.actions));
    });
  }

  /** The wait is for the reply to stand still, and not for VS Code. */
  private waitForReply(): void {
    this.stopSlowTimer();
    this.slowTimer = setTimeout(() => this.showWaiting(READING_REPLY), SLOW_MS);
  }

  private loadAsked(signal: AbortSignal): void {
    this.waitForReply();
    void followAsked(this.setting, signal, (reply, asked) =>
      this.showResults(askedList(reply, asked, this.sent.now, this.actions)),
    );
  }

  private loadEdits(signal: AbortSignal): void {
    const { setting, actions } = this;
    let listed: ListedReply | undefined;
    let matches: Row[] = [];
    this.waitForReply();
    askEveryWindow(setting.windows, 'search', { query: APPLY }, { signal }, (answers) => {
      matches = resultsList(APPLY, answers, setting.windows, actions).rows;
      if (listed) this.showResults(applyList(listed, matches, actions));
    });
    void followEdits(setting, signal, (edits) => {
      listed = edits;
      this.showResults(applyList(listed, matches, actions));
    });
  }

  private async search(query: string, windows: Workspace[], signal: AbortSignal): Promise<void> {
    await sleep(searchesContents(query) ? CONTENTS_DEBOUNCE_MS : DEBOUNCE_MS);
    if (signal.aborted) return;
    if ([CHANGES, SINCE, RECENT].includes(query.toLowerCase())) await this.sent.known;
    const typed = this.watcher.typing.trigger + query;
    const caller: Caller = { signal, progress: (message) => this.showWaiting(message) };
    const asked = query.startsWith(FIND) ? FIND + questionFor(this.watcher.range(), query) : query;
    askEveryWindow(windows, 'search', { query: asked }, caller, (answers) => {
      const found = resultsList(typed, answers, windows, this.actions, query);
      const own = { sent: this.sent.now, savable: this.savable };
      const list = withOwnRows(found, query, own, windows, this.actions);
      if (list.rows.length || answers.complete) return this.showResults(list);
      // A held Enter may give up on the silent windows, but not in a search of contents, which may rightly take long.
      if (!answers.results.length || searchesContents(query)) return;
      if (this.state.wait) this.state.wait.emptySoFar = list;
    });
  }

  private showResults(list: List): void {
    if (this.state.isInserting) return;
    if (this.state.endsAsProse(list)) {
      if (this.state.holdsPick) toast(PICKED_NOTHING);
      return this.dismiss();
    }
    const held = this.state.wait?.held;
    this.state.setResults(list);
    this.display(list, held);
  }

  private openList(list: List): void {
    // Nothing that is still on its way may replace a list that the user has opened.
    this.request.abort();
    this.showOpened(list);
  }

  private showOpened(list: List): void {
    const held = this.state.wait?.held;
    this.state.openList(list);
    this.display(list, held);
  }

  private display(list: List, held: Action[] = []): void {
    this.stopSlowTimer();
    const previous = this.state.trail.at(-2);
    this.panel.show({ ...list, back: previous && (() => this.openList(previous)) });
    if (list.isBlocked) this.windows.checkSoon();
    if (!list.rows.length && !this.state.isOurQuery) {
      this.panel.stepAsideIfEmpty();
      setTimeout(() => this.panel.stepAsideIfEmpty(), SITE_MENU_MS);
    }
    this.replay(held);
    if (held.length) this.resumeQuery();
  }

  /** After a pick that has come to nothing, what the user has typed meanwhile counts again. */
  private resumeQuery(): void {
    if (this.state.isInserting || this.state.holdsPick) return;
    this.watcher.resume();
    this.followQuery();
  }

  private async openOnceLoaded(busyText: string, load: (caller: Caller) => Promise<List>): Promise<void> {
    const signal = this.startRequest();
    this.panel.showBusy(busyText);
    const caller: Caller = { signal, progress: (message) => this.panel.showBusy(message) };
    const list = await load(caller).catch(showError);
    this.panel.hideBusy();
    if (signal.aborted) return;
    if (list) this.showOpened(list);
    else this.state.stopWaiting();
    this.resumeQuery();
  }

  /** The list stays on screen when there is nothing to review, and says why. */
  private apply(goal: 'review' | 'list'): void {
    let opensReview = goal === 'review';
    const signal = this.startRequest();
    this.panel.showBusy(READING_REPLY);
    void followEdits(this.setting, signal, (listed) => {
      this.showOpened(applyList(listed, [], this.actions));
      if (opensReview && listed.review) this.review(listed);
      // A reply that was still being written is only listed once it ends.
      opensReview = false;
    });
  }

  private review(listed: ListedReply): void {
    if (listed.reply && isStillLast(this.composer.element, listed.reply)) {
      void this.replaceQuery((range, caller) => openReview(this.composer, listed, range, caller));
    } else {
      toast(HAS_CHANGED);
      this.apply('list');
    }
  }

  private insert(chosen: Item[] | Promise<Item[]>, attach: boolean): Promise<void> {
    const listed = this.panel.list.rows.flatMap((row) => row.items ?? []);
    return this.replaceQuery(async (query, caller) => {
      const items = await this.sent.forConversation(await chosen);
      const fresh = items.filter((item) => !this.isInMessage(item));
      const isAdded = await addItems(this.composer, { items, from: { query, listed }, attach }, caller);
      if (isAdded) void this.sent.sayIfRepeated(fresh);
      return isAdded;
    });
  }

  private async insertAlways(instructions: Item): Promise<void> {
    await this.insert([instructions], false);
    const record = messageIn(this.composer).find(instructions)?.record;
    if (record) await alwaysAdd(record);
  }

  /** `work` gives true once the query has done its job, and the picker then closes. */
  private async replaceQuery(work: (query: TypedQuery, caller: Caller) => Promise<boolean>): Promise<void> {
    if (this.state.isInserting) return;
    this.followQuery();
    if (!this.isOpen) return;
    this.state.isInserting = true;
    this.watcher.settle();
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
    this.state.isInserting = false;
    this.panel.hideBusy();
    this.resumeQuery();
    if (this.isOpen && this.state.isOutOfDate) this.loadForQuery();
  }
}
