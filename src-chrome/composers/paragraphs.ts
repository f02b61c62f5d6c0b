// Writes into the DOM of an editor that keeps one paragraph a line, as Quill and ProseMirror do.
import { committed, pressBackspace } from './composer';
import { BLOCK_ELEMENTS, childAfterCaret, selectedRange } from './dom-text';
import { isElement, selectionAround } from './page-tree';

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
  const [firstLine = '', ...furtherLines] = paragraph.matches('pre') ? [text] : text.split('\n');
  const range = caret.cloneRange();
  let lastLine = new Text(firstLine);
  if (furtherLines.length) lastLine = splitParagraph(paragraph, range, firstLine, furtherLines);
  else range.insertNode(lastLine);
  selectionAround(root)?.collapse(lastLine, lastLine.length);
}

function paragraphsOf(text: string): DocumentFragment {
  const paragraphs = document.createDocumentFragment();
  for (const line of text.split('\n')) {
    paragraphs.appendChild(document.createElement('p')).append(line || document.createElement('br'));
  }
  return paragraphs;
}

/**
 * Lines `x` and `y`, written at `<p>a|b</p>`, give `<p>ax</p><p>yb</p>`, and the node `y` is returned. The `b` is
 * moved and not rewritten, so its formatting and atoms survive.
 */
function splitParagraph(paragraph: Element, caret: Range, firstLine: string, furtherLines: string[]): Text {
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
