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
function conversationColumn(): DOMRect | undefined {
  const composer = currentComposer();
  return composer && visibleBoxOf(composer.element);
}

function isInColumn({ parentElement }: Text, column: DOMRect | undefined): boolean {
  if (!parentElement || parentElement.isContentEditable || parentElement.localName === 'textarea')
    return false;
  const { left, right, width } = boxOf(parentElement);
  return width > 0 && (!column || (left < column.right && right > column.left));
}

/** Each mark, once for every time that the conversation shows it. Without `nodes`, this reads the whole page. */
export function findMarks(marks: string[], nodes?: Text[]): string[] {
  if (!marks.length) return [];
  const found: string[] = [];
  const column = conversationColumn();
  for (const node of nodes ?? textNodesIn(document.body)) {
    const { data } = node;
    const inNode = marks.filter((mark) => data.includes(mark));
    if (!inNode.length || !isInColumn(node, column)) continue;
    for (const mark of inNode) places.set(mark, new WeakRef(node));
    found.push(...inNode);
  }
  return found;
}

/** The tag of each block that the conversation shows as text, by its id. */
export function findBlocks(nodes: Text[]): Map<string, string> {
  const opening = new RegExp(OPENING_TAG, 'g');
  const column = conversationColumn();
  const tags = nodes
    .filter((node) => node.data.includes(' id="') && isInColumn(node, column))
    .flatMap(({ data }) => [...data.matchAll(opening)]);
  return new Map(tags.map(([, tag = '', id = '']) => [id, tag]));
}

function isWhereItWas(mark: string): boolean {
  const node = places.get(mark)?.deref();
  return !!node?.data.includes(mark) && isInColumn(node, conversationColumn());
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
