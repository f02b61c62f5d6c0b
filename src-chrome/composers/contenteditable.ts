import { dispatchInput, escapeHtml, type Composer } from './composer';
import { childAfterCaret, domText, endsLineWithoutBreak, selectedRange } from './dom-text';

/** An editable element with no editor library behind it. */
export function contenteditable(element: HTMLElement): Composer {
  /** A browser starts no new line after the last \n of an element, so text that ends there needs a second. */
  function withVisibleLineEnd(text: string): string {
    const range = selectedRange(element);
    const needsSecond = text.endsWith('\n') && range && endsLineWithoutBreak(element, range);
    return needsSecond ? `${text}\n` : text;
  }

  function byCommand(text: string): void {
    const html = `<span style="white-space:pre-wrap">${escapeHtml(withVisibleLineEnd(text))}</span>`;
    element.ownerDocument.execCommand(text ? 'insertHTML' : 'delete', false, html);
  }

  /** Ctrl+Z cannot undo this. */
  function byDom(text: string): void {
    const range = selectedRange(element);
    if (!range) return;
    const span = document.createElement('span');
    span.style.whiteSpace = 'pre-wrap';
    span.textContent = withVisibleLineEnd(text);
    range.deleteContents();
    const below = text.endsWith('\n') && childAfterCaret(element);
    if (below) range.setEndBefore(below);
    if (text) range.insertNode(span);
    range.collapse();
    dispatchInput(element, text);
  }

  /** Before a span, the browser may make the user's space a no-break one. Typing is too slow for many lines. */
  function asWords(text: string): void {
    if (text && !text.includes('\n')) element.ownerDocument.execCommand('insertText', false, text);
    else byCommand(text);
  }

  return { ...domText(element), engine: 'contenteditable', routes: [byCommand, byDom], asWords };
}
