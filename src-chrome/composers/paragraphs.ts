import type { Composer } from './composer';
import { committed, escapeHtml, paste, pasteInPieces, pressBackspace, transfer } from './events';
import { BLOCKS, domText, selectedRange } from './offsets';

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
    if (!text) document.execCommand('delete');
    else if (engine === 'Quill') pasteInPieces(element, text);
    else paste(element, transfer('text/html', slice(text)));
  }

  return { ...domText(element), engine, routes: [byDom, byPaste] };
}

/** Splits the caret's paragraph by moving nodes, so that marks and atoms on both sides survive. */
function writeLines(root: HTMLElement, caret: Range, text: string): void {
  const { startContainer } = caret;
  const paragraph = (
    startContainer instanceof Element ? startContainer : startContainer.parentElement
  )?.closest(BLOCKS);
  if (!paragraph || paragraph === root || !root.contains(paragraph)) return;

  const [first = '', ...lines] = paragraph.matches('pre') ? [text] : text.split('\n');
  const range = caret.cloneRange();
  let last = new Text(first);
  if (lines.length === 0) {
    range.insertNode(last);
  } else {
    range.setEnd(paragraph, paragraph.childNodes.length);
    const tail = range.extractContents();
    paragraph.append(first || document.createElement('br'));
    const added = document.createDocumentFragment();
    for (const [index, line] of lines.entries()) {
      const next = paragraph.localName === 'li' ? paragraph.cloneNode() : document.createElement('p');
      last = next.appendChild(new Text(line));
      if (index === lines.length - 1) next.appendChild(tail);
      if (!line && !next.textContent && next.lastChild?.nodeName !== 'BR') {
        next.appendChild(document.createElement('br'));
      }
      added.append(next);
    }
    paragraph.after(added);
  }
  getSelection()?.collapse(last, last.length);
}

/** As ProseMirror itself would copy it. A plain paste loses blank lines, and Tiptap reads it as Markdown. */
function slice(text: string): string {
  return escapeHtml(text)
    .split('\n')
    .map((line, index) => `<p${index ? '' : ' data-pm-slice="1 1 []"'}>${line}</p>`)
    .join('');
}
