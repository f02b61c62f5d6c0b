import type { Composer } from './composer';
import { LIKE_A_USER, paste } from './events';
import { frameOf } from './frame';

/** How long a page gets to show a file that it was offered. */
const SHOW_MS = 1500;
/** How much longer it gets once an upload has begun. VS Code waits longer on a send than the two together. */
const UPLOAD_MS = 5000;

/**
 * Offers a text file to the page by one route after another, until the page shows the file's name. Gives a test
 * of whether the file is still waiting by the composer, or `undefined` when the page did not take it.
 */
export async function attachFile(
  composer: Composer,
  file: File,
  hints: { fileInput?: string; dropZone?: string },
): Promise<(() => boolean) | undefined> {
  const { element } = composer;
  const input = nearest(element, matching<HTMLInputElement>(hints.fileInput).filter(takesTextFiles));
  const zone = nearest(element, matching(hints.dropZone));
  const byInput = input && ((data: DataTransfer): void => chooseFile(input, data));
  const byPaste = (data: DataTransfer): void => pasteFile(composer, data);
  const byDrop = (data: DataTransfer): void => dropFile(zone ?? element, data);
  const routes = zone ? [byInput, byDrop, byPaste] : [byInput, byPaste, byDrop];

  const name = nameToLookFor(file);
  const timesBefore = timesShown(name, element);
  const isShown = (): boolean => timesShown(name, element) > timesBefore;
  const frame = frameOf(element);
  const elementsBesideText = (): number => elementsIn(frame) - elementsIn(element);

  for (const route of routes) {
    if (!route) continue;
    const data = new DataTransfer();
    data.items.add(file);
    const elementsBefore = elementsBesideText();
    route(data);
    await waitFor(isShown, SHOW_MS);
    // Another route would repeat an upload that has begun. Its signs are an input that the page has read
    // and cleared, or something new beside the composer, such as a spinner.
    const inputWasCleared = route === byInput && input?.files?.length === 0;
    const uploadBegan = inputWasCleared || elementsBesideText() > elementsBefore;
    if (await waitFor(isShown, uploadBegan ? UPLOAD_MS : 0)) return stillAttachedTest(name, element);
    if (uploadBegan) break;
  }
  return undefined;
}

/**
 * Sites often show the extension apart from the name, so `server-5f0c.txt` gives `server-5f0c`. A name as short
 * as `a.txt` stays whole, since its stem could turn up by chance.
 */
const nameToLookFor = (file: File): string => file.name.replace(/(?<=.{6})\.[^.]*$/, '');

const elementsIn = (element: Element): number => element.querySelectorAll('*').length;

/** A sent file's name moves up into the conversation, so only the nearest box that shows it now is watched. */
function stillAttachedTest(name: string, composer: HTMLElement): () => boolean {
  let box = composer.parentElement ?? document.body;
  while (box.parentElement && timesShown(name, composer, box) <= 0) box = box.parentElement;
  return () => timesShown(name, composer, box) > 0;
}

const matching = <T extends Element>(selector: string | undefined): T[] =>
  selector ? [...document.querySelectorAll<T>(selector)] : [];

/** The candidate that shares the closest ancestor with the composer. A page may hold two, each with an input. */
function nearest<T extends Element>(composer: Element, candidates: T[]): T | undefined {
  for (let ancestor: Element | null = composer; ancestor; ancestor = ancestor.parentElement) {
    for (const candidate of candidates) {
      if (ancestor.contains(candidate)) return candidate;
    }
  }
  return undefined;
}

/** Matches `.pdf, .txt` and `text/*`, and not `image/*`. */
const ACCEPTS_TEXT = /(^|[\s,])(\.txt|text\/plain|text\/\*|\*)/i;

const takesTextFiles = ({ type, disabled, accept }: HTMLInputElement): boolean =>
  type === 'file' && !disabled && (accept === '' || ACCEPTS_TEXT.test(accept));

function chooseFile(input: HTMLInputElement, data: DataTransfer): void {
  input.files = data.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}

function pasteFile(composer: Composer, data: DataTransfer): void {
  composer.element.focus({ preventScroll: true });
  // An editor that ignores the file would replace the selected text with nothing, so none stays selected.
  const caret = composer.caret();
  if (caret && caret.start < caret.end) composer.select(caret.end, caret.end);
  paste(composer.element, data);
}

function dropFile(zone: Element, dataTransfer: DataTransfer): void {
  // `dragleave` takes down the overlay that a page may have raised for a drop that it then ignored.
  for (const type of ['dragenter', 'dragover', 'drop', 'dragleave']) {
    zone.dispatchEvent(new DragEvent(type, { ...LIKE_A_USER, dataTransfer }));
  }
}

/**
 * How often `box` shows a file's name. Tooltips and labels count, since they hold a name that the page has
 * shortened. The draft and error messages do not.
 */
function timesShown(name: string, composer: Element, box = document.body): number {
  const timesInText = ({ textContent }: Element): number => textContent.split(name).length - 1;
  const quoted = CSS.escape(name);
  const labels = box.querySelectorAll(`[title*="${quoted}"],[aria-label*="${quoted}"]`);
  let times = timesInText(box) + labels.length - timesInText(composer);
  for (const alert of box.querySelectorAll('[role="alert"]')) times -= timesInText(alert);
  return times;
}

/** Whether `condition` comes to hold within `ms`. It is checked on each change to the page. */
function waitFor(condition: () => boolean, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(check);
    const timer = setTimeout(finish, ms);
    function check(): void {
      if (condition()) finish();
    }
    function finish(): void {
      observer.disconnect();
      clearTimeout(timer);
      resolve(condition());
    }
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    check();
  });
}
