// Cuts a block into segments: the stretches that follow each other in the file with nothing left out between them.
import { areOnlyDefinitions, definitionsIn, nameDefinedBy, type Definition } from '../../text/definitions';
import {
  bracketsLeftOpen,
  indentOf,
  isBlank,
  isCloser,
  isTrivial,
  keyOf,
  withoutStrings,
  type Span,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { isPlaceholder } from '../place/placeholders';

export interface Segment {
  /** The first and the last are not blank. */
  lines: string[];
  definitions: Definition[];
  isOnlyDefinitions: boolean;
  blanksBefore: number;
  blanksAfter: number;
  /** The placeholders on either side, where the reply has one. */
  above?: string;
  below?: string;
  /** The block starts with it, or ends with it. */
  isFirst: boolean;
  isLast: boolean;
  /** The placeholder above it is the whole body of a function, which its first line closes. */
  closesBody?: boolean;
  /** Where in the file it has to start, when it closes a statement that the block opened. */
  body?: Span;
  /** Whether the block's placeholders are as deep as the code that they stand for. Absent when it does not show. */
  indentsPlaceholders?: boolean;
}

const MOST_NAMESAKES = 200;

/** None for lines that are all blank. */
export function segmentOf(
  lines: string[],
  sides: Omit<Segment, 'lines' | 'definitions' | 'isOnlyDefinitions' | 'blanksBefore' | 'blanksAfter'>,
): Segment[] {
  const first = lines.findIndex((line) => !isBlank(line));
  const end = lines.findLastIndex((line) => !isBlank(line)) + 1;
  if (first < 0) return [];
  const own = lines.slice(first, end);
  const definitions = definitionsIn(own);
  const shape = { definitions, isOnlyDefinitions: areOnlyDefinitions(own, definitions) };
  return [{ ...sides, ...shape, lines: own, blanksBefore: first, blanksAfter: lines.length - end }];
}

export function cutAtPlaceholders(file: FileLines, lines: string[]): Segment[] {
  const cuts = lines.flatMap((_, at) => (isPlaceholder(file, lines, at) ? [at] : []));
  const isIndented = (at: number): boolean => indentOf(lines[at] ?? '') !== '';
  const hasOneAtMargin = cuts.some(
    (at) => !isIndented(at) && (isIndented(at + 1) || isCloser(lines[at + 1] ?? '')),
  );
  const indentsPlaceholders = cuts.some(isIndented) || (hasOneAtMargin ? false : undefined);
  return [-1, ...cuts].flatMap((cut, nth) => {
    const next = cuts[nth] ?? lines.length;
    const [header = '', , closer = ''] = lines.slice(Math.max(cut - 1, 0), cut + 2);
    const closesBody =
      nameDefinedBy(header) !== undefined && isCloser(closer) && indentOf(closer) === indentOf(header);
    const sides = { above: lines[cut], below: lines[next], isFirst: nth === 0, isLast: nth === cuts.length };
    return segmentOf(lines.slice(cut + 1, next), { ...sides, closesBody, indentsPlaceholders });
  });
}

/** The file's definition of the same name and depth, if it has just one. Overloads are told by their first lines. */
export function namesakeOf(file: FileLines, shown: Definition, window?: Span): Definition | undefined {
  const all = file.definitionsOf(shown.name);
  if (all.length > MOST_NAMESAKES) return undefined;
  const named = all.filter(
    ({ indent, line }) => indent === shown.indent && (!window || (line >= window.from && line < window.to)),
  );
  const [only, another] = named.length > 1 ? named.filter(({ header }) => header === shown.header) : named;
  return another ? undefined : only;
}

/** Whether a function that nothing closes, as in Python, is shown to its end. */
export function isShownWhole({ lines, below }: Segment, definition: Definition): boolean {
  const own = lines.slice(definition.line, definition.to);
  const last = own.at(-1) ?? '';
  if (bracketsLeftOpen(own) !== 0 && bracketsLeftOpen(withoutStrings(own)) !== 0) return false;
  if (definition.to < lines.length || below === undefined) return true;
  if (isCloser(last) && indentOf(last) === definition.indent) return !last.endsWith(':');
  return own.length > 1 && indentOf(below).length <= definition.indent.length;
}

/** Whether the block has one of the file's functions: by its name, or with a new name by most of its lines. */
export function shownIn(
  file: FileLines,
  lines: string[],
  definitions: Definition[],
): (own: Definition) => boolean {
  const keys = new Set(lines.map(keyOf));
  const names = new Set(definitions.map(({ name }) => name));
  const hasNewName = [...names].some((name) => file.definitionsOf(name).length === 0);
  return ({ name, line, to }) => {
    if (names.has(name) || !hasNewName) return names.has(name);
    const body = file.keys.slice(line + 1, to).filter((key) => !isTrivial(key));
    return body.filter((key) => keys.has(key)).length * 2 > body.length;
  };
}
