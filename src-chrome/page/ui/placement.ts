import { frameOf } from '../../composers/frame';

const MARGIN = 8;
const GAP = 6;
const CONTROLS = 'button,a[href],input,select,textarea,[role="button"],[contenteditable="true"]';

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

const pageElementAt = (x: number, y: number): Element | undefined =>
  document.elementsFromPoint(x, y).find(({ localName }) => localName !== 'context-bridge');

/** Puts a panel above the composer, or below it, or over it when the window has room for neither. */
export function placePanel(panel: HTMLElement, composer: HTMLElement, widest: number, shortest = 180): void {
  const frame = frameOf(composer).getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  const width = Math.min(widest, clientWidth - 2 * MARGIN);
  const [above, below] = [frame.top - GAP - MARGIN, innerHeight - frame.bottom - GAP - MARGIN];
  const up = above >= Math.min(260, below);
  const height = Math.min(clamp(up ? above : below, shortest, 440), innerHeight - 2 * MARGIN);
  const edge = clamp(
    (up ? innerHeight - frame.top : frame.bottom) + GAP,
    MARGIN,
    innerHeight - height - MARGIN,
  );
  Object.assign(panel.style, {
    width: `${width}px`,
    maxHeight: `${height}px`,
    left: `${clamp(frame.left, MARGIN, clientWidth - width - MARGIN)}px`,
    top: up ? '' : `${edge}px`,
    bottom: up ? `${edge}px` : '',
  });
}

function controlUnder(left: number, top: number, width: number, height: number): Element | undefined {
  // Each hit test walks every line of a long draft, so boxes rule the usual case out first.
  const isNear = (box: DOMRect): boolean =>
    box.right >= left && box.left <= left + width && box.bottom >= top && box.top <= top + height;
  if (
    !Array.from(document.querySelectorAll(CONTROLS)).some((control) =>
      isNear(control.getBoundingClientRect()),
    )
  )
    return undefined;
  for (let x = left + 4; x < left + width + 12; x += 16) {
    for (const y of [top + 1, top + height / 2, top + height - 1]) {
      const control = pageElementAt(Math.min(x, left + width - 1), y)?.closest(CONTROLS);
      if (control) return control;
    }
  }
  return undefined;
}

/** Puts a strip just above `frame`, higher while it would cover one of the site's controls, and below at need. */
export function placeStrip(strip: HTMLElement, box: HTMLElement): void {
  const frame = box.getBoundingClientRect();
  // We are in the top layer, so we have to step back for a dialog that covers the composer.
  const found = pageElementAt(frame.left + frame.width / 2, frame.top + frame.height / 2);
  strip.hidden = !found || !(box.contains(found) || found.contains(box));
  const left = Math.max(frame.left, MARGIN);
  strip.style.left = `${left}px`;
  strip.style.maxWidth = `${Math.min(frame.right, document.documentElement.clientWidth - MARGIN) - left}px`;
  const { offsetWidth: width, offsetHeight: height } = strip;
  let top = frame.top - GAP - height;
  for (let tries = 0, control; tries < 4 && (control = controlUnder(left, top, width, height)); tries++) {
    top = control.getBoundingClientRect().top - GAP - height;
  }
  strip.style.top = `${top >= 0 ? top : clamp(frame.bottom + GAP, 0, innerHeight - height)}px`;
}
