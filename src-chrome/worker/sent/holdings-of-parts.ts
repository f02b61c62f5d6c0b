import { escapeControls } from '../../../src-shared/block/format';
import type { SentBlock } from '../../../src-shared/protocol';
import type { SliceHeaders } from '../../port-methods';

/** The paths that a header line may name: `File: a (1).txt` and `File: a.txt (changed)` look alike. */
function pathsNamedBy(line: string): string[] {
  if (!line.startsWith('File: ')) return [];
  const name = line.slice('File: '.length);
  return [name, name.replace(/ \([^()]*\)$/, '')];
}

/**
 * Shares a block's files among the slices that it was split into. A file that was cut counts with its last piece.
 * The folder counts with the last slice, since until then the files that are still to come would pass for new ones.
 */
export function holdingsOfSlices(whole: SentBlock, slices: SliceHeaders[]): SentBlock[] {
  const lastSliceOf = new Map<string, number>();
  slices.forEach(({ headers }, index) => {
    for (const path of headers.flatMap(pathsNamedBy)) lastSliceOf.set(path, index);
  });
  const last = slices.length - 1;
  const shares = slices.map((_, index): SentBlock => {
    const roots = whole.roots.map((root) => ({ ...root, files: [] }));
    return { ...whole, roots, group: index === last ? whole.group : undefined };
  });
  whole.roots.forEach(({ prefix, files }, rootIndex) => {
    for (const file of files) {
      const index = lastSliceOf.get(escapeControls(prefix + file.path)) ?? last;
      shares[index]?.roots[rootIndex]?.files.push(file);
    }
  });
  return shares;
}
