// Reads from a page whether it has taken a file. No page tells us, so this goes by what its user would see.
import { surroundingsOf } from './frame';
import { ancestorsOf, boxOf, isOnPage, isWithin, queryAll, textNodesIn } from './page-tree';

export type Sign =
  /** `isShown` turns false once the file has been sent or removed. */
  | { name: 'named' | 'uploading' | 'nameless'; isShown: () => boolean }
  /** Something has appeared that is neither a file nor a refusal, such as a spinner. */
  | { name: 'unclear' }
  | { name: 'refused' }
  | { name: 'none' };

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

/** True of no text at all, and of pieces of the name. Other words, in any language, may be a refusal. */
export function mayLabelFile(text: string, name: string): boolean {
  const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.every((word) => WORD_FOR_A_FILE.test(word) || name.includes(word));
}

const wordsOf = (element: Element): string =>
  textNodesIn(element)
    .map(({ data }) => data)
    .join(' ');

/** Tooltips and labels count, since they hold a name that the page has shortened. The draft does not. */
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

/** Call it before the file is offered. The result tells what the page has shown since. */
export function watchForFile(composer: HTMLElement, name: string): () => Sign {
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

  /** Leaves out what has only taken the place of its like, as one Send button does another's. */
  function newBesideText(): HTMLElement[] {
    const now = besideText();
    const added = outermostOf(now.filter((element) => !before.besideText.includes(element)));
    const gone = outermostOf(before.besideText.filter((element) => !now.includes(element)));
    const isSwapped = (element: Element): boolean =>
      added.length <= gone.length && gone.some((other) => kindOf(other) === kindOf(element));
    return added.filter((element) => !isSwapped(element) && !element.parentElement?.closest('button'));
  }

  const apartFromComposer = (element: Element): HTMLElement[] =>
    ancestorsOf(element).filter((ancestor) => !isWithin(composer, ancestor));

  const cardOf = (element: HTMLElement): HTMLElement =>
    apartFromComposer(element).findLast((one) => boxOf(one).height <= MAX_CARD_HEIGHT) ?? element;

  /** A sent file's name moves up into the conversation, so only its own row and the composer's box are watched. */
  function shownBy(element: HTMLElement): () => boolean {
    const row = apartFromComposer(element).at(-1) ?? element;
    const showsName = (box: Element): boolean =>
      elementsNaming(name, box, composer).some((one) => isOnPage(one) && one.checkVisibility());
    return () => showsName(row) || showsName(surroundingsOf(composer));
  }

  // The name may hold such a word itself, as `error-log.txt` does.
  function refuses(text: string): boolean {
    const words = text.split(/\s+/).filter((word) => !namesFile(word, name) && !name.includes(word));
    return REFUSAL.test(words.join(' '));
  }

  /** A sentence with the name in it may be a refusal in another language. */
  const isInSentence = (element: HTMLElement): boolean =>
    textNodesIn(element).some(({ data }) => namesFile(data, name) && !mayLabelFile(data, name));

  function newWordsIn(element: Element): string {
    const nodes = textNodesIn(element).filter((node) => before.texts.get(node) !== node.data);
    return nodes.map(({ data }) => data).join(' ');
  }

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
    return { name: 'nameless', isShown: () => added.every((one) => isOnPage(one) && one.checkVisibility()) };
  };
}
