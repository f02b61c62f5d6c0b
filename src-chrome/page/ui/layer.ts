// The layer over the page that holds all that we show, in a closed shadow root and in the page's own theme.
import { ancestorsOf, focusedElement } from '../../composers/page-tree';
import { lifetime, onAbort } from '../tab/lifetime';
import { el } from './dom';
import baseCss from './styles/base.css';
import chipsCss from './styles/chips.css';
import panelCss from './styles/panel.css';
import toastsCss from './styles/toasts.css';

export const HOST_TAG = 'context-bridge';

interface Elements {
  /** All that the page can see of us. The rest is in its closed shadow root. */
  host: HTMLElement;
  /** Covers the window, and holds everything that we show. */
  layer: HTMLElement;
  toasts: HTMLElement;
  /** Invisible. A screen reader reads out what is put here. */
  voice: HTMLElement;
}

/** Made when there is first something to show. */
let elements: Elements | undefined;

function liveRegion(tagAndClasses: string): HTMLElement {
  const region = el(tagAndClasses);
  region.ariaLive = 'polite';
  return region;
}

function createElements(): Elements {
  const toasts = liveRegion('div.toasts');
  const voice = liveRegion('div.voice');
  const layer = el('div.layer', toasts, voice);
  layer.popover = 'manual';
  // The focus stays in the composer, unless the user is selecting a block's text.
  layer.addEventListener('mousedown', (event) => {
    if (!(event.target as Element).closest('pre')) event.preventDefault();
  });

  // A constructed sheet passes a policy that forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(baseCss + panelCss + chipsCss + toastsCss);
  const host = el(HOST_TAG);
  const root = host.attachShadow({ mode: 'closed' });
  root.adoptedStyleSheets = [sheet];
  root.append(layer);
  onAbort(lifetime, () => host.remove());
  return { host, layer, toasts, voice };
}

/** Puts our UI outside the site's tree and over all else, in the theme that the page has around `near`. */
function raise(near: Element): Elements {
  elements ??= createElements();
  // After an update of the extension, unfinished work may still draw. It must not put the old host back on the page.
  if (lifetime.aborted) return elements;
  const { host, layer } = elements;
  // While a modal dialog is open, nothing outside it can be clicked, so the host goes inside.
  const dialog = ancestorsOf(near).find(
    (one) => one.ownerDocument === document && one.matches('dialog:modal'),
  );
  const parent = dialog ?? document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  copyTheme(near, layer);
  // The popover that was shown last is on top.
  layer.togglePopover(false);
  layer.togglePopover(true);
  return elements;
}

export const layerNear = (near: Element): HTMLElement => raise(near).layer;

export const toastArea = (): HTMLElement => raise(focusedElement() ?? document.body).toasts;

export function followTheme(near: Element): void {
  if (elements) copyTheme(near, elements.layer);
}

export const isInOurUi = (event: Event): boolean =>
  !!elements && event.composedPath().includes(elements.host);

/** False once the page has removed or hidden our UI, when the user cannot see what a key would pick. */
export const isLayerVisible = (): boolean => !!elements?.layer.checkVisibility({ opacityProperty: true });

/** Says it to a screen reader. */
export function speak(text: string): void {
  if (elements) elements.voice.textContent = text;
}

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
function copyTheme(near: Element, target: HTMLElement): void {
  const { fontFamily } = getComputedStyle(near);
  // Monospace and Times are what an unstyled text box and page get, so there we keep our own font.
  const isDefaultFont = /mono|Times/i.test(fontFamily);
  target.style.colorScheme = isDarkAround(near) ? 'dark' : 'light';
  target.style.fontFamily = isDefaultFont ? '' : fontFamily;
}
