import { escapeControls } from '../../src-shared/block/format';
import type { Job } from '../../src-shared/peer';
import type { SourceOf } from '../../src-shared/source-kinds';
import { contentsOf } from '../index/folder-contents';
import { isDue, rest } from '../pace';
import { parseUri } from '../workspace/access';
import { shownPath } from '../workspace/paths';
import type { Draft } from './content';

/** Joining 100,000 lines in one call stalls the extension host. */
const LINES_AT_ONCE = 1000;

export async function treeDraft(
  { uri }: SourceOf<'file' | 'folder' | 'tree' | 'codebase'>,
  job: Job,
): Promise<Draft> {
  const { listings, leftOut } = await contentsOf(uri, job);
  const namesIn = new Map(listings.map(({ path, names }) => [path, names]));
  const joined: string[] = [];
  const lines: string[] = [];
  async function draw(path: string, indent: string): Promise<void> {
    const names = namesIn.get(path) ?? [];
    for (const [index, name] of names.entries()) {
      if (lines.length === LINES_AT_ONCE) {
        joined.push(lines.splice(0).join('\n'));
        if (isDue()) await rest(job, 'Drawing the tree');
      }
      const last = index === names.length - 1;
      lines.push(`${indent}${last ? '└── ' : '├── '}${escapeControls(name.replace(/\/$/, ''))}`);
      if (name.endsWith('/')) await draw(path + name, indent + (last ? '    ' : '│   '));
    }
  }
  await draw(listings[0]?.path ?? '', '');
  return {
    pieces: [{ header: [shownPath(parseUri(uri))], text: [...joined, ...lines].join('\n') }],
    leftOut,
  };
}
