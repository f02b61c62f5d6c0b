// What a model has seen, given the blocks that it was sent.
import { sourceId, type Source } from '../../src-shared/source-kinds';
import { isReplyId } from './accepted';
import { acceptedReplies, givenBlock, keyOf, type GivenBlock, type GivenFile } from './given';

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
  knownIds: string[];
  unknownIds: string[];
}

/** A block of changes brings along those that it builds on, where they are not named. */
function withEarlierIds(blockIds: string[]): string[] {
  const named = new Set(blockIds);
  const earlier = blockIds.flatMap((id) => givenBlock(id)?.follows ?? []).filter((id) => !named.has(id));
  return [...new Set(earlier), ...blockIds];
}

/** A reply from the clipboard names no conversation, so it counts for each whose files it has touched. */
function repliesTouching(keys: Set<string>, since: number): GivenBlock[] {
  return acceptedReplies().filter(
    ({ madeAt, files }) => madeAt >= since && files.some((file) => keys.has(keyOf(file))),
  );
}

export function seenIn(blockIds: string[]): Seen {
  const ids = withEarlierIds(blockIds);
  const known = ids.flatMap((id) => givenBlock(id) ?? []);
  const whole = new Map<string, GivenFile>();
  const snippets = new Map<string, GivenFile>();
  const namedKeys = new Set<string>();
  const groups = new Map<string, Seen['groups'][number]>();
  for (const block of known.filter(({ isReply }) => !isReply)) {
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
  const replies = new Set([...known.filter(({ isReply }) => isReply), ...repliesTouching(keys, since)]);
  for (const file of [...replies].flatMap(({ files }) => files)) {
    if (!whole.has(keyOf(file))) whole.set(keyOf(file), file);
  }

  return {
    files: [...whole.values(), ...[...snippets.values()].filter((file) => !whole.has(keyOf(file)))],
    wholeKeys,
    namedKeys,
    groups: [...groups.values()],
    since,
    knownIds: ids.filter((id) => givenBlock(id) ?? isReplyId(id)),
    unknownIds: ids.filter((id) => !givenBlock(id) && !isReplyId(id)),
  };
}
