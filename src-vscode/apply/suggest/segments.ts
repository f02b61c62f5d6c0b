// Cuts a block into segments: the stretches that follow each other in the file with nothing left out between them.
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
  indentOf,
  isBlank,
  isCloser,
  isTrivial,
  keyOf,
  withoutStrings,
  type Span,
} from '../../text/lines';
import { lastSentenceOf, namesIn } from '../parse/wording';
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
  // `[`, a placeholder, a new item and `]`: that line alone would fit the end of any list.
  const isAllNew =
    !isTrivial(lines[0] ?? '') &&
    lines.every((line) => isTrivial(line) || isCloser(line) || !file.holds(line));
  const areNewMembers = areMembers && members.every(({ name }) => file.definitionsOf(name).length === 0);
  const endsBlock = lines.slice(closerAt).every((line) => isBlank(line) || isCloser(line));
  return [isAllNew || (areNewMembers && endsBlock) ? { ...segment, body } : segment];
}

/** The index of the segment's line that closes `body`, if it leaves the body that way. */
function closerOf({ lines }: Segment, body: Body | undefined): number | undefined {
  if (!body || body.to <= body.from) return undefined;
  const at = lines.findIndex((line) => !isBlank(line) && indentOf(line).length <= body.depth);
  const closer = lines[at] ?? '';
  return isCloser(closer) && indentOf(closer).length === body.depth ? at : undefined;
}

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
