import type { Composer, Route } from './composer';
import { committed, LIKE_A_USER } from './events';
import { ATOM } from './offsets';
import { plainSpaces } from './plain-spaces';

export type Outcome = 'done' | 'refused' | 'damaged';

/** How long a site gets to cut or revert an edit. A hidden tab delays the site's timers as it does ours. */
const OBJECTION_MS = 30;

/**
 * Replaces a range of the draft and reads the result back. 'refused' leaves the draft as it was, but for what the
 * user typed meanwhile; 'damaged' means that it could not be restored.
 */
export async function replaceRange(
  composer: Composer,
  start: number,
  end: number,
  text: string,
): Promise<Outcome> {
  const { element } = composer;
  const elsewhere = otherField(element);
  if (!focus(element)) return 'refused';
  await committed();
  const draft = composer.read();
  if (start < 0 || start > end || end > draft.length) return 'refused';
  const [head, old, tail] = [draft.slice(0, start), draft.slice(start, end), draft.slice(end)];
  const fromBottom = element.scrollHeight - element.scrollTop;
  let typed = '';

  for (const route of composer.routes) {
    await write(composer, route, start, end, text);
    const watching = watchUser(element);
    placeCaret(composer, start + text.length + typed.length, head + text + typed + tail);
    // Not every engine scrolls to the caret, which has moved down by as much as the text has grown.
    if (text) element.scrollTop = element.scrollHeight - fromBottom;
    elsewhere?.focus({ preventScroll: true });
    const user = await watching;
    typed += user.typed;
    const result = composer.read();
    if (alike(result, head + text + typed + tail) && result.startsWith(text, start)) return 'done';

    const restored = head + old + typed + tail;
    if (!(await restore(composer, restored))) return 'damaged';
    placeCaret(composer, end + typed.length, restored);
    elsewhere?.focus({ preventScroll: true });
    if (user.movedOn) break;
  }
  return 'refused';
}

/** A field that the user has gone on to. It gets the focus back before their next key, which could be Enter. */
function otherField(composer: HTMLElement): HTMLElement | undefined {
  const active = document.activeElement as HTMLElement | null;
  return active && active !== composer && active.matches(':read-write') ? active : undefined;
}

/** `execCommand` edits whatever has focus, so nothing may be written without it. */
function focus(element: HTMLElement): boolean {
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

async function write(
  composer: Composer,
  route: Route,
  start: number,
  end: number,
  text: string,
): Promise<void> {
  if ((start === end && !text) || !focus(composer.element)) return;
  composer.select(start, end);
  await committed();
  await route(text);
  await committed();
}

function placeCaret(composer: Composer, offset: number, expected: string): void {
  const caret = composer.caret();
  if (caret?.start === offset && caret.end === offset) return;
  if (alike(composer.read(), expected)) composer.select(offset, offset);
}

function alike(a: string, b: string): boolean {
  return a === b || plainSpaces(a) === plainSpaces(b);
}

/**
 * Waits for the site to object, and notes what the user types at the caret meanwhile. Any other action ends the
 * wait. The caller then resumes in a microtask, and is finished before that action takes effect.
 */
function watchUser(element: HTMLElement): Promise<{ typed: string; movedOn: boolean }> {
  return new Promise((resolve) => {
    const watching = new AbortController();
    let typed = '';

    function finish(movedOn: boolean): void {
      watching.abort();
      resolve({ typed, movedOn });
    }

    function onAction(event: Event): void {
      if (!event.isTrusted || (event instanceof KeyboardEvent && isTyping(event))) return;
      if (event instanceof InputEvent && event.inputType === 'insertText' && event.target === element) {
        typed += event.data ?? '';
      } else finish(true);
    }

    for (const type of ['keydown', 'beforeinput', 'compositionstart', 'paste', 'pointerdown']) {
      addEventListener(type, onAction, { capture: true, signal: watching.signal });
    }
    setTimeout(() => finish(false), OBJECTION_MS);
  });
}

function isTyping({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Shift' || (key.length === 1 && !ctrlKey && !metaKey);
}

/** Rewrites only the part that differs, so that formatting and atoms around it stay. */
async function restore(composer: Composer, draft: string): Promise<boolean> {
  // Only the engine's history can bring an atom back. Our removal, our text and the site's cut may be a step each.
  for (let step = 0; step < 3 && atoms(composer.read()) < atoms(draft); step++) {
    composer.element.dispatchEvent(
      new InputEvent('beforeinput', { ...LIKE_A_USER, inputType: 'historyUndo' }),
    );
    await committed();
  }
  for (const route of composer.routes) {
    const now = composer.read();
    if (alike(now, draft)) return true;
    const { before, after } = sharedEnds(plainSpaces(now), plainSpaces(draft));
    const missing = draft.slice(before, draft.length - after);
    await write(composer, route, before, now.length - after, missing.replaceAll(ATOM, ''));
  }
  return alike(composer.read(), draft);
}

function atoms(text: string): number {
  return text.split(ATOM).length - 1;
}

/** How many code units two texts share at each end, without parting a surrogate pair. */
function sharedEnds(a: string, b: string): { before: number; after: number } {
  const most = Math.min(a.length, b.length);
  let before = 0;
  while (before < most && a[before] === b[before]) before++;
  if (/[\ud800-\udbff]/.test(a.charAt(before - 1))) before--;
  let after = 0;
  while (before + after < most && a.at(-1 - after) === b.at(-1 - after)) after++;
  if (/[\udc00-\udfff]/.test(a.charAt(a.length - after))) after--;
  return { before, after };
}
