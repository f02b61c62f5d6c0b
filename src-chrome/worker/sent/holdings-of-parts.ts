import { escapeControls } from '../../../src-shared/block/format';
import { sectionsOf } from '../../../src-shared/block/read';
import type { SentBlock } from '../../../src-shared/protocol';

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
export function holdingsOfSlices(whole: SentBlock, sliceTexts: string[]): SentBlock[] {
  const lastSliceOf = new Map<string, number>();
  sliceTexts.forEach((text, index) => {
    const lines = sectionsOf(text).flatMap(({ header }) => header);
    for (const path of lines.flatMap(pathsNamedBy)) lastSliceOf.set(path, index);
  });
  const last = sliceTexts.length - 1;
  const slices = sliceTexts.map((_, index): SentBlock => {
    const roots = whole.roots.map((root) => ({ ...root, files: [] }));
    return { ...whole, roots, group: index === last ? whole.group : undefined };
  });
  whole.roots.forEach(({ prefix, files }, rootIndex) => {
    for (const file of files) {
      const index = lastSliceOf.get(escapeControls(prefix + file.path)) ?? last;
      slices[index]?.roots[rootIndex]?.files.push(file);
    }
  });
  return slices;
}
