// Feeds this tab's address and text to the rules in conversations.ts.

import { OPENING_TAG } from '../../../src-shared/block/format';
import { boxOf, textNodesIn } from '../../composers/page-tree';
import { visibleBoxOf } from '../../composers/surroundings';
import { lifetime } from '../tab/lifetime';
import { currentComposer } from '../tab/site';
import { addressOf, Conversations } from './conversations';

/** Where each mark was last found. */
const places = new Map<string, WeakRef<Text>>();

/** Only the composer's column counts, since a sidebar names conversations by their first message. */
function isInConversation({ parentElement }: Text): boolean {
  if (!parentElement || parentElement.isContentEditable || parentElement.localName === 'textarea')
    return false;
  const composer = currentComposer();
  const column = composer && visibleBoxOf(composer.element);
  const { left, right, width } = boxOf(parentElement);
  return width > 0 && (!column || (left < column.right && right > column.left));
}

/** Each mark, once for every time that the conversation shows it. This reads the whole page. */
export function findMarks(marks: string[]): string[] {
  const found: string[] = [];
  for (const node of textNodesIn(document.body)) {
    const { data } = node;
    const inNode = marks.filter((mark) => data.includes(mark));
    if (!inNode.length || !isInConversation(node)) continue;
    for (const mark of inNode) places.set(mark, new WeakRef(node));
    found.push(...inNode);
  }
  return found;
}

/** The tag of each block that the conversation shows as text, by its id. This reads the whole page too. */
export function findBlocks(): Map<string, string> {
  const found = new Map<string, string>();
  const opening = new RegExp(OPENING_TAG, 'g');
  for (const node of textNodesIn(document.body)) {
    const tags = [...node.data.matchAll(opening)];
    if (!tags.length || !isInConversation(node)) continue;
    for (const [, tag = '', id = ''] of tags) found.set(id, tag);
  }
  return found;
}

function isWhereItWas(mark: string): boolean {
  const node = places.get(mark)?.deref();
  return !!node?.data.includes(mark) && isInConversation(node);
}

export const conversations = new Conversations('', (marks) =>
  marks.every(isWhereItWas) ? marks : findMarks(marks),
);

export function followAddress(): void {
  conversations.navigate(addressOf(location), null, Date.now());
  navigation.addEventListener(
    'currententrychange',
    ({ navigationType }) => conversations.navigate(addressOf(location), navigationType, Date.now()),
    { signal: lifetime },
  );
}
