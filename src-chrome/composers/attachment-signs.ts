// Reads from a page whether it has taken a file. No page tells us, so this goes by what its user would see.
import { surroundingsOf } from './frame';
import { ancestorsOf, isOnPage, isWithin, queryAll, textNodesIn } from './page-tree';

export type Sign =
  /** `isShown` turns false once the file has been sent or removed. */
  | { name: 'named' | 'nameless'; isShown: () => boolean }
  /** Something has appeared that is neither a file nor a refusal, such as a spinner. */
  | { name: 'unclear' }
  | { name: 'refused' }
  | { name: 'none' };

const ALERTS = '[role="alert"],[aria-live="assertive"]';
const CONTROL = 'button,[role="button"]';
const PROGRESS = 'progress,[role="progressbar"],[aria-busy="true"]';
/** Matches `File type not supported` and `Upload failed`, and not `Uploaded`. */
const REFUSAL = /\b(not|cannot|\w+n['’]t|unsupported|invalid|fail\w*|error|too|only|exceeds?)\b/i;
/** What a page may write on a file's icon in place of its name, as in `1 file` or `TXT 2.5 KB`. */
const WORD_FOR_A_FILE = /^(\d*([km]i?b|b|bytes)?|x|txt|text|plain|files?|document|attach\w+|remove)$/i;
/** Fewer letters of a name could turn up by chance. */
const MIN_NAME_CHARS = 6;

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
  element.matches(PROGRESS) ||
  element.querySelector(PROGRESS) !== null ||
  element.getAnimations({ subtree: true }).some(({ playState }) => playState === 'running');

/** Call it before the file is offered. The result tells what the page has shown since. */
export function watchForFile(composer: HTMLElement, name: string): () => Sign {
  const surroundings = surroundingsOf(composer);
  const besideText = (): HTMLElement[] =>
    queryAll('*', surroundings).filter((element) => !composer.contains(element) && element.checkVisibility());
  const alertTexts = (): string[] => queryAll(ALERTS).map(wordsOf);
  const before = {
    besideText: besideText(),
    alerts: alertTexts(),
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

  /** A sent file's name moves up into the conversation, so only the nearest box that shows it now is watched. */
  function named(naming: HTMLElement[]): Sign {
    const box = ancestorsOf(composer).find((ancestor) => naming.some((one) => isWithin(one, ancestor)));
    return { name: 'named', isShown: () => !!box && elementsNaming(name, box, composer).length > 0 };
  }

  // The name may hold such a word itself, as `error-log.txt` does.
  const refuses = (text: string): boolean =>
    text.split(/\s+/).some((word) => REFUSAL.test(word) && !namesFile(word, name) && !name.includes(word));

  return () => {
    const naming = elementsNaming(name, document.body, composer).filter(
      (element) => !before.naming.includes(element),
    );
    const asFile = naming.filter((element) => !element.closest(ALERTS) && !refuses(wordsOf(element)));
    if (asFile.length) return named(asFile);
    const added = newBesideText();
    const newAlerts = alertTexts().filter((text) => !before.alerts.includes(text));
    if ([...newAlerts, ...naming.map(wordsOf), ...added.map(wordsOf)].some(refuses))
      return { name: 'refused' };
    if (!added.length) return { name: naming.length ? 'unclear' : 'none' };
    const isFile = added.every((element) => mayLabelFile(wordsOf(element), name) && !isInProgress(element));
    if (!isFile) return { name: 'unclear' };
    return { name: 'nameless', isShown: () => added.every((one) => isOnPage(one) && one.checkVisibility()) };
  };
}
