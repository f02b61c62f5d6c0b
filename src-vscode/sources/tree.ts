import { escapeControls } from '../../src-shared/block/format';
import type { AtUri } from '../../src-shared/source-kinds';
import { contentsOf } from '../index/folder-contents';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { parseUri } from '../workspace/access';
import { withoutSlash } from '../workspace/path-strings';
import { shownPath } from '../workspace/paths';
import type { Content } from './content';

/** Joining and masking 100,000 lines in one step would stall the extension host. */
const LINES_AT_ONCE = 1000;

export async function gather({ uri }: AtUri, job: Job, masker: Masker): Promise<Content> {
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
  const pieces: string[] = [];
  for (let at = 0; at < lines.length; at += LINES_AT_ONCE) {
    await job.pause('Drawing the tree');
    pieces.push(masker.text(lines.slice(at, at + LINES_AT_ONCE).join('\n')));
  }
  const section = { header: [shownPath(parseUri(uri))], text: pieces.join('\n'), isMasked: true };
  return { sections: [section], leftOut: contents.leftOut };
}
