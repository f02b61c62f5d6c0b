import { escapeControls } from '../../src-shared/block/format';
import type { AtUri } from '../../src-shared/source-kinds';
import { contentsOf } from '../index/folder-contents';
import type { Job } from '../pace';
import { parseUri } from '../workspace/access';
import { withoutSlash } from '../workspace/path-strings';
import { shownPath } from '../workspace/paths';
import type { Content } from './content';

export async function gather({ uri }: AtUri, job: Job): Promise<Content> {
  const contents = await contentsOf(uri, job);
  const namesByFolder = new Map(contents.listings.map(({ path, names }) => [path, names]));
  const lines: string[] = [];

  async function draw(folder: string, indent: string): Promise<void> {
    const names = namesByFolder.get(folder) ?? [];
    for (const [index, name] of names.entries()) {
      await job.pause('Drawing the tree');
      const isLast = index === names.length - 1;
      lines.push(indent + (isLast ? '└── ' : '├── ') + escapeControls(withoutSlash(name)));
      if (name.endsWith('/')) await draw(folder + name, indent + (isLast ? '    ' : '│   '));
    }
  }

  await draw(contents.path, '');
  const text = lines.join('\n');
  return { sections: [{ header: [shownPath(parseUri(uri))], text }], leftOut: contents.leftOut };
}
