// A split is the parts of blocks that were too large for one message. This file says which part is offered next.
// The functions on plain data come first, and then the tab's own list.
import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import type { Conversation } from '../conversation/conversations';
import { conversations } from '../conversation/current-conversation';
import { identityKey } from '../tab/items';
import { messageIn, type Message } from './blocks';
import { utf8Length, type Part } from './parts';

/** Room in each part for the user's own words. */
const SPARE_BYTES = 500;
const MIN_PART_BYTES = 1024;

export interface Split {
  id: symbol;
  /** Where the next part is offered. */
  conversation: Conversation;
  composer: Composer;
  /** What was split, for a message to the user. */
  title: string;
  /** The most bytes that one message should take. */
  maxBytes: number;
  parts: Part[];
  /** The index of the first part that has not been sent. It may be in the draft. */
  next: number;
  /** The ids of blocks that fill their message. No part is offered while one of them is in the draft. */
  fillingIds: string[];
}

/** How large the parts may be, given the rest of the draft, and whether the first goes into this message. */
export function planSplit(draft: string, maxBytes: number): { partBytes: number; startsNow: boolean } {
  const draftBytes = utf8Length(draft);
  // Parts that fit beside a longer draft would be tiny, so they start with the next message.
  const startsNow = draftBytes <= maxBytes / 2;
  const room = maxBytes - SPARE_BYTES - (startsNow ? draftBytes : 0);
  return { partBytes: Math.max(room, MIN_PART_BYTES), startsNow };
}

/** A few words always fit, since each part leaves room for them. More must keep to the site's own limit. */
export const partFits = (draftChars: number, partChars: number, siteMaxChars: number): boolean =>
  draftChars <= SPARE_BYTES || draftChars + partChars <= siteMaxChars;

const idsIn = (part: Part = []): string[] => part.map(({ metadata }) => metadata.unique_block_id);

const sourcesOf = ({ parts }: Split): string =>
  [...new Set(parts.flat().map(({ metadata }) => identityKey(metadata)))].join();

/** A split that was never begun gives way to a new one of the same Sources. */
export function withSplit(splits: Split[], added: Split): Split[] {
  const givesWay = (split: Split): boolean =>
    split.next === 0 && split.conversation === added.conversation && sourcesOf(split) === sourcesOf(added);
  return [...splits.filter((split) => !givesWay(split)), added];
}

function advance(split: Split, conversation: Conversation, sentIds: string[]): Split {
  const { parts, next } = split;
  const part = parts[next] ?? [];
  const unsent = part.filter(({ metadata }) => !sentIds.includes(metadata.unique_block_id));
  // A site may carry a draft to another conversation. A first part starts there, but a later one is still owed.
  const isElsewhere = next > 0 && conversation !== split.conversation;
  if (unsent.length === part.length || isElsewhere) return split;
  if (unsent.length) return { ...split, conversation, parts: parts.with(next, unsent) };
  return { ...split, conversation, next: next + 1, fillingIds: idsIn(part) };
}

const isUnfinished = ({ parts, next }: Split): boolean => next < parts.length;

/**
 * Only a send moves a split on, so a part that is erased, undone or left behind is offered again. A finished split
 * stays until the send after its last, since that one may yet fail.
 */
export function afterSend(splits: Split[], conversation: Conversation, sentIds: string[]): Split[] {
  return splits.filter(isUnfinished).map((split) => advance(split, conversation, sentIds));
}

/** A site puts a message back in the draft when its send has failed, and then its part is owed again. */
export function afterReturn(split: Split, draftIds: string[]): Split {
  const hasReturned = idsIn(split.parts[split.next - 1]).some((id) => draftIds.includes(id));
  return hasReturned ? { ...split, next: split.next - 1 } : split;
}

const splitHolding = (splits: Split[], blockId: string): Split | undefined =>
  splits.find(({ parts, next }) => idsIn(parts[next]).includes(blockId));

/** The split whose next part is offered, given the ids of the blocks in the message. */
export function splitToOffer(
  splits: Split[],
  conversation: Conversation,
  blockIds: string[],
): Split | undefined {
  const isFull = blockIds.some(
    (id) => splitHolding(splits, id) || splits.some(({ fillingIds }) => fillingIds.includes(id)),
  );
  return isFull
    ? undefined
    : splits.filter(isUnfinished).find((split) => split.conversation === conversation);
}

/** Oldest first. One list for the whole tab, since parts outlive the composer that they began in. */
let splits: Split[] = [];

export function addSplit(split: Split): void {
  splits = withSplit(splits, split);
  messageIn(split.composer).refresh();
}

export function dropSplit(composer: Composer, id: symbol): void {
  splits = splits.filter((split) => split.id !== id);
  messageIn(composer).refresh();
}

export function advanceSplits(conversation: Conversation, sentIds: string[]): void {
  splits = afterSend(splits, conversation, sentIds);
}

/** Catches up with the blocks that a composer holds now. */
export function updateSplits(composer: Composer, blockIds: string[]): void {
  splits = splits
    // A site may replace its composer with each message, so splits whose composer has gone move to this one.
    .map((split) => (isOnPage(split.composer.element) ? split : { ...split, composer }))
    .map((split) => (split.composer === composer ? afterReturn(split, blockIds) : split));
}

/** The split whose next part this message offers. */
export function splitOfferedIn({ composer, blocks }: Message): Split | undefined {
  const own = splits.filter((split) => split.composer === composer);
  const blockIds = blocks.map(({ id }) => id);
  return splitToOffer(own, conversations.current, blockIds);
}

/** The split whose unsent part holds a block. */
export const splitOfBlock = (id: string): Split | undefined => splitHolding(splits, id);
