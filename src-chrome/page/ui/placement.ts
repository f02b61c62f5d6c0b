// Where a panel and the strip of chips go beside the composer, and what of the site's they would cover. All lengths
// are in CSS pixels.
import { ancestorsOf, boxOf, elementAt, isWithin, rootOf } from '../../composers/page-tree';
import { visibleBoxOf, isDrawnAsBox, surroundingsOf } from '../../composers/surroundings';
import { listen, onAbort } from '../tab/lifetime';
import { HOST_TAG } from './layer';

/** Kept clear at the window's edges. */
const MARGIN = 8;
/** Between the composer and what we put beside it. */
const GAP = 6;
const MAX_PANEL_HEIGHT = 440;
/** A panel is no wider than its composer, unless that is narrower than this. */
const MIN_PANEL_WIDTH = 420;
/** With this much room above the composer a panel goes there, even when there is more below. */
const ENOUGH_ROOM = 260;
/** Less than the width of any button, so that probing at this step misses none. */
const PROBE_STEP = 16;
/** The strip climbs over about one row of the site's controls. Any higher, it would seem to belong to a message. */
const MAX_CLIMB = 72;
/** No menu of a site's is narrower. */
const MIN_MENU_WIDTH = 100;
/** A floating box that takes more than this share of the window's height is a pane, and no menu. */
const MAX_MENU_SHARE = 0.6;
const CONTROLS = 'button,a[href],input,select,textarea,[role="button"],[contenteditable="true"]';

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

const pageElementAt = (x: number, y: number): Element | undefined => elementAt(x, y, HOST_TAG);

/** Calls `listener` whenever the composer may have moved or changed its size, until `signal` ends. */
export function onComposerMove(composer: HTMLElement, signal: AbortSignal, listener: () => void): void {
  listen('resize', listener, signal);
  listen('scroll', listener, signal);
  const size = new ResizeObserver(listener);
  size.observe(composer);
  onAbort(signal, () => size.disconnect());
}

/** Puts a panel above the composer, or below it, or over it when neither side has `minHeight` to give. */
export function placePanel(
  panel: HTMLElement,
  composer: HTMLElement,
  { maxWidth, minHeight }: { maxWidth: number; minHeight: number },
): void {
  const box = visibleBoxOf(composer);
  const { clientWidth } = document.documentElement;
  const roomAbove = box.top - GAP - MARGIN;
  const roomBelow = innerHeight - box.bottom - GAP - MARGIN;
  const goesAbove = roomAbove >= Math.min(ENOUGH_ROOM, roomBelow);
  const room = goesAbove ? roomAbove : roomBelow;
  const width = Math.min(clamp(box.width, MIN_PANEL_WIDTH, maxWidth), clientWidth - 2 * MARGIN);
  const height = Math.min(clamp(room, minHeight, MAX_PANEL_HEIGHT), innerHeight - 2 * MARGIN);
  // The edge next to the composer is the fixed one, so that a list grows away from the composer.
  const composerEdge = goesAbove ? innerHeight - box.top : box.bottom;
  const offset = clamp(composerEdge + GAP, MARGIN, innerHeight - height - MARGIN);
  Object.assign(panel.style, {
    width: `${width}px`,
    maxHeight: `${height}px`,
    left: `${clamp(box.left, MARGIN, clientWidth - width - MARGIN)}px`,
    top: goesAbove ? '' : `${offset}px`,
    bottom: goesAbove ? `${offset}px` : '',
  });
}

const overlaps = (a: DOMRect, b: DOMRect): boolean =>
  a.right >= b.left && a.left <= b.right && a.bottom >= b.top && a.top <= b.bottom;

/** One of the site's controls that the user could click in `area`. */
function controlIn(area: DOMRect, composer: HTMLElement): Element | undefined {
  // A hit test is slow over a long draft, and usually no control is near, which comparing boxes shows at once.
  const roots = new Set(ancestorsOf(composer).map(rootOf));
  const controls = [...roots].flatMap((root) => [...root.querySelectorAll(CONTROLS)]);
  if (!controls.some((control) => overlaps(boxOf(control), area))) return undefined;
  const inset = 4;
  for (let x = area.left + inset; x < area.right + PROBE_STEP - inset; x += PROBE_STEP) {
    for (const y of [area.top + 1, area.top + area.height / 2, area.bottom - 1]) {
      const control = pageElementAt(Math.min(x, area.right - 1), y)?.closest(CONTROLS);
      // A button that scrolls to the end of the conversation is often there all the time, and faded out.
      if (control?.checkVisibility({ opacityProperty: true })) return control;
    }
  }
  return undefined;
}

