// A chat with nobody at the other end, in which to try the picker. The content script runs in it as in any other.
import { byId } from './elements';
import { watchStatus } from './status';

const composer = byId<HTMLTextAreaElement>('chat-input');

function send(): void {
  if (!composer.value.trim()) return;
  const message = document.createElement('pre');
  message.textContent = composer.value;
  byId('messages').append(message);
  message.scrollIntoView({ block: 'end' });
  composer.value = '';
  composer.focus();
}

composer.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  send();
});
byId('send').addEventListener('click', send);
void watchStatus();
