import { conversations } from '../conversation/current-conversation';
import { allMessages, messageIn } from '../message/blocks';
import { settleSends } from '../message/sends';
import { currentComposer, siteComposer } from '../tab/current-composer';
import { noteEngine } from '../tab/diagnostics';
import { lifetime, listen } from '../tab/lifetime';
import { syncPort } from '../tab/worker-port';
import { refreshStrip } from './strip';

/**
 * A site clears, restores, moves or replaces its composer with no event that we could hear, but it does so
 * soon after a load, a navigation, a resize, a click, Enter or Escape. Looking a few times then leaves no timer and no
 * page-wide observer running while the page is idle.
 */
const LOOKS_MS = [50, 300, 1000, 3000, 8000];

let timers: ReturnType<typeof setTimeout>[] = [];

function look(): void {
  syncPort();
  // A site may have replaced its composer on sending, and then no message is left to refresh.
  for (const message of allMessages()) message.refresh();
  settleSends();
  conversations.review(Date.now());
  const current = currentComposer();
  noteEngine(current?.engine);
  // A restored draft gets its chips before the user has touched the composer.
  for (const composer of [current, siteComposer()]) {
    if (composer) messageIn(composer);
  }
  for (const message of allMessages()) refreshStrip(message);
}

export function lookSoon(): void {
  for (const timer of timers) clearTimeout(timer);
  timers = LOOKS_MS.map((ms) => setTimeout(look, ms));
}

export function watchComposers(): void {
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
