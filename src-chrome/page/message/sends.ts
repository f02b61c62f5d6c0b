// Tells a send from a deletion. No site says that it has sent a message, and a draft also empties when it is erased,
// undone or left behind. So a message is sent when it leaves right after the user's Enter or Send button, or when it
// leaves after some other click and turns up in the conversation.

import { checksumOf } from '../../../src-shared/text';
import { hasSelection } from '../../composers/dom-text';
import { ancestorsOf, isElement, isOnPage, targetOf } from '../../composers/page-tree';
import { surroundingsOf } from '../../composers/surroundings';
import type { BlockSent } from '../../port-methods';
import type { Conversation } from '../conversation/conversations';
import { conversations, findMarks, followAddress } from '../conversation/current-conversation';
import { reportNewAddresses, reportReturned, reportSent } from '../conversation/sent-files';
import { lifetime, listen } from '../tab/lifetime';
import { isInOurUi } from '../ui/layer';
import { showError } from '../ui/toasts';
import { allMessages, idsOf, messageAt, subscribeToMessages, type Message, type PlacedBlock } from './blocks';
import { protectBlocks, readyToSend } from './deliver';
import { rangeOfBlock, textIn } from './draft-ranges';
import { splits } from './splits';

/** How long the conversation gets to show a message that may have been sent. */
const ATTEMPT_MS = 8000;
const CONTROLS = 'button,a[href],[role="button"],[role="link"],[role="option"],input[type="submit"]';
const SEND = /\bsend|submit|发送|發送|送信|전송|envoyer|enviar|отправ/i;
/** Matches `send-button` and `btnSubmit`, and not `sender-actions`. */
const SEND_IN_CODE = /((?<![A-Za-z])(send|submit)|Send|Submit)(?![a-z])/;
const MODIFIER_KEYS = ['Alt', 'Control', 'Meta', 'Shift'];

/** Something that the user has done which may send the blocks of a message. */
interface Attempt {
  message: Message;
  blocks: readonly PlacedBlock[];
  /** The user may have edited the blocks in it. */
  draft: string;
  conversation: Conversation;
  /** It was Enter or a Send button, and nothing has happened since that could empty the draft. */
  isPlain: boolean;
  /** How often the page showed the blocks' paths before a nearby click. One more showing then proves a send. */
  pathsShown?: number;
  endsAt: number;
}

let attempts: Attempt[] = [];

const namesOf = (blocks: readonly PlacedBlock[]): string[] =>
  blocks.map(({ id, attachment }) => attachment?.name ?? id);

/** A site that shows the user's message as Markdown may hide our tags, and the ids with them. */
const pathsOf = (blocks: readonly PlacedBlock[]): string[] =>
  blocks.flatMap(({ paths }) => paths.slice(0, 1));

function blocksAsSent({ blocks, draft }: Attempt): BlockSent[] {
  return blocks.map(({ id, tag, attachment }) => {
    if (attachment) return { id, tag, isAttached: true };
    const range = rangeOfBlock(draft, id);
    return { id, tag, checksum: checksumOf(range ? textIn(range) : '') };
  });
}

function hasLeft({ message, blocks }: Attempt): boolean {
  const remaining = message.signal.aborted ? [] : message.blocks;
  return !remaining.some(({ id }) => blocks.some((block) => block.id === id));
}

/** True when the message has turned up in the conversation. */
function isEchoed({ conversation, blocks, pathsShown = Infinity }: Attempt): boolean {
  if (conversation !== conversations.current) return false;
  const names = namesOf(blocks);
  const shown = findMarks([...names, ...pathsOf(blocks)]);
  return shown.some((mark) => names.includes(mark)) || shown.length > pathsShown;
}

/** Finds the attempts that have succeeded by now. */
export function settleSends(): void {
  const sent = attempts.filter((attempt) => hasLeft(attempt) && (attempt.isPlain || isEchoed(attempt)));
  // A site may keep the draft until its server has answered, so a plain attempt has no end.
  const isOpen = ({ isPlain, endsAt }: Attempt): boolean => isPlain || Date.now() < endsAt;
  attempts = attempts.filter((attempt) => isOpen(attempt) && !sent.includes(attempt));
  for (const attempt of sent) {
    const { conversation, blocks } = attempt;
    conversations.noteSent(conversation, [...namesOf(blocks), ...pathsOf(blocks)]);
    splits.noteSent(conversation, idsOf(blocks));
    reportSent(conversation, blocksAsSent(attempt), namesOf(blocks)[0]);
  }
  if (sent.length) conversations.review(Date.now());
}

/** From now on a draft that empties may have been erased, so only the conversation can show that it was sent. */
function doubtAttempts(): void {
  const plain = attempts.filter(({ isPlain }) => isPlain);
  for (const { message } of plain) message.refresh();
  if (plain.length) settleSends();
  for (const attempt of plain) attempt.isPlain = false;
}

