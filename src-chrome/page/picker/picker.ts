// The picker: it follows the query, asks VS Code for each list, and carries out what the user picks. state.ts says
// what a key means at each moment.
import type { Caller } from '../../../src-shared/peer';
import type { Item, Workspace } from '../../../src-shared/protocol';
import { FIND, searchesContents } from '../../../src-shared/query';
import { holdsFiles } from '../../../src-shared/source-kinds';
import { sleep } from '../../../src-shared/time';
import { targetOf } from '../../composers/page-tree';
import { SentFacts } from '../conversation/sent-files';
import { addItems, chosenForSet, saveSet } from '../message/actions';
import { messageIn } from '../message/blocks';
import { alreadyAdded, liesInside, secondPickOf } from '../message/choose-delivery';
import type { TypedQuery } from '../message/names';
import { alwaysAdd } from '../message/preamble';
import type { NamedParts } from '../reply/mentions';
import { isStillLast, startWatchingAnew } from '../reply/watch-reply';
import { isVisitingEditor } from '../reply/code-editors';
import { askEveryWindow, type ConnectedWindows } from '../tab/ask-windows';
import { sentBadgeOf } from '../tab/items';
import { childOf } from '../tab/lifetime';
import { isLayerVisible } from '../ui/layer';
import type { Action, List } from '../ui/list';
import { ListPanel } from '../ui/list-panel';
import { showError, toast } from '../ui/toasts';
import { applyList } from './apply-list';
import { listEdits, openReview, searchApply } from './apply-query';
import { partsOfAsked } from './asked-list';
import { proposeCommand, searchAsked } from './asked-query';
import { findMenuFacts, questionFor, RowEstimates, WindowWatcher } from './lookups';
import { isNews, menuList, partsList, withoutKnown } from './menu';
import type { QueryWatcher } from './query-watcher';
import { listInside, resultsList, withOwnRows } from './result-lists';
import {
  APPLY,
  ASKED,
  CHANGES,
  RECENT,
  SINCE,
  type ListedReply,
  type OwnFacts,
  type RowActions,
} from './rows';
import { PickerState } from './state';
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
  private readonly panel: ListPanel;
  private readonly windows: WindowWatcher;
  private readonly state = new PickerState();
  private readonly sent = new SentFacts(() => this.panel.redraw());
  /** Replaced by each new request, which drops the older one's reply and stops its work in VS Code. */
  private request = new AbortController();
  /** Shows "Waiting for VS Code…". It runs from the first unanswered key, so steady typing cannot put it off. */
  private slowTimer?: ReturnType<typeof setTimeout>;

  private readonly rowActions: RowActions = {
    open: (list) => this.openList(list),
    browse: (item) =>
      void this.openOnceLoaded(`Opening ${item.label}…`, (caller) =>
        listInside(item, this.rowActions, caller),
      ),
    apply: (goal) => void this.apply(goal),
    findParts: (parts) => void this.openOnceLoaded('Searching…', (caller) => this.listParts(parts, caller)),
    insert: (items) => void this.insert(items, false),
    always: (item) => void this.insertAlways(item).catch(showError),
    answer: ({ whenAnswered }) =>
      void this.insert(
        whenAnswered.then((answers) => answers.map(({ item }) => item)),
        false,
      ),
    listAsked: ({ whenAnswered }) =>
      void this.openOnceLoaded('Looking…', () => whenAnswered.then(partsOfAsked)),
    proposeCommand: (command) => this.proposeCommand(command),
    say: toast,
    saveSet: (name) => this.saveSet(name),
    review: (listed) => this.review(listed),
  };

  constructor(private readonly watcher: QueryWatcher) {
    const { composer } = watcher;
    startWatchingAnew();
    const estimates = new RowEstimates();
    this.panel = new ListPanel(composer, {
      insert: (items, attach) => void this.insert(items, attach),
      isAdded: (item) => secondPickOf(item.source) !== 'replace' && this.isInMessage(item),
      sayAdded: (item) => toast(alreadyAdded(item.source, item)),
      badgeOf: (item) => sentBadgeOf(item, this.sent.now),
      saveSet: () => this.saveSet(),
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
    if (this.panel.isAside && !this.state.wait) {
      if (action === 'accept' || action === 'close') this.dismiss();
      return false;
    }
    const meaning = this.state.meaningOfKey(action, targetOf(event) === this.watcher.composer.element);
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

  private get ownFacts(): OwnFacts {
    const chosen = chosenForSet(this.watcher.composer, this.panel.marked);
    const savable = chosen.filter(({ source }) => holdsFiles(source)).length;
    return { sent: this.sent.now, savable };
  }

  private isInMessage(item: Item): boolean {
    const message = messageIn(this.watcher.composer);
    return !!(message.find(item) ?? message.findFolderHolding(item));
  }

  private warn(): void {
    this.state.isWarned = true;
    toast(PICKED_NOTHING);
  }

  /** Keeps an early Enter for the list that is on its way. */
  private hold(action: Action): void {
    const { signal } = this.request;
    if (this.state.wait) this.state.wait.heldAction = action;
    this.watcher.settle();
    setTimeout(() => {
      const { wait } = this.state;
      if (!signal.aborted && wait?.heldAction && wait.emptySoFar) this.showResults(wait.emptySoFar);
    }, STUCK_MS);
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
    messageIn(this.watcher.composer).refresh();
    this.windows.checkNow();
  }

  private setWindows(connected: ConnectedWindows): void {
    const isStillThere = ({ windowId }: Workspace): boolean =>
      connected.windows.some((one) => one.windowId === windowId);
    // A list that the user has opened stays, unless its rows may be those of a window that has gone.
    const keepsList = this.state.trail.length > 1 && this.state.connected?.windows.every(isStillThere);
    this.state.setWindows(connected);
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
    else if ([APPLY, ASKED].includes(query.toLowerCase()))
      this.loadForReply(query, connected.windows, signal);
    else if (query.trim()) void this.search(query, connected.windows, signal);
    else this.loadMenu(connected.windows, signal);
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

  private loadMenu(windows: Workspace[], signal: AbortSignal): void {
    const showMenu = (): void => {
      const facts = {
        ...withoutKnown(this.state.menuFacts, (item) => this.isInMessage(item), this.sent.now),
        ...this.ownFacts,
      };
      this.showResults(menuList(windows, facts, this.watcher.typing.trigger, this.rowActions));
    };
    showMenu();
    // A held Enter may have picked a row of the menu just now.
    if (this.state.isInserting) return;
    findMenuFacts(this.watcher, windows, this.sent, { signal, pickerLife: this.panel.signal }, (facts) => {
      this.state.menuFacts = { ...this.state.menuFacts, ...facts };
      showMenu();
    });
  }

  private loadForReply(query: string, windows: Workspace[], signal: AbortSignal): void {
    const { element } = this.watcher.composer;
    // The wait is for the reply to stand still, and not for VS Code.
    this.stopSlowTimer();
    this.slowTimer = setTimeout(() => this.showWaiting(READING_REPLY), SLOW_MS);
    const { sent, rowActions, panel } = this;
    const show = (list: List): void => this.showResults(list);
    if (query.toLowerCase() === APPLY) void searchApply(element, sent, windows, rowActions, signal, show);
    else void searchAsked(element, sent, windows, rowActions, { signal, pickerLife: panel.signal }, show);
  }

  private async search(query: string, windows: Workspace[], signal: AbortSignal): Promise<void> {
    await sleep(searchesContents(query) ? CONTENTS_DEBOUNCE_MS : DEBOUNCE_MS);
    if (signal.aborted) return;
    if ([CHANGES, SINCE, RECENT].includes(query.toLowerCase())) await this.sent.known;
    const typed = this.watcher.typing.trigger + query;
    const caller: Caller = { signal, progress: (message) => this.showWaiting(message) };
    const asked = query.startsWith(FIND) ? FIND + questionFor(this.watcher, query) : query;
    askEveryWindow(windows, 'search', { query: asked }, caller, (answers) => {
      const found = resultsList(typed, answers, windows, this.rowActions, query);
      const list = withOwnRows(found, query, this.ownFacts, windows, this.rowActions);
      if (list.rows.length || answers.complete) return this.showResults(list);
      // A held Enter may give up on the silent windows, but not in a search of contents, which may rightly take long.
      if (!answers.results.length || searchesContents(query)) return;
      if (this.state.wait) this.state.wait.emptySoFar = list;
    });
  }

  private showResults(list: List): void {
    if (this.state.isInserting) return;
    const heldAction = this.state.wait?.heldAction;
    if (this.state.endsAsProse(list)) {
      if (heldAction) toast(PICKED_NOTHING);
      return this.dismiss();
    }
    this.state.setResults(list);
    this.display(list, heldAction);
  }

  private openList(list: List): void {
    // Nothing that is still on its way may replace a list that the user has opened.
    this.request.abort();
    const heldAction = this.state.wait?.heldAction;
    this.state.openList(list);
    this.display(list, heldAction);
  }

  private display(list: List, heldAction: Action | undefined): void {
    this.stopSlowTimer();
    const previous = this.state.trail.at(-2);
    this.panel.show({ ...list, back: previous && (() => this.openList(previous)) });
    if (list.isBlocked) this.windows.checkSoon();
    if (!list.rows.length && !this.state.isOurQuery) {
      this.panel.stepAsideIfEmpty();
      setTimeout(() => this.panel.stepAsideIfEmpty(), SITE_MENU_MS);
    }
    if (!heldAction) return;
    if (this.panel.activeRow?.mustBeSeen) toast(READ_FIRST);
    else if (!this.panel.act(heldAction)) this.warn();
    this.resumeQuery();
  }

  /** After a pick that has come to nothing, what the user has typed meanwhile counts again. */
  private resumeQuery(): void {
    if (this.state.isInserting) return;
    this.watcher.resume();
    this.followQuery();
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
    else this.state.stopWaiting();
    this.resumeQuery();
    return !!list;
  }

  /** The list stays on screen when there is nothing to review, and says why. */
  private async apply(goal: 'review' | 'list'): Promise<void> {
    let listed: ListedReply | undefined;
    const isListed = await this.openOnceLoaded(READING_REPLY, async ({ signal }) => {
      listed = await listEdits('known', this.watcher.composer.element, this.sent, signal);
      return applyList(listed, [], this.rowActions);
    });
    if (!isListed || !listed) return;
    if (listed.reply?.isStreaming) await this.listOnceEnded();
    else if (goal === 'review' && listed.review) this.review(listed);
  }

  private async listOnceEnded(): Promise<void> {
    this.request = childOf(this.panel.signal);
    const { signal } = this.request;
    const listed = await listEdits('ended', this.watcher.composer.element, this.sent, signal);
    if (!signal.aborted) this.openList(applyList(listed, [], this.rowActions));
  }

  private review(listed: ListedReply): void {
    const { composer } = this.watcher;
    if (listed.reply && isStillLast(composer.element, listed.reply)) {
      void this.replaceQuery((range, caller) => openReview(composer, listed, range, caller));
    } else {
      toast(HAS_CHANGED);
      void this.apply('list');
    }
  }

  private async listParts(parts: NamedParts, caller: Caller): Promise<List> {
    const items = await parts.find(caller);
    await this.sent.known;
    return partsList(items.filter((item) => isNews(item, (one) => this.isInMessage(one), this.sent.now)));
  }

  private insert(chosen: Item[] | Promise<Item[]>, attach: boolean): Promise<void> {
    const listed = this.panel.list.rows.flatMap((row) => row.items ?? []);
    return this.replaceQuery(async (query, caller) => {
      const items = await this.sent.forConversation(await chosen);
      const fresh = items.filter((item) => !this.isInMessage(item));
      const isAdded = await addItems(
        this.watcher.composer,
        { items, from: { query, listed }, attach },
        caller,
      );
      if (isAdded) void this.sent.sayIfRepeated(fresh);
      return isAdded;
    });
  }

  private async insertAlways(instructions: Item): Promise<void> {
    await this.insert([instructions], false);
    const record = messageIn(this.watcher.composer).find(instructions)?.record;
    if (record) await alwaysAdd(record);
  }

  private proposeCommand(command: string): void {
    const proposal = { command, sent: this.sent, windows: this.state.connected?.windows ?? [] };
    void this.replaceQuery((range, caller) => proposeCommand(this.watcher.composer, proposal, range, caller));
  }

  private saveSet(name?: string): void {
    void this.replaceQuery((range) => saveSet(this.watcher.composer, this.panel.marked, range, name));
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
