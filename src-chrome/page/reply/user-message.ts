// Finds the user's last message: the nearest one above the composer that is named or drawn as theirs.
import { ancestorsOf, boxOf, isWithin, parentOf } from '../../composers/page-tree';
import { namesOf, USER_MESSAGE } from './names';
import {
  elementsIn,
  hasOwnText,
  isBeside,
  isContent,
  isNamedModel,
  isSmallPrint,
  PROSE,
  startOfText,
} from './page-parts';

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

/** An avatar's `AB`. */
const isInitials = (element: Element): boolean => startOfText(element, 20).trim().length <= 2;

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
  const row = around[depth - 1];
  const column = around[depth];
  // A sidebar pushes the whole chat aside, and the composer with it.
  if (!row || !column || isWithin(composer, row)) return false;
  const { left, right } = boxOf(column);
  const spaceOnLeft = box.left - left;
  const spaceOnRight = right - box.right;
  const shift = direction === 'rtl' ? spaceOnRight - spaceOnLeft : spaceOnLeft - spaceOnRight;
  if (shift < MIN_SHIFT_PX || !findText([element], composer)) return false;
  return !elementsIn(column).some(
    (other) => isBeside(other, row) && !isInitials(other) && findText([other], composer),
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
