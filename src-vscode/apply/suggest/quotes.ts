// Code that quotes the file, followed by the new form of those lines.
import {
  bracketsLeftOpen,
  depthOf,
  hasWords,
  isBlank,
  isComment,
  keyOf,
  withoutBlankEnds,
  withoutRemark,
  type Span,
} from '../../text/lines';
import type { Code } from '../parse/edit-forms';
import type { FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { likenessToPlaceholder } from '../place/placeholders';
import { areImports } from './additions';
import { isNewForm, likenessOf } from './likeness';

/** One block may hold both, each below a comment such as `// Before`. The quotation may be cut short. */
export function oldAndNewIn(file: FileLines, all: string[]): Pick<Code, 'follows' | 'lines'> | undefined {
  const isLabel = (line: string): boolean =>
    isComment(line) &&
    depthOf(line) === depthOf(all[0] ?? '') &&
    !likenessToPlaceholder(line) &&
    !file.holds(line);
  const [first, second, third] = all.flatMap((line, at) => (isLabel(line) ? at : []));
  if (first !== 0 || second === undefined || third !== undefined) return undefined;
  const [follows, lines] = [withoutBlankEnds(all.slice(1, second)), all.slice(second + 1)];
  const isQuoted = (line: string): boolean =>
    isBlank(line) || !!likenessToPlaceholder(line) || file.holds(withoutRemark(line));
  return follows.every(isQuoted) && likenessOf(follows, lines) >= 0.3 ? { follows, lines } : undefined;
}

/** Whether `lines` are the new form of a quotation. Not if they show more of the file, and so have their own ties. */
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
