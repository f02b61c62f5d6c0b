// Notices a cut that comes after a block has read back well. Say the user picks `@cart` and types `why?`, and a second
// later the site cuts the draft inside the block. No key of theirs could have done that, so the watch puts back the
// draft as it last saw it, without the block.
import { firstLineOf } from '../../../src-shared/text';
import { sleep } from '../../../src-shared/time';
import {
  caretAt,
  caretOrEnd,
  offsetAfterEdit,
  plainSpaces,
  type Composer,
  type Span,
} from '../../composers/composer';
import { hasSelection } from '../../composers/dom-text';
import { isOnPage } from '../../composers/page-tree';
import { isCut, restoreDraft, sharedEnds, type Failure } from '../../composers/replace-range';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';

/** How long a site gets to object to an insertion. A hidden tab delays the site's timers as it does ours. */
const OBJECTION_MS = 30;
/** The watch ends once the draft has been still for this long, since a site may wait for a pause in the typing. */
const STILL_MS = 3000;
/** It ends this long after an insertion in any case. Until then each key costs a look at the draft. */
const LONGEST_MS = 10_000;
/** A page can set a textarea's value with no event. */
const TEXTAREA_LOOK_MS = 100;
const ACTIONS = ['keydown', 'beforeinput', 'paste', 'cut', 'drop', 'pointerdown', 'click'] as const;
/** A key with no modifier and no selection removes a word at most. A larger loss at that moment is the site's cut. */
const MAX_LOST_BY_KEY = 100;

export interface Insertion {
  text: string;
  /** The older blocks that it took the place of, or ''. */
  replaced: string;
  /** A line end was added before it. */
  brokeLine: boolean;
  onTakenOut: (why: Failure) => Promise<void>;
}

