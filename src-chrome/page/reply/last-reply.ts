// Finds the model's last reply by what any chat has: messages in a column, above the composer. In order, it is
//   1. what follows the user's last message, which is known by a name such as `user-message`, as a bubble, or as
//      the heading over a match of the site's hint;
//   2. where both speakers look alike, the last of the rows;
//   3. what the site's hint matches, where those find nothing or only a piece of that.
// So a hint that has gone stale, and matches an old reply or half of the last one, does no harm.
import { OPENING_TAG } from '../../../src-shared/block/format';
import {
  ancestorsOf,
  boxOf,
  branchOf,
  isWithin,
  parentOf,
  queryAll,
  rootOf,
} from '../../composers/page-tree';
import type { Reply } from '../../port-methods';
import { currentSite } from '../tab/site';
import { drawnText, type EditorText } from './code-editors';
import {
  BUTTON,
  elementsIn,
  hasOwnText,
  isBeside,
  isContent,
  isControl,
  isNamedAside,
  isNamedModel,
  isShown,
  isSmallPrint,
  namesOf,
  ownText,
  PROSE,
  siblingsOf,
  startOfText,
  USER_BADGE,
  USER_MESSAGE,
} from './page-parts';
import { readParts } from './read-parts';
import { isStreaming } from './streaming';

/** A search gives up after this many, which is several screens of messages. */
const MAX_ELEMENTS = 2500;
/** A bubble lies at least this far to one side. An avatar pushes a reply aside by less. */
const MIN_SHIFT_PX = 72;
/** A file's picture is at least this tall, and a button under a message is not. */
const MIN_PICTURE_PX = 56;
/** `You`, `You said:`, `User: why?`; not `You need a lock.` */
const USER_NAME = /^\s*(you|user|human|me)( said)?\s*(:|$)/i;
/** How many rows back to look. One long reply may take a row for each of its steps. */
const MAX_ROWS = 20;
/** The speaker's name ends within this many characters of a message's start, after a time or initials. */
const MAX_NAME_END = 50;

/** The model's latest reply, or `undefined` when the page shows no conversation. */
export function readLastReply(
  composer: HTMLElement,
  textInEditor: (editor: HTMLElement) => EditorText = drawnText,
): Reply | undefined {
  const regions = regionsAbove(composer);
  let question = lastUserMessage(regions, composer);
  const hinted = question ? undefined : hintedReply(composer);
  // The hint shows where the conversation is, so the user's message may be found from there.
  if (hinted) {
    const around = regionsAround(hinted, composer);
    question = lastUserMessage(around, composer) ?? lastLike(headingOver(hinted, composer), around, composer);
  }

  let parts = question ? partsAfter(question, composer) : lastMessage(regions, composer);
  // `lastMessage` may take a reply's last paragraph for a message of its own. The hint's match is then all the reply.
  if (hinted && !question && (!parts || parts.some((part) => isWithin(part, hinted)))) parts = [hinted];
  if (!parts) return undefined;
  const latest = question && !parts.length ? [question] : parts;
  return { ...readParts(parts, composer, textInEditor), isStreaming: isStreaming(latest, composer) };
}

/** The hint's last match that is in no side panel, reasoning, button or message. Claude's hint matches those too. */
function hintedReply(composer: HTMLElement): HTMLElement | undefined {
  const hint = currentSite()?.replies;
  if (!hint) return undefined;
  const matches = [...rootOf(composer).querySelectorAll<HTMLElement>(hint)];
  const holdsNoReply = (box: HTMLElement): boolean =>
    isBeside(box, composer) || isNamedAside(box) || isControl(box) || isNamedUser(box, composer);
  const isReply = (match: HTMLElement): boolean => {
    if (!isShown(match) || isWithin(composer, match) || match.parentElement?.closest(hint)) return false;
    return !branchOf(match, composer).some(holdsNoReply);
  };
  const first = matches.find(isReply);
  const last = matches.findLast(isReply);
  // A reversed column has its newest message first.
  return first && last && boxOf(first).top > boxOf(last).top ? first : last;
}

