// Which files each block gave, and their texts, in memory only. Every block is noted when it is made. The window
// cannot know which ones the user then sent, so the browser names those by their ids.
import { BoundedMap } from '../../src-shared/bounded-map';
import type { SentBlock as StoredBlock, SentFile as StoredFile } from '../../src-shared/protocol';
import { sourceId, type SentIds, type Source } from '../../src-shared/source-kinds';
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

/** All that the blocks of one conversation add up to. Files are known by `keyOf`. */
export interface SentSoFar {
  /** What is followed: the last version of each file, and of each snippet of a file that has no such version. */
  files: SentFile[];
  /** The files of which the model has the whole text. */
  wholeKeys: Set<string>;
  /** Those of `files` whose text came in a message that is gone. */
  lacking: Set<SentFile>;
  /** What the model has seen of a file after its last version: snippets, and blocks that are edited or gone. */
  glimpses: Map<string, SentFile[]>;
  /** The files that came only in an edited block. The user may have cut what is not for the model. */
  unfollowed: SentFile[];
  /** The files that the user picked by name, which no ignore rule or limit keeps out. */
  namedKeys: Set<string>;
  /** Each folder and set, with the last block that gave it. */
  groups: { source: Source; block: SentBlock }[];
  /** The blocks and replies that count, in order. */
  blocks: SentBlock[];
  /** When the first block was made. */
  since: number;
  knownIds: string[];
  unknownIds: string[];
}

/** What the model has of one file. */
interface FileSoFar {
  whole?: SentFile;
  /** By `pickedLines`. They all came after `whole`, unless that is from before a reply. */
  snippets: Map<string | undefined, SentFile>;
  /** What came after `whole` in blocks that are edited or gone. */
  doubtful: SentFile[];
  /** A later version is gone, so the patches after that have nothing to start from. */
  hasGap?: boolean;
}

/** Of the file's whole text with no masks. A snippet from before a restart has none. */
export const versionOf = ({ digest, rawDigest, lines }: SentFile): string | undefined =>
  lines ? rawDigest : (rawDigest ?? digest);

/** A snippet is followed by itself unless the patches of its whole file cover it. */
function followedOf({ whole, snippets }: FileSoFar): SentFile[] {
  if (!whole) return [...snippets.values()];
  if (whole.basis !== 'parts') return [whole];
  return [whole, ...[...snippets.values()].filter((snippet) => versionOf(snippet) !== versionOf(whole))];
}

export function sentIn({ blockIds, editedIds = [], goneIds = [] }: SentIds): SentSoFar {
  const knownIds = blockIds.filter((id) => blocks.get(id));
  const known = knownIds.flatMap((id) => blocks.get(id) ?? []);
  const edited = new Set(editedIds.map((id) => blocks.get(id)));
  const gone = new Set(goneIds.map((id) => blocks.get(id)));
  const byKey = new Map<string, FileSoFar>();
  const lacking = new Set<SentFile>();
  const namedKeys = new Set<string>();
  const groups = new Map<string, SentSoFar['groups'][number]>();
  let hasHeldFiles = false;

  function soFarOf(file: FileAt): FileSoFar {
    const soFar: FileSoFar = byKey.get(keyOf(file)) ?? { snippets: new Map(), doubtful: [] };
    byKey.set(keyOf(file), soFar);
    return soFar;
  }

  function add(file: SentFile, block: SentBlock): void {
    const soFar = soFarOf(file);
    const base = file.lines ? soFar.snippets.get(file.pickedLines) : soFar.whole;
    const isPatch = file.basis === 'patch';
    // The model is back at what it had before a message that is gone, so that is where the next changes start.
    const isTakenBack = gone.has(block) && hasHeldFiles && (block.isChanges === true || base !== undefined);
    if (isTakenBack || (isPatch && soFar.hasGap)) {
      if (soFar.whole && !file.lines) soFar.hasGap = true;
      if (soFar.whole) soFar.doubtful.push(file);
      return;
    }
    if (gone.has(block) || (isPatch && base && lacking.has(base))) lacking.add(file);
    if (block.isNamed) namedKeys.add(keyOf(file));
    if (file.lines) soFar.snippets.set(file.pickedLines, file);
    else byKey.set(keyOf(file), { whole: file, snippets: new Map(), doubtful: [] });
  }

  for (const block of known.filter(({ review }) => !review)) {
    if (edited.has(block)) {
      for (const file of block.files) soFarOf(file).doubtful.push(file);
      continue;
    }
    if (block.group) groups.set(sourceId(block.group), { source: block.group, block });
    for (const file of block.files) add(file, block);
    hasHeldFiles ||= block.files.length > 0 && !gone.has(block);
  }

  // What a reply has edited or created is followed from before that reply, unless the file was sent whole.
  const since = Math.min(...known.map(({ madeAt }) => madeAt));
  const pasted = pastedReplies(byKey, since);
  const created = pasted.flatMap(acceptedIn).filter((file) => file.digest === GONE || byKey.has(keyOf(file)));
  for (const file of [...known.flatMap(acceptedIn), ...created]) soFarOf(file).whole ??= file;

  const all = [...byKey];
  const hasAllOf = (whole?: SentFile): boolean =>
    !!whole && !lacking.has(whole) && whole.digest !== GONE && (whole.basis ?? 'patch') === 'patch';
  const glimpses = new Map<string, SentFile[]>();
  for (const [key, { whole, snippets, doubtful }] of all) {
    const later = [...snippets.values(), ...doubtful];
    if (whole && whole.basis !== 'parts' && later.length > 0) glimpses.set(key, later);
  }
  return {
    files: all.flatMap(([, soFar]) => followedOf(soFar)),
    wholeKeys: new Set(all.filter(([, { whole }]) => hasAllOf(whole)).map(([key]) => key)),
    lacking,
    glimpses,
    unfollowed: all.flatMap(([, { whole, doubtful }]) => (whole ? [] : doubtful.slice(-1))),
    namedKeys,
    groups: [...groups.values()],
    blocks: [...known.filter((block) => !edited.has(block) && !gone.has(block)), ...pasted],
    since,
    knownIds,
    unknownIds: blockIds.filter((id) => !blocks.get(id)),
  };
}

const acceptedIn = ({ files, review }: SentBlock): SentFile[] =>
  review ? files.filter(({ proposed }) => proposed !== undefined) : [];

/** A reply from the clipboard names no conversation. It counts for each one that was sent a file that it edits. */
function pastedReplies(sentFiles: Map<string, unknown>, since: number): SentBlock[] {
  return [...blocks.values()]
    .filter(({ review, isClaimed, madeAt }) => review && !isClaimed && madeAt >= since)
    .filter(({ files }) => files.some((file) => sentFiles.has(keyOf(file))));
}
