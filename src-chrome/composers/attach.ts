// Attaches a text file to the message. No page says whether it has taken a file, so after each way of offering it (the
// file input, a paste, a drop) we look for what the user would see: a card with the file's name, or a refusal.
import { sleep } from '../../src-shared/time';
import type { Site } from '../sites';
import { LIKE_A_USER, paste, type Composer } from './composer';
import { ancestorsOf, boxOf, branchOf, isVisible, isWithin, queryAll, textNodesIn } from './page-tree';
import { surroundingsOf } from './surroundings';

/** How long a page gets to show a file that it was offered. */
const SHOW_MS = 1500;
/** How much longer it gets once an upload has begun. The sum stays below the time that VS Code waits for a tab. */
const UPLOAD_MS = 5000;
/** A card without the file's name has to stay this long to count as the file. */
const STAY_MS = 600;
const LOOK_EVERY_MS = 60;

type Hints = Pick<Site, 'fileInput' | 'dropZone'>;

/**
 * How the page handled the event that offered the file. It is only a hint: a page may take the file without
 * cancelling the event, or cancel the event and drop the file.
 */
type Reaction = 'taken' | 'perhaps' | 'ignored';

/** What the page has shown since the file was offered. `isShown` turns false once the file is sent or removed. */
type Sign =
  /** A card has appeared: with the file's name, with its name and a progress bar, or with only words like `TXT`. */
  | { name: 'named' | 'uploading' | 'nameless'; isShown: () => boolean }
  /** 'unclear' is something new that is neither a file nor a refusal, such as a spinner. */
  | { name: 'refused' | 'unclear' | 'none' };

/** Offers a text file to the page by one route after another, until the page seems to have taken it. */
export async function attachFile(composer: Composer, file: File, hints: Hints): Promise<Sign> {
  const { element } = composer;
  const { input, zone } = targetsForFiles(element, hints);
  const byInput = input && ((data: DataTransfer): Reaction => chooseFile(input, element, data));
  const byPaste = (data: DataTransfer): Reaction => pasteFile(composer, data);
  const byDrop = (data: DataTransfer): Reaction => dropFile(zone ?? element, data, !!zone);
  const routes = zone ? [byInput, byDrop, byPaste] : [byInput, byPaste, byDrop];

  const look = watchForFile(element, file.name);
  let wasIgnored = true;
  for (const route of routes) {
    if (!route) continue;
    const data = new DataTransfer();
    data.items.add(file);
    const reaction = route(data);
    if (reaction !== 'ignored') wasIgnored = false;
    const sign = await waitForClearSign(look, SHOW_MS);
    if (isClear(sign)) return sign;
    // Another route would repeat an upload that has begun.
    if (sign.name !== 'none' || reaction === 'taken') return waitForClearSign(look, UPLOAD_MS);
  }
  return { name: wasIgnored ? 'refused' : 'unclear' };
}

/** The file input and the drop zone that the site's hints find for this composer. */
export function targetsForFiles(
  composer: Element,
  hints: Hints,
): { input?: HTMLInputElement; zone?: Element } {
  const inputs = hints.fileInput ? queryAll<HTMLInputElement>(hints.fileInput) : [];
  const zones = hints.dropZone ? queryAll(hints.dropZone) : [];
  return { input: nearest(composer, inputs.filter(takesTextFiles)), zone: nearest(composer, zones) };
}

const isClear = ({ name }: Sign): boolean => !['none', 'unclear', 'uploading'].includes(name);

