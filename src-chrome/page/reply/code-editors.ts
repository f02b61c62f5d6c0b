// Some chats show a block of code in an editor, CodeMirror 6 or Monaco, which draws only the lines that are in view.
// `drawnText` reads those, and only looks at the page. `wholeText` gets all the code as a user would: go in, select
// all, copy, and go back. The copy is an event of our own, which never reaches the clipboard. Nothing waits, so no key
// press and no frame can come in between.
import {
  focusedElement,
  isElement,
  isText,
  isTextarea,
  isWithin,
  selectionAround,
} from '../../composers/page-tree';

export const CODE_EDITOR = '.cm-editor, .monaco-editor';

export interface EditorText {
  text: string;
  /** False when the editor holds lines that `text` lacks. */
  isWhole: boolean;
}

const isCodeMirror = (editor: HTMLElement): boolean => editor.matches('.cm-editor');

export function drawnText(editor: HTMLElement): EditorText {
  if (!isCodeMirror(editor)) return drawnByMonaco(editor);
  const pieces = piecesInCodeMirror(editor);
  return { text: pieces.filter(Boolean).join('\n'), isWhole: pieces.length === 1 };
}

/** Changes when an editor draws other text or gains a line, even one that is out of view. */
export function outlineOf(editor: HTMLElement): string {
  const height = editor.querySelector('.cm-content, .view-lines')?.scrollHeight;
  return `${height} ${drawnText(editor).text}`;
}

/** What stands in for text: the lines out of view, a fold, the far part of a long line, a control character. */
const STAND_IN = '.cm-gap, [contenteditable="false"]';

/** The runs of text that CodeMirror has drawn. Between each two, it may have left some out. */
function piecesInCodeMirror(editor: HTMLElement): string[] {
  const pieces: string[] = [];
  let piece = '';
  let isAfterLine = false;
  function add(node: Node, isInLine: boolean): void {
    if (isText(node) && isInLine) piece += node.data;
    if (!isElement(node)) return;
    if (node.matches(STAND_IN)) {
      pieces.push(piece);
      piece = '';
      isAfterLine = false;
      return;
    }
    const isLine = node.matches('.cm-line');
    if (isLine && isAfterLine) piece += '\n';
    for (const child of node.childNodes) add(child, isInLine || isLine);
    isAfterLine ||= isLine;
  }
  for (const child of editor.querySelector('.cm-content')?.children ?? []) add(child, false);
  return [...pieces, piece];
}

const topOf = (element: HTMLElement): number => parseFloat(element.style.top);

/** A row is a line, or one part of a wrapped line. Monaco keeps them in any order. */
const rowsOf = (editor: HTMLElement): HTMLElement[] =>
  [...editor.querySelectorAll<HTMLElement>('.view-line')].sort((a, b) => topOf(a) - topOf(b));

/** How far Monaco is scrolled down, in pixels. */
const scrollOfMonaco = (editor: HTMLElement): number =>
  -parseFloat(editor.querySelector<HTMLElement>('.lines-content')?.style.top || '0');

/** The mark of a fold, "Show more" after 10,000 characters, and signs for a control character or for white space. */
const NOT_DRAWN = '.inline-folded, .codicon-folding-collapsed, .mtkoverflow, .mtkcontrol, .mtkw, .mtkz';
/** Monaco's own words among the code. Those of a class like `dyn-rule-2` are hints, such as a parameter's name. */
const NOT_CODE = '.mtkoverflow, .mtkcontrol, [class*="dyn-rule"]';

/** The runs of text that Monaco has drawn, in order. Their white space is not the code's. */
const piecesInMonaco = (editor: HTMLElement): string[] =>
  rowsOf(editor).flatMap((row) =>
    row.querySelector(NOT_CODE) ? tokensOf(row).map((token) => token.textContent) : row.textContent,
  );

const tokensOf = (row: HTMLElement): Element[] =>
  [...row.querySelectorAll('span > span')].filter((token) => !token.matches(NOT_CODE));

/** Monaco draws a space as a no-break space, and a tab as several. */
const textOf = (row: HTMLElement): string => row.textContent.replaceAll('\u00a0', ' ');

