import type { Block } from '../../src-shared/protocol';

type Chosen = Pick<Block, 'metadata' | 'source' | 'leftOut'>;

/** Whether the block of a folder holds what `inner` names. It does not hold what it left out. */
function holds(outer: Chosen, inner: Chosen): boolean {
  if (outer.source.kind !== 'folder' || !('uri' in inner.source)) return false;
  if (!inner.source.uri.startsWith(`${outer.source.uri}/`)) return false;
  const path = `${inner.metadata.path}/`;
  const coversInner = (leftOut: string): boolean =>
    path.startsWith(leftOut.normalize('NFC').replace(/\/?$/, '/'));
  return !outer.leftOut.some((entry) => entry.kind !== 'cut' && coversInner(entry.path));
}

/** When the user chose both `src/` and `src/a.js`, only the block of `src/` is kept. */
export const withoutRepeats = <One extends Chosen>(blocks: One[]): One[] =>
  blocks.filter((inner) => !blocks.some((outer) => holds(outer, inner)));
