// Adds up a conversation's blocks to what its model has of each file. Say `a.py` was sent whole, then patched, and then
// some of its lines were sent. The patched version is followed, and those lines are a glimpse of it.
import { sourceId, type SentIds, type Source } from '../../src-shared/source-kinds';
import {
  acceptedIn,
  GONE,
  keptBlock,
  keyOf,
  unclaimedReplies,
  type FileAt,
  type SentBlock,
  type SentFile,
} from './sent-blocks';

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
  /** By `nameOfSnippet`. They all came after `whole`, unless that is from before a reply. */
  snippets: Map<string, SentFile>;
  /** What came after `whole` in blocks that are edited or gone. */
  doubtful: SentFile[];
  /** A later version is gone, so the patches after that have nothing to start from. */
  hasGap?: boolean;
}

/** Of the file's whole text with no masks. A snippet from before a restart has none. */
export const versionOf = ({ digest, rawDigest, lines }: SentFile): string | undefined =>
  lines ? rawDigest : (rawDigest ?? digest);

const nameOfSnippet = ({ pickedLines, firstLine }: SentFile): string => `${pickedLines} ${firstLine}`;

/** A snippet is followed by itself unless the patches of its whole file cover it. */
function followedOf({ whole, snippets }: FileSoFar): SentFile[] {
  if (!whole) return [...snippets.values()];
  if (whole.basis !== 'parts') return [whole];
  return [whole, ...[...snippets.values()].filter((snippet) => versionOf(snippet) !== versionOf(whole))];
}

export function sentIn({ blockIds, editedIds = [], goneIds = [] }: SentIds): SentSoFar {
  const knownIds = blockIds.filter((id) => keptBlock(id));
  const known = knownIds.flatMap((id) => keptBlock(id) ?? []);
  const edited = new Set(editedIds.map((id) => keptBlock(id)));
  const gone = new Set(goneIds.map((id) => keptBlock(id)));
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
    const base = file.lines ? soFar.snippets.get(nameOfSnippet(file)) : soFar.whole;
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
    if (file.lines) soFar.snippets.set(nameOfSnippet(file), file);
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
    unknownIds: blockIds.filter((id) => !keptBlock(id)),
  };
}

/** A reply from the clipboard names no conversation. It counts for each one that was sent a file that it edits. */
function pastedReplies(sentFiles: Map<string, unknown>, since: number): SentBlock[] {
  return unclaimedReplies()
    .filter(({ madeAt }) => madeAt >= since)
    .filter(({ files }) => files.some((file) => sentFiles.has(keyOf(file))));
}
