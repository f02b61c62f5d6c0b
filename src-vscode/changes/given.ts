// What each block gave, in memory only. The window does not know which blocks were sent: the browser names those.
import * as vscode from 'vscode';
import { BoundedMap } from '../../src-shared/bounded-map';
import type { SentBlock, SentFile } from '../../src-shared/protocol';
import { bytesInMemory, makeRoomForSentTexts, MAX_TEXT_BYTES } from '../index/folder-files';
import type { Excerpt, MaskedText } from '../secrets/masker';
import type { Hidden } from '../secrets/versions';
import { digestOf } from '../text/digest';
import { pathPrefixOf, placeOf, shownPath, uriBelow } from '../workspace/paths';

/** With `MAX_TEXT_BYTES`, the 64 MB that the extension may keep of files. */
const MAX_LIST_BYTES = 12 * 1000 * 1000;
/** What an entry of either costs beside its text or path. */
const ENTRY_BYTES = 200;

/** `root` is the URI of a workspace folder, or of a file outside one, whose `path` is then empty. */
export interface FileAt {
  root: string;
  path: string;
}

export interface GivenFile extends FileAt, SentFile {
  /** While the file on the disk has this stamp, it has not changed. */
  stamp?: string;
  /** Of the whole text with no masks, where that is not what was given. It never leaves the window. */
  rawDigest?: string;
  /** What was masked in it, for its later versions to hide too. It never leaves the window. */
  hidden?: Hidden;
  /** Of an untitled editor, whose name VS Code gives to the next one. */
  document?: WeakRef<vscode.TextDocument>;
}

export interface GivenBlock extends Omit<SentBlock, 'roots'> {
  files: GivenFile[];
  isChanges?: boolean;
  /** It is no block, but the files that were accepted of a reply, as they were before. */
  reply?: 'claimed' | 'unclaimed';
}

export interface EarlierText {
  text: string;
  isMasked: boolean;
}

/** By digest, so a file that is given again and again is held once. */
const texts = new BoundedMap<EarlierText>(MAX_TEXT_BYTES);
const blocks = new BoundedMap<GivenBlock>(MAX_LIST_BYTES);

export const GONE = '';

export const keyOf = ({ root, path }: FileAt): string => `${root}\0${path}`;

export const uriOf = ({ root, path }: FileAt): vscode.Uri => uriBelow(vscode.Uri.parse(root), path);

export function fileAt(uri: vscode.Uri): FileAt {
  const place = placeOf(uri);
  return place ? { root: place.folder.uri.toString(), path: place.path } : { root: uri.toString(), path: '' };
}

export const isUntitled = ({ root }: FileAt): boolean => root.startsWith('untitled:');

export const untitledDocumentOf = (file: FileAt): vscode.TextDocument | undefined =>
  isUntitled(file)
    ? vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === file.root)
    : undefined;

export function keepText(digest: string, text: string, isMasked: boolean): void {
  if (texts.get(digest)?.isMasked === isMasked && texts.renew(digest)) return;
  texts.set(digest, { text, isMasked }, bytesInMemory(text) + ENTRY_BYTES);
  makeRoomForSentTexts(texts.bytes);
}

/** The whole file as it was. Some lines can be followed only within the text around them. */
export const earlierText = ({ digest, rawDigest = '', lines }: GivenFile): EarlierText | undefined =>
  texts.get(lines ? rawDigest : digest);

export type Giving = FileAt & Pick<SentFile, 'lines' | 'pickedLines'>;

/** Notes that a file, read as `raw`, leaves as `text`. */
export function noteGiven(
  giving: Giving,
  raw: Excerpt & { stamp?: string },
  given: EarlierText & MaskedText,
  knownDigest?: string,
): GivenFile {
  const digest = knownDigest ?? digestOf(given.text);
  const isAsRead = !giving.lines && given.text === raw.text;
  const rawDigest = isAsRead ? undefined : digestOf(raw.text);
  if (giving.lines) keepText(rawDigest ?? '', raw.text, false);
  else keepText(digest, given.text, given.isMasked);
  const file: GivenFile = {
    ...giving,
    digest,
    rawDigest,
    stamp: raw.stamp,
    credentialFile: raw.credentialFile,
    // A slice of a string would keep all of the file in memory.
    hidden: given.hidden && structuredClone(given.hidden),
  };
  const document = untitledDocumentOf(giving);
  if (document) file.document = new WeakRef(document);
  return file;
}

export const givenBlock = (id: string): GivenBlock | undefined => blocks.get(id);

export const unclaimedReplies = (): GivenBlock[] =>
  [...blocks.values()].filter(({ reply }) => reply === 'unclaimed');

export function keepBlock(id: string, block: GivenBlock): void {
  let listBytes = ENTRY_BYTES;
  for (const { path, hidden } of block.files) {
    for (const text of [path, ...(hidden?.keys() ?? [])]) listBytes += text.length + ENTRY_BYTES;
  }
  blocks.set(id, block, listBytes);
}

/** What the browser keeps of a block. */
export function holdingsOf({ files, group, patterns, madeAt, isNamed }: GivenBlock): SentBlock {
  const byRoot = new Map<string, SentFile[]>();
  for (const { root, path, digest, lines, pickedLines, credentialFile } of files) {
    const held = byRoot.get(root) ?? [];
    held.push({ path, digest, lines, pickedLines, credentialFile });
    byRoot.set(root, held);
  }
  const roots = Array.from(byRoot, ([root, held]) => ({ root, prefix: prefixOf(root), files: held }));
  return { roots, group, patterns, madeAt, isNamed };
}

function prefixOf(root: string): string {
  const uri = vscode.Uri.parse(root);
  const place = placeOf(uri);
  return place ? pathPrefixOf(place.folder) : shownPath(uri);
}

/** Takes back what `holdingsOf` gave. A file that is named twice counts once, so a repeated call does no harm. */
export function restoreBlock(id: string, { roots, ...others }: SentBlock): void {
  const added = roots.flatMap(({ root, files }) => files.map((file) => ({ ...file, root })));
  const earlier = blocks.get(id);
  keepBlock(id, { ...others, ...earlier, files: [...added, ...(earlier?.files ?? [])] });
}
