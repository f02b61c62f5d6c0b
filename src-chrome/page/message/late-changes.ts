// Notices a cut that comes after a block has read back well. Say the user picks `@cart` and types `why?`, and a second
// later the site cuts the draft inside the block. No key of theirs could have done that, so the watch gives the draft
// as it last saw it, without the block. edit-draft.ts puts that back.
import { firstLineOf } from '../../../src-shared/text';
import { offsetAfterEdit, plainSpaces, type Composer, type Span } from '../../composers/composer';
import { selectedRange } from '../../composers/dom-text';
import { isOnPage, isTextarea } from '../../composers/page-tree';
import { isCut, sharedEnds, type Failure } from '../../composers/replace-range';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';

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
  /** The older block that it took the place of, or ''. */
  replaced: string;
  /** A line end was added before it. */
  brokeLine: boolean;
  onTakenOut: (why: Failure) => Promise<void>;
}

/** The draft and caret as they should be, without the insertions that the site has spoilt. */
export interface Repair {
  draft: string;
  caret: number;
  spoilt: Insertion[];
}

export class LateWatch {
  private insertions: Insertion[] = [];
  /** The user has pressed Enter or clicked since the last insertion, so the blocks may leave in a send or a new chat. */
  private mayLeave = false;
  /** The caret is worked out only for a repair, since that takes too long to do at every key. */
  private seen = { draft: '', findCaret: (): number => 0 };
  /** How many characters the user's action may remove. It is set only while that is under way. */
  private mayRemove?: number;
  private found?: { repair: Repair; spoiltDraft: string };
  private isPaused = false;
  private listening?: AbortController;
  private endsAt = 0;
  private endTimer?: ReturnType<typeof setTimeout>;
  private actionTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly composer: Composer,
    private readonly onFound: () => void,
  ) {}

  /** Call it between `pause` and `resume`. */
  add(insertion: Insertion): void {
    this.insertions.push(insertion);
    this.mayLeave = false;
    this.endsAt = Date.now() + LONGEST_MS;
    this.listening ??= this.listen();
  }

  /** Call it before an edit of our own. It gives the repair that has to be made first, if any. */
  pause(): Repair | undefined {
    this.look();
    this.isPaused = true;
    if (!this.found) return undefined;
    const { repair, spoiltDraft } = this.found;
    this.found = undefined;
    // An input method may have finished its word since.
    const now = this.composer.read();
    const { before, after } = sharedEnds(spoiltDraft, now);
    const typed = now.slice(before, now.length - after);
    const draft = repair.draft.slice(0, repair.caret) + typed + repair.draft.slice(repair.caret);
    return { ...repair, draft, caret: repair.caret + typed.length };
  }

  resume(): void {
    this.isPaused = false;
    if (!this.listening) return;
    const draft = this.composer.read();
    this.insertions = this.insertions.filter(({ text }) => spanIn(draft, text));
    const caret = this.composer.caret()?.end ?? draft.length;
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
    this.mayRemove = isPlainKey && !this.hasSelection() ? MAX_LOST_BY_KEY : Infinity;
    clearTimeout(this.actionTimer);
    this.actionTimer = setTimeout(() => (this.mayRemove = undefined));
  }

  /** Far cheaper than the composer's `caret`. */
  private hasSelection(): boolean {
    const { element } = this.composer;
    return isTextarea(element)
      ? element.selectionStart < element.selectionEnd
      : !selectedRange(element)?.collapsed;
  }

  private look(): void {
    if (this.isPaused || this.found || !this.insertions.length || !isOnPage(this.composer.element)) return;
    const now = this.composer.read();
    const { draft } = this.seen;
    if (now === draft) return;
    const isByUser = this.mayRemove !== undefined && draft.length - now.length <= this.mayRemove;
    // A cut leaves something. A draft that is empty was sent or cleared, perhaps by voice or in another tab.
    const spoilt = isByUser || !now.trim() ? [] : this.spoiltIn(now);
    this.insertions = this.insertions.filter((one) => !spoilt.includes(one) && spanIn(now, one.text));
    if (spoilt.length) {
      this.found = { repair: this.repairOf(spoilt), spoiltDraft: now };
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

  private repairOf(spoilt: Insertion[]): Repair {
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
    return { draft, caret, spoilt };
  }
}

function spanIn(draft: string, text: string): Span | undefined {
  const start = plainSpaces(draft).indexOf(plainSpaces(text));
  return start < 0 ? undefined : { start, end: start + text.length };
}