function drawnByMonaco(editor: HTMLElement): EditorText {
  const rows = rowsOf(editor);
  const margin = [...editor.querySelectorAll<HTMLElement>('.margin-view-overlays > :has(.line-numbers)')];
  const numbered = margin.filter((row) => row.textContent).map(topOf);
  // Only the first row of a wrapped line has a number. The others are indented to match it.
  const continuesLine = (row: HTMLElement): boolean => numbered.length > 0 && !numbered.includes(topOf(row));
  const text = rows
    .map((row) => (continuesLine(row) ? textOf(row).trimStart() : `\n${textOf(row)}`))
    .join('');
  const isWhole = drawsBothEnds(editor, rows) && !editor.querySelector(NOT_DRAWN);
  return { text: text.replace(/^\n/, ''), isWhole };
}

/** Monaco fills its box with rows, so the last line is drawn if there is room below it, or nothing more to scroll to. */
function drawsBothEnds(editor: HTMLElement, rows: HTMLElement[]): boolean {
  const [first] = rows;
  const last = rows.at(-1);
  if (!first || !last) return false;
  const rowHeight = parseFloat(last.style.height) || last.offsetHeight;
  const bottom = topOf(last) + rowHeight;
  const scroll = scrollOfMonaco(editor);
  const hasStart = scroll === 0 || topOf(first) < rowHeight;
  const hasRoomBelow = bottom < scroll + parseFloat(editor.style.height);
  const hasMoreBelow = parseFloat(last.parentElement?.style.height ?? '') >= bottom + rowHeight;
  return hasStart && (hasRoomBelow || !hasMoreBelow);
}

let isAway = false;

/** True for the moment in which the focus is in an editor because we put it there. */
export const isVisitingEditor = (): boolean => isAway;

/** Monaco draws a tab as spaces, so even all of its lines do not give its text. */
export const needsVisit = (editor: HTMLElement): boolean =>
  !isCodeMirror(editor) || !drawnText(editor).isWhole;

/** All that an editor holds. Where it will not give that up, what it has drawn. */
export function wholeText(editor: HTMLElement): EditorText {
  if (!needsVisit(editor)) return drawnText(editor);
  return keepingFocus(editor, isCodeMirror(editor) ? fromCodeMirror : fromMonaco) ?? drawnText(editor);
}

/** Gives a function that puts the selection back where it is now, or gives false if that text has left the page. */
function keepSelection(near: Element): () => boolean {
  const selection = selectionAround(near);
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  const texts = [anchorNode?.nodeValue, focusNode?.nodeValue].join();
  return () => {
    if (!anchorNode?.isConnected || !focusNode?.isConnected) return false;
    if ([anchorNode.nodeValue, focusNode.nodeValue].join() !== texts) return false;
    selection?.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    return true;
  };
}

/** Sends `selectionchange` now. The browser's own comes only after the visit has ended. */
const tellOfSelection = (near: Element): boolean =>
  near.ownerDocument.dispatchEvent(new Event('selectionchange'));

/** Runs `visit`, and gives the focus and the caret back. Only the editor hears that the focus has moved. */
function keepingFocus<T>(editor: HTMLElement, visit: (editor: HTMLElement) => T): T | undefined {
  const focused = focusedElement();
  if (!focused) return undefined;
  const restoreCaret = keepSelection(focused);
  const hearing = new AbortController();
  const hide = (event: Event): void => {
    if (!event.composedPath().includes(editor)) event.stopImmediatePropagation();
  };
  const view = focused.ownerDocument.defaultView;
  for (const type of ['blur', 'focusout', 'focus', 'focusin']) {
    view?.addEventListener(type, hide, { capture: true, signal: hearing.signal });
  }
  isAway = true;
  try {
    return visit(editor);
  } finally {
    focused.focus({ preventScroll: true });
    // A textarea keeps its own caret.
    if (!isTextarea(focused)) restoreCaret();
    tellOfSelection(focused);
    isAway = false;
    hearing.abort();
  }
}

/** False for an element that takes no focus, such as a hidden one. */
function enter(element: HTMLElement): boolean {
  element.focus({ preventScroll: true });
  return isWithin(focusedElement() ?? element.ownerDocument.body, element);
}

/** The event does not bubble, so that a page which adds its own words to a copy is not asked. */
function copyFrom(element: HTMLElement): { text: string; types: readonly string[] } {
  const clipboardData = new DataTransfer();
  element.dispatchEvent(new ClipboardEvent('copy', { cancelable: true, clipboardData }));
  return { text: withoutReturns(clipboardData.getData('text/plain')), types: clipboardData.types };
}

/** Monaco copies with CRLF on Windows. VS Code gives each file its own line ends anyway. */
const withoutReturns = (text: string): string => text.replace(/\r+$/gm, '');

