// A chat with nobody at the other end, in which to try the picker. The content script runs in it as in any other.
import { byId } from './elements';
import { watchStatus } from './status';

const composer = byId<HTMLTextAreaElement>('chat-input');

/** The text of each attached file, by the button that shows and removes it. */
const attachments = new Map<HTMLElement, string>();

async function attach(file: File): Promise<void> {
  const pill = document.createElement('button');
  pill.textContent = `${file.name} ×`;
  pill.ariaLabel = `Remove ${file.name}`;
  pill.addEventListener('click', () => {
    attachments.delete(pill);
    pill.remove();
  });
  attachments.set(pill, `Attached as ${file.name}:\n${await file.text()}`);
  byId('attachments').append(pill);
}

function show(text: string): void {
  const message = document.createElement('pre');
  message.textContent = text;
  byId('messages').append(message);
  message.scrollIntoView({ block: 'end' });
}

function send(): void {
  for (const text of attachments.values()) show(text);
  if (composer.value.trim()) show(composer.value);
  attachments.clear();
  byId('attachments').replaceChildren();
  composer.value = '';
  composer.focus();
}

composer.addEventListener('paste', (event) => {
  const files = [...(event.clipboardData?.files ?? [])];
  if (files.length) event.preventDefault();
  for (const file of files) void attach(file);
});
composer.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send();
});
byId('send').addEventListener('click', send);
void watchStatus();
