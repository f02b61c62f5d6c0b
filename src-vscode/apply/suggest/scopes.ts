// What the functions and classes that a block shows say about the order and the places of its segments.
import { areOnlyDefinitions, isClassHeader, type Definition } from '../../text/definitions';
import { indentOf, isBlank, isCloser, type Span } from '../../text/lines';
import { lastSentenceOf, namesIn } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { namesakeOf, type Segment } from './segments';

/** Whole functions are known by their names, so they may come in any order. */
export function inFileOrder(file: FileLines, segments: Segment[]): Segment[] {
  const placeOf = ({ definitions, isOnlyDefinitions }: Segment): number | undefined =>
    isOnlyDefinitions ? definitions.map((shown) => namesakeOf(file, shown)).find(Boolean)?.line : undefined;
  const places = segments.map(placeOf);
  const named = segments
    .map((segment, at) => ({ segment, place: places[at] ?? -1 }))
    .filter(({ place }) => place >= 0);
  named.sort((a, b) => a.place - b.place).reverse();
  return segments.map((segment, at) =>
    places[at] === undefined ? segment : (named.pop()?.segment ?? segment),
  );
}

/** `Update Cart.total:`, for methods whose names other classes have too. */
function classNamedIn(file: FileLines, segments: Segment[], intro: string): Span | undefined {
  const isUnclear = ({ isOnlyDefinitions, definitions: [first] }: Segment): boolean =>
    isOnlyDefinitions && !!first?.indent && file.definitionsOf(first.name).length > 1;
  if (!segments.every(isUnclear)) return undefined;
  const words = namesIn(lastSentenceOf(intro));
  const [only, another] = file.definitions.filter(
    ({ name, header }) => words.has(name) && isClassHeader(header),
  );
  return only && !another ? { from: only.line + 1, to: only.to } : undefined;
}

/** Methods, with or without the last line of their class, lie in the class that the block opened above them. */
export function windowsOf(file: FileLines, segments: Segment[], intro: string): Span[] {
  const anywhere = classNamedIn(file, segments, intro) ?? { from: 0, to: file.lines.length };
  let open: Definition[] = [];
  return segments.map(({ lines, definitions, above }) => {
    const [first = ''] = lines;
    const depth = Math.min(
      indentOf(first).length + Number(isCloser(first)),
      above === undefined ? Infinity : indentOf(above).length,
    );
    open = open.filter(({ indent }) => indent.length < depth);
    const around = open.at(-1);
    const members = lines.slice(
      0,
      lines.findLastIndex((line) => !isBlank(line) && indentOf(line).length >= indentOf(first).length) + 1,
    );
    const isMembers = around && (areOnlyDefinitions(members) || lines.every(isCloser));

    const shallowest = lines.reduce(
      (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line).length)),
      Infinity,
    );
    const last = lines.at(-1) ?? '';
    const opened = definitions.filter(
      ({ to, indent }) => to === lines.length && !(isCloser(last) && indentOf(last) === indent),
    );
    const classes = opened
      .flatMap((shown) => namesakeOf(file, shown) ?? [])
      .filter(({ line, to }) => file.definitionsWithin({ from: line + 1, to }).length > 0);
    open = [...open.filter(({ indent }) => indent.length < shallowest), ...classes];
    return isMembers ? { from: around.line + 1, to: around.to } : anywhere;
  });
}
