import { scanBlocks } from '../../../src-shared/block/format';
import type { Composer } from '../../composers/composer';
import { plainSpaces } from '../../composers/plain-spaces';
import type { Spot } from '../message/draft-range';

const TYPED = ['insertText', 'insertCompositionText'];

/**
 * Follows the trigger and the query after it. The query is built from the user's real keys, and the composer
 * only has to agree: a page's `execCommand` makes trusted `input` events, but never a `beforeinput`.
 */
export class Typing {
  /** What the composer last showed from `start` to the caret. */
  private shown: string;
  private composing = '';
  private erasing?: 'letter' | 'more';

  private constructor(
    readonly composer: Composer,
    private readonly trigger: string,
    private readonly start: number,
    /** What the real keys have made of it. */
    private typed: string,
    event: InputEvent,
  ) {
    this.shown = typed.slice(0, -(event.data ?? '').length);
    if (event.isComposing) this.composing = event.data ?? '';
  }

  static mayStart = ({ isTrusted, inputType, data }: InputEvent, trigger: string): boolean =>
    isTrusted && TYPED.includes(inputType) && !!data && trigger.endsWith(data);

  /** Call before the edit is applied. */
  static startedBy(event: InputEvent, composer: Composer, trigger: string): Typing | undefined {
    const draft = composer.read();
    const caret = composer.caret();
    if (!caret) return undefined;
    const before = draft.slice(0, caret.start) + event.data;
    const start = before.length - trigger.length;
    if (!before.endsWith(trigger) || !/^$|[\s([{（「]/.test(before.charAt(start - 1))) return undefined;
    if (scanBlocks(draft).some((span) => span.start < start && start < (span.end ?? 0))) return undefined;
    return new Typing(composer, trigger, start, trigger, event);
  }

  onKey({ key, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
    this.erasing = key !== 'Backspace' ? undefined : ctrlKey || altKey || metaKey ? 'more' : 'letter';
  }

  onCompositionStart(): void {
    this.composing = '';
  }

  onBeforeInput({ inputType, data }: InputEvent): void {
    // Some keyboards erase with no Backspace key, and some engines with no `beforeinput`.
    if (inputType.startsWith('delete'))
      this.erasing ??= inputType === 'deleteContentBackward' ? 'letter' : 'more';
    if (!TYPED.includes(inputType)) return;
    const replaced = inputType === 'insertText' ? '' : this.composing;
    this.typed = this.typed.slice(0, this.typed.length - replaced.length) + (data ?? '');
    this.composing = inputType === 'insertText' ? '' : (data ?? '');
  }

  /** The query, or 'waiting' while the engine has yet to apply a key, or 'ended' after any other edit or move. */
  check(): { query: string } | 'waiting' | 'ended' {
    const caret = this.composer.caret();
    if (!caret || caret.end < this.start || !this.composer.element.isConnected) return 'ended';
    const now = plainSpaces(this.composer.read().slice(this.start, caret.end));
    if (now !== this.typed && this.erasing && this.typed.startsWith(now)) {
      const erased = [...new Intl.Segmenter().segment(this.typed.slice(now.length))];
      if (this.erasing === 'more' || erased.length === 1) [this.typed, this.erasing] = [now, undefined];
    }
    if (now !== this.typed) return now === this.shown ? 'waiting' : 'ended';
    this.shown = now;
    const selecting = caret.start !== caret.end && !this.composing;
    return now.startsWith(this.trigger) && !selecting ? { query: now.slice(this.trigger.length) } : 'ended';
  }

  spot(): Spot {
    return { draft: this.composer.read(), start: this.start, end: this.start + this.shown.length };
  }
}
