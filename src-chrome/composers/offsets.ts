import type { Composer, Span } from './composer';

/** Stands in the text for an inline node that is not text. */
export const ATOM = '\ufffc';

export const BLOCKS = 'p,div,li,ul,ol,pre,blockquote,h1,h2,h3,h4,h5,h6,table,tr,hr';
const BLOCK_NAMES = new Set(BLOCKS.split(','));

/** What engines draw in the editor without its being part of the draft. */
const DECORATION = '.ProseMirror-widget,.ProseMirror-separator,.ql-ui,[data-lexical-cursor]';

type Point = [node: Node, offset: number];

/** A text node, a line break or an atom, and where it starts in the text. */
interface Leaf {
  node: Node;
  start: number;
  text: string;
}

interface Flat {
  text: string;
  leaves: Leaf[];
  /** Where the points that were asked for lie in the text, in ascending order. */
  offsets: number[];
}

/**
 * Ends every line with \n and then drops the last one. That is how a browser lays text out: a break at the end
 * of a block only holds its line open.
 */
function flatten(root: HTMLElement, points: Point[] = []): Flat {
  const leaves: Leaf[] = [];
  const offsets: number[] = [];
  let text = '';
  let midLine = false;

  function add(node: Node, piece: string): void {
    for (const [container, offset] of points) {
      if (container === node) offsets.push(text.length + Math.min(offset, piece.length));
      else if (node.contains(container))
        offsets.push(text.length + (container === node.firstChild ? 0 : piece.length));
    }
    if (!piece) return;
    leaves.push({ node, start: text.length, text: piece });
    text += piece;
    midLine = !piece.endsWith('\n');
  }

  function endLine(): void {
    if (midLine) text += '\n';
    midLine = false;
  }

  function visit(element: Element): void {
    const name = element.localName;
    const block = BLOCK_NAMES.has(name);
    if (name === 'br') return add(element, '\n');
    if (isAtom(element)) return add(element, element.matches(DECORATION) ? '' : ATOM);
    if (name === 'span' && element.className === 'ql-cursor') return add(element, '');
    if (block) endLine();
    visitChildren(element);
    if (block) endLine();
  }

  function visitChildren(parent: Element): void {
    for (let child = parent.firstChild, index = 0; ; child = child.nextSibling, index++) {
      for (const [container, offset] of points) {
        if (container === parent && offset === index) offsets.push(text.length);
      }
      if (!child) return;
      if (child.nodeType === Node.TEXT_NODE) add(child, (child as Text).data);
      else if (child.nodeType === Node.ELEMENT_NODE) visit(child as Element);
    }
  }

  visitChildren(root);
  if (!midLine) text = text.slice(0, -1);
  return {
    text,
    leaves,
    offsets: offsets.map((offset) => Math.min(offset, text.length)).sort((a, b) => a - b),
  };
}

function isAtom(element: Element): boolean {
  // Quill puts an embed between two editable U+FEFF guards.
  const guarded = element.localName === 'span' && element.firstChild?.nodeValue === '\ufeff';
  const inner = guarded ? element.firstElementChild : element;
  return element.localName === 'img' || inner?.getAttribute('contenteditable') === 'false';
}

function pointAt(root: HTMLElement, leaves: Leaf[], offset: number): Point {
  const leaf = leaves.find(({ start, text }) => offset < start + text.length + (text.endsWith('\n') ? 0 : 1));
  if (!leaf) return [root, root.childNodes.length];
  if (leaf.node instanceof Text) return [leaf.node, offset - leaf.start];
  const parent = leaf.node.parentNode ?? root;
  return [parent, Array.prototype.indexOf.call(parent.childNodes, leaf.node) + offset - leaf.start];
}

/** Whether the range ends a line that no break follows. A \n put there would only hold that line open. */
export function endsBareLine(root: HTMLElement, range: Range): boolean {
  const { text, leaves, offsets } = flatten(root, [[range.endContainer, range.endOffset]]);
  const [end = text.length] = offsets;
  return !leaves.some((leaf) => leaf.start <= end && end < leaf.start + leaf.text.length);
}

/** The selection, if all of it lies in `root`. */
export function selectedRange(root: HTMLElement): Range | undefined {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  return range && root.contains(range.commonAncestorContainer) ? range : undefined;
}

function caret(root: HTMLElement): Span | undefined {
  const range = selectedRange(root);
  if (!range) return undefined;
  const points: Point[] = [[range.startContainer, range.startOffset]];
  if (!range.collapsed) points.push([range.endContainer, range.endOffset]);
  const [start = 0, end = start] = flatten(root, points).offsets;
  return { start, end };
}

function select(root: HTMLElement, start: number, end: number): void {
  const { leaves } = flatten(root);
  // Engines follow `selectionchange`, which the browser only fires a task later. They may discard the first:
  // ProseMirror a move to the start just after focus, Lexical one that it takes for the echo of its own.
  for (let time = 0; time < 2; time++) {
    getSelection()?.setBaseAndExtent(...pointAt(root, leaves, start), ...pointAt(root, leaves, end));
    document.dispatchEvent(new Event('selectionchange'));
  }
}

/** What all composers that keep their text in the DOM have in common. */
export function domText(element: HTMLElement): Omit<Composer, 'engine' | 'routes'> {
  return {
    element,
    read: () => flatten(element).text,
    caret: () => caret(element),
    select: (start, end) => select(element, start, end),
  };
}
