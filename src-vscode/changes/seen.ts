// What a model has seen, given the blocks that it was sent.
import { sourceId, type Source } from '../../src-shared/source-kinds';
import { isReplyId } from './accepted';
import { givenBlock, GONE, keyOf, unclaimedReplies, type GivenBlock, type GivenFile } from './given';

export interface Seen {
  /** The last that it got of each file, and of each snippet of a file that it never got whole. */
  files: GivenFile[];
  /** The keys of the files that it got whole. */
  wholeKeys: Set<string>;
  /** The keys of the files that the user picked by name, which no ignore rule or limit keeps out. */
  namedKeys: Set<string>;
  /** Each folder and set, with the last block that gave it. */
  groups: { source: Source; block: GivenBlock }[];
  /** When the first block was made. */
  since: number;
  /** When the last block of changes was, which has said what it left out. */
  lastToldAt: number;
  knownIds: string[];
  unknownIds: string[];
}

/** A reply from the clipboard names no conversation, so the files that it created count where it edited a sent one. */
function createdBeside(keys: Set<string>, since: number): GivenFile[] {
  return unclaimedReplies()
    .filter(({ madeAt, files }) => madeAt >= since && files.some((file) => keys.has(keyOf(file))))
    .flatMap(({ files }) => files.filter(({ digest }) => digest === GONE));
}

export function seenIn(ids: string[]): Seen {
  const known = ids.flatMap((id) => givenBlock(id) ?? []);
  const whole = new Map<string, GivenFile>();
  const snippets = new Map<string, GivenFile>();
  const namedKeys = new Set<string>();
  const groups = new Map<string, Seen['groups'][number]>();
  for (const block of known.filter(({ reply }) => !reply)) {
    if (block.group) groups.set(sourceId(block.group), { source: block.group, block });
    for (const file of block.files) {
      const key = keyOf(file);
      if (file.lines) snippets.set(`${key}\0${file.pickedLines}`, file);
      else whole.set(key, file);
      if (block.isNamed) namedKeys.add(key);
    }
  }

  const since = Math.min(...known.map(({ madeAt }) => madeAt));
  const wholeKeys = new Set(whole.keys());
  const keys = new Set([...wholeKeys, ...Array.from(snippets.values(), keyOf)]);
  const accepted = known.flatMap(({ reply, files }) => (reply ? files : []));
  for (const file of [...accepted, ...createdBeside(keys, since)]) {
    if (!keys.has(keyOf(file))) whole.set(keyOf(file), file);
    keys.add(keyOf(file));
  }

  return {
    files: [...whole.values(), ...[...snippets.values()].filter((file) => !whole.has(keyOf(file)))],
    wholeKeys,
    namedKeys,
    groups: [...groups.values()],
    since,
    lastToldAt: known.findLast(({ isChanges }) => isChanges)?.madeAt ?? 0,
    knownIds: ids.filter((id) => givenBlock(id) ?? isReplyId(id)),
    unknownIds: ids.filter((id) => !givenBlock(id) && !isReplyId(id)),
  };
}