function isCovered(composer: HTMLElement, box: DOMRect): boolean {
  // A box that grows with its draft may be taller than the window.
  const middle = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const atCentre = pageElementAt(box.left + box.width / 2, middle);
  return !atCentre || !(isWithin(atCentre, surroundingsOf(composer)) || isWithin(composer, atCentre));
}

/** The top of `wanted`, raised a little where that uncovers the site's controls. */
function clearOfControls(wanted: DOMRect, composer: HTMLElement): number {
  const { left, width, height } = wanted;
  let { top } = wanted;
  while (wanted.top - top <= MAX_CLIMB) {
    const control = controlIn(new DOMRect(left, top, width, height), composer);
    if (!control) return top;
    top = Math.min(boxOf(control).top - height, top) - GAP;
  }
  return wanted.top;
}

/** Shows a strip, no wider than the composer, so that it can be measured. Gives its left edge. */
export function limitStrip(strip: HTMLElement, composer: HTMLElement): number {
  const box = visibleBoxOf(composer);
  const left = Math.max(box.left, MARGIN);
  const right = Math.min(box.right, document.documentElement.clientWidth - MARGIN);
  strip.hidden = false;
  strip.style.left = `${left}px`;
  strip.style.maxWidth = `${right - left}px`;
  return left;
}

/** Puts a strip just above the composer, and below it at need. */
export function placeStrip(strip: HTMLElement, composer: HTMLElement): void {
  const box = visibleBoxOf(composer);
  const left = limitStrip(strip, composer);
  // We are in the top layer, so we have to step back for a dialog that covers the composer.
  strip.hidden = isCovered(composer, box);

  const { offsetWidth: width, offsetHeight: height } = strip;
  let top = clearOfControls(new DOMRect(left, box.top - GAP - height, width, height), composer);
  const fitsBelow = box.bottom + GAP + height <= innerHeight;
  // With room on neither side, the strip covers the start of a long draft rather than the Send button.
  if (top < 0) top = fitsBelow ? Math.max(box.bottom + GAP, 0) : MARGIN;
  strip.style.top = `${top}px`;
}

const floats = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);
const scrolls = (element: Element): boolean => /auto|scroll/.test(getComputedStyle(element).overflowY);

/** A virtual list floats each message, as a menu floats. But a message is in a box that scrolls, or has a twin. */
function isPlacedMessage(element: HTMLElement, around: HTMLElement[]): boolean {
  const isLike = (other: Element | null): boolean =>
    other?.className === element.className && floats(other) && boxOf(other).top !== boxOf(element).top;
  return around.some(scrolls) || isLike(element.previousElementSibling) || isLike(element.nextElementSibling);
}

/** A menu has the role of one, or is a box that floats over the page. A whole pane that floats is none. */
function isInMenu(element: Element, composer: HTMLElement): boolean {
  const aroundComposer = ancestorsOf(composer);
  const own = ancestorsOf(element).filter((ancestor) => !aroundComposer.includes(ancestor));
  if (own.some(({ role }) => role === 'listbox' || role === 'menu')) return true;
  const popup = own.find(floats);
  if (!popup || popup.matches(CONTROLS) || popup.offsetHeight > innerHeight * MAX_MENU_SHARE) return false;
  const depth = own.indexOf(popup) + 1;
  return own.slice(0, depth).some(isDrawnAsBox) && !isPlacedMessage(popup, own.slice(depth));
}

/** Whether a panel lies over a menu of the site's own. */
export function coversSiteMenu(panel: HTMLElement, composer: HTMLElement): boolean {
  const { left, right, top, height } = panel.getBoundingClientRect();
  for (let x = left + PROBE_STEP; x < right; x += MIN_MENU_WIDTH) {
    for (const y of [top + PROBE_STEP, top + height - PROBE_STEP]) {
      const element = pageElementAt(x, y);
      if (element && isInMenu(element, composer)) return true;
    }
  }
  return false;
}
