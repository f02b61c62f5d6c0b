import { BridgeError } from '../../../src-shared/errors';

function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', fill, true);
  const isCopied = document.execCommand('copy');
  removeEventListener('copy', fill, true);
  return isCopied;
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The Clipboard API needs HTTPS and a focused page. The older command needs only our permission.
    if (copyByCommand(text)) return;
    throw new BridgeError('NOT_DELIVERED', 'The clipboard refused the text. Use Copy as Context in VS Code.');
  }
}
