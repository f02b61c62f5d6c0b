// A chat with a script at the other end, in which to try the whole loop. The content script runs in it as in any other.
import { openingTags } from '../../src-shared/block/read';
import { replyTo, type ScriptedReply } from './practice-replies';
import { byId, watchStatus } from './status-box';

const composer = byId<HTMLTextAreaElement>('chat-input');

/** The text of each attached file, by the button that shows and removes it. */
const attachments = new Map<HTMLElement, string>();

let hasEditToApply = false;

function currentStep(): string {
  if (attachments.size > 0 || openingTags(composer.value)) return 'step-send';
  return hasEditToApply ? 'step-apply' : 'step-pick';
}

function markStep(): void {
  const current = currentStep();
  for (const step of document.querySelectorAll('li')) step.ariaCurrent = step.id === current ? 'step' : null;
}

async function attach(file: File): Promise<void> {
  const pill = document.createElement('button');
  pill.textContent = `${file.name} ×`;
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

function textElement(tag: string, text: string): HTMLElement {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

function show(className: string, parts: HTMLElement[]): HTMLElement {
  const message = document.createElement('article');
  message.className = className;
  message.append(...parts);
  byId('messages').append(message);
  return message;
}

function showReply({ words, diff }: ScriptedReply): void {
  const parts = [textElement('header', 'Scripted reply'), textElement('p', words)];
  if (diff) {
    const code = textElement('code', diff);
    code.className = 'language-diff';
    const listing = document.createElement('pre');
    listing.append(code);
    parts.push(listing);
  }
  show('chat-assistant', parts).scrollIntoView({ block: 'end' });
}

function send(): void {
  composer.focus();
  const texts = [...attachments.values(), composer.value].filter((text) => text.trim());
  if (texts.length === 0) return;
  const listings = texts.map((text) => textElement('pre', text));
  show('chat-user', listings);
  attachments.clear();
  byId('attachments').replaceChildren();
  composer.value = '';
  const reply = replyTo(texts);
  showReply(reply);
  hasEditToApply = reply.diff !== undefined;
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
