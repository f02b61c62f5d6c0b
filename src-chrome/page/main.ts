import { BridgeError } from '../../src-shared/errors';
import type { Handlers } from '../../src-shared/peer';
import { composerAt } from '../composers/detect';
import type { TabMethods } from '../messages';
import { loadSite } from '../preferences';
import { siteAt } from '../sites';
import { chipActions, closeDetails } from './chips/details';
import { currentComposer, lookSoon, trackComposers } from './chips/watch-composers';
import { alreadyAdded, duplicateOf, offerUpdate } from './message/add';
import { chipsOf, setChipActions } from './message/blocks';
import { deliver } from './message/deliver';
import { trackComposition } from './message/edit-queue';
import { Picker } from './picker/picker';
import { Typing } from './picker/trigger';
import { currentSite, facts, lifetime, listen, preferences } from './tab/lifetime';
import { isAlive, startLink, syncLink } from './tab/worker-port';
import { question } from './ui/choice-panel';
import { actionOf } from './ui/keys';
import { isOurs, takeToastKey, toast } from './ui/layer';

let picker: Picker | undefined;
/** A key that we took stays ours while it is held, so that a long Enter does not go on to send. */
let heldKey: string | undefined;

function takesKey(event: KeyboardEvent): boolean {
  const action = actionOf(event);
  if (takeToastKey(event) || (action === 'close' && closeDetails())) return true;
  if (question && action && !isOurs(event)) return question.onKey(event, action);
  if (picker?.isOpen) return picker.onKey(event, action);
  return event.repeat && event.key === heldKey && action === 'accept';
}

function onKeyDown(event: KeyboardEvent): void {
  if (!event.isTrusted || !isAlive()) return;
  if (event.isComposing || event.keyCode === 229) {
    // The key is the input method's: neither we nor a careless site may act on it.
    if (picker?.isOpen && event.key === 'Enter') event.stopImmediatePropagation();
    return;
  }
  heldKey = takesKey(event) ? event.key : undefined;
  if (!heldKey) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onBeforeInput(event: InputEvent): void {
  if (event.isTrusted && picker?.isOpen) picker.onBeforeInput(event);
  if (picker?.takesAnyText || question || !Typing.mayStart(event, preferences.trigger) || !currentSite())
    return;
  const composer = composerAt(event.target);
  const typing = composer && Typing.startedBy(event, composer, preferences.trigger);
  if (!typing) return;
  picker?.dismiss();
  picker = new Picker(typing);
}

const answers: Handlers<TabMethods> = {
  facts: () => facts,
  async insert_block({ block, deadline }) {
    // By now VS Code has put it on the clipboard, and a late copy here would be a surprise.
    if (Date.now() > deadline) throw new BridgeError('TIMED_OUT', 'The chat tab did not respond in time.');
    const composer = currentComposer();
    if (!composer)
      throw new BridgeError('NOT_DELIVERED', 'The page has no text box. Open a conversation there.');
    chipsOf(composer).refresh();
    const duplicate = duplicateOf(composer, block.source, block.metadata);
    if (duplicate) {
      toast(alreadyAdded(block.source, block.metadata));
      offerUpdate(composer, duplicate, block);
      throw new BridgeError('ALREADY_ADDED', alreadyAdded(block.source, block.metadata));
    }
    const delivery = await deliver(composer, [block], {});
    if (!delivery) throw new BridgeError('NOT_DELIVERED', 'It went to the browser’s clipboard instead.');
    return { delivery };
  },
};

async function loadPreferences(): Promise<void> {
  Object.assign(preferences, await loadSite(siteAt(location)?.hosts[0] ?? location.hostname));
}

async function start(): Promise<void> {
  listen('keydown', onKeyDown);
  listen('beforeinput', onBeforeInput);
  trackComposition();
  setChipActions(chipActions);
  startLink(answers);
  await loadPreferences();
  syncLink();
  trackComposers();
  chrome.storage.local.onChanged.addListener(() => void loadPreferences().then(syncLink).then(lookSoon));
}

// The worker injects us into tabs that may have us already, or have a copy from before an update. That copy
// lives in another world and is not always told of its end, so it is prompted to check.
const STARTING = 'context-bridge-starting';
const world = globalThis as { contextBridge?: AbortSignal };
dispatchEvent(new Event(STARTING));
if (!world.contextBridge || world.contextBridge.aborted) {
  world.contextBridge = lifetime.signal;
  addEventListener(STARTING, isAlive, { signal: lifetime.signal });
  void start();
}
