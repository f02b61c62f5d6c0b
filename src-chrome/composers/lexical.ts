import { LIKE_A_USER, pasteInChunks, pressBackspace, transferOf, type Composer } from './composer';
import { domText } from './dom-text';

/** Lexical reverts what is written into its DOM, so every edit is an event that it acts on. */
export function lexical(element: HTMLElement): Composer {
  function beforeInput(init: InputEventInit): void {
    element.dispatchEvent(new InputEvent('beforeinput', { ...LIKE_A_USER, ...init }));
  }

  function byInput(text: string): void {
    if (text)
      beforeInput({ inputType: 'insertReplacementText', dataTransfer: transferOf('text/plain', text) });
    else pressBackspace(element);
  }

  function byPaste(text: string): void {
    if (text) pasteInChunks(element, text);
    else beforeInput({ inputType: 'deleteByCut' });
  }

  return { ...domText(element), engine: 'Lexical', routes: [byInput, byPaste] };
}
