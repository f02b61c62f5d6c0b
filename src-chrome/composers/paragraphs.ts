import { committed, pasteInChunks, pressBackspace, type Composer } from './composer';
import { BLOCK_ELEMENTS, childAfterCaret, domText, selectedRange } from './dom-text';
import { isElement, selectionAround } from './page-tree';

/** Quill keeps one paragraph a line, and adopts what is written into its DOM. */
export function quill(element: HTMLElement): Composer {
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

export async function removeSelection(root: HTMLElement): Promise<void> {
  if (selectedRange(root)?.collapsed) return;
  pressBackspace(root);
  await committed();
}

/** Writes at the caret, one paragraph for each line. */
export function writeLines(root: HTMLElement, text: string): void {
  const caret = selectedRange(root);
  if (!text || !caret?.collapsed) return;
  const below = text.endsWith('\n') ? childAfterCaret(root) : undefined;
  if (below) return below.before(paragraphsOf(text.slice(0, -1)));
  const { startContainer } = caret;
  const parent = isElement(startContainer) ? startContainer : startContainer.parentElement;
  const paragraph = parent?.closest(BLOCK_ELEMENTS);
  if (!paragraph || paragraph === root || !root.contains(paragraph)) return;

  // A code block keeps its line ends as text.
  const lines = paragraph.matches('pre') ? [text] : text.split('\n');
  const range = caret.cloneRange();
  const lastLine = lines.length === 1 ? insertText(range, text) : splitParagraph(paragraph, range, lines);
  selectionAround(root)?.collapse(lastLine, lastLine.length);
}

function paragraphsOf(text: string): DocumentFragment {
  const paragraphs = document.createDocumentFragment();
  for (const line of text.split('\n')) {
    paragraphs.appendChild(document.createElement('p')).append(line || document.createElement('br'));
  }
  return paragraphs;
}

function insertText(caret: Range, text: string): Text {
  const node = new Text(text);
  caret.insertNode(node);
  return node;
}

/**
 * Lines `x` and `y`, written at `<p>a|b</p>`, give `<p>ax</p><p>yb</p>`, and the node `y` is returned. The `b` is
 * moved and not rewritten, so its formatting and atoms survive.
 */
function splitParagraph(paragraph: Element, caret: Range, [firstLine, ...furtherLines]: string[]): Text {
  caret.setEnd(paragraph, paragraph.childNodes.length);
  const afterCaret = caret.extractContents();
  paragraph.append(firstLine || document.createElement('br'));

  const lineNodes = furtherLines.map((line) => new Text(line));
  const lastLine = lineNodes.at(-1)!;
  const added = document.createDocumentFragment();
  for (const line of lineNodes) {
    const next = paragraph.localName === 'li' ? paragraph.cloneNode() : document.createElement('p');
    next.appendChild(line);
    if (line === lastLine) next.appendChild(afterCaret);
    // An empty paragraph has no height without a break.
    const isEmpty = line.length === 0 && !next.textContent;
    if (isEmpty && next.lastChild?.nodeName !== 'BR') next.appendChild(document.createElement('br'));
    added.append(next);
  }
  paragraph.after(added);
  return lastLine;
}
