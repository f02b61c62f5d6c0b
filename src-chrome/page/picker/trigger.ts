// When the trigger opens the picker, what its query is, and when it ends. The query is built from the user's real
// keys, and the draft only has to agree: a page's `execCommand` makes trusted `input` events, but never a
// `beforeinput`, so a page can neither open the picker nor search with it.

import { scanBlocks } from '../../../src-shared/block/read';
import { MAX_QUESTION_CHARS } from '../../../src-shared/query';
import { plainSpaces, type Composer, type Span } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import type { DraftRange } from '../message/draft-range';
import { listen, onAbort } from '../tab/lifetime';
import type { KeyPress } from '../ui/list';

/** What a `beforeinput` event says of the edit that is about to be made. */
export type Input = Pick<InputEvent, 'isTrusted' | 'inputType' | 'data' | 'isComposing'>;

/** A trigger in the draft, and the query that is being typed after it. */
export interface Typing {
  trigger: string;
  /** The trigger's offset in the draft. */
  start: number;
  /** The trigger and the query, as the user's keys have made them. */
  typed: string;
  /** What the draft last showed from `start` to the caret. It lags behind `typed` until the engine applies a key. */
  shown: string;
  /** The end of `typed` that an input method is still working on, and will replace. */
  composing: string;
  /** How much the user's last key may take off the end of `typed`. */
  mayErase?: 'letter' | 'any';
}

export type Reading =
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
 * the unfinished word before the caret that an input method is about to replace.
 */
export function startTyping(
  input: Input,
  trigger: string,
  draft: string,
  caret: Span | undefined,
  replaced = '',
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
  const startsWord = BEFORE_TRIGGER.test(upToCaret.slice(Math.max(start - 2, 0), start));
  if (!startsWord || isInsideBlock(draft, start)) return undefined;
  const composing = input.isComposing ? data.slice(-trigger.length) : '';
  return { trigger, start, typed, shown: before.slice(start), composing };
}

/** Some engines erase with no `beforeinput`, so the key itself has to allow it. */
export function afterKey(typing: Typing, { key, ctrlKey, altKey, metaKey }: KeyPress): Typing {
  if (key !== 'Backspace') return { ...typing, mayErase: undefined };
  return { ...typing, mayErase: ctrlKey || altKey || metaKey ? 'any' : 'letter' };
}

export const afterCompositionStart = (typing: Typing): Typing => ({ ...typing, composing: '' });

export function afterInput(typing: Typing, { inputType, data }: Input): Typing {
  const { typed, composing } = typing;
  const text = data ?? '';
  if (inputType === 'insertText') return { ...typing, typed: typed + text, composing: '' };
  if (inputType === 'insertCompositionText') {
    return { ...typing, typed: typed.slice(0, typed.length - composing.length) + text, composing: text };
  }
  // Some keyboards erase with no Backspace key.
  if (inputType.startsWith('delete') && !typing.mayErase) {
    return { ...typing, mayErase: inputType === 'deleteContentBackward' ? 'letter' : 'any' };
  }
  return typing;
}

/** Whether `text` is what the user's last key has left of what they typed. */
function isErasedTo({ typed, mayErase }: Typing, text: string): boolean {
  if (!mayErase || text === typed || !typed.startsWith(text)) return false;
  const erasedLetters = [...new Intl.Segmenter().segment(typed.slice(text.length))];
  return mayErase === 'any' || erasedLetters.length === 1;
}

/** `@ ` still shows the menu, but `@ x`, or a new line, is the user's own sentence. */
const leavesQuery = (query: string): boolean =>
  (query.startsWith(' ') && query !== ' ') || query.includes('\n');

/** Holds the draft against the user's keys. Any edit or move of the caret that they do not explain ends the query. */
export function readQuery(
  before: Typing,
  draft: string,
  caret: Span | undefined,
): { typing: Typing; reading: Reading } {
  if (!caret || caret.end < before.start) return { typing: before, reading: { status: 'ended' } };
  const text = plainSpaces(draft.slice(before.start, caret.end));
  const typing = isErasedTo(before, text) ? { ...before, typed: text, mayErase: undefined } : before;
  if (text !== typing.typed)
    return { typing, reading: { status: text === typing.shown ? 'lagging' : 'ended' } };

  const trigger = text.slice(0, typing.trigger.length);
  const afterTrigger = text.slice(trigger.length);
  const query = trigger === typing.trigger ? afterTrigger : halfWidth(afterTrigger);
  const isSelecting = caret.start !== caret.end && !typing.composing;
  const hasEnded = halfWidth(trigger) !== halfWidth(typing.trigger) || isSelecting || leavesQuery(query);
  return {
    typing: { ...typing, shown: text },
    reading: hasEnded ? { status: 'ended' } : { status: 'query', query },
  };
}

/** The trigger and its query, which a picked block replaces. */
export function rangeOfQuery({ start, shown }: Typing, draft: string): DraftRange {
  return { draft, start, end: start + shown.length };
}

/** Feeds one composer's events and draft to the rules in trigger.ts. */
export class QueryWatcher {
  private typing: Typing;
  /** What was last pasted after `find:`. It is searched for, and stays out of the draft. */
  private pasted = '';

  constructor(
    readonly composer: Composer,
    typing: Typing,
  ) {
    this.typing = typing;
  }

  get trigger(): string {
    return this.typing.trigger;
  }

  /** Calls `onChange` whenever the draft or the caret may have changed, until `signal` ends. */
  watch(signal: AbortSignal, onChange: () => void): void {
    // Engines apply an edit in a microtask, or in the page's own handler, so the call comes after both.
    const callSoon = (): void => void setTimeout(onChange);
    const edits = new MutationObserver(callSoon);
    edits.observe(this.composer.element, { childList: true, characterData: true, subtree: true });
    onAbort(signal, () => edits.disconnect());
    listen('input', callSoon, signal);
    this.composer.element.ownerDocument.addEventListener('selectionchange', callSoon, { signal });
    const onCompositionStart = ({ isTrusted }: Event): void => {
      if (isTrusted) this.typing = afterCompositionStart(this.typing);
    };
    listen('compositionstart', onCompositionStart, signal);
    const onPaste = (event: ClipboardEvent): void => {
      if (!event.isTrusted || !this.typing.typed.startsWith('find:', this.trigger.length)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.pasted = `\n${event.clipboardData?.getData('text/plain') ?? ''}`;
      onChange();
    };
    listen('paste', onPaste, signal);
  }

  onKey(event: KeyboardEvent): void {
    this.typing = afterKey(this.typing, event);
  }

  onBeforeInput(event: InputEvent): void {
    this.typing = afterInput(this.typing, event);
  }

  read(): Reading {
    const { composer } = this;
    if (!isOnPage(composer.element)) return { status: 'ended' };
    const { typing, reading } = readQuery(this.typing, composer.read(), composer.caret());
    this.typing = typing;
    if (reading.status !== 'query') return reading;
    if (!reading.query.startsWith('find:')) this.pasted = '';
    return { ...reading, query: (reading.query + this.pasted).slice(0, MAX_QUESTION_CHARS) };
  }

  range(): DraftRange {
    return rangeOfQuery(this.typing, this.composer.read());
  }
}
