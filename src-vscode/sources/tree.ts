import { escapeControls } from '../../src-shared/block';
import type { Job } from '../../src-shared/peer';
import type { PathSource } from '../../src-shared/protocol';
import { parseUri } from '../workspace/access';
import { isDue, rest } from '../workspace/pace';
import { shownPath } from '../workspace/paths';
import { contentsOf } from './contents';
import type { Draft } from './draft';

export async function treeDraft({ uri }: PathSource, job: Job): Promise<Draft> {
  const { listings, leftOut } = await contentsOf(uri, job);
  const namesIn = new Map(listings.map(({ path, names }) => [path, names]));
  const lines: string[] = [];
  async function draw(path: string, indent: string): Promise<void> {
    if (isDue()) await rest(job, 'Drawing the tree');
    const names = namesIn.get(path) ?? [];
    for (const [index, name] of names.entries()) {
      const last = index === names.length - 1;
      lines.push(`${indent}${last ? '└── ' : '├── '}${escapeControls(name.replace(/\/$/, ''))}`);
      if (name.endsWith('/')) await draw(path + name, indent + (last ? '    ' : '│   '));
    }
  }
  await draw(listings[0]?.path ?? '', '');
  return { pieces: [{ header: [shownPath(parseUri(uri))], text: lines.join('\n') }], leftOut };
}
