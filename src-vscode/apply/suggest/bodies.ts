// A block may open a class or a list, leave its inside to a placeholder, and close it in a later segment.
import { areOnlyDefinitions, endOfStatement, outermost, type Definition } from '../../text/definitions';
import { indentOf, isBlank, isCloser, isTrivial, type Span } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { namesakeOf, segmentOf, type Segment } from './segments';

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
