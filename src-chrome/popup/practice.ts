import { byId, watchStatus } from './status';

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