/** After `ms` it gives whatever sign there is. It polls, since no MutationObserver sees into every shadow root. */
async function waitForClearSign(look: () => Sign, ms: number): Promise<Sign> {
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

function chooseFile(input: HTMLInputElement, composer: HTMLElement, data: DataTransfer): Reaction {
  input.files = data.files;
  for (const type of ['input', 'change']) input.dispatchEvent(new Event(type, { bubbles: true }));
  const wasCleared = input.files.length === 0;
  return wasCleared || isWithin(input, surroundingsOf(composer)) ? 'taken' : 'perhaps';
}

function pasteFile(composer: Composer, data: DataTransfer): Reaction {
  composer.element.focus({ preventScroll: true });
  // An editor that ignores the file would replace the selected text with nothing, so none stays selected.
  const caret = composer.caret();
  if (caret && caret.start < caret.end) composer.select(caret.end, caret.end);
  if (!paste(composer.element, data)) return 'ignored';
  // An editor library cancels every paste. In a textarea only the page's own code does.
  return composer.engine === 'textarea' ? 'taken' : 'perhaps';
}

function dropFile(zone: Element, dataTransfer: DataTransfer, isSitesZone: boolean): Reaction {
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

const ALERTS = '[role="alert"],[aria-live="assertive"]';
const CONTROL = 'button,[role="button"]';
const PROGRESS = 'progress,[role="progressbar"],[aria-busy="true"]';
/** Matches `File type not supported` and `Upload failed`, and not the hint `Only its text is read`. */
const REFUSAL =
  /\b(not (supported|allowed|accepted|permitted)|can ?not|could not|(ca|could)n['’]t|unable|unsupported|invalid|fail\w*|error|too (large|big|long|many)|exceeds?)\b/i;
/** What a page may write on a file's icon in place of its name, as in `1 file` or `TXT 2.5 KB`. */
const WORD_FOR_A_FILE =
  /^(\d*([km]i?b|b|bytes)?|x|txt|text|plain|files?|document|attach\w+|upload\w*|remove)$/i;
/** Fewer letters of a name could turn up by chance. */
const MIN_NAME_CHARS = 6;
/** In pixels. A file's card is no taller, with its name, its state and its buttons. */
const MAX_CARD_HEIGHT = 120;

/** For `server-5f0c.txt`, true of `server-5f0c`, `serv…0c.txt` and `server-5...`, and not of `se…`. */
export function namesFile(text: string, name: string): boolean {
  if (text.includes(name.replace(/\.txt$/, ''))) return true;
  const [start = '', end, ...more] = text.split(/…|\.{3}/).map((piece) => piece.trim());
  if (end === undefined || more.length) return false;
  return start.length + end.length >= MIN_NAME_CHARS && name.startsWith(start) && name.endsWith(end);
}

/** True for `TXT 2 KB`, for pieces of the name and for no text. Any other word may be a refusal in some language. */
export function mayLabelFile(text: string, name: string): boolean {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => WORD_FOR_A_FILE.test(word) || name.includes(word));
}

const wordsIn = (nodes: Text[]): string => nodes.map(({ data }) => data).join(' ');
const wordsOf = (element: Element): string => wordsIn(textNodesIn(element));

/** A tooltip or a label counts, since it holds a name that the page has shortened. The name in the draft does not. */
function elementsNaming(name: string, scope: Element, composer: Element): HTMLElement[] {
  const byText = textNodesIn(scope).flatMap(
    (node) => (namesFile(node.data, name) && node.parentElement) || [],
  );
  const byLabel = queryAll('[title],[aria-label]', scope).filter(({ title, ariaLabel }) =>
    namesFile(`${title} ${ariaLabel ?? ''}`, name),
  );
  return [...byText, ...byLabel].filter((element) => !isWithin(element, composer));
}

/** The elements that are not inside another of them. */
const outermostOf = (elements: HTMLElement[]): HTMLElement[] =>
  elements.filter((element) => !elements.some((other) => other !== element && other.contains(element)));

const kindOf = (element: Element): string => (element.matches(CONTROL) ? 'control' : element.localName);

const isInProgress = (element: Element): boolean =>
  [element, ...element.querySelectorAll(PROGRESS)].some(
    (one) => one.matches(PROGRESS) && one.checkVisibility(),
  ) || element.getAnimations({ subtree: true }).some(({ playState }) => playState === 'running');

/** Call it before the file is offered. It gives a function that tells what the page has shown since. */
function watchForFile(composer: HTMLElement, name: string): () => Sign {
  const surroundings = surroundingsOf(composer);
  const besideText = (): HTMLElement[] =>
    queryAll('*', surroundings).filter((element) => !composer.contains(element) && element.checkVisibility());
  const alertTexts = (): string[] => queryAll(ALERTS).map(wordsOf);
  const before = {
    besideText: besideText(),
    alerts: alertTexts(),
    texts: new Map(textNodesIn(document.body).map((node) => [node, node.data])),
    naming: elementsNaming(name, document.body, composer),
  };

  /** What has appeared around the text box. A Send button that was only swapped for another is not new. */
  function newBesideText(): HTMLElement[] {
    const now = besideText();
    const added = outermostOf(now.filter((element) => !before.besideText.includes(element)));
    const gone = outermostOf(before.besideText.filter((element) => !now.includes(element)));
    const isSwapped = (element: Element): boolean =>
      added.length <= gone.length && gone.some((other) => kindOf(other) === kindOf(element));
    return added.filter((element) => !isSwapped(element) && !element.parentElement?.closest('button'));
  }

  const cardOf = (element: HTMLElement): HTMLElement =>
    branchOf(element, composer).findLast((one) => boxOf(one).height <= MAX_CARD_HEIGHT) ?? element;

  /** A sent file's name moves up into the conversation, so only its own row and the composer's box are watched. */
  function shownBy(element: HTMLElement): () => boolean {
    const row = branchOf(element, composer).at(-1) ?? element;
    const showsName = (box: Element): boolean => elementsNaming(name, box, composer).some(isVisible);
    return () => showsName(row) || showsName(surroundingsOf(composer));
  }

  // The file's name is left out, since `error-log.txt` would read as a refusal.
  function refuses(text: string): boolean {
    const words = text.split(/\s+/).filter((word) => !namesFile(word, name) && !name.includes(word));
    return REFUSAL.test(words.join(' '));
  }

  /** A sentence with the name in it may be a refusal in another language. */
  const isInSentence = (element: HTMLElement): boolean =>
    textNodesIn(element).some(({ data }) => namesFile(data, name) && !mayLabelFile(data, name));

  const newWordsIn = (element: Element): string =>
    wordsIn(textNodesIn(element).filter((node) => before.texts.get(node) !== node.data));

  return () => {
    const naming = elementsNaming(name, document.body, composer).filter(
      (element) => !before.naming.includes(element) && element.checkVisibility(),
    );
    if (naming.map(cardOf).map(newWordsIn).some(refuses)) return { name: 'refused' };
    const label = naming.find((element) => !element.closest(ALERTS) && !isInSentence(element));
    if (label) return { name: isInProgress(cardOf(label)) ? 'uploading' : 'named', isShown: shownBy(label) };
    const added = newBesideText();
    const newAlerts = alertTexts().filter((text) => !before.alerts.includes(text));
    if ([...newAlerts, ...added.map(wordsOf)].some(refuses)) return { name: 'refused' };
    if (!added.length) return { name: naming.length ? 'unclear' : 'none' };
    const isFile = added.every((element) => mayLabelFile(wordsOf(element), name) && !isInProgress(element));
    if (!isFile) return { name: 'unclear' };
    return { name: 'nameless', isShown: () => added.every(isVisible) };
  };
}
