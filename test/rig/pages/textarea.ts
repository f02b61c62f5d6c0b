import { startChat } from './shell';

startChat((parent, { changed }) => {
  const element = parent.appendChild(document.createElement('textarea'));
  element.placeholder = 'Ask anything';
  element.oninput = changed;
  return {
    element,
    text: () => element.value,
    setText(text) {
      element.value = text;
      changed();
    },
  };
});
