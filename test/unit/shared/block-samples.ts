import { scanBlocks } from '../../../src-chrome/page/message/block-text';
import { formatBlock, formatSection } from '../../../src-shared/block/format';
import { seeded } from '../../rig/random';

export const file = (path, text, language = 'ts') =>
  formatSection({ header: [`File: ${path}`], language, text });
export const files = (id, ...sections) => formatBlock('FileContents', id, sections);
export const tree = (id, text) =>
  formatBlock('FileTree', id, [formatSection({ header: ['/project'], text })]);
export const found = (draft) => scanBlocks(draft).map(({ start, end }) => end && draft.slice(start, end));

export const CODE = [
  ...['let a = 1;', '\n', '\n', '\n', '`', '```', '\n```\n', '\n````js\n', ' ', 'é日😀', '\u2028'],
  ...[
    '\n</FileContents>\n',
    '</FileTree>',
    '<FileContents id="inner">',
    `\n${files('inner', file('x', 'y'))}\n`,
  ],
];

export function forSeeds(count, check) {
  for (let seed = 1; seed <= count; seed++) check(seeded(seed), `seed ${seed}`);
}
