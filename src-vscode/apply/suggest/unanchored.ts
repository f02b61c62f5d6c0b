// A segment of which the file has no line. Only what it is, or the block's own start or end, can say where it goes.
import { endOfStatement, isMethodHeader, outermost, type Definition } from '../../text/definitions';
import {
  indentOf,
  isBlank,
  isComment,
  isImport,
  quoted,
  type Span,
  type Splice,
  type Unplaced,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { mayBeRenamed, mayReplaceHidden } from './open-ends';
import type { Segment } from './segments';

const blanks = (count: number): string[] => Array<string>(count).fill('');
const insertion = (at: number, lines: string[]): Splice => ({ from: at, to: at, lines });

function blanksAbove(file: FileLines, line: number): number {
  let at = line;
  while (at > 0 && isBlank(file.at(at - 1))) at--;
  return line - at;
}

/** After the imports that head the file. */
export function placeImports(file: FileLines, lines: string[]): Splice | undefined {
  const end = file.definitions[0]?.line ?? file.lines.length;
  const last = file.lines.slice(0, end).findLastIndex(isImport);
  // The same names from another module may be meant in place of the old ones.
  const boundBy = (line: string): string | undefined =>
    /^(?:import|const) (.+) (?:from|=) /.exec(line.slice(0, 400))?.[1];
  const bound = new Set(
    file.lines
      .slice(0, last + 1)
      .map(boundBy)
      .filter(Boolean),
  );
  if (lines.some((line) => bound.has(boundBy(line)))) return undefined;
  if (last >= 0) return insertion(endOfStatement(file.lines, last), lines);
  // A `#!` line, a licence or a docstring has to stay first.
  return isComment(file.at(0)) || /^(?:#!|['"<]|package\b)/.test(file.at(0))
    ? undefined
    : insertion(0, [...lines, '']);
}

/** The definitions of the window that a new one at this depth would stand among. None when they are in several classes. */
function siblingsIn(file: FileLines, window: Span, indent: string): Definition[] {
  const within = file.definitionsWithin(window);
  const siblings = outermost(within.filter((other) => other.indent === indent));
  const [first, last] = [siblings[0]?.line ?? 0, siblings.at(-1)?.line ?? 0];
  return within.some(
    (other) => other.indent.length < indent.length && other.line > first && other.line < last,
  )
    ? []
    : siblings;
}

function placeDefinitions(file: FileLines, segment: Segment, window: Span): Splice | undefined {
  const { lines, above, below } = segment;
  // A method that the reply shows without its class's indentation is no function of the file.
  if (lines.some(isMethodHeader)) return undefined;
  const indent = indentOf(lines[0] ?? '');
  const siblings = siblingsIn(file, window, indent);
  const [first, last] = [siblings[0], siblings.at(-1)];
  if (!first || !last)
    return indent === '' && below === undefined && above !== undefined
      ? insertion(window.to, [...blanks(segment.blanksBefore || 1), ...lines])
      : undefined;
  const gap = blanks(Math.max(blanksAbove(file, last.from), 1));
  if (below === undefined)
    return mayBeRenamed(file, segment, { from: last.to, to: last.to })
      ? undefined
      : insertion(last.to, [...gap, ...lines]);
  return above === undefined && !mayBeRenamed(file, segment, { from: first.from, to: first.from })
    ? insertion(first.from, [...lines, ...gap])
    : undefined;
}

function spliceFor(file: FileLines, segment: Segment, window: Span): Splice | undefined {
  const { lines, above, below } = segment;
  if (above === undefined && lines.every((line) => isBlank(line) || isImport(line)))
    return placeImports(file, lines);
  if (segment.isOnlyDefinitions) return placeDefinitions(file, segment, window);
  if ((above === undefined) === (below === undefined) || indentOf(lines[0] ?? '') !== '') return undefined;
  const at = below === undefined ? file.lines.length : 0;
  if (mayReplaceHidden(file, lines, at, at === 0 ? 1 : -1, window)) return undefined;
  return insertion(
    at,
    at === 0 ? [...lines, ...blanks(segment.blanksAfter)] : [...blanks(segment.blanksBefore), ...lines],
  );
}

export function placeUnanchored(file: FileLines, segment: Segment, window: Span): Splice | Unplaced {
  return (
    spliceFor(file, segment, window) ?? {
      reason: `nothing shows where ${quoted(segment.lines)} goes. It needs lines of the file around it.`,
    }
  );
}
