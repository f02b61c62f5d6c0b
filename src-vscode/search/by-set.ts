// `@set:auth`, and `@auth` where a set has that name.
import type { Found, Item } from '../../src-shared/protocol';
import { rankByName } from '../index/rank';
import { allSets, folderUriOf, isFromProject, type NamedSet } from '../index/sets';
import { Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import { itemOf } from '../workspace/items';
import { bestOf } from './by-path';

const LINES_IN_VIEW = 5;

function itemFor(set: NamedSet, score: number): Item {
  const { name, files, fault } = set;
  // Blank lines could push the rest out of sight.
  const lines = new Masker()
    .text(set.instructions)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const instructions = lines.join('\n');
  const length = lines.length > LINES_IN_VIEW ? `${lines.length} lines of instructions. ` : '';
  const source = { kind: 'set', name, folder: folderUriOf(set), digest: digestOf(set.instructions) } as const;
  const summary = fault ?? length + (files.length > 0 ? `Set of ${files.join(', ')}` : 'Saved prompt');
  const detail = instructions ? `“${instructions}” ${summary}` : summary;
  return itemOf(source, { score, detail, set: { summary, instructions, isFromProject: isFromProject(set) } });
}

/** A whole name counts for more than a file's, and for less than that of a Source such as `diff`. */
const WHOLE_NAME_FACTOR = 1.5;

function ranked(typed: string, sets: NamedSet[]): Item[] {
  return rankByName(typed, sets, ({ name }) => name).map(([set, score]) => {
    const isWhole = set.name.toLowerCase() === typed.toLowerCase();
    return itemFor(set, isWhole ? score * WHOLE_NAME_FACTOR : score);
  });
}

export function searchSets(typed: string): Found {
  const sets = allSets();
  const items = bestOf(ranked(typed, sets));
  if (sets.length > 0) return { items };
  return {
    items,
    note: 'There are no sets yet. In VS Code’s Explorer, right-click files and choose Add to Set.',
  };
}

/** Among files, a set is found only by the start of its name. */
export function setsNamedLike(typed: string): Item[] {
  const starting = allSets().filter(({ name }) => name.toLowerCase().startsWith(typed.toLowerCase()));
  return typed ? ranked(typed, starting) : [];
}
