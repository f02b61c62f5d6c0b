// Feeds this tab's address and text to the rules in conversations.ts.

import { frameOf } from '../../composers/frame';
import { boxOf, textNodesIn } from '../../composers/page-tree';
import { addressOf } from './address';
import { Conversations } from './conversations';
import { currentComposer } from './current-composer';
import { lifetime } from './lifetime';

/**
 * Each mark, once for every time that the conversation shows it. Only the composer's column counts, since a
 * sidebar names conversations by their first message.
 */
export function findMarks(marks: string[]): string[] {
  const composer = currentComposer();
  const column = composer && frameOf(composer.element);
  const isInConversation = (element: HTMLElement | null): boolean => {
    if (!element || element.isContentEditable || element.localName === 'textarea') return false;
    const { left, right, width } = boxOf(element);
    return width > 0 && (!column || (left < column.right && right > column.left));
  };
  return textNodesIn(document.body).flatMap(({ data, parentElement }) => {
    const found = marks.filter((mark) => data.includes(mark));
    return found.length && isInConversation(parentElement) ? found : [];
  });
}

export const conversations = new Conversations('', findMarks);

export function followAddress(): void {
  conversations.navigate(addressOf(location), null, Date.now());
  navigation.addEventListener(
    'currententrychange',
    ({ navigationType }) => conversations.navigate(addressOf(location), navigationType, Date.now()),
    { signal: lifetime },
  );
}
