// Finds the last reply by what any chat has: messages in a column, above the composer.
import { OPENING_TAG } from '../../../src-shared/block/format';
import { ancestorsOf, boxOf, parentOf, queryAll } from '../../composers/page-tree';
import { namesOf, USER_BADGE } from './names';
import { elementsIn, isBeside, isNamedModel, ownText, PROSE, startOfText } from './page-parts';
import { readParts } from './read-parts';
import { joined } from './to-markdown';
import { findText, findUpwards } from './user-message';

/** `You`, `You said:`, `User: why?`; not `You need a lock.` */
const USER_NAME = /^\s*(you|user|human|me)( said)?\s*(:|$)/i;
/** Enough to pass the steps of one long reply. */
const MAX_ROWS = 20;
/** A time or initials may come before the speaker's name. */
const MAX_NAME_END = 50;

function siblingsOf(element: HTMLElement): { above: HTMLElement[]; below: HTMLElement[] } {
  const parent = parentOf(element);
  const all = parent ? elementsIn(parent) : [element];
  const at = all.indexOf(element);
  return { above: all.slice(0, at), below: all.slice(at + 1) };
}

/** The parts of the page that may hold the conversation, with the nearest to the composer last. */
export function regionsAbove(composer: HTMLElement): HTMLElement[] {
  const { top } = boxOf(composer);
  const regions = ancestorsOf(composer).map((ancestor) => {
    const { above, below } = siblingsOf(ancestor);
    // A grid may draw the conversation above a composer that comes first in the page's source.
    const raised = below.filter((element) => element.offsetHeight > 0 && boxOf(element).top < top);
    return [...raised, ...above];
  });
  return regions
    .reverse()
    .flat()
    .filter((region) => !isBeside(region, composer));
}

/** The element and those around it, as far as they do not hold the composer. */
function branchOf(element: HTMLElement, composer: HTMLElement): HTMLElement[] {
  const shared = ancestorsOf(composer);
  return ancestorsOf(element).filter((ancestor) => !shared.includes(ancestor));
}

/**
 * Something follows a message at each depth: its own time, then the reply, then a disclaimer under the whole
 * list. The reply is the nearest that is named as the model's or made from Markdown, or else the longest.
 */
export function partsAfter(message: HTMLElement, composer: HTMLElement): HTMLElement[] {
  const shared = ancestorsOf(composer);
  let longest = { parts: [] as HTMLElement[], length: 0 };
  for (const ancestor of branchOf(message, composer)) {
    const { below } = siblingsOf(ancestor);
    const end = below.findIndex((element) => shared.includes(element));
    const parts = below.slice(0, end < 0 ? undefined : end).filter((part) => !isBeside(part, ancestor));
    const isMarkdown = findUpwards(parts, composer, (element) => element.matches(PROSE));
    if (isMarkdown || findUpwards(parts, composer, isNamedModel)) return parts;
    const { length } = joined(readParts(parts, composer).passages);
    if (length > longest.length) longest = { parts, length };
  }
  return longest.parts;
}

const elementsOutsideCode = (row: HTMLElement): HTMLElement[] =>
  [row, ...queryAll('*', row)].filter((element) => !element.closest('pre, code, table'));

/** A page shows the tag of one of our blocks as text, or makes an element of it. */
function opensBlock(element: HTMLElement): boolean {
  const tag = new RegExp(OPENING_TAG, 'i');
  return tag.test(ownText(element)) || tag.test(`<${element.localName} id="${element.id}">`);
}

/** True for a message that holds one of our blocks, or the user's name or avatar. */
function hasSignOfUser(row: HTMLElement): boolean {
  const start = startOfText(row, MAX_NAME_END);
  return elementsOutsideCode(row).some((element) => {
    const name = USER_NAME.exec(ownText(element))?.[0].trim();
    const startsWithName = name !== undefined && start.includes(name);
    return startsWithName || USER_BADGE.test(namesOf(element)) || opensBlock(element);
  });
}

/** The user's name alone, or the paragraph that opens a block. What follows either is still the user's. */
function isStartOfMessage(row: HTMLElement): boolean {
  const afterName = startOfText(row, MAX_NAME_END).replace(USER_NAME, '');
  return afterName.trim() === '' || (row.matches(PROSE) && opensBlock(row));
}

const isAlike = (one: HTMLElement, other: HTMLElement): boolean =>
  one.localName === other.localName && one.classList[0] === other.classList[0];

/** True for the element that scrolls a conversation. Code and tables scroll too, inside a message. */
const isThread = (element: HTMLElement): boolean =>
  !element.matches(PROSE) && /auto|scroll/.test(getComputedStyle(element).overflowY);

/**
 * Where both speakers look alike, the messages are the outermost run of like rows, and the reply is the last.
 * A row may also be a whole exchange, so the search goes on inside one that has a sign of the user.
 */
function lastRows(branch: HTMLElement[], composer: HTMLElement): HTMLElement[] | undefined {
  const thread = branch.findLastIndex(isThread);
  let isInUserRow = false;
  for (const row of branch.slice(0, thread < 0 ? undefined : thread).reverse()) {
    const earlier = siblingsOf(row)
      .above.slice(-MAX_ROWS)
      .filter((other) => findText([other], composer) && !isBeside(other, row));
    if (!earlier.length) continue;
    const isOfUser = hasSignOfUser(row);
    const wasAsked = earlier.some((other) => hasSignOfUser(other) && !isStartOfMessage(other));
    if (!isOfUser && wasAsked) return [row];
    isInUserRow ||= isOfUser;
    if (!isInUserRow && !row.matches(PROSE) && earlier.some((other) => isAlike(other, row))) return [row];
  }
  return isInUserRow ? [] : undefined;
}

/** For a conversation in which no message is named or drawn as the user's. */
export function lastMessage(regions: HTMLElement[], composer: HTMLElement): HTMLElement[] | undefined {
  for (const region of regions.slice(-MAX_ROWS).reverse()) {
    const text = findText([region], composer);
    if (!text) continue;
    const branch = branchOf(text, composer);
    const named = branch.find(isNamedModel);
    const parts = named ? [named] : lastRows(branch, composer);
    if (parts) return parts;
  }
  return undefined;
}
