import type { PlacedBlock } from '../message/blocks';

/** A block with no record, such as one pasted from another browser, goes by its tag. */
export const labelOf = ({ record, tag }: PlacedBlock): string => record?.metadata.label ?? tag ?? '';

export const attachedAs = (name: string): string =>
  `Attached as ${name}. The file itself is removed in the site’s own UI.`;

/** Outermost first, starting with the workspace folder. */
function parentsOf({ record }: PlacedBlock): string[] {
  if (!record) return [];
  const { workspaceFolderName, path = '' } = record.metadata;
  const names = [workspaceFolderName ?? '', ...path.split('/')].filter(Boolean);
  return names.slice(0, -1);
}

/** The label after as many parent folders as tell it from its namesakes: `user/service.py`, `order/service.py`. */
export function distinctLabel(block: PlacedBlock, all: readonly PlacedBlock[]): string {
  const label = labelOf(block);
  const parents = parentsOf(block);
  const parentsOfNamesakes = all
    .filter((other) => labelOf(other) === label)
    .map(parentsOf)
    .filter((others) => others.join('/') !== parents.join('/'));
  if (!parentsOfNamesakes.length) return label;

  const isAmbiguous = (depth: number): boolean =>
    parentsOfNamesakes.some((others) => others.slice(-depth).join('/') === parents.slice(-depth).join('/'));
  let depth = 1;
  while (depth < parents.length && isAmbiguous(depth)) depth++;
  return [...parents.slice(-depth), label].join('/');
}
