// Asks the page, the worker and VS Code for all that decides the menu's rows.
import { within } from '../../../src-shared/time';
import { asksOfReply } from '../reply/asks';
import { followMentions } from '../reply/mentions';
import { glanceAtReply } from '../reply/watch-reply';
import { askWindow, followItems } from '../tab/ask-windows';
import type { MenuFacts } from './menu';
import { lookUpAsked, type Setting } from './reply-queries';

/** The menu waits this long for its facts, so that it is drawn once. */
const FACTS_MS = 3000;
/** With several windows it waits less, lest a slow one hold up the others. */
const AMONG_WINDOWS_MS = 300;

/** Nothing here tries the reply against what the files hold: a page could learn their contents from the menu. */
function askForFacts(
  setting: Setting,
  signal: AbortSignal,
  learn: (some: MenuFacts) => void,
): Promise<unknown> {
  const { composer, sent, windows } = setting;
  const [lastFocused] = windows;
  if (!lastFocused) return Promise.resolve();
  // After a failure, each live source has a row that says what it is for.
  const live = askWindow(lastFocused.windowId, 'get_live_state', {}, { signal }).catch(() => ({}));
  const whole = glanceAtReply(composer.element);
  // Half a line may be another request, or another command.
  const asks = asksOfReply(whole && !whole.isStreaming ? whole.markdown : '');
  const reply = whole && !whole.isStreaming ? { ...whole, markdown: asks.rest } : whole;
  const asked = lookUpAsked(asks, setting);
  learn({ reply, asked });
  // That row gains only its size, so the menu does not wait for it.
  asked.whenAnswered.then(() => learn({ asked })).catch(() => undefined);
  return Promise.allSettled([
    live.then((states) => learn({ live: states })),
    followItems(windows, 'find_instructions', {}, signal, (instructions) => learn({ instructions })),
    reply && followMentions(reply, windows, sent, signal, learn),
    sent.known.then(() => learn({ sent: sent.now, isCompared: true })),
  ]);
}

/** Calls `onFacts` once the menu's rows are known, and again for the suggestions and for whatever comes late. */
export async function followMenuFacts(
  setting: Setting,
  { question, hasSeveralWindows }: { question: string; hasSeveralWindows: boolean },
  signal: AbortSignal,
  onFacts: (facts: MenuFacts) => void,
): Promise<void> {
  const { sent, windows } = setting;
  const facts: MenuFacts = { hasWords: !!question };
  let isShown = false;
  function learn(some: MenuFacts): void {
    Object.assign(facts, some);
    if (!isShown || signal.aborted) return;
    // A late fact may add rows, but must take none from under the highlight. So what was perhaps sent has to wait.
    const { isCompared, instructions, mentioned, suggested, live } = facts;
    onFacts({
      ...facts,
      instructions: instructions?.filter((item) => isCompared && sent.isNews(item)),
      mentioned: mentioned?.filter((item) => isCompared && sent.isUnsent(item)),
      suggested: suggested?.filter((item) => isCompared && sent.isUnsent(item)),
      awaitsLive: !isCompared || !live,
    });
  }
  await within(hasSeveralWindows ? AMONG_WINDOWS_MS : FACTS_MS, askForFacts(setting, signal, learn));
  isShown = true;
  learn({ awaitsSuggestions: !!question && windows.length > 0 });
  if (!facts.awaitsSuggestions || signal.aborted) return;
  await followItems(windows, 'suggest_files', { text: question }, signal, (suggested) =>
    learn({ suggested, awaitsSuggestions: false }),
  );
}
