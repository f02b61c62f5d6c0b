import type { AtUri } from '../../src-shared/params';
import { parseUri } from '../workspace/access';
import { excerptOfFile } from '../workspace/excerpt';
import { versionLines } from '../workspace/origin';
import { shownPath } from '../workspace/paths';
import type { Content } from './common/content';

export async function gather(source: AtUri): Promise<Content> {
  const uri = parseUri(source.uri);
  const excerpt = await excerptOfFile(uri);
  return { sections: [{ ...excerpt, header: [`File: ${shownPath(uri)}`, ...versionLines(uri)] }] };
}
