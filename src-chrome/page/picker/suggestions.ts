// The files that the menu offers for what the user has written.
import { scanBlocks } from '../../../src-shared/block/read';
import type { Item } from '../../../src-shared/protocol';
import { MAX_QUESTION_CHARS } from '../../../src-shared/query';
import type { DraftRange } from '../message/draft-range';
import { identityKey, withoutRepeats } from '../tab/items';
import type { Row } from '../ui/list';
import { plainRow, withReasonBelow } from './item-rows';

const MAX_SUGGESTIONS = 3;

/** The user's own words: the draft without the trigger and our blocks. Of a very long one, its start and its end. */
export function questionIn({ draft, start, end }: DraftRange): string {
  let text = draft.slice(0, start) + draft.slice(end);
  // A block whose end is lost may run to the end of the draft.
  for (const block of scanBlocks(text).reverse())
    text = text.slice(0, block.start) + text.slice(block.end ?? Infinity);
  text = text.trim();
  const half = MAX_QUESTION_CHARS / 2;
  return text.length > MAX_QUESTION_CHARS ? text.slice(0, half) + text.slice(-half) : text;
}

/** The user has not asked for them, so none is preselected. */
export function suggestedRows(suggested: Item[] = []): Row[] {
  return withoutRepeats(suggested, identityKey)
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SUGGESTIONS)
    .map((item) => ({
      ...withReasonBelow(plainRow(item)),
      group: 'Suggested for your message',
      neverPreselected: true,
    }));
}
