// Writes out what a block takes for granted, so that its lines can be matched with the file's.
import {
  definitionsIn,
  endOfStatement,
  isClassHeader,
  isMethodHeader,
  outermost,
} from '../../text/definitions';
import { indentOf, isBlank, isCloser, isComment, isTrivial, keyOf } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { likenessToPlaceholder, PLACEHOLDER } from '../place/placeholders';
import { namesakeOf, shownIn } from './segments';

const MAX_LINE_CHARS = 200;

/** `total() { ... }` and `"scripts": { ... },` as three lines, and `def total(): ...` as two. */
function withBodiesOpened(file: FileLines, lines: string[]): string[] {
  return lines.flatMap((line) => {
    if (line.length > MAX_LINE_CHARS || !/\.{3}|…|\/\*|#/.test(line) || isComment(line) || file.holds(line))
      return [line];
    const indent = indentOf(line);
    const [, head, body = '', tail] =
      /^(.*[{[(])\s*((?:\.{3}|…|\/\*).*?)\s*([}\])][,;)]*)$/.exec(line) ??
      /^(\s*(?:async )?(?:def|class) .*?:)\s+((?:\.{3}|#).*)$/.exec(line) ??
      [];
    const likeness = likenessToPlaceholder(body.replace(/^\.{3}\s+#/, '#'));
    if (!head || !likeness || ((likeness === 'dots' || head.endsWith('(')) && !file.holds(head)))
      return [line];
    return [head, `${indent}    ${PLACEHOLDER}`, ...(tail ? [indent + tail] : [])];
  });
}

/** Models start a PHP block with `<?php` even when it holds one method. */
function withoutPhpTag(lines: string[]): string[] {
  const start = lines.findIndex((line, at) => at > 0 && !isBlank(line));
  const code = lines.slice(start).find((line) => !isComment(line)) ?? '';
  return lines[0] === '<?php' && isMethodHeader(code.trim()) ? lines.slice(start) : lines;
}

/** `"scripts": { … }` on its own lacks the comma that follows it in the file. */
function withLastComma(file: FileLines, lines: string[]): string[] {
  const [first = '', last = ''] = [lines[0], lines.at(-1)];
  const [start, another] = file.placesOf(first);
  if (start === undefined || another !== undefined || isTrivial(first) || !isCloser(last)) return lines;
  const isOneStatement = endOfStatement(lines, 0) === lines.length;
  const ownLast = file.keys[endOfStatement(file.lines, start) - 1];
  return isOneStatement && ownLast === `${keyOf(last)},` ? lines.with(-1, `${last},`) : lines;
}

/** A class that shows only new methods keeps its old ones. */
function withOldMembersKept(file: FileLines, lines: string[]): string[] {
  const definitions = definitionsIn(lines);
  const [shown, member] = definitions;
  if (!shown || !member || outermost(definitions).length > 1 || !isClassHeader(lines[shown.line] ?? ''))
    return lines;
  const own = namesakeOf(file, shown);
  const members = own ? file.definitionsWithin({ from: own.line + 1, to: own.to }) : [];
  const head = lines.slice(shown.line + 1, member.from);
  const isOnlyNew = members.length > 0 && !members.some(shownIn(file, lines, definitions));
  if (!isOnlyNew || !head.every(isTrivial) || lines.some(likenessToPlaceholder)) return lines;
  return lines.toSpliced(member.from, 0, member.indent + PLACEHOLDER, '');
}

export function writtenOut(file: FileLines, lines: string[]): string[] {
  const opened = withBodiesOpened(file, withoutPhpTag(lines));
  return withOldMembersKept(file, withLastComma(file, opened));
}
