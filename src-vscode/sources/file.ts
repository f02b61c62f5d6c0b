import type { AtUri } from '../../src-shared/source-kinds';
import { fileAt } from '../changes/current-files';
import { parseUri } from '../workspace/access';
import { shownPath, versionLines } from '../workspace/paths';
import { excerptOfFile } from '../workspace/reader';
import type { Content } from './content';

export async function gather(source: AtUri): Promise<Content> {
  const uri = parseUri(source.uri);
  const excerpt = await excerptOfFile(uri);
  const version = versionLines(uri);
  const gives = version.length === 0 ? fileAt(uri) : undefined;
  const header = [`File: ${shownPath(uri)}`, ...version];
  return { sections: [{ ...excerpt, header, gives }], sent: { isNamed: true } };
}
