// Runs in a saved page as `window.replay`: puts the page in the reading's state, and reads it with our own reader.
import { composerAt } from '../../../src-chrome/composers/engines';
import { ancestorsOf } from '../../../src-chrome/composers/page-tree';
import { readLastReply } from '../../../src-chrome/page/reply/last-reply';
import { currentSite } from '../../../src-chrome/page/tab/site';
import type { Reading } from './saved-page';

const matches = (selector?: string, scope: ParentNode = document): HTMLElement[] =>
  selector ? [...scope.querySelectorAll<HTMLElement>(selector)] : [];

/** A page that is only some turns gets a text box below them. */
function findOrAddComposer(): HTMLElement {
  const own = matches(currentSite().composer).findLast((box) => box.checkVisibility() && composerAt(box));
  if (own) return own;
  const form = document.body.appendChild(document.createElement('form'));
  form.innerHTML = '<textarea style="width: 95%; font: 16px sans-serif"></textarea>';
  return form.querySelector('textarea');
}

/** Removes the thread's rows from after the kept turn to the last one. */
function cutConversation({ turns, index }: Reading['keepUpTo']) {
  const all = matches(turns);
  const [kept, last] = [all.at(index), all.at(-1)];
  if (kept === last) return;
  const row = ancestorsOf(kept).find(({ parentElement }) => parentElement.contains(last));
  while (last.isConnected) row.nextElementSibling.remove();
}

/** By the site's own markup, and with none of the reader's rules. */
function codeIn(turn: HTMLElement, { code, lines }: Reading['oracle']): string[] {
  const innermost = matches(code, turn).filter((block) => !block.querySelector(code));
  return innermost.map((block) => {
    const rows = matches(lines, block).sort((a, b) => parseFloat(a.style.top) - parseFloat(b.style.top) || 0);
    if (rows.length) return rows.map((row) => row.textContent.replaceAll('\u00a0', ' ')).join('\n');
    const copy = block.cloneNode(true) as HTMLElement;
    for (const lineBreak of matches('br', copy)) lineBreak.replaceWith('\n');
    return copy.textContent;
  });
}

function replay({ remove, moveOutOf, keepUpTo, oracle }: Reading) {
  for (const element of matches(remove)) element.remove();
  for (const element of matches(moveOutOf)) element.after(...element.childNodes);
  const composer = findOrAddComposer();
  if (keepUpTo) cutConversation(keepUpTo);
  const turn = matches(oracle?.turns).at(-1);
  // A page is saved without its scroll position, and the user would be at the reply's end.
  for (const box of turn ? ancestorsOf(turn) : []) {
    if (/auto|scroll/.test(getComputedStyle(box).overflowY))
      box.scrollTo({ top: box.scrollHeight, behavior: 'instant' });
  }
  const hinted = readLastReply(composer);
  delete currentSite().replies;
  return { hinted, plain: readLastReply(composer), code: turn ? codeIn(turn, oracle) : [] };
}

Object.assign(window, { replay });
