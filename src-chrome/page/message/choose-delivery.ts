// What happens to a block that has been picked or sent. add.ts and deliver.ts carry it out.

import type { Block, Identity } from '../../../src-shared/protocol';
import { isSourceKind, SOURCE_KINDS, type Source, type SourceKind } from '../../../src-shared/source-kinds';
import { utf8Length } from '../../../src-shared/text';
import type { LargeChoice, SitePreferences } from '../../preferences';
import { identityKey } from '../tab/items';
import { isHeldBy, pathsIn, type Named } from './inside-folder';

/** What a pick does when the message already holds its block. A kind from a newer VS Code acts as a file does. */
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

export interface Situation extends Pick<SitePreferences, 'thresholdKB' | 'whenLarge'> {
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

export const namedBy = ({ metadata, source }: Block): Named => ({ ...metadata, source });

/** Of a folder and a file inside it that were picked together, only the folder stays. */
export function withoutNested(blocks: Block[]): Block[] {
  if (blocks.length < 2) return blocks;
  const folders = blocks.map((block) => ({ folder: namedBy(block), paths: pathsIn(block.text) }));
  return blocks.filter(
    (block) => !folders.some(({ folder, paths }) => isHeldBy(namedBy(block), folder, paths)),
  );
}
