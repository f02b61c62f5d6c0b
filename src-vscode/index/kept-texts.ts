// The texts of the files that were read in bulk, in memory only.
import { BoundedMap } from '../../src-shared/bounded-map';
import type { Unread } from '../workspace/decode';
import type { FileText } from '../workspace/reader';

/** For the kept texts and the sent texts of `@changes` together. The lists of sent files take 12 MB more. */
export const MAX_TEXT_BYTES = 52 * 1000 * 1000;
/** What an entry costs beside its text. */
const ENTRY_BYTES = 400;

/** The files that were read in bulk, by full path. Each is used for as long as its stamp holds. */
type KeptTexts = BoundedMap<{ stamp: string; file: FileText | Unread }>;

/** V8 takes two bytes for every character of a text that has any beyond Latin-1. */
export const bytesInMemory = (text: string): number =>
  Buffer.byteLength(text) === text.length ? text.length : 2 * text.length;

export const costOf = (file: FileText | Unread): number =>
  ENTRY_BYTES + ('text' in file ? bytesInMemory(file.text) : 0);

let room = MAX_TEXT_BYTES;
let kept: KeptTexts = new BoundedMap(room);

/** A kept text can be read from the disk again and a sent one cannot, so the kept texts give way. */
export function makeRoomForSentTexts(bytes: number): void {
  room = MAX_TEXT_BYTES - bytes;
  kept.resize(room);
}

/** Work that began before `forgetKeptTexts` goes on with the old store, so it cannot add to the new one. */
export const keptTexts = (): KeptTexts => kept;

export function forgetKeptTexts(): void {
  kept.resize(0);
  kept = new BoundedMap(room);
}
