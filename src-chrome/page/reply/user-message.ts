// Finds the user's last message: the nearest one above the composer that is named or drawn as theirs.
import { ancestorsOf, boxOf, parentOf } from '../../composers/page-tree';
import { namesOf, USER_MESSAGE } from './names';
import { elementsIn, hasOwnText, isBeside, isContent, isNamedModel, isSmallPrint, PROSE } from './page-parts';

/** Several screens of messages. It bounds the work where no message is known as the user's. */
const MAX_ELEMENTS = 2500;
/** More than an avatar pushes a reply aside. */
const MIN_SHIFT_PX = 72;

const isProse = (element: Element): boolean =>
  element.matches(PROSE) || (element.matches('ul, ol') && getComputedStyle(element).listStyleType !== 'none');

/** Searches the content of `regions` from the bottom up, trying each element before those inside it. */
export function findUpwards(
  regions: HTMLElement[],
  composer: HTMLElement,
  isWanted: (element: HTMLElement) => boolean,
): HTMLElement | undefined {
  const waiting = [...regions];
  for (let count = 0; count < MAX_ELEMENTS; count++) {
    const element = waiting.pop();
    if (!element) break;
    if (!isContent(element) || isSmallPrint(element, composer)) continue;
    if (isWanted(element)) return element;
    if (!isProse(element)) waiting.push(...elementsIn(element));
  }
  return undefined;
}

export const findText = (regions: HTMLElement[], composer: HTMLElement): HTMLElement | undefined =>
  findUpwards(regions, composer, (element) => hasOwnText(element) || isProse(element));

function isNamedUser(element: HTMLElement, composer: HTMLElement): boolean {
  if (!USER_MESSAGE.test(namesOf(element))) return false;
  // A whole exchange may be named for the message that opens it.
  return !findUpwards(elementsIn(element), composer, isNamedModel);
}

/** A filled box of text that is alone on its row, at the far side of the conversation's column. */
function isBubble(element: HTMLElement, composer: HTMLElement): boolean {
  const { backgroundColor, backgroundImage, borderLeftWidth, direction, display } = getComputedStyle(element);
  const isFilled =
    backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none' || borderLeftWidth !== '0px';
  if (!isFilled || display === 'inline' || element.matches('pre, table, blockquote')) return false;
  const box = boxOf(element);
  const leastWidth = Math.max(box.width + MIN_SHIFT_PX, boxOf(composer).width * 0.6);
  const around = ancestorsOf(element);
  const depth = around.findIndex((ancestor) => boxOf(ancestor).width >= leastWidth);
  const [row, column] = [around[depth - 1], around[depth]];
  if (!row || !column) return false;
  const { left, right } = boxOf(column);
  const shift = (box.left - left - (right - box.right)) * (direction === 'rtl' ? -1 : 1);
  if (shift < MIN_SHIFT_PX || !findText([element], composer)) return false;
  // Initials in an avatar may stand beside it.
  return !elementsIn(column).some(
    (other) => other.textContent.trim().length > 2 && isBeside(other, row) && findText([other], composer),
  );
}

function lookOf(element: HTMLElement): string {
  const boxes = [element, parentOf(element) ?? element];
  const styles = boxes.map((box) => [box.localName, box.className, box.getAttribute('style')]);
  return styles.join() + getComputedStyle(element).backgroundColor;
}

export function lastUserMessage(regions: HTMLElement[], composer: HTMLElement): HTMLElement | undefined {
  const named = findUpwards(regions, composer, (element) => isNamedUser(element, composer));
  if (named) return named;
  const bubble = findUpwards(regions, composer, (element) => isBubble(element, composer));
  if (!bubble) return undefined;
  // A later message may be too long to lie to one side.
  const look = lookOf(bubble);
  return findUpwards(regions, composer, (element) => lookOf(element) === look);
}
