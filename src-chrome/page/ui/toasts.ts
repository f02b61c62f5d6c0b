import { BridgeError, messageOf } from '../../../src-shared/errors';
import { lifetime } from '../tab/lifetime';
import { noteError } from '../tab/worker-port';
import { button, el, icon } from './dom';
import { toastArea } from './layer';

const TOAST_MS = 8000;
const TOAST_WITH_BUTTON_MS = 16_000;
const MAX_TOASTS = 3;

/** Presses the latest toast's button. E, I, N and U would not do: on a Mac, Alt with them starts an accent. */
const BUTTON_KEY = { code: 'KeyO', name: 'Alt+O' };

let latestButton: { key: HTMLElement; press: () => void } | undefined;

interface ToastOptions {
  action?: { label: string; run: () => void };
  /** A toast takes the place of an earlier one on the same topic. By default only its repeat does. */
  topic?: string;
  /** It stays until it is dismissed, since its button holds something that would be lost. */
  stays?: boolean;
}

export function toast(message: string, { action, topic = message, stays }: ToastOptions = {}): void {
  const element = el('div.toast', el('span', message));
  if (action) {
    const press = (): void => {
      element.remove();
      action.run();
    };
    const key = el('kbd', BUTTON_KEY.name);
    element.append(button('.primary', action.label, press, action.label, key));
    latestButton = { key, press };
    // On some keyboards Alt+O types a letter, so even a toast that stays takes the key only for a while.
    setTimeout(() => key.remove(), TOAST_WITH_BUTTON_MS);
  }
  element.append(button('.close', 'Dismiss', () => element.remove(), icon('close')));

  const area = toastArea();
  const earlier = [...area.children].filter((other) => other.getAttribute('data-topic') !== topic);
  element.setAttribute('data-topic', topic);
  area.replaceChildren(...[...earlier, element].slice(-MAX_TOASTS));
  if (!stays) setTimeout(() => element.remove(), action ? TOAST_WITH_BUTTON_MS : TOAST_MS);
}

export function toastTakesKey({ altKey, ctrlKey, code }: KeyboardEvent): boolean {
  // Windows reports AltGr, which types a letter, as Ctrl and Alt.
  if (!altKey || ctrlKey || code !== BUTTON_KEY.code || !latestButton?.key.isConnected) return false;
  latestButton.press();
  return true;
}

/** The one place where the user is told that an action failed. */
export function showError(error: unknown): void {
  const code = error instanceof BridgeError ? error.code : (error as Error).name;
  if (code === 'CANCELLED' || lifetime.aborted) return;
  noteError(code);
  toast(messageOf(error));
}