export class LateWatch {
  private insertions: Insertion[] = [];
  /** The user has pressed Enter or clicked since the last insertion, so the blocks may leave in a send or a new chat. */
  private mayLeave = false;
  /** The caret is worked out only for a repair, since that takes too long to do at every key. */
  private seen = { draft: '', findCaret: (): number => 0 };
  /** How many characters the user's action may remove. It is set only while that is under way. */
  private mayRemove?: number;
  private found?: { spoilt: Insertion[]; spoiltDraft: string };
  private isObjectionDue = false;
  private isPaused = false;
  private listening?: AbortController;
  private endsAt = 0;
  private endTimer?: ReturnType<typeof setTimeout>;
  private actionTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly composer: Composer,
    private readonly onFound: () => void,
  ) {}

  /** Call it within `pausedFor`. */
  add(insertion: Insertion): void {
    this.insertions.push(insertion);
    this.mayLeave = false;
    this.endsAt = Date.now() + LONGEST_MS;
    this.listening ??= this.listen();
  }

  /** Waits for what a site does straight after an insertion. */
  async objection(): Promise<void> {
    this.isObjectionDue = true;
    await sleep(OBJECTION_MS);
    this.look();
    this.isObjectionDue = false;
  }

  /** Makes an edit of our own, after any repair that is due. */
  async pausedFor<T>(edit: () => Promise<T>): Promise<T> {
    this.look();
    this.isPaused = true;
    try {
      await this.repair();
      return await edit();
    } finally {
      this.resume();
    }
  }

  private resume(): void {
    this.isPaused = false;
    if (!this.listening) return;
    const draft = this.composer.read();
    this.insertions = this.insertions.filter(({ text }) => spanIn(draft, text));
    const caret = caretOrEnd(this.composer).end;
    this.accept(draft, () => caret);
  }

  private accept(draft: string, findCaret: () => number): void {
    this.seen = { draft, findCaret };
    clearTimeout(this.endTimer);
    const ms = this.insertions.length ? Math.min(STILL_MS, this.endsAt - Date.now()) : 0;
    this.endTimer = setTimeout(() => this.end(), ms);
  }

  private end(): void {
    if (this.isPaused) return;
    this.look();
    this.insertions = [];
    this.listening?.abort();
    this.listening = undefined;
  }

  private listen(): AbortController {
    const listening = childOf(lifetime);
    const { signal } = listening;
    const look = (): void => this.look();
    for (const type of ACTIONS) listen(type, (event) => this.onAction(event), signal);
    if (this.composer.engine === 'textarea') {
      listen('input', look, signal);
      const timer = setInterval(look, TEXTAREA_LOOK_MS);
      onAbort(signal, () => clearInterval(timer));
    } else {
      const edits = new MutationObserver(look);
      edits.observe(this.composer.element, { childList: true, characterData: true, subtree: true });
      onAbort(signal, () => edits.disconnect());
    }
    return listening;
  }

  private onAction(event: Event): void {
    if (!event.isTrusted) return;
    if (this.composer.engine === 'textarea') this.look();
    const { key, ctrlKey, metaKey, inputType = '' } = event as KeyboardEvent & Partial<InputEvent>;
    if (key === 'Enter' || event.type === 'pointerdown' || event.type === 'click') this.mayLeave = true;
    const isPlainKey =
      (key && !ctrlKey && !metaKey) || /^(insertText|insertComp|deleteContent)/.test(inputType);
    this.mayRemove = isPlainKey && !hasSelection(this.composer.element) ? MAX_LOST_BY_KEY : Infinity;
    clearTimeout(this.actionTimer);
    this.actionTimer = setTimeout(() => (this.mayRemove = undefined));
  }

  private look(): void {
    if (this.isPaused || this.found || !this.insertions.length || !isOnPage(this.composer.element)) return;
    const now = this.composer.read();
    const { draft } = this.seen;
    if (now === draft) return;
    const isByUser = this.mayRemove !== undefined && draft.length - now.length <= this.mayRemove;
    // A later cut leaves something. A draft that is empty was sent or cleared, perhaps by voice or in another tab.
    const wasCleared = !now.trim() && (this.mayLeave || !this.isObjectionDue);
    const spoilt = isByUser || wasCleared ? [] : this.spoiltIn(now);
    this.insertions = this.insertions.filter((one) => !spoilt.includes(one) && spanIn(now, one.text));
    if (spoilt.length) {
      this.found = { spoilt, spoiltDraft: now };
      this.onFound();
    } else {
      this.accept(now, () => now.length - sharedEnds(draft, now).after);
    }
  }

  private spoiltIn(now: string): Insertion[] {
    const broken = this.insertions.filter(({ text }) => !spanIn(now, text));
    // A block's first line is its opening tag, whose id is in no other.
    if (broken.length) return broken.filter(({ text }) => !this.mayLeave || now.includes(firstLineOf(text)));
    // The blocks are whole, but the last may have pushed the user's own words past the site's limit.
    return isCut(this.seen.draft, now) ? this.insertions.slice(-1) : [];
  }

  private async repair(): Promise<void> {
    if (!this.found) return;
    const { spoilt, spoiltDraft } = this.found;
    this.found = undefined;
    let { draft } = this.seen;
    let caret = this.seen.findCaret();
    for (const { text, replaced, brokeLine } of spoilt) {
      const span = spanIn(draft, text);
      if (!span) continue;
      if (brokeLine && draft[span.start - 1] === '\n') span.start--;
      if (draft[span.end] === '\n') span.end++;
      draft = draft.slice(0, span.start) + replaced + draft.slice(span.end);
      caret = offsetAfterEdit(caret, span, replaced.length);
    }
    // An input method may have finished its word since.
    const now = this.composer.read();
    const { before, after } = sharedEnds(spoiltDraft, now);
    const typed = now.slice(before, now.length - after);
    draft = draft.slice(0, caret) + typed + draft.slice(caret);
    const isRestored = await restoreDraft(this.composer, draft, caretAt(caret + typed.length));
    for (const { onTakenOut } of spoilt) await onTakenOut(isRestored ? 'refused' : 'damaged');
  }
}

function spanIn(draft: string, text: string): Span | undefined {
  const start = plainSpaces(draft).indexOf(plainSpaces(text));
  return start < 0 ? undefined : { start, end: start + text.length };
}
