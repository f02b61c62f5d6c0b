/** A site's own `@` menu, which takes the same keys as the picker while it shows. */
export function ownMenu(frame: HTMLElement, onKey: () => void) {
  const menu = Object.assign(document.createElement('ul'), { id: 'own-menu', hidden: true });
  for (const textContent of ['Search the web', 'Canvas', 'Calendar']) {
    menu.append(Object.assign(document.createElement('li'), { textContent }));
  }
  frame.append(menu);

  function onKeydown(event: KeyboardEvent) {
    if (event.key === '@') menu.hidden = false;
    if (event.key === ' ') menu.hidden = true;
    if (menu.hidden || !['ArrowUp', 'ArrowDown', 'Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    menu.hidden = !event.key.startsWith('Arrow');
    onKey();
  }
  document.addEventListener('keydown', onKeydown, true);
}
