// Which files each block gave, and their texts, in memory only. Every block is noted when it is made. The window
// cannot know which ones the user then sent, so the browser names those by their ids.
import { BoundedMap } from '../../src-shared/bounded-map';
import type { SentBlock as StoredBlock, SentFile as StoredFile } from '../../src-shared/protocol';
import { bytesInMemory, makeRoomForSentTexts, MAX_TEXT_BYTES } from '../index/kept-texts';
import type { Excerpt, MaskedText } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';

/** With `MAX_TEXT_BYTES`, the 64 MB that the extension may keep of files. */
const MAX_LIST_BYTES = 12 * 1000 * 1000;
/** What a kept text or a listed file costs beside its characters. */
const ENTRY_BYTES = 200;

/** The digest of a file that the model was told is gone, or that did not exist before a reply created it. */
export const GONE = '';

export interface FileAt {
  /** The URI of a workspace folder, or of a file outside one, whose `path` is then empty. */
  root: string;
  path: string;
  /** The document of an untitled editor. Its URI cannot identify it, since VS Code reuses `Untitled-1`. */
  untitled?: WeakRef<object>;
}

/** A whole file, or the lines of a snippet. */
export type FilePart = FileAt & Pick<StoredFile, 'lines' | 'pickedLines'>;

/** What the browser stores of a file, and what never leaves the window. */
export interface SentFile extends FileAt, StoredFile {
  /** While the file on the disk has this stamp, it has not changed. */
  stamp?: string;
  /** Of the whole text with no masks, where that is not what was sent. */
  rawDigest?: string;
  /** What was masked in it, for its later versions to hide too. */
  hidden?: Hidden;
  /** The block that gave it. */
  blockId?: string;
}

export interface SentBlock extends Omit<StoredBlock, 'roots'> {
  files: SentFile[];
  /** Of its text, for a browser that has to tell whether a pasted block was edited. */
  checksum?: number;
  /** It is a reply that came from a chat, and not from the clipboard. */
  isClaimed?: boolean;
  /** It came back from the browser, so this window never had its texts. */
  isRestored?: boolean;
}

interface EarlierText {
  text: string;
  isMasked: boolean;
}

/** By digest, so a file that is sent again and again is held once. */
const texts = new BoundedMap<EarlierText>(MAX_TEXT_BYTES);
const blocks = new BoundedMap<SentBlock>(MAX_LIST_BYTES);

export const keyOf = ({ root, path }: FileAt): string => `${root}\0${path}`;

/** The user has never chosen to send the whole of such a file. */
export const hasOnlyParts = ({ lines, basis }: SentFile): boolean => lines !== undefined || basis === 'parts';

export function keepText(digest: string, text: string, isMasked: boolean): void {
  if (texts.get(digest)?.isMasked === isMasked && texts.renew(digest)) return;
  texts.set(digest, { text, isMasked }, bytesInMemory(text) + ENTRY_BYTES);
  makeRoomForSentTexts(texts.bytes);
}

/** The whole file as it was, also for a snippet: its lines can be followed only within the text around them. */
export const earlierText = ({ digest, rawDigest = '', lines }: SentFile): EarlierText | undefined =>
  texts.get(lines ? rawDigest : digest);

/** Keeps the text of a file that was read as `raw` and leaves as `sent`, and gives its record. */
export function noteFile(
  part: FilePart,
  raw: Excerpt & { stamp?: string },
  sent: EarlierText & MaskedText,
  digest = digestOf(sent.text),
): SentFile {
  const isAsRead = !part.lines && sent.text === raw.text;
  const rawDigest = isAsRead ? undefined : digestOf(raw.text);
  if (part.lines) keepText(rawDigest ?? '', raw.text, false);
  else keepText(digest, sent.text, sent.isMasked);
  // Each hidden value is a slice of the file's text, and would keep all of that in memory.
  const hidden = sent.hidden && structuredClone(sent.hidden);
  return { ...part, digest, rawDigest, stamp: raw.stamp, credentialFile: raw.credentialFile, hidden };
}

export const keptBlock = (id: string): SentBlock | undefined => blocks.get(id);

export function keepBlock(id: string, block: SentBlock): void {
  let listBytes = ENTRY_BYTES;
  for (const file of block.files) {
    file.blockId = id;
    for (const text of [file.path, ...(file.hidden?.keys() ?? [])]) listBytes += text.length + ENTRY_BYTES;
  }
  blocks.set(id, block, listBytes);
}

/** Takes back what the browser stored. A file that is named twice counts once, so a repeated call does no harm. */
export function restoreBlock(id: string, { roots, ...others }: StoredBlock): void {
  const added = roots.flatMap(({ root, files }) => files.map((file) => ({ ...file, root })));
  const earlier = blocks.get(id);
  const files = [...added, ...(earlier?.files ?? [])];
  keepBlock(id, { ...(earlier ?? { ...others, isRestored: true, isClaimed: true }), files });
}

/** The files of a reply whose edits the user has accepted. A block has none. */
export const acceptedIn = ({ files, review }: SentBlock): SentFile[] =>
  review ? files.filter(({ proposed }) => proposed !== undefined) : [];

/** The replies that came from the clipboard. */
export const unclaimedReplies = (): SentBlock[] =>
  [...blocks.values()].filter(({ review, isClaimed }) => review && !isClaimed);

/** The oldest first. */
export const latestBlockIds = (most: number): string[] => [...blocks.keys()].slice(-most);

/**
 * The files of these blocks, by how likely a reply is to be about them: first those that the user picked by name or
 * accepted edits to, then those of folders, and the latest first within each. `ids` are in the order of sending.
 */
export function likeliestFilesIn(ids: string[]): FileAt[] {
  const latestFirst = ids.flatMap((id) => blocks.get(id) ?? []).reverse();
  const chosen = latestFirst.filter(({ isNamed, review }) => isNamed === true || review !== undefined);
  const files = [...chosen, ...latestFirst].flatMap((block) =>
    block.review ? acceptedIn(block) : block.files,
  );
  return [...new Map(files.map((file) => [keyOf(file), file])).values()];
}
