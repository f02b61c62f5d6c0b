import Quill from 'quill';
import { startChat } from './shell';

// Quill clears its container through innerHTML. Letting only that pass keeps Trusted Types in force.
trustedTypes.createPolicy('default', { createHTML: (html: string) => (html === '' ? html : null) });

const Embed = Quill.import('blots/embed');

class Mention extends Embed {
  static blotName = 'mention';
  static className = 'mention';
  static tagName = 'span';
  static create = (name: string) => Object.assign(super.create(), { title: name, textContent: `@${name}` });
  static value = (node: HTMLElement) => node.title;
}
Quill.register(Mention);

startChat((parent, { changed }) => {
  const quill = new Quill(parent.appendChild(document.createElement('div')), { formats: ['mention'] });
  quill.on('text-change', changed);
  return {
    element: quill.root,
    text: () =>
      quill
        .getContents()
        .map(({ insert }) => (typeof insert === 'string' ? insert : `[${insert!.mention}]`))
        .join('')
        .slice(0, -1),
    setText: (text) => void quill.setText(`${text}\n`),
    mention: (name) => void quill.insertEmbed(quill.getLength() - 1, 'mention', name),
  };
});
