import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { startChat } from './shell';

const paragraph = (text: string) => ({ type: 'paragraph', content: text ? [{ type: 'text', text }] : [] });

startChat((parent, { changed, keydown }) => {
  const editor = new Editor({
    element: parent,
    extensions: [StarterKit],
    editorProps: { handleKeyDown: (_, event) => keydown(event) },
    onUpdate: changed,
  });
  return {
    element: editor.view.dom,
    text: () => editor.getText({ blockSeparator: '\n' }),
    setText: (text) =>
      void editor.commands.setContent({ type: 'doc', content: text.split('\n').map(paragraph) }),
  };
});
