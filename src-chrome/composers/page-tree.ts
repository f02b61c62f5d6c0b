// The page as the user sees it: one tree that goes on through open shadow roots and same-origin frames. A frame
// has its own `HTMLElement` and the like, so `instanceof` fails on its nodes; use the tests here.

/** A document or a shadow root. Selectors and observers stop at its edge. */
type Root = Document | ShadowRoot;

export const isElement = (node: unknown): node is HTMLElement =>
  (node as Node | null)?.nodeType === Node.ELEMENT_NODE;

export const isText = (node: unknown): node is Text => (node as Node | null)?.nodeType === Node.TEXT_NODE;

export const isTextarea = (node: unknown): node is HTMLTextAreaElement =>
  isElement(node) && node.localName === 'textarea';

export const rootOf = (node: Node): Root => node.getRootNode() as Root;

/** An element's open shadow root, or the document of a frame that we may read. */
function rootInside(node: Node): Root | undefined {
  return (node as Element).shadowRoot ?? (node as HTMLIFrameElement).contentDocument ?? undefined;
}

const frameAround = ({ defaultView }: Document): HTMLElement | undefined =>
  (defaultView?.frameElement as HTMLElement | null) ?? undefined;

/** The element that a node is drawn in. */
export function parentOf(node: Element | Text): HTMLElement | undefined {
  const parent = node.assignedSlot ?? node.parentElement;
  if (parent) return parent;
  if (node.parentNode === node.ownerDocument) return frameAround(node.ownerDocument);
  return (node.parentNode as ShadowRoot | null)?.host as HTMLElement | undefined;
}

/** The nodes that are drawn in an element, in order. */
export function childrenOf(element: Element): Node[] {
  const slotted = element.localName === 'slot' ? (element as HTMLSlotElement).assignedNodes() : [];
  return slotted.length ? slotted : [...(rootInside(element) ?? element).childNodes];
}

/** The element itself, and then all that it is drawn in, innermost first. */
export function ancestorsOf(element: Element): HTMLElement[] {
  const ancestors = [element as HTMLElement];
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

/** The element and those around it, as far as they do not hold the composer. */
export function branchOf(element: Element, composer: Element): HTMLElement[] {
  const shared = ancestorsOf(composer);
  return ancestorsOf(element).filter((ancestor) => !shared.includes(ancestor));
}

export const isWithin = (element: Element, ancestor: Element): boolean =>
  ancestorsOf(element).includes(ancestor as HTMLElement);

/** `isConnected` alone stays true in a frame that has been removed or has loaded another page. */
export const isOnPage = (element: Element): boolean =>
  element.isConnected && element.ownerDocument.defaultView !== null;

export const isVisible = (element: Element): boolean => isOnPage(element) && element.checkVisibility();

/** `scope` and every root below it. This visits each element, which is too slow for every key press. */
function rootsIn(scope: Root | Element = document): (Root | Element)[] {
  const inner = [scope, ...scope.querySelectorAll('*')].flatMap((node) => rootInside(node) ?? []);
  return [scope, ...inner.flatMap((root) => rootsIn(root))];
}

export function queryAll<T extends Element = HTMLElement>(selector: string, scope?: Root | Element): T[] {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll<T>(selector)]);
}

export function textNodesIn(scope: Element): Text[] {
  const nodes: Text[] = [];
  for (const root of rootsIn(scope)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  }
  return nodes;
}

/** Where an event began. Its `target` is only the outermost shadow host. */
export const targetOf = (event: Event): EventTarget | undefined => event.composedPath()[0];

export function focusedElement(root: Root = document): HTMLElement | undefined {
  const active = root.activeElement as HTMLElement | null;
  const inner = active && rootInside(active);
  return (inner && focusedElement(inner)) ?? active ?? undefined;
}

/** The document's selection hides what lies in a shadow root, so Chrome gives each root one of its own. */
export const selectionAround = (node: Node): Selection | null =>
  node.isConnected ? (rootOf(node) as Document).getSelection() : null;

/** Where a document's top left corner is in the tab's window. */
function cornerOf(inner: Document): { x: number; y: number } {
  const frame = frameAround(inner);
  if (!frame) return { x: 0, y: 0 };
  const { x, y } = boxOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: x + frame.clientLeft + parseFloat(paddingLeft),
    y: y + frame.clientTop + parseFloat(paddingTop),
  };
}

/** An element's box in the tab's window, also when it lies in a frame. */
export function boxOf(element: Element): DOMRect {
  const { x, y, width, height } = element.getBoundingClientRect();
  const corner = cornerOf(element.ownerDocument);
  return new DOMRect(corner.x + x, corner.y + y, width, height);
}

/** The topmost and innermost element at a point of the tab's window, other than those that `ignores` names. */
export function elementAt(x: number, y: number, ignores: string, root: Root = document): Element | undefined {
  const corner = cornerOf(root.ownerDocument ?? root);
  const top = root.elementsFromPoint(x - corner.x, y - corner.y).find((element) => !element.matches(ignores));
  const inner = top && rootInside(top);
  // A shadow root answers with its host where it draws nothing of its own.
  return (inner && inner !== root && elementAt(x, y, ignores, inner)) || top;
}
