import type { SourceOf } from '../../src-shared/source-kinds';
import { parseUri } from '../workspace/access';
import { excerptOfLines } from '../workspace/excerpt';
import { versionLines } from '../workspace/origin';
import { shownPath } from '../workspace/paths';
import type { Content } from './common/content';

export async function gather(source: SourceOf<'snippet'>): Promise<Content> {
  const { excerpt, endLine } = await excerptOfLines(source);
  const uri = parseUri(source.uri);
  const header = [`File: ${shownPath(uri)}`, `lines: ${source.startLine}-${endLine}`, ...versionLines(uri)];
  return { sections: [{ ...excerpt, header }], source: { ...source, endLine } };
}
