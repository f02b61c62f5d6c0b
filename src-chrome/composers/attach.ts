import type { Composer } from './composer';
import { LIKE_A_USER, paste } from './events';
import { frameOf } from './frame';

/** How long a page gets to show a file that it was offered. */
const EVIDENCE_MS = 1500;
/** Together they stay under the time for which VS Code waits on a send. */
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
  const input = nearest(element, hints.fileInput, takesText);
  const zone = nearest(element, hints.dropZone);
  const byPaste = (data: DataTransfer): void => pasteFile(composer, data);
  const byDrop = (data: DataTransfer): void => drop(zone ?? element, data);
  const routes = zone ? [byDrop, byPaste] : [byPaste, byDrop];
  if (input) routes.unshift((data) => choose(input, data));

  // Sites often show the extension apart from the name, but a short stem could turn up by chance.
  const name = file.name.replace(/(?<=.{6})\.[^.]*$/, '');
  const before = mentions(name, element);
  const shown = (): boolean => mentions(name, element) > before;
  const frame = frameOf(element);
  const parts = (): number => frame.querySelectorAll('*').length - element.querySelectorAll('*').length;

  for (const route of routes) {
    const data = new DataTransfer();
    data.items.add(file);
    const partsBefore = parts();
    route(data);
    await eventually(shown, EVIDENCE_MS);
    // Another route would repeat an upload that has begun. Its signs are an input that the page has read
    // and cleared, or something new beside the composer.
    const taken = (route === routes[0] && input?.files?.length === 0) || parts() > partsBefore;
    if (await eventually(shown, taken ? UPLOAD_MS : 0)) return watch(name, element);
    if (taken) break;
  }
  return undefined;
}

/** A sent file's name moves up into the conversation, so only the nearest box that shows it now is watched. */
function watch(name: string, composer: HTMLElement): () => boolean {
  let box = composer.parentElement ?? document.body;
  while (box.parentElement && mentions(name, composer, box) <= 0) box = box.parentElement;
  return () => mentions(name, composer, box) > 0;
}

/** The match that shares the closest ancestor with the composer, since its twin may have one too. */
function nearest<T extends Element>(
  from: Element,
  hint: string | undefined,
  fits?: (found: T) => boolean,
): T | undefined {
  const matches = hint ? [...document.querySelectorAll<T>(hint)].filter(fits ?? Boolean) : [];
  for (let scope: Element | null = from; scope; scope = scope.parentElement) {
    for (const match of matches) if (scope.contains(match)) return match;
  }
  return undefined;
}

const takesText = ({ type, disabled, accept }: HTMLInputElement): boolean =>
  type === 'file' && !disabled && /^$|(^|[\s,])(\.txt|text\/plain|text\/\*|\*)/i.test(accept);

function choose(input: HTMLInputElement, data: DataTransfer): void {
  input.files = data.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}

function pasteFile(composer: Composer, data: DataTransfer): void {
  // An editor that ignores the file would replace the selected text with nothing.
  composer.element.focus({ preventScroll: true });
  const caret = composer.caret();
  if (caret && caret.start < caret.end) composer.select(caret.end, caret.end);
  paste(composer.element, data);
}

function drop(zone: Element, dataTransfer: DataTransfer): void {
  // `dragleave` takes down the overlay that a page may have raised for a drop that it then ignored.
  for (const type of ['dragenter', 'dragover', 'drop', 'dragleave']) {
    zone.dispatchEvent(new DragEvent(type, { ...LIKE_A_USER, dataTransfer }));
  }
}

/** Counts tooltips and labels, which hold a name that was shortened, but neither the draft nor an error message. */
function mentions(name: string, composer: Element, box = document.body): number {
  const inText = ({ textContent }: Element): number => textContent.split(name).length - 1;
  const quoted = CSS.escape(name);
  const labels = box.querySelectorAll(`[title*="${quoted}"],[aria-label*="${quoted}"]`);
  const others = [composer, ...box.querySelectorAll('[role="alert"]')];
  return others.reduce((count, other) => count - inText(other), inText(box) + labels.length);
}

function eventually(holds: () => boolean, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => holds() && finish());
    const timer = setTimeout(finish, ms);
    function finish(): void {
      observer.disconnect();
      clearTimeout(timer);
      resolve(holds());
    }
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    if (holds()) finish();
  });
}
