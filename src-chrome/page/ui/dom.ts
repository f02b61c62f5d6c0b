// Builds our elements: text, buttons and icons.
import { isSourceKind, SOURCE_KINDS, type SourceKind } from '../../../src-shared/source-kinds';

/** A child that is false, empty or undefined is skipped, so that `condition && el(…)` can be passed. */
type Child = Node | string | false | undefined;

export function setChildren(element: HTMLElement, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => !!child));
}

/** `el('span.label', …)` is a span of class `label`. Strings become text nodes, never markup. */
export function el(tagAndClasses: string, ...children: Child[]): HTMLElement {
  const [tag = 'div', ...classes] = tagAndClasses.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  setChildren(element, ...children);
  return element;
}

/** When it is too long it loses its start, since the end of a path holds the name. */
export const pathLabel = (tagAndClasses: string, ...path: Child[]): HTMLElement =>
  el(`${tagAndClasses}.path`, el('bdi', ...path));

/**
 * Hears only the user: a page's script can dispatch a click, but never a trusted one. A double click counts once, since
 * by its second press another chip or row may be under the pointer.
 */
export function onClick(element: HTMLElement, run: (event: MouseEvent) => void): void {
  element.addEventListener('click', (event) => {
    event.stopPropagation();
    if (event.isTrusted && event.detail < 2) run(event);
  });
}

/** `classes` is '' or like '.close'. `label` is for screen readers, and is also shown when there is no `content`. */
export function button(classes: string, label: string, run: () => void, ...content: Child[]): HTMLElement {
  const shown = content.length ? content : [label];
  const element = el(`button${classes}`, ...shown);
  element.ariaLabel = label;
  onClick(element, run);
  return element;
}

const SVG = 'http://www.w3.org/2000/svg';

/** SVG paths, drawn as lines in a box of 16 by 16. Each kind of Source has its own in `SOURCE_KINDS`. */
const DRAWINGS = {
  files: 'M6 2h7v9H6zM3 5v9h7',
  attach: 'M12.5 7.5L8 12a2.8 2.8 0 01-4-4l5-5a1.8 1.8 0 012.6 2.6L7 10',
  parts: 'M3 2.5h10v4H3zM3 9.5h10v4H3z',
  apply: 'M8 2v7.5M5 6.5l3 3 3-3M3 10.5v3h10v-3',
  recent: 'M2.5 8a5.5 5.5 0 0011 0 5.5 5.5 0 00-11 0M8 5v3l2 1.5',
  unfold: 'M4.5 10L8 6.5l3.5 3.5',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
};

export type IconName = SourceKind | keyof typeof DRAWINGS;

export function drawingOf(name: IconName): string {
  if (isSourceKind(name)) return SOURCE_KINDS[name].icon;
  // A newer VS Code extension may send a kind that is not in our table.
  return Object.hasOwn(DRAWINGS, name) ? DRAWINGS[name] : SOURCE_KINDS.file.icon;
}

export function icon(name: IconName): Element {
  const path = document.createElementNS(SVG, 'path');
  path.setAttribute('d', drawingOf(name));
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.ariaHidden = 'true';
  svg.append(path);
  return svg;
}
