// Reads a block that has no marks of an edit. Whether it is one, and for which lines, only its file can show.
import { isPlain } from '../../../src-shared/requests';
import { hasText, isBlank } from '../../text/lines';
import type { CodeBlock } from './code-blocks';
import { labelled, type Code, type Edit, type Naming } from './edit-forms';
import { fitsLanguage, isProseFile, labelsInComment } from './file-names';

const MAX_LINE_CHARS = 600;

/** Where a comment that names the file would stand: first, or below a line that has to be first. */
const placeOfPathIn = ([first = '']: string[]): number => Number(/^(?:#!|<\?\w)/.test(first));

/** Some models put backslashes before the fences inside a document. */
const withFencesUnescaped = (line: string): string =>
  line.replace(/^(\s*)(?:\\`){3}|^(\s*)\\`{3}/, '$1$2```');

/** `12 | ` before each line, as a file is shown in some tools. */
function withoutNumbers(lines: string[]): string[] {
  const numbers = lines.filter(hasText).map((line) => Number(/^\s*(\d+) ?\|/.exec(line)?.[1]));
  const areNumbered = numbers.every((number, at) => number > (numbers[at - 1] ?? 0));
  return areNumbered ? lines.map((line) => line.replace(/^\s*\d+ ?\| ?/, '')) : lines;
}

/** One run of lines for each file, where a block that starts with `// src/a.ts` goes on with `// src/b.ts`. */
function cutAtPathComments({ lines, language, path }: CodeBlock): string[][] {
  const [first = ''] = lines;
  const [firstPath] = labelsInComment(first);
  // In a document or a list of files, a line that names a file is part of the text.
  if (!firstPath || path || isPlain(language) || isProseFile(firstPath)) return [lines];
  const startsFile = (line: string, at: number): boolean =>
    isBlank(lines[at - 1] ?? '') && line.startsWith(first.slice(0, 2)) && labelsInComment(line).length > 0;
  const starts = lines.flatMap((line, at) => (startsFile(line, at) ? [at] : []));
  return starts.map((start, nth) => lines.slice(start, starts[nth + 1]));
}

/** The words that look like code's: in backticks, after a dot, or with a capital or `_`. `Cart.java` names no class. */
const namesIn = (sentence = ''): string[] =>
  sentence
    .slice(-MAX_LINE_CHARS)
    .match(/(?<![\w/])(?:(?<=[`.])|(?=\w*[A-Z_]))\w+(?!\w|\.(?:java|kt|cs|php|[jt]sx?|swift)\b)/g) ?? [];

/** `follows` is the code of the block before it. */
export function plainEdits(block: CodeBlock, above: Naming, follows?: string[]): Edit[] {
  const { language, path } = block;
  const names = namesIn(block.prose.findLast(hasText));
  return cutAtPathComments(block).map((written) => {
    const lines = withoutNumbers(written).map(withFencesUnescaped);
    const at = placeOfPathIn(lines);
    const text = lines[at] ?? '';
    // Where the fence names another file, a first line `# a.txt` is that file's own comment or heading.
    const commented = labelsInComment(text).filter(
      (own) => !path || path.endsWith(own) || own.endsWith(path),
    );
    const code: Code =
      commented.length > 0
        ? { lines: lines.toSpliced(at, 1), language, follows, names, pathComment: { text, at } }
        : { lines, language, follows, names };
    let naming = path ? labelled(path) : above;
    if (!path && commented.length > 0) naming = { paths: commented, namedBy: 'label' };
    const paths = naming.paths.filter((other) => fitsLanguage(other, language));
    return {
      operation: { form: 'code', code },
      paths,
      namedBy: paths.length > 0 ? naming.namedBy : 'earlier',
    };
  });
}
