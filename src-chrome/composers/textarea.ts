import type { Composer } from './composer';
import { announceInput, escapeHtml } from './events';

export function textarea(element: HTMLTextAreaElement): Composer {
  /** `insertText` would do, but it costs by the line: over 20 s for 100 KB. */
  function byCommand(text: string): void {
    document.execCommand(text ? 'insertHTML' : 'delete', false, escapeHtml(text));
  }

  /** Cannot be undone, and the browser does not hold it to `maxlength`. */
  function byValue(text: string): void {
    const { selectionStart, selectionEnd, maxLength, textLength } = element;
    const growth = text.length - (selectionEnd - selectionStart);
    if (growth > 0 && maxLength >= 0 && textLength + growth > maxLength) return;
    element.setRangeText(text, selectionStart, selectionEnd, 'end');
    announceInput(element, text);
  }

  return {
    element,
    engine: 'textarea',
    read: () => element.value,
    caret: () => ({ start: element.selectionStart, end: element.selectionEnd }),
    select: (start, end) => element.setSelectionRange(start, end),
    routes: [byCommand, byValue],
  };
}
