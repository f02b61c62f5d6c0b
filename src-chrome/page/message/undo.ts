// Makes a pick one step of Undo and Redo. A pick is two edits, its name and then its block, and no engine can be told
// to join them. So when the user's Ctrl+Z takes the block and leaves the name, it is pressed once more.
import { committed, LIKE_A_USER, plainSpaces, type Composer } from '../../composers/composer';
import { listen } from '../tab/lifetime';
import { firstLineOf } from './block-text';

const MAX_PICKS = 20;
/** An engine may have steps of its own between our edits, such as one that takes a link off a name. */
const MAX_EXTRA_STEPS = 4;
/** By `keyCode`, which engines go by too, since it is the same on a Russian keyboard. */
const Y_KEY = 89;
const Z_KEY = 90;

interface Pick {
  composer: Composer;
  openingTag: string;
  /** The draft after each of its edits but the last. */
  halves: string[];
}

let picks: Pick[] = [];

/** `text` is that of the pick's blocks. */
export function undoAsOne(composer: Composer, text: string, halves: string[]): void {
  const pick = { composer, openingTag: firstLineOf(text), halves: halves.map(plainSpaces) };
  if (halves.length) picks = [...picks, pick].slice(-MAX_PICKS);
}

/** Call it before the engine acts on `event`. `repeat` does the same again. */
function finishStep(event: Event, isUndo: boolean, repeat: (composer: HTMLElement) => void): void {
  const own = picks.filter(({ composer }) => event.composedPath().includes(composer.element));
  if (!event.isTrusted || !own[0]) return;
  const { composer } = own[0];
  const before = composer.read();
  // Removing a chip leaves the name too. So this must be an Undo that takes the block, or a Redo that may bring it.
  const halves = own.flatMap((pick) => (before.includes(pick.openingTag) === isUndo ? pick.halves : []));
  async function goOn(): Promise<void> {
    for (let step = 0; step < MAX_EXTRA_STEPS; step++) {
      const draft = composer.read();
      if (draft === before || !halves.includes(plainSpaces(draft))) return;
      repeat(composer.element);
      await committed();
    }
  }
  setTimeout(() => void goOn());
}

/** An engine with a history of its own takes the key. */
function onKeyDown(event: KeyboardEvent): void {
  const { key, code, keyCode, ctrlKey, metaKey, shiftKey } = event;
  if (!(ctrlKey || metaKey) || ![Y_KEY, Z_KEY].includes(keyCode)) return;
  const sameKey = { ...LIKE_A_USER, key, code, keyCode, ctrlKey, metaKey, shiftKey };
  finishStep(event, keyCode === Z_KEY && !shiftKey, (element) => {
    if (event.defaultPrevented) element.dispatchEvent(new KeyboardEvent('keydown', sameKey));
  });
}

/** This comes for a key that no engine has taken, and for Undo in the browser's menus. */
function onBeforeInput(event: InputEvent): void {
  const { inputType } = event;
  if (!inputType.startsWith('history')) return;
  const isUndo = inputType === 'historyUndo';
  finishStep(event, isUndo, (element) => {
    if (event.defaultPrevented)
      element.dispatchEvent(new InputEvent('beforeinput', { ...LIKE_A_USER, inputType }));
    else element.ownerDocument.execCommand(isUndo ? 'undo' : 'redo');
  });
}

export function trackUndo(): void {
  listen('keydown', onKeyDown);
  listen('beforeinput', onBeforeInput);
}
