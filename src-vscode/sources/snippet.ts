import type { SourceOf } from '../../src-shared/source-kinds';
import { parseUri } from '../workspace/access';
import { excerptOfLines } from '../workspace/excerpt';
import { shownPath } from '../workspace/paths';
import type { Content } from './content';

export async function gather(source: SourceOf<'snippet'>): Promise<Content> {
  const { excerpt, endLine } = await excerptOfLines(source);
  const header = [`File: ${shownPath(parseUri(source.uri))}`, `lines: ${source.startLine}-${endLine}`];
  return { sections: [{ ...excerpt, header }], source: { ...source, endLine } };
}
