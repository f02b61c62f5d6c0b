// The boxes around a composer's text: the one that holds its buttons and attachments, and the one that is drawn.
import { ancestorsOf, boxOf } from './page-tree';

/** How many pixels the surroundings may add to the text box: a row of attachments and one of buttons. */
const EXTRA_HEIGHT = 180;
const EXTRA_WIDTH = 2 * EXTRA_HEIGHT;

/** The composer, and those of its ancestors that are not much larger. Innermost first. */
function closeAncestors(composer: HTMLElement): HTMLElement[] {
  let textBox = boxOf(composer);
  const close = [composer];
  for (const ancestor of ancestorsOf(composer).slice(1)) {
    if (ancestor === document.body) break;
    const box = boxOf(ancestor);
    if (!box.height) continue;
    // A long draft is taller than the ancestor that scrolls it. That ancestor is then the box that the user sees.
    if (box.height < textBox.height) {
      if (getComputedStyle(ancestor).overflowY === 'visible') break;
      textBox = box;
      close.length = 0;
    }
    if (box.height > textBox.height + EXTRA_HEIGHT || box.width > textBox.width + EXTRA_WIDTH) break;
    close.push(ancestor);
  }
  return close;
}

/** What holds the composer's text, buttons and attachments. It may be a wrapper that nobody can see. */
export const surroundingsOf = (composer: HTMLElement): HTMLElement =>
  closeAncestors(composer).at(-1) ?? composer;

/** Matches `rgba(0, 0, 0, 0)` and `oklch(0 0 0 / 0)`, and not `rgb(0, 0, 0)`. */
const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;

const isVisibleColour = (colour: string): boolean => !TRANSPARENT.test(colour);

/** True for side borders, a shadow or a rounded background. A top border or a square background is a footer's. */
export function isDrawnAsBox(element: Element): boolean {
  const style = getComputedStyle(element);
  const hasSides = parseFloat(style.borderLeftWidth) > 0 && isVisibleColour(style.borderLeftColor);
  const hasShadow = style.boxShadow.match(/\w+\([^)]*\)/g)?.some(isVisibleColour) ?? false;
  const isRoundedAndFilled =
    parseFloat(style.borderTopLeftRadius) > 0 && isVisibleColour(style.backgroundColor);
  return hasSides || hasShadow || isRoundedAndFilled;
}

/** What the user sees as the composer. Where no box is drawn, it has the text's width and the surroundings' height. */
export function visibleBoxOf(composer: HTMLElement): DOMRect {
  const close = closeAncestors(composer);
  const drawn = close.findLast(isDrawnAsBox);
  if (drawn) return boxOf(drawn);
  const { x, width } = boxOf(close[0] ?? composer);
  const { y, height } = boxOf(close.at(-1) ?? composer);
  return new DOMRect(x, y, width, height);
}
