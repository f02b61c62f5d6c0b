// When the trigger opens the picker, what its query is, and when it ends. The query is built from the user's real
// keys, and the draft only has to agree: a page's `execCommand` makes trusted `input` events, but never a
// `beforeinput`, so a page can neither open the picker nor search with it.

import { FIND } from '../../../src-shared/query';
import { plainSpaces, type Span } from '../../composers/composer';
import { scanBlocks } from '../message/block-text';
import type { TypedQuery } from '../message/names';
import type { KeyPress } from '../ui/list';

/** What a `beforeinput` event says of the edit that is about to be made. */
type Input = Pick<InputEvent, 'isTrusted' | 'inputType' | 'data' | 'isComposing'>;

/** How the query stands in the draft. */
export type QueryState =
  | { status: 'query'; query: string }
  /** The engine has yet to apply the last key. */
  | { status: 'lagging' }
  | { status: 'ended' };

/**
 * White space, an opening bracket, or the text and punctuation of Chinese and Japanese, which have no spaces.
 * After anything else, as in `me@example.com`, the trigger is plain text.
 */
const BEFORE_TRIGGER = /(^|[\s([{\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}！（），．：；？［］｛｝“”…])$/u;

/** An input method may type `＠ａｐｐ．ｔｓ` for `@app.ts`. Full-width brackets stay, since file names have them. */
const halfWidth = (text: string): string => text.replace(/[＃－-ｚ]/g, (char) => char.normalize('NFKC'));

/** Runs on every key, so it does not read the draft. An input method's word may end in the trigger, as `これを＠` does. */
export function mayCompleteTrigger({ isTrusted, inputType, data }: Input, trigger: string): boolean {
  if (!isTrusted || !data) return false;
  const typed = halfWidth(data);
  const wanted = halfWidth(trigger);
  if (inputType === 'insertCompositionText') return wanted.endsWith(typed) || typed.endsWith(wanted);
  return inputType === 'insertText' && wanted.endsWith(typed);
}

const isInsideBlock = (draft: string, offset: number): boolean =>
  scanBlocks(draft).some(({ start, end }) => end !== undefined && start < offset && offset < end);

/**
 * `undefined` when the input opens no picker. The draft and caret are those from before the edit, and `replaced` is
 * the unfinished word before the caret that an input method is about to replace. `wordStart` is an offset at
 * which a word starts although no space shows it yet.
 */
export function startTyping(
  input: Input,
  trigger: string,
  draft: string,
  caret: Span | undefined,
  { replaced = '', wordStart }: { replaced?: string; wordStart?: number } = {},
): Typing | undefined {
  if (!caret || !mayCompleteTrigger(input, trigger)) return undefined;
  const data = input.data ?? '';
  const before = draft.slice(0, caret.start);
  const kept = before.endsWith(replaced) ? before.slice(0, before.length - replaced.length) : before;
  const upToCaret = kept + data;
  const start = upToCaret.length - trigger.length;
  const typed = upToCaret.slice(-trigger.length);
  if (halfWidth(typed) !== halfWidth(trigger)) return undefined;
  // Two units, since a rare Chinese character is a surrogate pair.
  const startsWord =
    start === wordStart || BEFORE_TRIGGER.test(upToCaret.slice(Math.max(start - 2, 0), start));
  if (!startsWord || isInsideBlock(draft, start)) return undefined;
  const composing = input.isComposing ? data.slice(-trigger.length) : '';
  return new Typing(trigger, start, typed, before.slice(start), composing);
}

/** `@ ` still shows the menu, but `@ x` is the user's own sentence, as is a new line anywhere but after `find:`. */
const leavesQuery = (query: string): boolean =>
  (query.startsWith(' ') && query !== ' ') || (query.includes('\n') && !query.startsWith(FIND));

/** A trigger in the draft, and the query that is being typed after it. */
export class Typing {
  /** How much the user's last key may take off the end of `typed`. */
  private mayErase?: 'letter' | 'any';
  /** -1 until the first reading, before which the draft may have changed too. */
  private lastDraftLength = -1;
  /** How much of the draft follows the query. */
  private tailLength = 0;
  /** The user has pressed a key or pasted since the query last changed. */
  private hasActed = false;

  constructor(
    readonly trigger: string,
    /** The trigger's offset in the draft. */
    private start: number,
    /** The trigger and the query, as the user's keys have made them. */
    private typed: string,
    /** What the draft last showed from `start` to the caret. It lags behind `typed` until the engine applies a key. */
    private shown: string,
    /** The end of `typed` that an input method is still working on, and will replace. */
    private composing: string,
  ) {}

  get isFind(): boolean {
    return this.queryIn(this.shown).startsWith(FIND);
  }

  onPaste(): void {
    this.hasActed = true;
  }

  /** Some engines erase with no `beforeinput`, so the Backspace key itself has to allow the erasing. */
  onKey({ key, ctrlKey, altKey, metaKey }: KeyPress): void {
    this.hasActed = true;
    if (key !== 'Backspace') this.mayErase = undefined;
    else this.mayErase = ctrlKey || altKey || metaKey ? 'any' : 'letter';
  }

  onCompositionStart(): void {
    this.composing = '';
  }

  onInput({ inputType, data }: Input): void {
    this.hasActed = true;
    const text = data ?? '';
    if (inputType === 'insertText') {
      this.typed += text;
      this.composing = '';
    } else if (inputType === 'insertCompositionText') {
      this.typed = this.typed.slice(0, this.typed.length - this.composing.length) + text;
      this.composing = text;
    } else if (inputType.startsWith('delete')) {
      // Some keyboards erase with no Backspace key.
      this.mayErase ??= inputType === 'deleteContentBackward' ? 'letter' : 'any';
    }
  }

  /** Compares the draft with the user's keys. Any edit or move of the caret that they do not explain ends the query. */
  read(draft: string, caret: Span | undefined): QueryState {
    if (!caret) return { status: 'ended' };
    // The question after `find:` is the user's words, which they may correct anywhere. Any other query ends at the caret.
    const end = this.isFind ? draft.length - this.tailLength : caret.end;
    this.followShift(draft, end);
    if (caret.start < this.start || caret.end > end) return { status: 'ended' };
    const text = plainSpaces(draft.slice(this.start, end));
    if (this.isFind && this.hasActed) this.typed = text;
    if (this.isErasedTo(text)) {
      this.typed = text;
      this.mayErase = undefined;
    }
    if (text !== this.typed) return { status: text === this.shown ? 'lagging' : 'ended' };
    if (text !== this.shown) this.hasActed = false;
    this.shown = text;
    this.tailLength = draft.length - end;

    const trigger = text.slice(0, this.trigger.length);
    const query = this.queryIn(text);
    const isSelecting = caret.start !== caret.end && !this.composing && !this.isFind;
    const hasEnded = halfWidth(trigger) !== halfWidth(this.trigger) || isSelecting || leavesQuery(query);
    return hasEnded ? { status: 'ended' } : { status: 'query', query };
  }

  /** The trigger and its query, which a pick's name replaces. */
  rangeIn(draft: string): TypedQuery {
    const end = this.start + this.shown.length;
    return { draft, start: this.start, end, query: this.queryIn(this.shown) };
  }

  private queryIn(text: string): string {
    const query = text.slice(this.trigger.length);
    return text.startsWith(this.trigger) ? query : halfWidth(query);
  }

  /** An earlier pick's block may arrive above the query while it is being typed. The query then moves down. */
  private followShift(draft: string, end: number): void {
    const hasChanged = draft.length !== this.lastDraftLength;
    this.lastDraftLength = draft.length;
    const endsThere = (text: string): boolean =>
      text !== '' && plainSpaces(draft.slice(0, end).slice(-text.length)) === text;
    const text = hasChanged && [this.typed, this.shown].find(endsThere);
    if (text) this.start = end - text.length;
  }

  /** Whether `text` is what the user's last key has left of what they typed. */
  private isErasedTo(text: string): boolean {
    if (!this.mayErase || text === this.typed || !this.typed.startsWith(text)) return false;
    const erasedLetters = [...new Intl.Segmenter().segment(this.typed.slice(text.length))];
    return this.mayErase === 'any' || erasedLetters.length === 1;
  }
}