/** A message, and what stands before and after it in each box that it lies in, in the order of reading. */
function regionsAround(message: HTMLElement, composer: HTMLElement): HTMLElement[] {
  let regions = [message];
  // The outermost box stands beside the composer's.
  for (const box of branchOf(message, composer).slice(0, -1)) {
    const { above, below } = siblingsOf(box);
    regions = [...above, ...regions, ...below];
  }
  return regions;
}

/** The parts of the page that may hold the conversation, with the nearest to the composer last. */
function regionsAbove(composer: HTMLElement): HTMLElement[] {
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

/** Markdown puts no `div` in a heading. Perplexity does, for the bubble of the user's message. */
function isProse(element: Element): boolean {
  if (element.matches('ul, ol')) return getComputedStyle(element).listStyleType !== 'none';
  return element.matches(PROSE) && !element.matches('h1:has(div)');
}

/** Searches the content of `regions` from the bottom up, trying each element before those inside it. */
function findUpwards(
  regions: HTMLElement[],
  composer: HTMLElement,
  isWanted: (element: HTMLElement) => boolean,
): HTMLElement | undefined {
  const waiting = [...regions];
  for (let count = 0; count < MAX_ELEMENTS; count++) {
    const element = waiting.pop();
    if (!element) break;
    if (!isContent(element) || isSmallPrint(element, composer)) continue;
    if (isWanted(element)) return element;
    if (!isProse(element)) waiting.push(...elementsIn(element));
  }
  return undefined;
}

const findText = (regions: HTMLElement[], composer: HTMLElement): HTMLElement | undefined =>
  findUpwards(regions, composer, (element) => hasOwnText(element) || isProse(element));

/** The nearest message above the composer that is named as the user's, or else drawn as a bubble. */
function lastUserMessage(regions: HTMLElement[], composer: HTMLElement): HTMLElement | undefined {
  const named = findUpwards(regions, composer, (element) => isNamedUser(element, composer));
  if (named) return named;
  const bubble = findUpwards(regions, composer, (element) => isBubble(element, composer));
  // A later message may be so long that it fills the column, but it has the same classes and colour.
  return lastLike(bubble, regions, composer);
}

function lastLike(
  example: HTMLElement | undefined,
  regions: HTMLElement[],
  composer: HTMLElement,
): HTMLElement | undefined {
  if (!example) return undefined;
  const look = lookOf(example);
  return findUpwards(regions, composer, (element) => lookOf(element) === look);
}

/** Perplexity shows the user's message as an `h1` over the reply. Its hint may match an empty box beside the reply. */
function headingOver(hinted: HTMLElement, composer: HTMLElement): HTMLElement | undefined {
  const around = regionsAround(hinted, composer);
  const headingBefore = (end: number): HTMLElement | undefined =>
    findText(around.slice(0, Math.max(end, 0)), composer)?.closest('h1') ?? undefined;
  const at = around.indexOf(hinted);
  const mayFollowReply = !findText([hinted], composer);
  return headingBefore(at) ?? (mayFollowReply ? headingBefore(at - 1) : undefined);
}

function isNamedUser(element: HTMLElement, composer: HTMLElement): boolean {
  if (!USER_MESSAGE.test(namesOf(element))) return false;
  // A box named `user-turn` may be a whole exchange, and hold the reply too.
  return !findUpwards(elementsIn(element), composer, isNamedModel);
}

/** An avatar's `AB`. */
const isInitials = (element: Element): boolean => startOfText(element, 20).trim().length <= 2;

/** The free room in a column before an element, on the side where lines start. */
function roomBefore(column: HTMLElement, element: HTMLElement): number {
  const [outer, inner] = [boxOf(column), boxOf(element)];
  return getComputedStyle(element).direction === 'rtl' ? outer.right - inner.right : inner.left - outer.left;
}

/** True for an element with clearly more room before it than after it. */
function isAtFarSide(column: HTMLElement, element: HTMLElement): boolean {
  const before = roomBefore(column, element);
  const after = boxOf(column).width - boxOf(element).width - before;
  return before - after >= MIN_SHIFT_PX;
}

/** A filled box of text that is alone on its row, at the far side of the conversation's column. */
function isBubble(element: HTMLElement, composer: HTMLElement): boolean {
  const { backgroundColor, backgroundImage, borderLeftWidth, display } = getComputedStyle(element);
  const isFilled =
    backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none' || borderLeftWidth !== '0px';
  const looksLikeOne = isFilled || /bubble/.test(element.classList.value);
  if (!looksLikeOne || display === 'inline' || element.matches('pre, table, blockquote')) return false;
  const box = boxOf(element);
  const leastWidth = Math.max(box.width + MIN_SHIFT_PX, boxOf(composer).width * 0.6);
  const around = ancestorsOf(element);
  const depth = around.findIndex((ancestor) => boxOf(ancestor).width >= leastWidth);
  const row = around[depth - 1];
  const column = around[depth];
  // A sidebar pushes the whole chat aside, and the composer with it.
  if (!row || !column || isWithin(composer, row)) return false;
  if (!isAtFarSide(column, element) || !findText([element], composer)) return false;
  return !elementsIn(column).some(
    (other) => isBeside(other, row) && !isInitials(other) && findText([other], composer),
  );
}

function lookOf(element: HTMLElement): string {
  const boxes = [element, parentOf(element) ?? element];
  const styles = boxes.map((box) => [box.localName, box.className, box.getAttribute('style')]);
  return styles.join() + getComputedStyle(element).backgroundColor;
}

/** A message that is only attachments has no bubble, but pictures at the far side. A reply's cards start at the near side. */
function holdsOnlyAttachments(row: HTMLElement, composer: HTMLElement): boolean {
  if (findText([row], composer)) return false;
  const pictures = queryAll(BUTTON, row).filter((button) => button.offsetHeight >= MIN_PICTURE_PX);
  return (
    pictures.some((picture) => isAtFarSide(row, picture)) &&
    pictures.every((picture) => roomBefore(row, picture) >= MIN_SHIFT_PX)
  );
}

/**
 * The reply to `message`. Going outwards from it, something follows at each level: first its own time, then the
 * reply, then a disclaimer under the whole list. The reply is the first of these that is named as the model's or was
 * made from Markdown, or else the longest.
 */
function partsAfter(message: HTMLElement, composer: HTMLElement): HTMLElement[] {
  const shared = ancestorsOf(composer);
  let longest = { parts: [] as HTMLElement[], length: 0 };
  for (const ancestor of branchOf(message, composer)) {
    const { below } = siblingsOf(ancestor);
    const end = below.findIndex((element) => shared.includes(element));
    const rows = below.slice(0, end < 0 ? undefined : end).filter((row) => !isBeside(row, ancestor));
    const attached = rows.findLastIndex((row) => holdsOnlyAttachments(row, composer));
    if (attached >= 0) return rows.slice(attached + 1);
    const isMarkdown = findUpwards(rows, composer, (element) => element.matches(PROSE));
    if (isMarkdown || findUpwards(rows, composer, isNamedModel)) return rows;
    const { markdown, hasUnreadPanel } = readParts(rows, composer);
    // A card may be all of the reply, or a file that the user has attached, so the search goes on.
    const length = hasUnreadPanel ? Number.MAX_VALUE : markdown.length;
    if (length > longest.length) longest = { parts: rows, length };
  }
  return longest.parts;
}

/** For a conversation in which no message is named or drawn as the user's. */
function lastMessage(regions: HTMLElement[], composer: HTMLElement): HTMLElement[] | undefined {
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

/** True for a row with only `You:`, or with a block's opening tag. The next row is then still the user's. */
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
 * Goes inwards along `branch`, which leads to the page's last text, until a row has earlier rows like it: those are the
 * messages, and that row is the reply. A row with a sign of the user may be a whole exchange, so the search goes on
 * inside it. Gives `[]` when the last message is the user's, and `undefined` when there is no conversation here.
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
