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
      if (event instanceof KeyboardEvent && isTypingKey(event)) return;
      if (event instanceof InputEvent && event.inputType === 'insertText' && event.target === element) {
        typed += event.data ?? '';
      } else {
        finish(true);
      }
    }

    for (const type of ACTIONS) addEventListener(type, onAction, { capture: true, signal: watching.signal });
    setTimeout(() => finish(false), ms);
  });
}

function isTypingKey({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Shift' || (key.length === 1 && !ctrlKey && !metaKey);
}
