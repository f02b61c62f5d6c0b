import { MAX_QUESTION_CHARS } from '../../../src-shared/query';
import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import type { DraftRange } from '../message/draft-range';
import { listen, onAbort } from '../tab/lifetime';
import {
  afterCompositionStart,
  afterInput,
  afterKey,
  rangeOfQuery,
  readQuery,
  type Reading,
  type Typing,
} from './trigger';

/** Feeds one composer's events and draft to the rules in trigger.ts. */
export class QueryWatcher {
  #typing: Typing;
  /** What was last pasted after `find:`. It is searched for, and stays out of the draft. */
  #pasted = '';

  constructor(
    readonly composer: Composer,
    typing: Typing,
  ) {
    this.#typing = typing;
  }

  get trigger(): string {
    return this.#typing.trigger;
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
      if (isTrusted) this.#typing = afterCompositionStart(this.#typing);
    };
    listen('compositionstart', onCompositionStart, signal);
    const onPaste = (event: ClipboardEvent): void => {
      if (!event.isTrusted || !this.#typing.typed.startsWith('find:', this.trigger.length)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#pasted = `\n${event.clipboardData?.getData('text/plain') ?? ''}`;
      onChange();
    };
    listen('paste', onPaste, signal);
  }

  onKey(event: KeyboardEvent): void {
    this.#typing = afterKey(this.#typing, event);
  }

  onBeforeInput(event: InputEvent): void {
    this.#typing = afterInput(this.#typing, event);
  }

  read(): Reading {
    const { composer } = this;
    if (!isOnPage(composer.element)) return { status: 'ended' };
    const { typing, reading } = readQuery(this.#typing, composer.read(), composer.caret());
    this.#typing = typing;
    if (reading.status !== 'query') return reading;
    if (!reading.query.startsWith('find:')) this.#pasted = '';
    return { ...reading, query: (reading.query + this.#pasted).slice(0, MAX_QUESTION_CHARS) };
  }

  range(): DraftRange {
    return rangeOfQuery(this.#typing, this.composer.read());
  }
}
