import type { Composer } from './composer';
import { LIKE_A_USER, paste } from './events';

/** How long a page gets to show a file that it was offered. */
const EVIDENCE_MS = 1500;

/** Offers a file to the page by one route after another. True once the page shows the file's name. */
export async function attachFile(
  { element }: Composer,
  file: File,
  hints: { fileInput?: string; dropZone?: string },
): Promise<boolean> {
  const input = nearest(element, hints.fileInput, (found) => accepts(found, file));
  const zone = nearest(element, hints.dropZone, () => true);
  const byPaste = (data: DataTransfer): void => paste(element, data);
  const byDrop = (data: DataTransfer): void => drop(zone ?? element, data);
  const routes = zone ? [byDrop, byPaste] : [byPaste, byDrop];
  if (input instanceof HTMLInputElement) routes.unshift((data) => choose(input, data));

  // Sites often show the extension apart from the name, or not at all.
  const name = file.name.replace(/(?<=.)\.[^.]*$/, '');
  const before = mentions(name);
  for (const route of routes) {
    const data = new DataTransfer();
    data.items.add(file);
    const shown = eventually(() => mentions(name) > before);
    route(data);
    if (await shown) return true;
  }
  return false;
}

/** The match that shares the closest ancestor with the composer, since its twin may have one too. */
function nearest(
  from: Element,
  hint: string | undefined,
  fits: (found: Element) => boolean,
): Element | undefined {
  let matches: Element[];
  try {
    matches = hint ? Array.from(document.querySelectorAll(hint)).filter(fits) : [];
  } catch {
    return undefined;
  }
  for (let scope: Element | null = from; scope; scope = scope.parentElement) {
    for (const match of matches) if (scope.contains(match)) return match;
  }
  return undefined;
}

function accepts(input: Element, file: File): boolean {
  if (!(input instanceof HTMLInputElement) || input.type !== 'file' || input.disabled) return false;
  const rules = input.accept.toLowerCase().match(/[^\s,]+/g) ?? ['*'];
  const [type = ''] = file.type.split(';');
  return rules.some((rule) =>
    rule.startsWith('.')
      ? file.name.toLowerCase().endsWith(rule)
      : ['*', '*/*', type, type.replace(/\/.*/, '/*')].includes(rule),
  );
}

function choose(input: HTMLInputElement, data: DataTransfer): void {
  input.files = data.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
}

function drop(zone: Element, dataTransfer: DataTransfer): void {
  // `dragleave` takes down the overlay that a page may have raised for a drop that it then ignored.
  for (const type of ['dragenter', 'dragover', 'drop', 'dragleave']) {
    zone.dispatchEvent(new DragEvent(type, { ...LIKE_A_USER, dataTransfer }));
  }
}

/** A shortened name usually has the whole one as its tooltip or label. */
function mentions(name: string): number {
  const quoted = CSS.escape(name);
  const labelled = document.querySelectorAll(`[title*="${quoted}"],[aria-label*="${quoted}"]`);
  return document.body.textContent.split(name).length - 1 + labelled.length;
}

function eventually(holds: () => boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => holds() && finish());
    const timer = setTimeout(finish, EVIDENCE_MS);
    function finish(): void {
      observer.disconnect();
      clearTimeout(timer);
      resolve(holds());
    }
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}
