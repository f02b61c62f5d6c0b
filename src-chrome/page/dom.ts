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

const PAGE = 'M9 2H4v12h8V5L9 2v3h3';
const ICONS = {
  file: PAGE,
  files: 'M6 2h7v9H6zM3 5v9h7',
  folder: 'M2 4h4l1.5 1.5H14V13H2z',
  tree: 'M3 2v10h4M3 6h4M9 4.5h4v3H9zM9 10.5h4v3H9z',
  codebase: 'M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3',
  snippet: 'M5 5L2 8l3 3M11 5l3 3-3 3M9 3.5l-2 9',
  problems: 'M8 2.5l6 11H2zM8 7v2.5M8 11.5v.1',
  diff: 'M8 2v7M4.5 5.5h7M4.5 13h7',
  terminal: 'M2 3h12v10H2zM5 6.5l2 1.5-2 1.5M9 10h2',
  debug: 'M5 6a3 3 0 016 0v4a3 3 0 01-6 0zM5 7h6M2 8.5h3M11 8.5h3M3 13l2-2M13 13l-2-2M3 4l2 2M13 4l-2 2',
  activity: 'M1.5 8h3l2-5 3 10 2-5h3',
  attach: 'M12.5 7.5L8 12a2.8 2.8 0 01-4-4l5-5a1.8 1.8 0 012.6 2.6L7 10',
  parts: 'M3 2.5h10v4H3zM3 9.5h10v4H3z',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
};
export type IconName = keyof typeof ICONS;

export function icon(name: IconName): Element {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.ariaHidden = 'true';
  path.setAttribute('d', ICONS[name] ?? PAGE);
  svg.append(path);
  return svg;
}
