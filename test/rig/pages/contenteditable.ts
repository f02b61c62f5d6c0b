import { startChat } from './shell';

/** `innerText` would count a blank line twice. */
function lines(parent: Node): string {
  let text = '';
  for (const node of parent.childNodes) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof HTMLBRElement) text += '\n';
    else if (node instanceof HTMLDivElement) text = ended(ended(text) + lines(node));
    else if (node instanceof HTMLElement && node.matches('.mention')) text += `[${node.title}]`;
    else text += lines(node);
  }
  return text;
}

const ended = (text: string) => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

startChat((parent, { changed }) => {
  const element = parent.appendChild(document.createElement('div'));
  element.contentEditable = 'true';
  element.oninput = changed;
  return {
    element,
    text: () => lines(element).replace(/\n$/, ''),
    setText(text) {
      element.textContent = text.endsWith('\n') ? `${text}\n` : text;
      changed();
    },
    mention(name) {
      const chip = { className: 'mention', contentEditable: 'false', title: name, textContent: `@${name}` };
      element.append(Object.assign(document.createElement('span'), chip));
    },
  };
});
