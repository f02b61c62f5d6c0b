import { createEmptyHistoryState, registerHistory } from '@lexical/history';
import { registerPlainText } from '@lexical/plain-text';
import { $createParagraphNode, $getRoot, createEditor, DecoratorNode } from 'lexical';
import { startChat } from './shell';

class Mention extends DecoratorNode<null> {
  static getType = () => 'mention';
  static clone = (node: Mention) => new Mention(node.name, node.getKey());

  constructor(
    readonly name = '',
    key?: string,
  ) {
    super(key);
  }

  createDOM() {
    return Object.assign(document.createElement('span'), {
      className: 'mention',
      textContent: `@${this.name}`,
    });
  }

  updateDOM() {
    return false;
  }

  getTextContent() {
    return `[${this.name}]`;
  }
}

startChat((parent, { changed }) => {
  const element = parent.appendChild(document.createElement('div'));
  element.contentEditable = 'true';
  const editor = createEditor({ nodes: [Mention], onError: reportError });
  editor.setRootElement(element);
  registerPlainText(editor);
  registerHistory(editor, createEmptyHistoryState(), 300);

  const update = (change: () => void) => editor.update(change, { discrete: true });
  function setText(text: string) {
    update(() => {
      const paragraph = $createParagraphNode();
      $getRoot().clear().append(paragraph);
      paragraph.select().insertRawText(text);
    });
  }
  setText('');
  editor.registerTextContentListener(changed);

  return {
    element,
    text: () => editor.getEditorState().read(() => $getRoot().getTextContent()),
    setText,
    mention: (name) =>
      update(() =>
        $getRoot()
          .selectEnd()
          .insertNodes([new Mention(name)]),
      ),
  };
});
