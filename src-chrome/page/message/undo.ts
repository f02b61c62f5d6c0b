// Finishes the user's Undo and Redo. A pick is two edits, its name and then its block, and no engine can be told to join
// them. So when Ctrl+Z takes the block and leaves the name, it is pressed once more. An engine also puts the caret where
// a block came or went, or selects the block, so the caret is taken back to the words.
import { committed, LIKE_A_USER, plainSpaces, type Composer } from '../../composers/composer';
import { rememberScroll } from '../../composers/replace-range';
import { listen } from '../tab/lifetime';
import { openingTags } from './block-text';
import { messageAt } from './blocks';
import { startOfWords } from './draft-ranges';

const MAX_PICKS = 20;
/** An engine may have steps of its own between our edits, such as one that takes a link off a name. */
const ENGINE_STEPS = 3;
/** By `keyCode`, which engines go by too, since it is the same on a Russian keyboard. */
const Y_KEY = 89;
const Z_KEY = 90;

type Direction = 'undo' | 'redo';

interface Pick {
  openingTag: string;
  /** The draft after each of its edits but the last. */
  halves: string[];
}

let picks: Pick[] = [];
/** The rest of a step that the engine has made. It runs in the next task, or before the next key. */
let finishStep: (() => Promise<void>) | undefined;

export function undoAsOne(openingTag: string, halves: string[]): void {
  if (halves.length) picks = [...picks, { openingTag, halves: halves.map(plainSpaces) }].slice(-MAX_PICKS);
}

/** Removing a chip leaves the name too. So a half counts only for an Undo that takes its block, or a Redo that brings it. */
function halvesAhead(draft: string, direction: Direction): string[] {
  const inDraft = picks.filter(({ openingTag }) => draft.includes(openingTag));
  const ahead = direction === 'undo' ? inDraft : picks.filter((pick) => !inDraft.includes(pick));
  return ahead.flatMap(({ halves }) => halves);
}

function finishNow(): void {
  const finish = finishStep;
  finishStep = undefined;
  void finish?.();
}

/** Call it before the engine acts. `repeat` has it make the same step again. */
function watchStep(composer: Composer, direction: Direction, repeat: () => void): void {
  const before = composer.read();
  const afterCaret = before.length - (composer.caret()?.end ?? before.length);
  const keepWordsInView = rememberScroll(composer.element, afterCaret === 0);
  const halves = halvesAhead(before, direction);
  finishStep = async () => {
    let draft = composer.read();
    if (draft === before) return;
    for (let step = 0; step < halves.length + ENGINE_STEPS && halves.includes(plainSpaces(draft)); step++) {
      repeat();
      await committed();
      draft = composer.read();
    }
    if (openingTags(draft) === openingTags(before)) return;
    const caret = Math.max(draft.length - afterCaret, startOfWords(draft));
    composer.select(caret, caret);
    keepWordsInView();
  };
  setTimeout(finishNow);
}

export function trackUndo(): void {
  // An engine with a history of its own takes the key.
  listen('keydown', (event) => {
    finishNow();
    const { key, code, keyCode, ctrlKey, metaKey, shiftKey } = event;
    const isHistoryKey = (ctrlKey || metaKey) && [Y_KEY, Z_KEY].includes(keyCode);
    const composer = event.isTrusted && isHistoryKey && messageAt(event)?.composer;
    if (!composer) return;
    const sameKey = { ...LIKE_A_USER, key, code, keyCode, ctrlKey, metaKey, shiftKey };
    watchStep(composer, keyCode === Z_KEY && !shiftKey ? 'undo' : 'redo', () => {
      if (event.defaultPrevented) composer.element.dispatchEvent(new KeyboardEvent('keydown', sameKey));
    });
  });
  // This follows a key that no engine has taken, and Undo in the browser's menus.
  listen('beforeinput', (event) => {
    const { inputType } = event;
    const composer = event.isTrusted && inputType.startsWith('history') && messageAt(event)?.composer;
    if (!composer) return;
    const { element } = composer;
    const direction = inputType === 'historyUndo' ? 'undo' : 'redo';
    watchStep(composer, direction, () => {
      if (event.defaultPrevented)
        element.dispatchEvent(new InputEvent('beforeinput', { ...LIKE_A_USER, inputType }));
      else element.ownerDocument.execCommand(direction);
    });
  });
}
