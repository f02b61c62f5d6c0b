import { createElement, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { startChat } from './shell';

startChat((parent, { changed }) => {
  let state: [string, (text: string) => void];

  function Composer() {
    state = useState('');
    const [value, setValue] = state;
    useEffect(changed, [value]);
    return createElement('textarea', { value, onChange: (event) => setValue(event.target.value) });
  }

  flushSync(() => createRoot(parent).render(createElement(Composer)));
  return {
    element: parent.querySelector('textarea')!,
    text: () => state[0],
    setText: (text) => flushSync(() => state[1](text)),
  };
});
