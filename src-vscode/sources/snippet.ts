import type { SourceOf } from '../../src-shared/source-kinds';
import { endOfLine } from '../../src-shared/text';
import { fileAt } from '../changes/current-files';
import { parseUri } from '../workspace/access';
import { shownPath, versionLines } from '../workspace/paths';
import { excerptOfLines } from '../workspace/reader';
import type { Content, RawSection } from './content';

/** `endLine` is less than was asked for when the file ends sooner. */
export async function sectionOfLines(
  source: SourceOf<'snippet'>,
): Promise<{ section: RawSection; endLine: number }> {
  const { excerpt, endLine } = await excerptOfLines(source);
  const uri = parseUri(source.uri);
  const { startLine, startColumn = 1, endColumn } = source;
  const version = versionLines(uri);
  const pickedLines = `${startLine}-${endLine}`;
  const header = [`File: ${shownPath(uri)}`, `lines: ${pickedLines}`, ...version];
  // `@changes` does not follow a part of one line, since its patch would give away the rest of that line.
  const lineEnd = endOfLine(excerpt.text, excerpt.range?.[0] ?? 0);
  const endsEarly = endColumn !== undefined && (excerpt.range?.[1] ?? 0) < lineEnd;
  const isPartOfLine = startLine === endLine && (startColumn > 1 || endsEarly);
  const lines: [number, number] = [startLine, endLine];
  const gives = version.length > 0 || isPartOfLine ? undefined : { ...fileAt(uri), lines, pickedLines };
  return { section: { ...excerpt, header, gives }, endLine };
}

export async function gather(source: SourceOf<'snippet'>): Promise<Content> {
  const { section, endLine } = await sectionOfLines(source);
  return { sections: [section], source: { ...source, endLine }, sent: { isNamed: true } };
}
