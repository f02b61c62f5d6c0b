// What becomes of a block that has been picked or sent: whether the message has it already, and if not, how it
// goes in. These functions only decide. actions.ts and deliver.ts carry it out.
import { formatSection } from '../../../src-shared/block/format';
import type { Block, Identity } from '../../../src-shared/protocol';
import { isSourceKind, SOURCE_KINDS, type Source, type SourceKind } from '../../../src-shared/source-kinds';
import { identityKey } from '../../port-methods';
import type { LargeChoice, SitePreferences } from '../../preferences';
import { sectionsOf } from './block-text';
import { utf8Length } from './parts';

/** What a block does when the message already holds its like. A kind from a newer VS Code acts as a file does. */
export function secondPickOf({ kind }: Source): 'refuse' | 'repeat' | 'replace' {
  return SOURCE_KINDS[isSourceKind(kind) ? kind : 'file'].secondPick;
}

/** Only for a kind that shares its label with another: a tree, a codebase and their folder have one name. */
const SUBJECTS: Partial<Record<SourceKind, string>> = {
  tree: 'The file tree of',
  codebase: 'The codebase of',
};

export function alreadyAdded({ kind }: Source, { label }: Identity): string {
  return `${SUBJECTS[kind] ?? 'Content from'} ${label} is already added.`;
}

/** Where the file or folder of an item or a block is. */
export interface Place extends Pick<Identity, 'authority' | 'path' | 'workspaceFolderName'> {
  source: Source;
}

export const placeOf = ({ metadata, source }: Pick<Block, 'metadata' | 'source'>): Place => ({
  ...metadata,
  source,
});

/** The paths in a block's headers. */
export const pathsIn = (text: string): string[] => text.match(/(?<=^File: ).+/gm) ?? [];

/** Goes by where the two are. The folder's block may still leave the file out. */
export function liesInside({ source, authority }: Place, folder: Place): boolean {
  const outer = folder.source;
  if (outer.kind !== 'folder' && outer.kind !== 'codebase') return false;
  if (source.kind !== 'file' && source.kind !== 'folder') return false;
  return authority === folder.authority && source.uri.startsWith(outer.uri.replace(/\/?$/, '/'));
}

/** Each way that a header may spell a file: `/srv/shop/src/a.py`, `src/a.py` and `shop/src/a.py`. */
function spellingsOf(uri: string, { path, workspaceFolderName }: Place): string[] {
  const { protocol, host, pathname } = new URL(uri);
  const server = protocol === 'file:' && host ? `//${host}` : '';
  const inFull = decodeURIComponent(server + pathname).replace(/^\/[a-z]:/i, (drive) =>
    drive.slice(1).toUpperCase(),
  );
  const spellings = path ? [inFull, path, `${workspaceFolderName}/${path}`] : [inFull];
  return spellings.map((spelling) => spelling.replace(/\/$/, ''));
}

/** True if the folder's block, whose headers name `paths`, really has this file or something in this folder. */
export function isInFolderBlock(inner: Place, folder: Place, paths: readonly string[]): boolean {
  const { source } = inner;
  if (!('uri' in source) || !liesInside(inner, folder)) return false;
  return spellingsOf(source.uri, inner).some((place) =>
    source.kind === 'file' ? paths.includes(place) : paths.some((path) => path.startsWith(`${place}/`)),
  );
}

/** Of a folder and a file inside it that were picked together, only the folder stays. */
export function withoutNested(blocks: Block[]): Block[] {
  if (blocks.length < 2) return blocks;
  const folders = blocks.map((block) => ({ folder: placeOf(block), paths: pathsIn(block.text) }));
  return blocks.filter(
    (block) => !folders.some(({ folder, paths }) => isInFolderBlock(placeOf(block), folder, paths)),
  );
}

/** True when `outer` has all of a block's files word for word, so that nothing is lost if the block goes. */
export const repeatsAllOf = (outer: Block, block: string): boolean =>
  sectionsOf(block).every((section) => outer.text.includes(`\n${formatSection(section)}\n`));

interface Situation extends Pick<SitePreferences, 'thresholdKB' | 'whenLarge'> {
  /** Usually the draft as it would be with the blocks in it. */
  textToFit: string;
  /** `Infinity` where the site's limit is not known. */
  siteMaxChars: number;
  wantsAttachment: boolean;
  /** The user has yet to say how some earlier blocks should go in. */
  isQuestionOpen: boolean;
}

export function chooseDelivery(situation: Situation): LargeChoice | 'question' {
  const { textToFit, siteMaxChars, thresholdKB, whenLarge } = situation;
  if (situation.wantsAttachment) return 'attach';
  // Several sends in a row from VS Code make one question.
  if (situation.isQuestionOpen) return 'question';
  const fits = textToFit.length <= siteMaxChars && utf8Length(textToFit) <= thresholdKB * 1024;
  if (fits) return 'insert';
  return whenLarge === 'ask' ? 'question' : whenLarge;
}

/** The blocks of an open question, and then new ones. Of two blocks from one Source, the new one stays. */
export function joinBlocks(waiting: Block[], arriving: Block[]): Block[] {
  const arrivingKeys = arriving.map(({ metadata }) => identityKey(metadata));
  return [...waiting.filter(({ metadata }) => !arrivingKeys.includes(identityKey(metadata))), ...arriving];
}
