// A chat with a script at the other end, in which to try the whole loop. The content script runs in it as in any other.
import { openingTags } from '../page/message/block-text';
import { el } from '../page/ui/dom';
import { replyTo, type ScriptedReply } from './practice-replies';
import { byId, watchStatus } from './status-box';

const composer = byId<HTMLTextAreaElement>('chat-input');

/** The text of each attached file, by the button that shows and removes it. */
const attachments = new Map<HTMLElement, string>();

/** What the last reply leaves the user to do. */
let stepAfterReply = 'step-pick';

function markStep(): void {
  const current = attachments.size > 0 || openingTags(composer.value) ? 'step-send' : stepAfterReply;
  for (const step of document.querySelectorAll('li')) step.ariaCurrent = step.id === current ? 'step' : null;
}

async function attach(file: File): Promise<void> {
  const pill = el('button', `${file.name} ×`);
  pill.ariaLabel = `Remove ${file.name}`;
  pill.addEventListener('click', () => {
    attachments.delete(pill);
    pill.remove();
    markStep();
  });
  attachments.set(pill, `Attached as ${file.name}:\n${await file.text()}`);
  byId('attachments').append(pill);
  markStep();
}

function showReply({ words, diff, ask }: ScriptedReply): void {
  const listing = diff && el('pre', el('code.language-diff', diff));
  const message = el('article.chat-assistant', el('header', 'Scripted reply'), el('p', words), listing);
  if (ask) message.append(el('p', ask.words), el('pre', el('code.language-text', ask.line)));
  byId('messages').append(message);
  message.scrollIntoView({ block: 'end' });
}

function send(): void {
  composer.focus();
  const texts = [...attachments.values(), composer.value].filter((text) => text.trim());
  if (texts.length === 0) return;
  byId('messages').append(el('article.chat-user', ...texts.map((text) => el('pre', text))));
  attachments.clear();
  byId('attachments').replaceChildren();
  composer.value = '';
  const reply = replyTo(texts);
  showReply(reply);
  stepAfterReply = reply.diff ? 'step-apply' : 'step-pick';
  if (reply.ask && !reply.ask.line.startsWith('@run:')) stepAfterReply = 'step-answer';
  markStep();
}

// `npm start` adds this to the address when it has opened the sample project.
if (location.search === '?sample') {
  byId('pick-any').hidden = true;
  byId('pick-cart').hidden = false;
}
composer.addEventListener('input', markStep);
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
