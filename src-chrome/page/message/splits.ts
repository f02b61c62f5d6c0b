// Blocks that are too large for one message become a split: numbered parts, sent one at a time. This file says which
// part is offered next.
import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { identityKey } from '../../port-methods';
import type { Conversation } from '../conversation/conversations';
import { utf8Length, type Part } from './parts';

/** Room in each part for the user's own words. */
const SPARE_BYTES = 500;
const MIN_PART_BYTES = 1024;

export interface Split {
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

const isUnfinished = ({ parts, next }: Split): boolean => next < parts.length;

function advance(split: Split, conversation: Conversation, sentIds: string[]): void {
  const { parts, next } = split;
  const part = parts[next] ?? [];
  const unsent = part.filter(({ metadata }) => !sentIds.includes(metadata.unique_block_id));
  // A site may carry a draft to another conversation. A first part starts there, but a later one is still owed.
  const isElsewhere = next > 0 && conversation !== split.conversation;
  if (unsent.length === part.length || isElsewhere) return;
  split.conversation = conversation;
  if (unsent.length) {
    parts[next] = unsent;
  } else {
    split.next++;
    split.fillingIds = idsIn(part);
  }
}

export class Splits {
  /** Oldest first. */
  private all: Split[] = [];

  /** A split that was never begun gives way to a new one of the same Sources. */
  add(added: Split): void {
    const givesWay = (split: Split): boolean =>
      split.next === 0 && split.conversation === added.conversation && sourcesOf(split) === sourcesOf(added);
    this.all = [...this.all.filter((split) => !givesWay(split)), added];
  }

  drop(dropped: Split): void {
    this.all = this.all.filter((split) => split !== dropped);
  }

  /**
   * Only a send moves a split on, so a part that is erased, undone or left behind is offered again. A finished split
   * stays until the send after its last, since that one may yet fail.
   */
  noteSent(conversation: Conversation, sentIds: string[]): void {
    this.all = this.all.filter(isUnfinished);
    for (const split of this.all) advance(split, conversation, sentIds);
  }

  /** Catches up with the blocks that a composer holds now. */
  noteDraft(composer: Composer, blockIds: string[]): void {
    for (const split of this.all) {
      // A site may replace its composer with each message, so splits whose composer has gone move to this one.
      if (!isOnPage(split.composer.element)) split.composer = composer;
      // A site puts a message back in the draft when its send has failed, and then its part is owed again.
      const hasReturned = idsIn(split.parts[split.next - 1]).some((id) => blockIds.includes(id));
      if (hasReturned && split.composer === composer) split.next--;
    }
  }

  /** The split whose next part is offered in a message that holds these blocks. */
  offeredIn(composer: Composer, conversation: Conversation, blockIds: string[]): Split | undefined {
    const own = this.all.filter((split) => split.composer === composer);
    const fillingIds = own.flatMap((split) => [...split.fillingIds, ...idsIn(split.parts[split.next])]);
    if (blockIds.some((id) => fillingIds.includes(id))) return undefined;
    return own.find((split) => isUnfinished(split) && split.conversation === conversation);
  }

  /** The split whose unsent part holds a block. */
  holding(blockId: string): Split | undefined {
    return this.all.find(({ parts, next }) => idsIn(parts[next]).includes(blockId));
  }
}

/** One list for the whole tab, since parts outlive the composer that they began in. */
export const splits = new Splits();
