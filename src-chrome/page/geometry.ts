const MARGIN = 8;
const GAP = 6;
/** A frame is at most this much taller and wider than its text box: a row of attachments and one of buttons. */
const FRAME_SLACK = 180;
const CONTROLS = 'button,a[href],input,select,textarea,[role="button"],[contenteditable="true"]';

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** What the user sees as the composer: the text box, cut to its scrolling ancestor, and the frame around it. */
export function frameOf(composer: HTMLElement): DOMRect {
  let text = composer.getBoundingClientRect();
  let frame = text;
  for (
    let parent = composer.parentElement;
    parent && parent !== document.body;
    parent = parent.parentElement
  ) {
    const box = parent.getBoundingClientRect();
    if (!box.height) continue;
    if (box.height < text.height) text = box;
    if (box.height > text.height + FRAME_SLACK || box.width > text.width + 2 * FRAME_SLACK) break;
    frame = box;
  }
  return frame;
}

/** Puts a panel above the composer, or below it, or over it when the window has room for neither. */
export function placePanel(panel: HTMLElement, composer: HTMLElement, widest: number, shortest = 180): void {
  const frame = frameOf(composer);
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
      const [found] = document
        .elementsFromPoint(Math.min(x, left + width - 1), y)
        .filter(({ localName }) => localName !== 'context-bridge');
      const control = found?.closest(CONTROLS);
      if (control) return control;
    }
  }
  return undefined;
}

/** Puts a strip just above `frame`, higher while it would cover one of the site's controls, and below at need. */
export function placeStrip(strip: HTMLElement, frame: DOMRect): void {
  strip.hidden = frame.bottom <= 0 || frame.top >= innerHeight;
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
