// Finds the composer at an element, and gives it the technique of editing that suits its engine.
import {
  escapeHtml,
  LIKE_A_USER,
  pasteInChunks,
  pressBackspace,
  transferOf,
  type Composer,
} from './composer';
import { childAfterCaret, domText, endsLineWithoutBreak, selectedRange } from './dom-text';
import { isElement, isText, isTextarea } from './page-tree';
import { removeSelection, writeLines } from './paragraphs';
import { proseMirror } from './prosemirror';

/** An `@` typed into a code editor on the page, such as a canvas, is code. */
const CODE_EDITORS = '.monaco-editor,.cm-editor,.CodeMirror,.ace_editor';

const known = new WeakMap<HTMLElement, Composer>();

/** The composer that a focused element or an event's target belongs to. */
export function composerAt(target: EventTarget | undefined): Composer | undefined {
  const element = writableAt(target);
  if (!element || element.closest(CODE_EDITORS)) return undefined;
  const composer = known.get(element) ?? create(element);
  known.set(element, composer);
  return composer;
}

/** The textarea, or the outermost editable element around the target. */
function writableAt(target: EventTarget | undefined): HTMLElement | undefined {
  if (isTextarea(target)) return target.readOnly || target.disabled ? undefined : target;
  const element = isText(target) ? target.parentElement : target;
  if (!isElement(element) || element.localName === 'input') return undefined;
  if (!element.isContentEditable) return undefined;
  let outermost = element;
  // In a frame that is editable as a whole, the text is in the body.
  while (outermost.localName !== 'body' && outermost.parentElement?.isContentEditable) {
    outermost = outermost.parentElement;
  }
  return outermost;
}

function create(element: HTMLElement): Composer {
  if (isTextarea(element)) return textarea(element);
  if (element.matches('.ProseMirror')) return proseMirror(element);
  if (element.matches('.ql-editor')) return quill(element);
  if (element.matches('[data-lexical-editor]')) return lexical(element);
  return contenteditable(element);
}

/** Tells the page of an edit that the browser did not make. */
function dispatchInput(element: HTMLElement, text: string): void {
  const inputType = text ? 'insertText' : 'deleteContentBackward';
  element.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType }));
}

function textarea(element: HTMLTextAreaElement): Composer {
  /** Inserts as HTML, since `insertText` is slow for each line and takes over 20 s for 100 KB. */
  function byCommand(text: string): void {
    element.ownerDocument.execCommand(text ? 'insertHTML' : 'delete', false, escapeHtml(text));
  }

  /** Ctrl+Z cannot undo this. The browser does not apply `maxlength` to it, so that is done here. */
  function byValue(text: string): void {
    const { selectionStart, selectionEnd, maxLength, textLength } = element;
    const growth = text.length - (selectionEnd - selectionStart);
    const hasLimit = maxLength >= 0;
    if (hasLimit && growth > 0 && textLength + growth > maxLength) return;
    element.setRangeText(text, selectionStart, selectionEnd, 'end');
    dispatchInput(element, text);
  }

  return {
    element,
    engine: 'textarea',
    read: () => element.value,
    caret: () => ({ start: element.selectionStart, end: element.selectionEnd }),
    select: (start, end) => element.setSelectionRange(start, end),
    routes: [byCommand, byValue],
  };
}

/** An editable element with no editor library behind it. */
function contenteditable(element: HTMLElement): Composer {
  /** A browser starts no new line after the last \n of an element, so text that ends there needs a second. */
  function withVisibleLineEnd(text: string): string {
    const range = selectedRange(element);
    const needsSecond = text.endsWith('\n') && range && endsLineWithoutBreak(element, range);
    return needsSecond ? `${text}\n` : text;
  }

  function byCommand(text: string): void {
    const html = `<span style="white-space:pre-wrap">${escapeHtml(withVisibleLineEnd(text))}</span>`;
    element.ownerDocument.execCommand(text ? 'insertHTML' : 'delete', false, html);
  }

  /** Ctrl+Z cannot undo this. */
  function byDom(text: string): void {
    const range = selectedRange(element);
    if (!range) return;
    const span = document.createElement('span');
    span.style.whiteSpace = 'pre-wrap';
    span.textContent = withVisibleLineEnd(text);
    range.deleteContents();
    const below = text.endsWith('\n') && childAfterCaret(element);
    if (below) range.setEndBefore(below);
    if (text) range.insertNode(span);
    range.collapse();
    dispatchInput(element, text);
  }

  /** Before a span, the browser may make the user's space a no-break one. Typing is too slow for many lines. */
  function asWords(text: string): void {
    if (text && !text.includes('\n')) element.ownerDocument.execCommand('insertText', false, text);
    else byCommand(text);
  }

  return { ...domText(element), engine: 'contenteditable', routes: [byCommand, byDom], asWords };
}

/** Lexical reverts what is written into its DOM, so every edit is an event that it acts on. */
function lexical(element: HTMLElement): Composer {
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

/** Quill keeps one paragraph a line, and adopts what is written into its DOM. */
function quill(element: HTMLElement): Composer {
  async function byDom(text: string): Promise<void> {
    await removeSelection(element);
    writeLines(element, text);
  }

  function byPaste(text: string): void {
    if (text) pasteInChunks(element, text);
    else element.ownerDocument.execCommand('delete');
  }

  return { ...domText(element), engine: 'Quill', routes: [byDom, byPaste] };
}
