import type { Block, LeftOut } from '../../../src-shared/protocol';

/**
 * The two extensions update at different times, and version 0.1.0 of the VS Code extension sends a left-out entry with
 * no `kind`. Its wording can no longer change, so here, and only here, the two kinds that the page acts on are
 * read from the `reason`. Every block passes through this as it arrives.
 */
export function withLeftOutKinds(block: Block): Block {
  return { ...block, leftOut: block.leftOut.map(withKind) };
}

function withKind(entry: LeftOut): LeftOut {
  if (entry.kind) return entry;
  if (entry.reason.startsWith('ignored')) return { ...entry, kind: 'ignored' };
  if (entry.reason.startsWith('binary')) return { ...entry, kind: 'binary' };
  return entry;
}
