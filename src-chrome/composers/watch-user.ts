import { targetOf } from './page-tree';

/** What the user did while we waited. */
export interface UserActivity {
  /** The characters that they typed at the caret. */
  typed: string;
  /** They did something other than type, such as click or press Enter. */
  movedOn: boolean;
}

const ACTIONS = ['keydown', 'beforeinput', 'compositionstart', 'paste', 'pointerdown'];

/**
 * Waits for `ms`, and notes what the user types into `element` meanwhile. Any other action ends the wait. The
 * caller then resumes in a microtask, and is finished before that action takes effect.
 */
export function watchUser(element: HTMLElement, ms: number): Promise<UserActivity> {
  return new Promise((resolve) => {
    const watching = new AbortController();
    let typed = '';

    function finish(movedOn: boolean): void {
      watching.abort();
      resolve({ typed, movedOn });
    }

    function onAction(event: Event): void {
      if (!event.isTrusted) return;
      // The key's character comes with the `beforeinput` that follows.
      if (event.type === 'keydown' && isTypingKey(event as KeyboardEvent)) return;
      const { inputType, data } = event as InputEvent;
      if (inputType === 'insertText' && targetOf(event) === element) {
        typed += data ?? '';
      } else {
        finish(true);
      }
    }

    const view = element.ownerDocument.defaultView ?? window;
    for (const type of ACTIONS)
      view.addEventListener(type, onAction, { capture: true, signal: watching.signal });
    setTimeout(() => finish(false), ms);
  });
}

function isTypingKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Shift' || (key.length === 1 && !ctrlKey && !metaKey);
}
