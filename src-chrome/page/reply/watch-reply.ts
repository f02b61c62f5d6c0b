// Looks at the last reply again and again, to learn whether it has ended, and to get its code whole.
import { sleep } from '../../../src-shared/time';
import { focusedElement } from '../../composers/page-tree';
import type { Reply } from '../../port-methods';
import { isComposing } from '../tab/input-method';
import { lifetime } from '../tab/lifetime';
import { drawnText, needsVisit, outlineOf, wholeText, type EditorText } from './code-editors';
import { hasGrown, isSame, msToWait, sighted, type Sighting } from './growth';
import { readLastReply } from './last-reply';

const LOOK_EVERY_MS = 300;
/** How long, and how often, a reply is looked at once its review has opened. */
const AFTERWARDS = { forMs: 20_000, everyMs: 1000 };

interface Look {
  /** `isStreaming` is also true for a reply that has been seen to grow. */
  reply?: Reply;
  /** Until this has passed, it is too early to say that the reply has ended. */
  waitMs: number;
}

let sighting: Sighting | undefined;
/** What each editor gave at its last visit, and how it looked then. */
const copies = new WeakMap<HTMLElement, { copy: EditorText; outline: string }>();

/** Call it for each new picker, so that the next reply is not taken for the growth of one that had ended. */
export function startWatchingAnew(): void {
  if (sighting && msToWait(sighting) === 0) sighting = { ...sighting, seenAt: -Infinity };
}

/** Compares a reading with the earlier ones. The text of a reply that lacks lines changes with each scroll. */
function noted(reply: Reply | undefined): Look {
  if (!reply || reply.isStreaming || reply.lacksLines) return { reply, waitMs: 0 };
  sighting = sighted(sighting, reply.markdown, performance.now());
  const waitMs = msToWait(sighting);
  return { reply: { ...reply, isStreaming: sighting.hasGrown && waitMs > 0 }, waitMs };
}

/** Reads only what is drawn. `isAll` is false where a visit to an editor may give another text. */
function readDrawn(composer: HTMLElement): { reply?: Reply; isAll: boolean } {
  let isAll = true;
  const reply = readLastReply(composer, (editor) => {
    if (needsVisit(editor)) isAll = false;
    return drawnText(editor);
  });
  return { reply, isAll };
}

/** Leaves the page alone. A reply is known to be growing only from the second glance on. */
export function glanceAtReply(composer: HTMLElement): Reply | undefined {
  const { reply, isAll } = readDrawn(composer);
  return isAll ? noted(reply).reply : reply;
}

/** A visit is put off while the user is elsewhere, or in the middle of a word. */
const mayVisit = (composer: HTMLElement): boolean =>
  document.hasFocus() && focusedElement() === composer && !isComposing();

function visit(editor: HTMLElement): EditorText {
  const copy = wholeText(editor);
  copies.set(editor, { copy, outline: outlineOf(editor) });
  return copy;
}

/** Also gets the code out of the reply's editors. */
function lookAtReply(composer: HTMLElement): Look {
  const { reply, isAll } = readDrawn(composer);
  if (isAll || reply?.isStreaming) return noted(reply);
  return mayVisit(composer) ? noted(readLastReply(composer, visit)) : { reply, waitMs: Infinity };
}

/** Gives the reply once it has ended, or with 'known' also once it is known to be unfinished. */
export async function replyWhen(
  state: 'known' | 'ended',
  composer: HTMLElement,
  signal: AbortSignal,
): Promise<Reply | undefined> {
  while (!signal.aborted) {
    const { reply, waitMs } = lookAtReply(composer);
    if (reply?.isStreaming ? state === 'known' : waitMs === 0) return reply;
    await sleep(waitMs > 0 ? Math.min(waitMs, LOOK_EVERY_MS) : LOOK_EVERY_MS);
  }
  return undefined;
}

/** False when the page no longer shows `listed` as the last reply, whole and ended. */
export function isStillLast(composer: HTMLElement, listed: Reply): boolean {
  const { reply } = lookAtReply(composer);
  return !!reply && !reply.isStreaming && !reply.lacksLines && isSame(listed.markdown, reply.markdown);
}

/** True as soon as the model turns out to have only paused. False after a while, or once another reply is the last. */
export async function goesOn(composer: HTMLElement, reviewed: Reply): Promise<boolean> {
  /** An editor that was not visited before may be the next reply's, which the user has not asked to apply. */
  function textInEditor(editor: HTMLElement): EditorText {
    const last = copies.get(editor);
    if (!last) return drawnText(editor);
    return last.outline !== outlineOf(editor) && mayVisit(composer) ? visit(editor) : last.copy;
  }
  for (let ms = 0; ms < AFTERWARDS.forMs && !lifetime.aborted; ms += AFTERWARDS.everyMs) {
    await sleep(AFTERWARDS.everyMs);
    const reply = readLastReply(composer, textInEditor);
    // A panel that the user opens or closes changes the reading too.
    if (!reply || reply.hasUnreadPanel !== reviewed.hasUnreadPanel) return false;
    if (!isSame(reviewed.markdown, reply.markdown)) return hasGrown(reviewed.markdown, reply.markdown);
  }
  return false;
}
