import { ancestorsOf } from '../../composers/page-tree';

/** From 0 for black to 1 for white, or `undefined` for a colour that is mostly transparent. */
function lightnessOf(colour: string, canvas: OffscreenCanvasRenderingContext2D): number | undefined {
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return alpha > 127 ? (0.3 * red + 0.6 * green + 0.1 * blue) / 255 : undefined;
}

function isDarkAround(near: Element): boolean {
  // A canvas reads every colour syntax that a page may use.
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return false;
  for (const element of ancestorsOf(near)) {
    const background = lightnessOf(getComputedStyle(element).backgroundColor, canvas);
    if (background !== undefined) return background < 0.5;
  }
  // Nothing has a background of its own, so light text is the only sign of a dark page.
  const text = lightnessOf(getComputedStyle(near).color, canvas) ?? 0;
  return text > 0.5;
}

/** Gives `target` the page's light or dark scheme, and its font. */
export function copyTheme(near: Element, target: HTMLElement): void {
  const { fontFamily } = getComputedStyle(near);
  // These are the browser's defaults for an unstyled text box or page, and ours looks better than either.
  const isDefaultFont = /mono|Times/i.test(fontFamily);
  target.style.colorScheme = isDarkAround(near) ? 'dark' : 'light';
  target.style.fontFamily = isDefaultFont ? '' : fontFamily;
}
