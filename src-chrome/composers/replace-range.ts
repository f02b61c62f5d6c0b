// Writes into a composer, and reads the draft back to be sure of it. Say a site cuts a draft at 4,000 characters, and
// we put a longer block above `Why?`. The first route writes it, the site cuts it, and the draft reads back wrong. So
// `Why?` is put back, and the next route is tried. When all have failed, the edit is 'refused'. Nothing here waits for
// a task, so no key press can come in between.
import {
  committed,
  LIKE_A_USER,
  offsetAfterEdit,
  plainSpaces,
  type Composer,
  type Route,
  type Span,
} from './composer';
import { ATOM } from './dom-text';
import { isFormatted } from './formatting';
import { ancestorsOf, boxOf, focusedElement } from './page-tree';

/**
 * 'refused' and 'formatted' leave the draft as it was. 'damaged' means that the
 * site changed our edit and the draft could not be restored.
 */
export type Failure = 'refused' | 'formatted' | 'damaged';

interface Replacement extends Span {
  text: string;
  routes: Route[];
  /** Where the user's caret is before the edit. It keeps its place in the text. */
  caret: Span;
  /** It is no block, so the editor may format it, and change its kinds of space. */
  isWords?: boolean;
}

/** A site may make its text box taller this long after an edit. */
const RESIZE_MS = 30;

/** Our removal, our text and the site's cut may each be a step in the engine's history. */
const MAX_UNDO_STEPS = 3;

/** Replaces a range of the draft, trying each route until the draft reads back as it should. */
export async function replaceRange(composer: Composer, replacement: Replacement): Promise<'done' | Failure> {
  const { start, end, text, routes, caret, isWords } = replacement;
  const { element } = composer;
  if (!focus(element)) return 'refused';
  await committed();
  const draft = composer.read();
  if (start < 0 || start > end || end > draft.length) return 'refused';
  const expected = draft.slice(0, start) + text + draft.slice(end);
  // As in typing, a caret that is just where the text goes ends up after it.
  const moved = (offset: number): number =>
    offset === start ? start + text.length : offsetAfterEdit(offset, replacement, text.length);
  const keepWordsInView = rememberScroll(element, caret.end === draft.length);
  if (!isWords) setTimeout(keepWordsInView, RESIZE_MS);
  const withoutLineEnds = { start: start + text.search(/\S|$/), end: start + text.trimEnd().length };
  // A composer has no route for a block only when the draft's formatting would spoil it.
  let failure: Failure = routes.length ? 'refused' : 'formatted';

  for (const route of routes) {
    await write(composer, route, replacement, text);
    placeCaret(composer, { start: moved(caret.start), end: moved(caret.end) }, expected);
    keepWordsInView();
    await committed();
    const result = composer.read();
    if (isWords && alike(result, expected)) return 'done';
    // The browser may swap the kinds of space around a block, but the block itself must be exact.
    const readsBack = alike(result, expected) && result.startsWith(text, start);
    if (text && !isCut(expected, result) && isFormatted(element, withoutLineEnds)) failure = 'formatted';
    else if (readsBack) return 'done';
    if (!(await restoreDraft(composer, draft, caret))) return 'damaged';
  }
  return failure;
}

/**
 * Gives a function that scrolls by as much as the draft has grown since, so that the words below a new block stay where
 * they were. A caret at the draft's end is also brought into view.
 */
export function rememberScroll(element: HTMLElement, isCaretAtEnd: boolean): () => void {
  const boxes = ancestorsOf(element).map((box) => ({ box, fromBottom: box.scrollHeight - box.scrollTop }));
  return () => {
    for (const { box, fromBottom } of boxes) {
      const scrollsDraft = box === element || box.clientHeight < element.offsetHeight;
      box.scrollTop = box.scrollHeight - (isCaretAtEnd && scrollsDraft ? 0 : fromBottom);
    }
    // A text box that grows with its draft may have pushed the words out of the window.
    const { bottom, height } = boxOf(element);
    if (bottom > innerHeight && (isCaretAtEnd || height < innerHeight))
      element.scrollIntoView({ block: 'end' });
  };
}

/** True when a draft has only lost its end. An engine may add an empty line to what is left. */
export function isCut(before: string, after: string): boolean {
  const left = plainSpaces(after).trimEnd();
  return left.length < before.trimEnd().length && plainSpaces(before).startsWith(left);
}

/** `execCommand` edits whatever has focus, so nothing may be written without it. */
function focus(element: HTMLElement): boolean {
  element.focus({ preventScroll: true });
  return focusedElement() === element;
}

async function write(composer: Composer, route: Route, { start, end }: Span, text: string): Promise<void> {
  if (start === end && !text) return;
  if (!focus(composer.element)) return;
  composer.select(start, end);
  await committed();
  await route(text);
  await committed();
}

/** Moves the caret only in the `expected` draft, since in any other the offset would mean something else. */
function placeCaret(composer: Composer, { start, end }: Span, expected: string): void {
  const caret = composer.caret();
  if (caret?.start === start && caret.end === end) return;
  if (alike(composer.read(), expected)) composer.select(start, end);
}

/** Equal, but for spaces that became no-break spaces or the reverse. */
function alike(a: string, b: string): boolean {
  return a === b || plainSpaces(a) === plainSpaces(b);
}

/** False when the site does not let it. Only the range that differs is rewritten, so formatting and atoms around it stay. */
export async function restoreDraft(composer: Composer, draft: string, caret: Span): Promise<boolean> {
  await undoUntilAtomsReturn(composer, countAtoms(draft));
  for (const route of composer.routes) {
    const now = composer.read();
    if (alike(now, draft)) break;
    const { before, after } = sharedEnds(plainSpaces(now), plainSpaces(draft));
    const missing = draft.slice(before, draft.length - after);
    await write(composer, route, { start: before, end: now.length - after }, missing.replaceAll(ATOM, ''));
  }
  placeCaret(composer, caret, draft);
  return alike(composer.read(), draft);
}

/** Only the engine's history can bring an atom back, since no text can stand for one. */
async function undoUntilAtomsReturn(composer: Composer, atoms: number): Promise<void> {
  for (let step = 0; step < MAX_UNDO_STEPS; step++) {
    if (countAtoms(composer.read()) >= atoms) return;
    const undo = new InputEvent('beforeinput', { ...LIKE_A_USER, inputType: 'historyUndo' });
    composer.element.dispatchEvent(undo);
    await committed();
  }
}

const countAtoms = (text: string): number => text.split(ATOM).length - 1;

const HIGH_SURROGATE = /[\ud800-\udbff]/;
const LOW_SURROGATE = /[\udc00-\udfff]/;

/** How many code units two texts share at each end, without cutting an emoji's surrogate pair. */
export function sharedEnds(a: string, b: string): { before: number; after: number } {
  const most = Math.min(a.length, b.length);
  let before = 0;
  while (before < most && a[before] === b[before]) before++;
  if (HIGH_SURROGATE.test(a.charAt(before - 1))) before--;
  let after = 0;
  while (before + after < most && a.at(-1 - after) === b.at(-1 - after)) after++;
  if (LOW_SURROGATE.test(a.charAt(a.length - after))) after--;
  return { before, after };
}
