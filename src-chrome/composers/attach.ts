import { sleep } from '../../src-shared/time';
import { watchForFile, type Sign } from './attachment-signs';
import type { Composer } from './composer';
import { LIKE_A_USER, paste } from './events';
import { surroundingsOf } from './frame';
import { ancestorsOf, isWithin, queryAll } from './page-tree';

/** How long a page gets to show a file that it was offered. */
const SHOW_MS = 1500;
/** How much longer it gets once an upload has begun. VS Code waits longer on a send than the two together. */
const UPLOAD_MS = 5000;
/** A thing with no name has to stay this long to count as the file. */
const STAY_MS = 600;
const LOOK_EVERY_MS = 60;

export type Attachment =
  /** `isShown` turns false once the file has been sent or removed. */
  { outcome: 'attached'; isShown: () => boolean } | { outcome: 'not attached' } | { outcome: 'unconfirmed' };

/** How a page has answered an offer. It may act on one without saying so, and cancel one that it will drop. */
type Response = 'taken' | 'perhaps' | 'ignored';

/** Offers a text file to the page by one route after another, until the page seems to have taken it. */
export async function attachFile(
  composer: Composer,
  file: File,
  hints: { fileInput?: string; dropZone?: string },
): Promise<Attachment> {
  const { element } = composer;
  const input = nearest(element, matching<HTMLInputElement>(hints.fileInput).filter(takesTextFiles));
  const zone = nearest(element, matching(hints.dropZone));
  const byInput = input && ((data: DataTransfer): Response => chooseFile(input, element, data));
  const byPaste = (data: DataTransfer): Response => pasteFile(composer, data);
  const byDrop = (data: DataTransfer): Response => dropFile(zone ?? element, data, !!zone);
  const routes = zone ? [byInput, byDrop, byPaste] : [byInput, byPaste, byDrop];

  const look = watchForFile(element, file.name);
  let wasIgnored = true;
  for (const route of routes) {
    if (!route) continue;
    const data = new DataTransfer();
    data.items.add(file);
    const response = route(data);
    if (response !== 'ignored') wasIgnored = false;
    const sign = await clearSign(look, SHOW_MS);
    // Another route would repeat an upload that has begun.
    if (sign.name !== 'none' || response === 'taken') {
      return outcomeOf(isClear(sign) ? sign : await clearSign(look, UPLOAD_MS));
    }
  }
  return { outcome: wasIgnored ? 'not attached' : 'unconfirmed' };
}

const isClear = ({ name }: Sign): boolean => !['none', 'unclear', 'uploading'].includes(name);

function outcomeOf(sign: Sign): Attachment {
  if ('isShown' in sign) return { outcome: 'attached', isShown: sign.isShown };
  return { outcome: sign.name === 'refused' ? 'not attached' : 'unconfirmed' };
}

/** The first clear sign, or else the one that stands after `ms`. No observer sees into every root, so it polls. */
async function clearSign(look: () => Sign, ms: number): Promise<Sign> {
  const deadline = Date.now() + ms;
  for (;;) {
    await sleep(LOOK_EVERY_MS);
    let sign = look();
    if (sign.name === 'nameless') {
      await sleep(STAY_MS);
      sign = look();
    }
    if (isClear(sign) || Date.now() >= deadline) return sign;
  }
}

const matching = <T extends Element>(selector: string | undefined): T[] =>
  selector ? queryAll<T>(selector) : [];

/** The candidate that shares the closest ancestor with the composer. A page may hold two, each with an input. */
function nearest<T extends Element>(composer: Element, candidates: T[]): T | undefined {
  for (const ancestor of ancestorsOf(composer)) {
    const candidate = candidates.find((one) => isWithin(one, ancestor));
    if (candidate) return candidate;
  }
  return undefined;
}

/** Matches `.pdf, .txt` and `text/*`, and not `image/*`. */
const ACCEPTS_TEXT = /(^|[\s,])(\.txt|text\/plain|text\/\*|\*)/i;

const takesTextFiles = ({ type, disabled, accept }: HTMLInputElement): boolean =>
  type === 'file' && !disabled && (accept === '' || ACCEPTS_TEXT.test(accept));

function chooseFile(input: HTMLInputElement, composer: HTMLElement, data: DataTransfer): Response {
  input.files = data.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
  const wasCleared = input.files.length === 0;
  return wasCleared || isWithin(input, surroundingsOf(composer)) ? 'taken' : 'perhaps';
}

function pasteFile(composer: Composer, data: DataTransfer): Response {
  composer.element.focus({ preventScroll: true });
  // An editor that ignores the file would replace the selected text with nothing, so none stays selected.
  const caret = composer.caret();
  if (caret && caret.start < caret.end) composer.select(caret.end, caret.end);
  if (!paste(composer.element, data)) return 'ignored';
  // An editor library cancels every paste. In a textarea only the page's own code does.
  return composer.engine === 'textarea' ? 'taken' : 'perhaps';
}

function dropFile(zone: Element, dataTransfer: DataTransfer, isSitesZone: boolean): Response {
  const dispatch = (type: string): boolean =>
    zone.dispatchEvent(new DragEvent(type, { ...LIKE_A_USER, dataTransfer }));
  dispatch('dragenter');
  dispatch('dragover');
  const wasCancelled = !dispatch('drop');
  // This takes down the overlay that a page may have raised for a drop that it then ignored.
  dispatch('dragleave');
  if (!wasCancelled) return 'ignored';
  // Many pages cancel every drop, lest the browser open the file.
  return isSitesZone ? 'taken' : 'perhaps';
}
