// Blocks that are too large for one message can be split into parts, one part for each message. These functions
// say what the parts do next; pending-parts.ts holds the state.

import type { Part } from '../../../src-shared/block/split';
import { utf8Length } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';

/** Room in each part for the user's own words. */
const SPARE_BYTES = 500;
const MIN_PART_BYTES = 1024;

export interface Split {
  id: symbol;
  /** Where the next part is offered. */
  composer: Composer;
  /** What was split, for a message to the user. */
  title: string;
  /** The most bytes that one message should take. */
  maxBytes: number;
  parts: Part[];
  /** The index of the part to insert next. */
  next: number;
}

export interface PendingParts {
  /** The splits with parts still to insert, oldest first. */
  splits: readonly Split[];
  /** The ids of blocks that fill their message. No part is offered while one of them is in the composer. */
  fillingIds: readonly string[];
}

export const NO_PENDING_PARTS: PendingParts = { splits: [], fillingIds: [] };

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

const idsInPreviousPart = ({ parts, next }: Split): string[] =>
  (parts[next - 1] ?? []).map(({ metadata }) => metadata.unique_block_id);

/** Offers the split's next part once `fillingIds` have left the composer. A known split keeps its turn. */
export function withSplit(state: PendingParts, split: Split, fillingIds: string[]): PendingParts {
  const index = state.splits.findIndex(({ id }) => id === split.id);
  const splits = index < 0 ? [...state.splits, split] : state.splits.with(index, split);
  return {
    splits: splits.filter(({ parts, next }) => next < parts.length),
    fillingIds: [...state.fillingIds, ...fillingIds],
  };
}

export function afterPartInserted(state: PendingParts, split: Split): PendingParts {
  const advanced = { ...split, next: split.next + 1 };
  return withSplit(state, advanced, idsInPreviousPart(advanced));
}

export function withoutSplit(state: PendingParts, id: symbol): PendingParts {
  return { ...state, splits: state.splits.filter((split) => split.id !== id) };
}

/** Removing a part ends its split, whose next part would otherwise be offered as if this one had been sent. */
export function afterBlockRemoved(state: PendingParts, blockId: string): PendingParts {
  return { ...state, splits: state.splits.filter((split) => !idsInPreviousPart(split).includes(blockId)) };
}

/** A site may replace its composer with each message, so splits whose composer has gone move to this one. */
export function withOrphansMovedTo(state: PendingParts, composer: Composer): PendingParts {
  const splits = state.splits.map((split) =>
    split.composer.element.isConnected ? split : { ...split, composer },
  );
  return { ...state, splits };
}

/** The split whose next part a composer offers, given the ids of the blocks in its message. */
export function splitToOffer(state: PendingParts, composer: Composer, blockIds: string[]): Split | undefined {
  if (blockIds.some((id) => state.fillingIds.includes(id))) return undefined;
  return state.splits.find((split) => split.composer === composer);
}
