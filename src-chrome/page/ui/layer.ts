import { BridgeError, messageOf } from '../../../src-shared/errors';
import { facts, lifetime, onAbort } from '../tab/lifetime';
import { button, el, icon } from './dom';
import css from './styles/panel.css';

const TOAST_MS = 8000;
const MAX_TOASTS = 3;

interface Parts {
  host: HTMLElement;
  layer: HTMLElement;
  toasts: HTMLElement;
  voice: HTMLElement;
}

let parts: Parts | undefined;
let offered: { toast: HTMLElement; run: () => void } | undefined;

function create(): Parts {
  const host = el('context-bridge');
  const root = host.attachShadow({ mode: 'closed' });
  // A constructed sheet passes a policy that forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  const toasts = el('div.toasts');
  const voice = el('div.voice');
  toasts.ariaLive = voice.ariaLive = 'polite';
  const layer = el('div.layer', toasts, voice);
  layer.popover = 'manual';
  root.append(layer);
  // The focus stays in the composer, unless the user is selecting a block's text.
  layer.addEventListener(
    'mousedown',
    (event) => (event.target as Element).closest('pre') ?? event.preventDefault(),
  );
  onAbort(lifetime.signal, () => host.remove());
  return { host, layer, toasts, voice };
}

/** A canvas reads every colour syntax that a page may use. */
function isDark(near: Element): boolean {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const lightness = (colour: string): number | undefined => {
    if (!canvas) return undefined;
    canvas.clearRect(0, 0, 1, 1);
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
    return alpha > 127 ? (0.3 * red + 0.6 * green + 0.1 * blue) / 255 : undefined;
  };
  for (let element: Element | null = near; element; element = element.parentElement) {
    const background = lightness(getComputedStyle(element).backgroundColor);
    if (background !== undefined) return background < 0.5;
  }
  return (lightness(getComputedStyle(near).color) ?? 0) > 0.5;
}

export function followTheme(near: Element): void {
  if (!parts) return;
  const { fontFamily } = getComputedStyle(near);
  parts.layer.style.colorScheme = isDark(near) ? 'dark' : 'light';
  parts.layer.style.fontFamily = /mono|Times/i.test(fontFamily) ? '' : fontFamily;
}

/** Our UI: outside the site's tree, in a closed shadow root, and raised over whatever is in the top layer. */
export function layerNear(near: Element): HTMLElement {
  const { host, layer } = (parts ??= create());
  // All that is outside a modal dialog is inert.
  const parent = near.closest('dialog:modal') ?? document.documentElement;
  if (host.parentNode !== parent) parent.append(host);
  followTheme(near);
  layer.togglePopover(false);
  layer.togglePopover(true);
  return layer;
}

export const isOurs = (event: Event): boolean => !!parts && event.target === parts.host;

/** False once the page has removed or hidden our UI, when the user cannot see what a key would pick. */
export const isShowing = (): boolean => !!parts?.layer.checkVisibility({ opacityProperty: true });

export function announce(text: string): void {
  if (parts) parts.voice.textContent = text;
}

export function toast(message: string, action?: { label: string; run: () => void }): void {
  layerNear(document.activeElement ?? document.body);
  const element = el('div.toast', el('span', message));
  const run = (): void => {
    element.remove();
    action?.run();
  };
  if (action) {
    element.append(button('.primary', action.label, run, action.label, el('kbd', 'Alt+U')));
    offered = { toast: element, run };
  }
  element.append(button('.close', 'Dismiss', () => element.remove(), icon('close')));
  const earlier = [...(parts?.toasts.children ?? [])].filter(
    (other) => !message.startsWith(other.firstChild?.textContent ?? ''),
  );
  parts?.toasts.replaceChildren(...earlier.slice(1 - MAX_TOASTS), element);
  setTimeout(() => element.remove(), action ? 2 * TOAST_MS : TOAST_MS);
}

export function takeToastKey(event: KeyboardEvent): boolean {
  if (!event.altKey || event.code !== 'KeyU' || !offered?.toast.isConnected) return false;
  offered.run();
  return true;
}

/** The one place where a failed action is reported. */
export function report(error: unknown): void {
  const code = error instanceof BridgeError ? error.code : (error as Error).name;
  if (code === 'CANCELLED' || lifetime.signal.aborted) return;
  facts.lastError = code;
  toast(messageOf(error));
}
