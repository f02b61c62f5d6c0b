/** Lets the engine catch up. Each commits in a microtask, or in one that the first queues. */
export async function committed(): Promise<void> {
  for (let turn = 0; turn < 8; turn++) await Promise.resolve();
}

export const LIKE_A_USER = { bubbles: true, cancelable: true, composed: true };

export function transfer(type: string, data: string): DataTransfer {
  const result = new DataTransfer();
  result.setData(type, data);
  return result;
}

export function paste(element: HTMLElement, clipboardData: DataTransfer): void {
  element.dispatchEvent(new ClipboardEvent('paste', { ...LIKE_A_USER, clipboardData }));
}

/** Sites turn a long paste into an attachment, the strictest above 2,500 characters. */
export function pasteInPieces(element: HTMLElement, text: string): void {
  for (const [piece] of text.matchAll(/.{1,1000}/gsu)) paste(element, transfer('text/plain', piece));
}

export function pressBackspace(element: HTMLElement): void {
  const key = { key: 'Backspace', code: 'Backspace', keyCode: 8 };
  element.dispatchEvent(new KeyboardEvent('keydown', { ...LIKE_A_USER, ...key }));
}

/** Tells the page of an edit that the browser did not make. */
export function announceInput(element: HTMLElement, text: string): void {
  const inputType = text ? 'insertText' : 'deleteContentBackward';
  element.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType }));
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