function holdsInOrder(text: string, pieces: string[]): boolean {
  let from = 0;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return true;
}

/** CodeMirror follows the page's selection, so it needs no keymap. */
function fromCodeMirror(editor: HTMLElement): EditorText | undefined {
  const content = editor.querySelector<HTMLElement>('.cm-content');
  const selection = selectionAround(editor);
  if (!content || !selection) return undefined;
  const takesNoFocus = !content.isContentEditable && !content.hasAttribute('tabindex');
  if (takesNoFocus) content.tabIndex = -1;
  try {
    if (!enter(content)) return undefined;
    // Given a caret at its very start just after the focus, CodeMirror restores its own selection. So we learn it.
    selection.collapse(content, 0);
    tellOfSelection(editor);
    const restoreSelection = keepSelection(content);
    selection.selectAllChildren(content);
    tellOfSelection(editor);
    const { text } = copyFrom(content);
    // Both ends of a selection are always drawn, so the copy has to start and end as the drawing now does.
    const pieces = piecesInCodeMirror(editor).map(withoutReturns);
    const hasEnds = !content.querySelector(':scope > .cm-gap:is(:first-child, :last-child)');
    if (!restoreSelection()) selection.collapse(content.querySelector('.cm-line'), 0);
    tellOfSelection(editor);
    const fitsEnds = hasEnds && text.startsWith(pieces[0] ?? '') && text.endsWith(pieces.at(-1) ?? '');
    return text && fitsEnds && holdsInOrder(text, pieces) ? { text, isWhole: true } : undefined;
  } finally {
    if (takesNoFocus) content.removeAttribute('tabindex');
  }
}

/** Monaco also chooses between Cmd and Ctrl by the user agent. */
const COMMAND = navigator.userAgent.includes('Macintosh') ? { metaKey: true } : { ctrlKey: true };
const SELECT_ALL = { ...COMMAND, key: 'a', code: 'KeyA', keyCode: 65 };
/** Ctrl+U brings back Monaco's last selection. A page may have left this command out of its build. */
const UNDO_SELECTION = { ...COMMAND, key: 'u', code: 'KeyU', keyCode: 85 };
const LEFT_ARROW = { key: 'ArrowLeft', code: 'ArrowLeft', keyCode: 37 };

/** Monaco draws white space and control characters as other signs. */
const legible = (text: string): string => text.replace(/[^!-~\p{L}\p{N}]/gu, '');

function fromMonaco(editor: HTMLElement): EditorText | undefined {
  const input = editor.querySelector<HTMLElement>('.native-edit-context, textarea.inputarea');
  if (!input || !enter(input)) return undefined;
  const drawn = drawnText(editor);
  const pieces = piecesInMonaco(editor).map(legible);
  const scroll = scrollOfMonaco(editor);

  /** True when Monaco has acted on the key. It listens on the editor's parent, and the page need not hear it. */
  function press(key: KeyboardEventInit): boolean {
    const stop = (event: Event): void => event.stopPropagation();
    editor.parentElement?.addEventListener('keydown', stop);
    const isIgnored = input?.dispatchEvent(
      new KeyboardEvent('keydown', { ...key, bubbles: true, cancelable: true }),
    );
    editor.parentElement?.removeEventListener('keydown', stop);
    return !isIgnored;
  }

  /** The left arrow ends the selection, and scrolls to the top. Scrolling Monaco's frame makes it scroll back. */
  function deselect(): void {
    const frame = editor.querySelector('.editor-scrollable');
    if (!press(LEFT_ARROW) || !frame) return;
    frame.scrollTop = scroll;
    frame.dispatchEvent(new Event('scroll'));
  }

  const selected = copyFrom(input).text;
  const isAlive = press(SELECT_ALL);
  let copy = copyFrom(input);
  if (copy.text !== selected) {
    if (!press(UNDO_SELECTION)) deselect();
  } else if (isAlive) {
    // Either all was selected already, or the page has switched the key off and a part is.
    deselect();
    press(SELECT_ALL);
    copy = copyFrom(input);
  }
  const isMonacosOwn = isAlive && copy.types.includes('vscode-editor-data');
  if (isMonacosOwn && holdsInOrder(legible(copy.text), pieces)) return { text: copy.text, isWhole: true };
  // Where a running Monaco gives no copy, its drawing will not do: it hides tabs, and may hide where lines wrap.
  return isAlive ? { ...drawn, isWhole: false } : drawn;
}
