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

/** Hears only the user: a page's script can dispatch a click, but never a trusted one. */
export function onClick(element: HTMLElement, run: (event: MouseEvent) => void): void {
  element.addEventListener('click', (event) => {
    event.stopPropagation();
    if (event.isTrusted) run(event);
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
