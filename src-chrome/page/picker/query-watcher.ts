// Feeds one composer's events and draft to the query that is being typed there.
import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { locate } from '../message/draft-ranges';
import { writeWords } from '../message/edit-draft';
import type { TypedQuery } from '../message/names';
import { listen, onAbort } from '../tab/lifetime';
import { toast } from '../ui/toasts';
import type { QueryState, Typing } from './trigger';

/** A longer paste after `find:` is a whole log, which is left to the site. */
const MAX_PASTED_CHARS = 100_000;

export class QueryWatcher {
  /** The query as it was when the user pressed Enter. What they type after that is their sentence. */
  private settled?: TypedQuery;

  constructor(
    readonly composer: Composer,
    readonly typing: Typing,
  ) {}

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
      if (isTrusted) this.typing.onCompositionStart();
    };
    listen('compositionstart', onCompositionStart, signal);
    listen('paste', (event) => void this.onPaste(event), signal);
  }

  /** A report that is pasted after `find:` joins the query. We write it, since a site would make a long one a file. */
  private async onPaste(event: ClipboardEvent): Promise<void> {
    const text = event.clipboardData?.getData('text/plain').replace(/\r\n?/g, '\n');
    if (!event.isTrusted || !this.typing.isFind || !text || text.length > MAX_PASTED_CHARS) return;
    const caret = this.composer.caret();
    if (!caret || this.settled || this.read().status !== 'query') return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.typing.onPaste();
    const isWritten = await writeWords(this.composer, { draft: this.composer.read(), ...caret, text });
    if (!isWritten) toast('The site did not take the pasted text. It is still on your clipboard.');
  }

  read(): QueryState {
    const { composer } = this;
    if (!isOnPage(composer.element)) return { status: 'ended' };
    // A user who erases the query has taken their Enter back.
    if (this.settledEnd() === undefined) this.resume();
    if (this.settled) return { status: 'query', query: this.settled.query };
    return this.typing.read(composer.read(), composer.caret());
  }

  range(): TypedQuery {
    return this.settled ?? this.typing.rangeIn(this.composer.read());
  }

  /** Until `resume`, the query stays what it is now. */
  settle(): void {
    this.settled = this.range();
  }

  resume(): void {
    this.settled = undefined;
  }

  /** Where the settled query ends in the draft, if there is one. */
  settledEnd(): number | undefined {
    const start = this.settled && locate(this.settled, this.composer.read());
    return this.settled && start !== undefined ? start + this.settled.end - this.settled.start : undefined;
  }

  get isCaretInsideQuery(): boolean {
    return (this.composer.caret()?.end ?? Infinity) < this.range().end;
  }
}
