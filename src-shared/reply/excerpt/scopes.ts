// What the functions and classes that a block shows say about the order and the places of its segments.
import type { FileLines } from '../place/file-lines';
import { indentOf, isCloser, isTrivial, type Span } from '../place/lines';
import { areOnlyDefinitions, endOfStatement, type Definition } from '../place/outline';
import { isBlank } from '../read/edit';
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

/** Methods, with or without the last line of their class, lie in the class that the block opened above them. */
export function windowsOf(file: FileLines, segments: Segment[]): Span[] {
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
    return isMembers ? { from: around.line + 1, to: around.to } : { from: 0, to: file.lines.length };
  });
}

/** The inside of a statement of the file that the block has opened, with its closing line. */
interface Body extends Span {
  depth: number;
}

/** The statements that are open after a segment, outermost first. One that the file does not have once is unknown. */
function openAfter(file: FileLines, { lines, definitions }: Segment, before: Body[]): Body[] {
  const lastDepth = indentOf(lines.at(-1) ?? '').length;
  const opened: Body[] = [];
  // From the last line upwards, each line that is less deep than all after it has yet to be closed.
  let depth = Infinity;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at] ?? '';
    const ownDepth = indentOf(line).length;
    if (isBlank(line) || ownDepth >= depth) continue;
    depth = ownDepth;
    if (!/[{[(]$|^\s*<\w[^/]*>$/.test(line) && ownDepth === lastDepth) continue;
    const shown = definitions.find((other) => other.line === at);
    const [only, another] = file.placesAsDeep(line);
    const start = another === undefined ? (only ?? (shown && namesakeOf(file, shown)?.line)) : undefined;
    const span =
      start === undefined ? { from: 0, to: 0 } : { from: start + 1, to: endOfStatement(file.lines, start) };
    opened.unshift({ ...span, depth });
  }
  return [...before.filter((body) => body.depth < depth), ...opened];
}

/**
 * For `[`, a placeholder, a new item and `]`: the body that such a segment starts in. The file has no line of it but
 * the closing ones, which alone would fit the end of any list.
 */
export function bodiesOf(file: FileLines, segments: Segment[]): (Span | undefined)[] {
  const closesOnly = ({ lines }: Segment): boolean =>
    !isTrivial(lines[0] ?? '') &&
    lines.some(isCloser) &&
    lines.every((line) => isTrivial(line) || isCloser(line) || !file.holds(line));
  if (!segments.slice(1).some(closesOnly)) return [];
  let open: Body[] = [];
  return segments.map((segment) => {
    const body = open.at(-1);
    open = openAfter(file, segment, open);
    const closer = segment.lines.find(
      (line) => !isBlank(line) && indentOf(line).length <= (body?.depth ?? -1),
    );
    const closesIt = closer !== undefined && isCloser(closer) && indentOf(closer).length === body?.depth;
    return closesIt && body.to > body.from && closesOnly(segment) ? body : undefined;
  });
}
