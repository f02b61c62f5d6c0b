import type { Composer } from './composer';
import { announceInput, escapeHtml } from './events';
import { domText, endsBareLine, selectedRange } from './offsets';

export function contenteditable(element: HTMLElement): Composer {
  function padded(text: string): string {
    const range = selectedRange(element);
    return text.endsWith('\n') && range && endsBareLine(element, range) ? `${text}\n` : text;
  }

  function byCommand(text: string): void {
    const html = `<span style="white-space:pre-wrap">${escapeHtml(padded(text))}</span>`;
    document.execCommand(text ? 'insertHTML' : 'delete', false, html);
  }

  /** Cannot be undone. */
  function byDom(text: string): void {
    const range = selectedRange(element);
    if (!range) return;
    const span = document.createElement('span');
    span.style.whiteSpace = 'pre-wrap';
    span.textContent = padded(text);
    range.deleteContents();
    if (text) range.insertNode(span);
    range.collapse();
    announceInput(element, text);
  }

  return { ...domText(element), engine: 'contenteditable', routes: [byCommand, byDom] };
}
