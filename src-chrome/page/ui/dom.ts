import { isSourceKind, SOURCE_KINDS, type SourceKind } from '../../../src-shared/source-kinds';

type Child = Node | string | false | undefined;

/** `el('span.label', …)`. Strings become text nodes, never markup. */
export function el(spec: string, ...children: Child[]): HTMLElement {
  const [tag = 'div', ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter((child): child is Node | string => !!child));
  return element;
}

/** A page's script can dispatch a click, but never a trusted one. */
export function onClick(element: HTMLElement, act: (event: MouseEvent) => void): HTMLElement {
  element.addEventListener('click', (event) => {
    event.stopPropagation();
    if (event.isTrusted) act(event);
  });
  return element;
}

export function button(classes: string, label: string, act: () => void, ...content: Child[]): HTMLElement {
  const element = onClick(el(`button${classes}`, ...(content.length ? content : [label])), act);
  element.ariaLabel = label;
  return element;
}

const ICONS = {
  files: 'M6 2h7v9H6zM3 5v9h7',
  attach: 'M12.5 7.5L8 12a2.8 2.8 0 01-4-4l5-5a1.8 1.8 0 012.6 2.6L7 10',
  parts: 'M3 2.5h10v4H3zM3 9.5h10v4H3z',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
};
export type IconName = SourceKind | keyof typeof ICONS;

/** A newer VS Code extension may send a kind that is not in our table. */
const drawingOf = (name: IconName): string =>
  isSourceKind(name) ? SOURCE_KINDS[name].icon : (ICONS[name] ?? SOURCE_KINDS.file.icon);

export function icon(name: IconName): Element {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.ariaHidden = 'true';
  path.setAttribute('d', drawingOf(name));
  svg.append(path);
  return svg;
}
