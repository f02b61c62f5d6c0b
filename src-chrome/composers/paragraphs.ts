import {
  committed,
  escapeHtml,
  paste,
  pasteInChunks,
  pressBackspace,
  transferOf,
  type Composer,
} from './composer';
import { BLOCK_ELEMENTS, domText, selectedRange } from './dom-text';
import { isElement, selectionAround } from './page-tree';

/** ProseMirror, Tiptap and Quill keep one paragraph a line, and adopt what is written into their DOM. */
export function paragraphs(element: HTMLElement, engine: 'ProseMirror' | 'Quill'): Composer {
  async function byDom(text: string): Promise<void> {
    // ProseMirror takes new blank paragraphs for a press of Enter and runs the site's handler, which sends.
    if (engine === 'ProseMirror' && text.includes('\n') && !text.trim()) return byPaste(text);
    if (!selectedRange(element)?.collapsed) {
      pressBackspace(element);
      await committed();
    }
    const range = selectedRange(element);
    if (text && range?.collapsed) writeLines(element, range, text);
  }

  function byPaste(text: string): void {
    if (!text) element.ownerDocument.execCommand('delete');
    else if (engine === 'Quill') pasteInChunks(element, text);
    else paste(element, transferOf('text/html', proseMirrorHtml(text)));
  }

  return { ...domText(element), engine, routes: [byDom, byPaste] };
}

/** Writes at the caret, one paragraph for each line, and puts the caret after the text. */
function writeLines(root: HTMLElement, caret: Range, text: string): void {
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

/** The text as ProseMirror itself would copy it. A plain paste loses blank lines, and Tiptap reads it as Markdown. */
function proseMirrorHtml(text: string): string {
  const [firstLine, ...furtherLines] = escapeHtml(text).split('\n');
  // "1 1" leaves the first and last paragraphs open, so that they join the text on either side of the caret.
  const first = `<p data-pm-slice="1 1 []">${firstLine}</p>`;
  return first + furtherLines.map((line) => `<p>${line}</p>`).join('');
}
