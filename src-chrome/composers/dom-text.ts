// Reads an editable element as plain text, and turns offsets in that text into places in the DOM and back.
import type { Composer, Span } from './composer';
import { isElement, isText, isTextarea, selectionAround } from './page-tree';

/** Stands in the text for an inline node that is not text. */
export const ATOM = '\ufffc';

export const BLOCK_ELEMENTS = 'p,div,li,ul,ol,pre,blockquote,h1,h2,h3,h4,h5,h6,table,tr,hr';
const BLOCK_NAMES = new Set(BLOCK_ELEMENTS.split(','));

/** What engines draw in the editor without its being part of the draft. */
const DECORATION = [
  '.ProseMirror-widget,.ProseMirror-separator,.ql-ui,[data-lexical-cursor]',
  // ChatGPT's icon in a link, and its toolbar above a code block.
  '[text-link-href] *,.ProseMirror div:has(pre) *',
].join();

/** A place in the DOM, as a Range names it. */
type Point = [node: Node, offset: number];

/** A text node, a line break or an atom, and where it starts in the text. */
interface Leaf {
  node: Node;
  start: number;
  text: string;
}

interface FlatText {
  text: string;
  leaves: Leaf[];
  /** Where the points that were asked for lie in the text, in ascending order. */
  offsets: number[];
}

/**
 * Ends every line with \n and then drops the last one, as a browser does: a break at the end of a block starts
 * no new line. So `<p>a<br></p><p><br></p>` reads as "a\n".
 */
function flatten(root: HTMLElement, points: Point[] = []): FlatText {
  const leaves: Leaf[] = [];
  const offsets: number[] = [];
  let text = '';
  let midLine = false;

  function addLeaf(node: Node, leafText: string): void {
    for (const point of points) {
      if (node.contains(point[0])) offsets.push(text.length + offsetInLeaf(point, node, leafText.length));
    }
    if (!leafText) return;
    leaves.push({ node, start: text.length, text: leafText });
    text += leafText;
    midLine = !leafText.endsWith('\n');
  }

  function endLine(): void {
    if (midLine) text += '\n';
    midLine = false;
  }

  function visit(element: Element): void {
    const leafText = textOfLeafElement(element);
    if (leafText !== undefined) return addLeaf(element, leafText);
    const isBlock = BLOCK_NAMES.has(element.localName);
    if (isBlock) endLine();
    visitChildren(element);
    if (isBlock) endLine();
  }

  function addPointsBeforeChild(parent: Element, index: number): void {
    for (const [container, offset] of points) {
      if (container === parent && offset === index) offsets.push(text.length);
    }
  }

  function visitChildren(parent: Element): void {
    let index = 0;
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      addPointsBeforeChild(parent, index);
      if (isText(child)) addLeaf(child, child.data);
      else if (isElement(child)) visit(child);
      index++;
    }
    addPointsBeforeChild(parent, index);
  }

  visitChildren(root);
  if (!midLine) text = text.slice(0, -1);
  return {
    text,
    leaves,
    offsets: offsets.map((offset) => Math.min(offset, text.length)).sort((a, b) => a - b),
  };
}

/** A point inside an atom counts as before it when it is in the first child, and otherwise as after it. */
function offsetInLeaf([container, offset]: Point, leaf: Node, length: number): number {
  if (container === leaf) return Math.min(offset, length);
  return container === leaf.firstChild ? 0 : length;
}

/** What an element reads as, whatever it holds. `undefined` for one that reads as its children do. */
function textOfLeafElement(element: Element): string | undefined {
  const name = element.localName;
  if (name === 'br') return '\n';
  if (isAtom(element)) return element.matches(DECORATION) ? '' : ATOM;
  if (name === 'span' && element.className === 'ql-cursor') return '';
  return undefined;
}

function isAtom(element: Element): boolean {
  // Quill puts an embed between two editable U+FEFF guards.
  const guarded = element.localName === 'span' && element.firstChild?.nodeValue === '\ufeff';
  const inner = guarded ? element.firstElementChild : element;
  return element.localName === 'img' || inner?.getAttribute('contenteditable') === 'false';
}

/** The last offset that lies in a leaf. The offset after a \n belongs to the next line, and so to the next leaf. */
const lastOffsetOf = ({ start, text }: Leaf): number => start + text.length - (text.endsWith('\n') ? 1 : 0);

function pointAt(root: HTMLElement, leaves: Leaf[], offset: number): Point {
  const leaf = leaves.find((candidate) => offset <= lastOffsetOf(candidate));
  if (!leaf) return [root, root.childNodes.length];
  const offsetInside = offset - leaf.start;
  if (isText(leaf.node)) return [leaf.node, offsetInside];
  // A break or an atom is one character, so the point is just before or just after it in its parent.
  const parent = leaf.node.parentNode ?? root;
  const index = Array.from<Node>(parent.childNodes).indexOf(leaf.node);
  return [parent, index + offsetInside];
}

/** Whether the range ends a line that has no break of its own, as at the end of `<p>a</p>` and not `<p>a<br></p>`. */
export function endsLineWithoutBreak(root: HTMLElement, range: Range): boolean {
  const { text, leaves, offsets } = flatten(root, [[range.endContainer, range.endOffset]]);
  const end = offsets[0] ?? text.length;
  return !leaves.some((leaf) => leaf.start <= end && end < leaf.start + leaf.text.length);
}

export const leavesOf = (root: HTMLElement): Leaf[] => flatten(root).leaves;

/** The selection, if all of it lies in `root`. */
export function selectedRange(root: HTMLElement): Range | undefined {
  const selection = selectionAround(root);
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  return range && root.contains(range.commonAncestorContainer) ? range : undefined;
}

/** Far cheaper than a composer's `caret`. */
export const hasSelection = (element: HTMLElement): boolean =>
  isTextarea(element) ? element.selectionStart < element.selectionEnd : !selectedRange(element)?.collapsed;

/** The paragraph, list or the like in which the selection starts. */
export function selectedChild(root: HTMLElement): Element | undefined {
  const node = selectedRange(root)?.startContainer ?? null;
  return [...root.children].find((child) => child.contains(node));
}

/** The same, if the caret is at its very start. Lines that are put before it take on none of its formatting. */
export function childAfterCaret(root: HTMLElement): Element | undefined {
  const child = selectedChild(root);
  return child && flatten(root, [[child, 0]]).offsets[0] === caret(root)?.end ? child : undefined;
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
  // Engines follow `selectionchange`, which the browser fires only a task later, so we fire it ourselves. It
  // takes two, since an engine may discard the first: ProseMirror does so for a move to the start just after
  // focus, and Lexical for one that it takes for the echo of its own.
  for (let attempt = 0; attempt < 2; attempt++) {
    selectionAround(root)?.setBaseAndExtent(...pointAt(root, leaves, start), ...pointAt(root, leaves, end));
    root.ownerDocument.dispatchEvent(new Event('selectionchange'));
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
