// Cuts a block into segments: runs of lines that stand together in the file, with nothing left out among them.
// This block has two, one on each side of its placeholder:
//
//     class Cart {
//       // ... existing code ...
//       total() { … }
//     }
//
// The first opens `Cart`, so the second is looked for only inside that class. The lines of the file in which a segment
// may lie are its window.
import {
  areOnlyDefinitions,
  definitionsIn,
  endOfStatement,
  isClassHeader,
  nameDefinedBy,
  outermost,
  type Definition,
} from '../../text/definitions';
import {
  bracketsLeftOpen,
  depthOf,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  isTrivial,
  keyOf,
  spanOfText,
  withoutStrings,
  type Span,
} from '../../text/lines';
import { lastSentenceOf, namesIn } from '../parse/sentences';
import type { FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { isPlaceholder } from '../place/placeholders';

export interface Segment {
  /** The first and the last are not blank. */
  lines: string[];
  definitions: Definition[];
  isOnlyDefinitions: boolean;
  /** How many blank lines the block has on either side of it. */
  blanksBefore: number;
  blanksAfter: number;
  /** The placeholders on either side, where the reply has one. */
  above?: string;
  below?: string;
  /** The block starts with it, or ends with it. */
  isFirst: boolean;
  isLast: boolean;
  /** It starts with the `}` of a function whose whole body is the placeholder above. */
  closesBody?: boolean;
  /** If it closes a class or a list that an earlier segment opened, the inside of that one in the file. */
  body?: Span;
  /** Whether the block's placeholders are as deep as the code that they stand for. Absent when it does not show. */
  indentsPlaceholders?: boolean;
}

const MOST_NAMESAKES = 200;

/** A list of the one segment with these lines, or an empty list if they are all blank. */
export function segmentOf(
  lines: string[],
  sides: Omit<Segment, 'lines' | 'definitions' | 'isOnlyDefinitions' | 'blanksBefore' | 'blanksAfter'>,
): Segment[] {
  const { from, to } = spanOfText(lines);
  if (to === 0) return [];
  const own = lines.slice(from, to);
  const definitions = definitionsIn(own);
  const shape = { definitions, isOnlyDefinitions: areOnlyDefinitions(own, definitions) };
  return [{ ...sides, ...shape, lines: own, blanksBefore: from, blanksAfter: lines.length - to }];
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
  return theOnly(named.length > 1 ? named.filter(({ header }) => header === shown.header) : named);
}

/** Whether the segment shows a function to its end. In Python only the depth of the placeholder below tells. */
export function isShownWhole({ lines, below }: Segment, definition: Definition): boolean {
  const own = lines.slice(definition.line, definition.to);
  const last = own.at(-1) ?? '';
  if (bracketsLeftOpen(own) !== 0 && bracketsLeftOpen(withoutStrings(own)) !== 0) return false;
  if (definition.to < lines.length || below === undefined) return true;
  if (isCloser(last) && indentOf(last) === definition.indent) return !last.endsWith(':');
  return own.length > 1 && depthOf(below) <= definition.indent.length;
}

/** Gives a test of whether the block has one of the file's functions: by name, or renamed with most of its lines. */
export function shownIn(
  file: FileLines,
  lines: string[],
  definitions: Definition[],
): (own: Definition) => boolean {
  const keys = new Set(lines.map(keyOf));
  const names = new Set(definitions.map(({ name }) => name));
  const hasNewName = [...names].some((name) => !file.defines(name));
  return ({ name, line, to }) => {
    if (names.has(name) || !hasNewName) return names.has(name);
    const body = file.keys.slice(line + 1, to).filter(hasWords);
    return body.filter((key) => keys.has(key)).length * 2 > body.length;
  };
}

/** The inside of a statement of the file that the block has opened, with its closing line. */
interface Body extends Span {
  depth: number;
}

/** The statements that are open after a segment, outermost first. The span is empty if the file has no clear match. */
function openAfter(file: FileLines, { lines, definitions }: Segment, before: Body[]): Body[] {
  const lastDepth = depthOf(lines.at(-1) ?? '');
  const opened: Body[] = [];
  // From the last line upwards, each line that is less deep than all after it has yet to be closed.
  let depth = Infinity;
  for (let at = lines.length - 1; at >= 0; at--) {
    const line = lines[at] ?? '';
    const ownDepth = depthOf(line);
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

function cutBeforeCloser(
  { lines, above, below, isFirst, isLast }: Segment,
  body: Body,
  closerAt: number,
): Segment[] {
  const closers = segmentOf(lines.slice(closerAt), { below, isFirst: false, isLast });
  return [
    ...segmentOf(lines.slice(0, closerAt), { above, isFirst, isLast: false }),
    ...closers.map((rest) => ({ ...rest, body })),
  ];
}

/** The segment, which starts in `body` and closes it with its line `closerAt`. */
function closing(file: FileLines, segment: Segment, body: Body, closerAt: number): Segment[] {
  const { lines, definitions } = segment;
  const inside = lines.slice(0, closerAt);
  const members = outermost(definitions).filter(({ line }) => line < closerAt);
  const isOld = ({ name }: Definition): boolean =>
    file.definitionsOf(name).some(({ line }) => line >= body.from && line < body.to);
  const areMembers = areOnlyDefinitions(inside);
  // `class Cart {`, a placeholder, one old method and `}`: the methods after that one stay too.
  if (areMembers && members.some(isOld)) return cutBeforeCloser(segment, body, closerAt);
  // `[`, a placeholder, a new item and `]`: without its body, the `]` would fit the end of any list.
  const isAllNew =
    !isTrivial(lines[0] ?? '') &&
    lines.every((line) => isTrivial(line) || isCloser(line) || !file.holds(line));
  const areNewMembers = areMembers && members.every(({ name }) => !file.defines(name));
  const endsBlock = lines.slice(closerAt).every((line) => isBlank(line) || isCloser(line));
  return [isAllNew || (areNewMembers && endsBlock) ? { ...segment, body } : segment];
}

/** The index of the segment's line that closes `body`, if it leaves the body that way. */
function closerOf({ lines }: Segment, body: Body | undefined): number | undefined {
  if (!body || body.to <= body.from) return undefined;
  const at = lines.findIndex((line) => !isBlank(line) && depthOf(line) <= body.depth);
  const closer = lines[at] ?? '';
  return isCloser(closer) && depthOf(closer) === body.depth ? at : undefined;
}

/**
 * A block may open a class or a list, leave its inside to a placeholder, and close it in a later segment. This gives
 * that segment its `body`, or cuts the closing line off as a segment that has it.
 */
export function withBodies(file: FileLines, segments: Segment[]): Segment[] {
  let open: Body[] = [];
  return segments.flatMap((segment, at) => {
    const [outer, body] = [open.at(-2), open.at(-1)];
    if (at < segments.length - 1) open = openAfter(file, segment, open);
    const closerAt = closerOf(segment, body);
    if (!body || closerAt === undefined) return segment;
    // A method's last line and then its class's, with the methods between them left out.
    const isMethod = file.definitionsWithin({ from: body.from - 1, to: body.from }).length > 0;
    const endsClassToo =
      outer && isMethod && closerOf(segment, outer) === closerAt + 1 && outer.to > body.to + 1;
    if (!endsClassToo) return closing(file, segment, body, closerAt);
    const [method = segment, ...rest] = cutBeforeCloser(segment, outer, closerAt + 1);
    return [...closing(file, method, body, closerAt), ...rest];
  });
}

/** Sorts the segments that are whole functions as the file has them. Their names place them, whatever their order. */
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

/** The inside of the class in `Update Cart.total:`, where other classes have a `total` too. */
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

/** Each segment's window. For methods, that is the class that an earlier segment opened, and else the whole file. */
export function windowsOf(file: FileLines, segments: Segment[], intro: string): Span[] {
  const anywhere = classNamedIn(file, segments, intro) ?? { from: 0, to: file.lines.length };
  let open: Definition[] = [];
  return segments.map(({ lines, definitions, above }) => {
    const [first = ''] = lines;
    const depth = Math.min(
      depthOf(first) + Number(isCloser(first)),
      above === undefined ? Infinity : depthOf(above),
    );
    open = open.filter(({ indent }) => indent.length < depth);
    const around = open.at(-1);
    // The class's own `}` may follow its last member.
    const lastOfMembers = lines.findLastIndex((line) => hasText(line) && depthOf(line) >= depthOf(first));
    const isMembers =
      around && (areOnlyDefinitions(lines.slice(0, lastOfMembers + 1)) || lines.every(isCloser));

    const shallowest = lines
      .filter(hasText)
      .reduce((least, line) => Math.min(least, depthOf(line)), Infinity);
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