/** `plain` is Enter or a Send button, `nearby` another click around the composer, and `far` a click elsewhere. */
function noteAttempt(message: Message, kind: 'plain' | 'nearby' | 'far'): void {
  if (kind !== 'far') conversations.noteSending();
  message.refresh();
  const { blocks } = message;
  if (!blocks.length) return;
  const pathsShown = kind === 'nearby' ? findMarks(pathsOf(blocks)).length : undefined;
  attempts = attempts.filter((earlier) => earlier.message !== message || hasLeft(earlier));
  const conversation = conversations.current;
  const endsAt = Date.now() + ATTEMPT_MS;
  const draft = message.composer.read();
  attempts.push({ message, blocks, draft, conversation, isPlain: kind === 'plain', pathsShown, endsAt });
}

/** The event can still be stopped after `await`, since the browser runs microtasks before the site's listener. */
async function holdUnlessReady(message: Message, event: Event): Promise<void> {
  if (!message.blocks.length || (await readyToSend(message))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  attempts = attempts.filter((attempt) => attempt.message !== message);
}

/** Goes by what the control and its icon are called for the user, or else in the site's own code. */
function isSendButton(control: Element): boolean {
  const parts = [control, ...control.querySelectorAll('*')];
  const valuesOf = (...names: string[]): string =>
    parts.flatMap((part) => names.flatMap((name) => part.getAttribute(name) ?? [])).join(' ');
  const label = valuesOf('aria-label', 'title');
  if (control.matches('[type="submit"]') || SEND.test(`${label} ${control.textContent}`)) return true;
  return !label && SEND_IN_CODE.test(valuesOf('id', 'class', 'data-testid'));
}

const hasName = (control: Element): boolean =>
  /\p{L}/u.test(`${control.ariaLabel ?? ''}${control.getAttribute('title') ?? ''}${control.textContent}`);

function onKeyDown(event: KeyboardEvent): void {
  if (!event.isTrusted || event.isComposing || MODIFIER_KEYS.includes(event.key)) return;
  doubtAttempts();
  if (event.key !== 'Enter') return;
  const message = messageAt(event);
  if (!message) return;
  // Shift+Enter makes a new line, except where a site lets the user swap the two.
  noteAttempt(message, event.shiftKey ? 'far' : 'plain');
  if (!event.shiftKey) holdUnlessReady(message, event).catch(showError);
}

/** Any edit casts doubt, but for a new line: a site that sends when Enter is released lets it make one first. */
function onBeforeInput(event: InputEvent): void {
  const message = /^insert(LineBreak|Paragraph)$/.test(event.inputType) && messageAt(event);
  if (!message || hasSelection(message.composer.element)) doubtAttempts();
}

function onPress(event: Event): void {
  if (!event.isTrusted) return;
  doubtAttempts();
  const target = targetOf(event);
  if (isInOurUi(event) || !isElement(target)) return;
  const path = ancestorsOf(target);
  const control = path.find((element) => element.matches(CONTROLS));
  const messages = allMessages().filter(({ composer }) => isOnPage(composer.element));
  if (messages.some(({ composer }) => path.includes(composer.element))) return;
  if (control || getComputedStyle(target).cursor === 'pointer') conversations.noteClick(Date.now());
  for (const message of messages) {
    const { element } = message.composer;
    const isNearby =
      path.some((one) => one === element.closest('form')) || path.includes(surroundingsOf(element));
    if (!isNearby) {
      noteAttempt(message, 'far');
      continue;
    }
    const isSend = !!control && isSendButton(control);
    noteAttempt(message, isSend ? 'plain' : 'nearby');
    // A button with another name, such as Attach, is never held. It may yet be Send in a language that we lack.
    const mayHold = isSend || (control && !hasName(control));
    (mayHold ? holdUnlessReady(message, event) : protectBlocks(message)).catch(showError);
  }
}

export function trackSends(): void {
  followAddress();
  listen('keydown', onKeyDown);
  // A site may send on either, and a key on a button makes only the click.
  listen('pointerdown', onPress);
  listen('click', onPress);
  listen('beforeinput', onBeforeInput);
  navigation.addEventListener(
    'navigate',
    ({ navigationType }) => navigationType === 'traverse' && doubtAttempts(),
    { signal: lifetime },
  );
  navigation.addEventListener('currententrychange', reportNewAddresses, { signal: lifetime });
  subscribeToMessages((message) => {
    settleSends();
    const blockIds = idsOf(message.blocks);
    splits.noteDraft(message.composer, blockIds);
    reportReturned(blockIds);
    reportNewAddresses();
  });
}
