// A block that quotes the file, followed by one with the new form of those lines.
import { bracketsLeftOpen, hasWords, keyOf, type Span } from '../../text/lines';
import { findLines, type FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { likenessToPlaceholder } from '../place/placeholders';
import { areImports } from './additions';
import { likenessOf, shareIn, wordsOf } from './likeness';
import { isVersionOf } from './versions';

/** Where the file has these lines, if that is in one place. */
export function spanQuotedBy(file: FileLines, quote: string[]): Span | undefined {
  const from = quote.some(hasWords) ? theOnly(findLines(file, quote).starts) : undefined;
  return from === undefined ? undefined : { from, to: from + quote.length };
}

/** `x = max(0, x - n)` is a new form of `x -= n`, and `import os` none of `import math`. */
export const isNewForm = (lines: string[], old: string[]): boolean =>
  old.length === 1 && lines.length === 1
    ? isVersionOf(lines[0]?.trim() ?? '', old[0]?.trim() ?? '') === 'yes'
    : shareIn(wordsOf(old), wordsOf(lines)) >= 0.7 || likenessOf(lines, old) >= 0.5;

/** Not if `lines` show more of the file than was quoted, since they then have their own ties. */
export function replacesJust(file: FileLines, lines: string[], { from, to }: Span): boolean {
  const old = file.lines.slice(from, to);
  const keys = new Set(old.map(keyOf));
  // A line from afar may be copied into the new form, but a block of nothing else is one more quotation.
  const reach = file.holdsAll(lines) ? file.lines.length : lines.length;
  const isNear = (at = Infinity): boolean => at >= from - reach && at < to + reach;
  const showsMore = (line: string): boolean =>
    !!likenessToPlaceholder(line) ||
    (hasWords(line) && isNear(theOnly(file.placesOf(line))) && !keys.has(keyOf(line)));
  const isAlike = areImports(lines) === areImports(old) && bracketsLeftOpen(lines) === bracketsLeftOpen(old);
  // Below one of many `<div class="row">`, a longer run of them may be more rows.
  const mayBeSiblings = lines.length > old.length && file.placesOf(lines[0] ?? '').length > 2;
  return isAlike && !mayBeSiblings && isNewForm(lines, old) && !lines.some(showsMore);
}
