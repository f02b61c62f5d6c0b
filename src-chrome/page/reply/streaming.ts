// The marks by which a page says that a reply is still being written: a name, a spinner or a Stop button.
import { ancestorsOf, branchOf, isElement, queryAll } from '../../composers/page-tree';
import { surroundingsOf } from '../../composers/surroundings';
import { BUTTON, endingIn, isShown, namesOf } from './page-parts';

/** `result-streaming`, `streaming-animation`, `in-progress`; not `streaming-markdown` or `drag-in-progress`. */
const STREAMING = endingIn('streaming(?:-animation)?|generating|(?<!drag-)in-progress|running');
/** `turn-complete`, `data-status="done"`; not `auto-complete`. */
const FINISHED = endingIn('(?<!auto-)completed?|done|finished');
/** `spinner`, `dots-loader`, `typing-indicator`. */
const SPINNER = endingIn('spinner|loader|typing-indicator');

/** True for `Stop generating` and `stop-button`, and false for `Stop dictation`. */
const meansStop = (words: string): boolean =>
  /\bstop\b|停止|중지|\b(abort|cancel)[ -](gen|resp)/i.test(words) &&
  !/record|dictat|voice|audio|speak|listen|read|shar|propagat/i.test(words);

/** Whether the reply is still being written. `parts` are the reply, or the user's message while nothing follows it. */
export function isStreaming(parts: HTMLElement[], composer: HTMLElement): boolean {
  const around = parts.flatMap(ancestorsOf);
  return (
    isMarkedBusy(parts, around, composer) || hasStopControl(around, composer) || hasSpinningButton(composer)
  );
}

const isBusy = (element: HTMLElement): boolean =>
  element.ariaBusy === 'true' || STREAMING.test(namesOf(element));

function isStopControl(element: HTMLElement): boolean {
  const text = element.matches(BUTTON) ? element.textContent : '';
  // Text is checked for length, since a suggestion may say "How do I stop a thread?".
  const words = `${namesOf(element)} ${element.id} ${element.title} ${text.trim().length < 20 ? text : ''}`;
  return element.localName !== 'stop' && meansStop(words) && isShown(element);
}

/** A bar with a value measures something else, such as how full the context is. */
const ENDLESS_PROGRESS = '[role=progressbar]:not([aria-valuenow]), progress:not([value])';

function isSpinner(element: HTMLElement): boolean {
  if (!element.matches(ENDLESS_PROGRESS) && !SPINNER.test(namesOf(element))) return false;
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** `around` is the reply and all that it lies in. */
function isMarkedBusy(parts: HTMLElement[], around: HTMLElement[], composer: HTMLElement): boolean {
  // A page may leave `streaming` on a message for good, and mark the end on the exchange around it.
  const exchange = parts.flatMap((part) => branchOf(part, composer).slice(1));
  if (exchange.some((element) => FINISHED.test(namesOf(element)))) return false;
  const inside = parts.flatMap((part) => [part, ...queryAll(':not(pre *)', part)]);
  return (
    around.some(isBusy) ||
    inside.some((element) => isSpinner(element) || (isBusy(element) && isShown(element)))
  );
}

/** Searches the largest box that holds the composer and not the reply, and the boxes next to it. */
function hasStopControl(around: HTMLElement[], composer: HTMLElement): boolean {
  const area = ancestorsOf(composer).findLast((ancestor) => !around.includes(ancestor)) ?? composer;
  const next = area.nextElementSibling;
  return [area.previousElementSibling, area, next, next?.nextElementSibling]
    .filter((element) => isElement(element))
    .filter((element) => !around.includes(element))
    .flatMap((element) => [element, ...queryAll('*', element)])
    .some(isStopControl);
}

/** A page that cannot stop a reply puts a spinner in its Send button. */
const hasSpinningButton = (composer: HTMLElement): boolean =>
  queryAll(`:is(${BUTTON}) *`, surroundingsOf(composer)).some(isSpinner);
