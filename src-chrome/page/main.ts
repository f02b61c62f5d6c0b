// The content script's entry: it starts each folder's work, routes the user's keys, and keeps up with the page.
import { composerAt } from '../composers/engines';
import { targetOf } from '../composers/page-tree';
import { refreshStrip, showChips } from './chips/strip';
import { conversations } from './conversation/current-conversation';
import { diagnostics } from './diagnostics';
import { addFromEditor } from './message/actions';
import { allMessages, messageIn } from './message/blocks';
import { settleSends, trackSends } from './message/sends';
import { trackUndo } from './message/undo';
import { Picker } from './picker/picker';
import { QueryWatcher } from './picker/query-watcher';
import { mayCompleteTrigger, startTyping } from './picker/trigger';
import { trackComposition } from './tab/input-method';
import { isAlive, lifetime, listen } from './tab/lifetime';
import {
  currentComposer,
  currentSite,
  loadPreferences,
  siteComposer,
  sitePreferences,
  trackFocus,
  trackFrames,
} from './tab/site';
import { serveWorker, syncPort } from './tab/worker-port';
import { areDetailsOpen, closeDetails } from './ui/details-panel';
import { isInOurUi } from './ui/layer';
import { actionOf } from './ui/list';
import { questionOnScreen } from './ui/question-panel';
import { toastTakesKey } from './ui/toasts';

/**
 * A site clears, restores, moves or replaces its composer with no event that we could hear. It does so soon after a
 * load, a navigation, a resize, a click, Enter or Escape, so we look this long after each of those. An idle page then
 * has no timer and no page-wide observer of ours.
 */
const LOOKS_MS = [50, 300, 1000, 3000, 8000];

/** The `keyCode` of a key that an input method has taken, which some send without `isComposing`. */
const INPUT_METHOD_KEY = 229;

/** Oldest first. There are several when the user starts a query while an earlier pick is still on its way. */
let pickers: Picker[] = [];
/** The last key, if we took it. It stays ours while it is held, so that a long Enter does not go on to send. */
let takenKey: string | undefined;
/** An input method's unfinished word, which its next edit replaces. */
let composedWord = '';
let lookTimers: ReturnType<typeof setTimeout>[] = [];

const openPicker = (): Picker | undefined => pickers.findLast(({ isOpen }) => isOpen);

/** Offers the key to whatever we show, topmost first. False when it is the site's. */
function takesKey(event: KeyboardEvent): boolean {
  const action = actionOf(event);
  if (action === 'accept' && event.repeat && event.key === takenKey) return true;
  if (toastTakesKey(event)) return true;
  if (action === 'close' && areDetailsOpen()) {
    closeDetails();
    return true;
  }
  const question = questionOnScreen();
  if (question && action && !isInOurUi(event)) return question.takesKey(event, action);
  // An Enter that the newest picker leaves to the site must still not send ahead of an earlier pick.
  return pickers.toReversed().some((picker) => picker.isOpen && picker.takesKey(event, action));
}

function onKeyDown(event: KeyboardEvent): void {
  if (!event.isTrusted || !isAlive()) return;
  if (event.isComposing || event.keyCode === INPUT_METHOD_KEY) {
    // The key is the input method's: neither we nor a careless site may act on it.
    if (openPicker() && event.key === 'Enter') event.stopImmediatePropagation();
    return;
  }
  takenKey = takesKey(event) ? event.key : undefined;
  if (!takenKey) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function openPickerIfTriggered(event: InputEvent): void {
  const { trigger } = sitePreferences();
  if (!mayCompleteTrigger(event, trigger) || !currentSite()) return;
  const composer = composerAt(targetOf(event));
  if (!composer) return;
  const picker = openPicker();
  // A pick that is still on its way will end in a space, and is left to finish.
  const wordStart = picker?.pickEnd;
  const typing = startTyping(event, trigger, composer.read(), composer.caret(), {
    replaced: composedWord,
    wordStart,
  });
  if (!typing) return;
  if (wordStart === undefined) picker?.dismiss();
  pickers = [...pickers.filter(({ isOpen }) => isOpen), new Picker(new QueryWatcher(composer, typing))];
}

function onBeforeInput(event: InputEvent): void {
  if (event.isTrusted) openPicker()?.onBeforeInput(event);
  if (!openPicker()?.takesAnyText && !questionOnScreen()) openPickerIfTriggered(event);
  composedWord = event.inputType === 'insertCompositionText' ? (event.data ?? '') : '';
}

/** Catches up with what the site has done to its composer and its conversation. */
function look(): void {
  syncPort();
  for (const message of allMessages()) message.refresh();
  // A refresh settles sends too, but a site that replaces its composer on sending leaves no message to refresh.
  settleSends();
  conversations.review(Date.now());
  // A restored draft gets its chips before the user has touched the composer.
  for (const composer of [currentComposer(), siteComposer()]) {
    if (composer) messageIn(composer);
  }
  for (const message of allMessages()) refreshStrip(message);
}

function lookSoon(): void {
  for (const timer of lookTimers) clearTimeout(timer);
  lookTimers = LOOKS_MS.map((ms) => setTimeout(look, ms));
}

function watchComposers(): void {
  listen('focusin', lookSoon);
  listen('click', lookSoon);
  listen('submit', lookSoon);
  listen('resize', lookSoon);
  listen('keydown', ({ key, shiftKey }) => {
    if (key === 'Escape' || (key === 'Enter' && !shiftKey)) lookSoon();
  });
  addEventListener('load', lookSoon, { signal: lifetime });
  navigation.addEventListener('currententrychange', lookSoon, { signal: lifetime });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', lookSoon, { signal: lifetime });
}

async function applyPreferences(): Promise<void> {
  await loadPreferences();
  syncPort();
  lookSoon();
}

async function start(): Promise<void> {
  // These come before any wait, so that they are ahead of the page's own listeners.
  listen('keydown', onKeyDown);
  listen('beforeinput', onBeforeInput);
  listen('compositionend', () => (composedWord = ''));
  trackFrames();
  trackComposition();
  trackSends();
  trackUndo();
  showChips();
  serveWorker({
    diagnostics,
    conversation() {
      conversations.review(Date.now());
      return conversations.keyOf();
    },
    windows_changed: () => openPicker()?.onWindowsChanged(),
    insert_block: async ({ block, deadline }) => ({ delivery: await addFromEditor(block, deadline) }),
  });
  await applyPreferences();
  trackFocus();
  watchComposers();
  chrome.runtime.onMessage.addListener(() => void applyPreferences());
}

/**
 * The worker may inject this script into a tab that has it already, or has a copy from before an update. The old copy
 * has globals of its own and is not always told that it has ended, so an event makes it check, and leave the page.
 */
function startOnce(): void {
  const starting = 'context-bridge-starting';
  dispatchEvent(new Event(starting));
  const world = globalThis as { contextBridge?: AbortSignal };
  const isRunning = world.contextBridge && !world.contextBridge.aborted;
  if (isRunning) return;
  world.contextBridge = lifetime;
  addEventListener(starting, isAlive, { signal: lifetime });
  void start();
}

startOnce();
