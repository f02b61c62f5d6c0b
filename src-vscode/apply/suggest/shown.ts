// Makes a block comparable with its file: indented as the file is, each line with its role, and known as whole or part.
import {
  definitionsIn,
  isClassHeader,
  nameDefinedBy,
  outermost,
  startOfPreamble,
  type Definition,
} from '../../text/definitions';
import {
  areBalanced,
  countText,
  depthOf,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  isCode,
  isComment,
  isImport,
  isTrivial,
  withoutBlankEnds,
  withoutStrings,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { isPlaceholder, likenessToPlaceholder, neighbourOf } from '../place/placeholders';
import { restyler, type LinePair } from '../place/restyle';
import { likenessOf, shareIn, wordsOf } from './likeness';
import { isFunction, type Outline } from './outline';

/**
 * A `remark` is a comment that the file lacks, and may be a placeholder in words that we do not know. `new` is a line
 * of a function that the file lacks, whose `return` and `}` are not to be taken for the file's.
 */
type Role = 'code' | 'blank' | 'placeholder' | 'remark' | 'new';

export interface Shown {
  lines: string[];
  roles: Role[];
  definitions: Definition[];
  /** By line: the outermost function that holds it, or whose comment it is. */
  functionAt: (Definition | undefined)[];
  isWhole: boolean;
  hasPlaceholders: boolean;
  /** The model explains its code in comments, so that one more is likely no placeholder. */
  isCommented: boolean;
  /** The lines above which the model may have skipped code with no placeholder, as between two functions. */
  seams: Set<number>;
}

const MAX_LINE_CHARS = 200;
const FEW_LINES = 3;
/** A rewrite may be far shorter than the file, though hardly by more than this. */
const LEAST_SIZE = 0.2;

/** `total() { ... }` and `"scripts": { ... },` as three lines, and `def total(): ...` as two. */
function withBodiesOpened(file: FileLines, lines: string[]): string[] {
  return lines.flatMap((line) => {
    if (line.length > MAX_LINE_CHARS || !/\.{3}|…|\/\*|#/.test(line) || isComment(line) || file.holds(line))
      return [line];
    const [, head, body = '', tail] =
      /^(.*[{[(])\s*((?:\.{3}|…|\/\*).*?)\s*([}\])][,;)]*)$/.exec(line) ??
      /^(\s*(?:async )?(?:def|class) .*?:)\s+((?:\.{3}|#).*)$/.exec(line) ??
      [];
    if (!head || !file.holds(head) || !(likenessToPlaceholder(body) || /^\/\*.*\*\/$/.test(body)))
      return [line];
    return [head, `${indentOf(line)}    // ...`, ...(tail ? [indentOf(line) + tail] : [])];
  });
}

/** The block's lines that have one counterpart in the file: the same line, or one that defines or sets the same. */
function landmarksOf(outline: Outline, lines: string[]): LinePair[] {
  const { file } = outline;
  return lines.flatMap((line, at): LinePair[] => {
    if (isTrivial(line)) return [];
    let places = file.placesOf(line);
    if (places.length === 0)
      places = outline.definitionsOf(nameDefinedBy(line, lines[at + 1])).map((own) => own.line);
    if (places.length === 0 && lines.length <= FEW_LINES) places = outline.assignmentsOf(line);
    const [first] = places;
    const areAsDeep = places
      .slice(0, FEW_LINES)
      .every((own) => indentOf(file.at(own)) === indentOf(file.at(first ?? 0)));
    return first !== undefined && places.length <= FEW_LINES && areAsDeep ? [[line, file.at(first)]] : [];
  });
}

const isAlike = ([written, own]: LinePair): boolean => indentOf(written) === indentOf(own);

/** Those of the landmarks that show how to indent. Old lines that the block has moved into a new `if` do not. */
function guidesAmong(pairs: LinePair[], lines: string[]): LinePair[] {
  const shallowest = pairs.toSorted(([a], [b]) => depthOf(a) - depthOf(b)).slice(0, 1);
  const startsKnown = pairs[0]?.[0] === lines.find(hasWords);
  const isDedented = pairs.some(([written, own]) => depthOf(written) > 0 && depthOf(written) < depthOf(own));
  const isShifted = !pairs.some(isAlike) && (pairs.length > 1 || startsKnown || isDedented);
  return isShifted ? shallowest : pairs.filter(isAlike);
}

function inStyleOf(outline: Outline, lines: string[]): string[] {
  const { file } = outline;
  const restyle = restyler(file, guidesAmong(landmarksOf(outline, lines), lines), lines);
  const restyled: string[] = [];
  let part: string[] = [];
  for (const [at, line] of lines.entries()) {
    part.push(restyle(line));
    if (at < lines.length - 1 && !likenessToPlaceholder(line)) continue;
    // Below a placeholder, a model may start from the margin again.
    const pairs = part.length < lines.length ? landmarksOf(outline, part) : [];
    const isShifted = pairs.length > 0 && !pairs.some(isAlike);
    for (const own of isShifted ? part.map(restyler(file, pairs.slice(0, 1), part)) : part)
      restyled.push(own);
    part = [];
  }
  return restyled;
}

/** The block's functions and classes, without those inside a function. */
export function membersOf(definitions: Definition[]): Definition[] {
  let end = 0;
  return definitions.filter((shown) => {
    if (shown.line < end) return false;
    if (isFunction(shown)) end = shown.to;
    return true;
  });
}

const isComplete = (lines: string[], { line, to }: Definition): boolean =>
  to > line + 1 && areBalanced(lines.slice(line, to));

/** Seams lie around each function that the block gives anew. There is none beside the last lines of another. */
function seamsIn(file: FileLines, shown: Omit<Shown, 'seams'>): Set<number> {
  const { lines, roles, definitions, hasPlaceholders } = shown;
  /** Among placeholders, a function that starts or stays as it was is there only to show what adjoins it. */
  function isContext({ from, to, header }: Definition): boolean {
    const cut = roles.slice(from, to).indexOf('placeholder');
    const start = withoutBlankEnds(lines.slice(from, cut < 0 ? to : from + cut));
    return hasPlaceholders && !isClassHeader(header) && (cut < 0 || start.length > 1) && file.holdsAll(start);
  }
  const startsAtMargin = !hasPlaceholders && /^\w/.test(lines[0] ?? '');
  const seams = new Set<number>();
  const ends = new Set<number>();
  for (const member of membersOf(definitions).filter((one) => isComplete(lines, one))) {
    const { from, to, indent } = member;
    let start = from;
    while (roles[start - 1] === 'blank') start--;
    const above = lines[start - 1] ?? '';
    const followsFragment =
      (depthOf(above) > indent.length || isCloser(above)) && !ends.has(start) && !startsAtMargin;
    const isGiven = !isContext(member);
    if (isClassHeader(above) || above.trim() === '{' || (isGiven && !followsFragment)) seams.add(from);
    if (!hasPlaceholders || isCloser(neighbourOf(lines, to - 1, 1) ?? '')) seams.add(to);
    ends.add(to);
  }
  // `web:` and then `ports:` is the way to one setting, past any others, and so is the way back out.
  const opensKey = (line = ''): boolean => /^\s*(?:\S+:(?: [{[])?|\{)$/.test(line) && file.holds(line);
  const isWay = !hasPlaceholders && opensKey(lines[0]) && opensKey(lines[1]);
  for (const [at, line] of isWay ? lines.entries() : [])
    if (opensKey(line) || isCloser(line)) seams.add(at + 1);
  return seams;
}

/** The names that are called or passed. A word of a sentence is followed by another. */
const namesUsedIn = (lines: string[]): string[] => lines.join('\n').match(/\b\w+\b(?! \w)/g) ?? [];

const areAlike = (line = '', other = ''): boolean =>
  (isImport(line) && isImport(other)) || likenessOf([line], [other]) >= 0.5;

/** Those that the file does not use itself, outside their own lines. Other files may. */
function publicAmong({ file }: Outline, definitions: Definition[]): Definition[] {
  const uses = new Map(definitions.map(({ name }) => [name, { first: Infinity, last: -1 }]));
  for (const [at, line] of file.lines.entries()) {
    for (const name of isCode(line) ? namesUsedIn([line]) : []) {
      const use = uses.get(name);
      if (use) uses.set(name, { first: Math.min(use.first, at), last: at });
    }
  }
  return definitions.filter(({ name, from, to }) => {
    const { first = from, last = from } = uses.get(name) ?? {};
    return first >= from && last < to;
  });
}

/**
 * Whether a block with no placeholder is the whole file, so that what it lacks is meant to go. Two figures tell most:
 * its `size` beside the file's, and its `cover`, the share of the file's words that it has.
 */
function isWholeFile(outline: Outline, lines: string[], definitions: Definition[]): boolean {
  const { file } = outline;
  if (countText(lines) < LEAST_SIZE * outline.textLines.between(0, file.lines.length)) return false;
  const [ownCode, code] = [file.lines.filter(isCode), lines.filter(isCode)];
  const size = code.length / Math.max(ownCode.length, 1);
  const cover = shareIn(wordsOf(ownCode), wordsOf(code));
  const names = new Set(definitions.map(({ name }) => name));
  const lacking = outline.definitions.filter(({ name }) => !names.has(name));
  const used = new Set(namesUsedIn(withoutStrings(code)));
  // A block that calls a function of the file and does not define it counts on the rest of the file.
  if (cover < 0.3 || lacking.some(({ name }) => used.has(name))) return false;
  // Other classes with other methods are another file, written after this one's example.
  const haveClasses = [lacking, definitions].every((some) =>
    some.some(({ header }) => isClassHeader(header)),
  );
  if (haveClasses && lacking.length === outline.definitions.length) return false;

  const startsAlike = areAlike(code[0], ownCode[0]);
  const endsAlike = areAlike(code.at(-1), ownCode.at(-1)) && indentOf(code.at(-1) ?? '') === '';
  if (startsAlike && endsAlike && (code.length > FEW_LINES || size >= 1)) return true;
  if (!startsAlike && file.holdsAll(lines)) return false;
  if (lacking.length === 0)
    return (cover >= 0.7 && startsAlike) || (size >= 0.8 && (cover >= 0.7 || ownCode.length > FEW_LINES));
  const needed = publicAmong(outline, lacking).length;
  if (needed === 0) return cover >= 0.5;

  const added = definitions.filter(({ name }) => !outline.defines(name)).length;
  if (size < 0.5) return false;
  // Nobody repeats a function as it is, but in a whole file. A few with nothing new may be a reply that is applied.
  const repeated = definitions.filter(
    ({ line, to, header }) => !isClassHeader(header) && file.holdsAll(lines.slice(line, to)),
  );
  const isAllOld = code.every((line) => file.holds(line));
  if (repeated.length >= (isAllOld ? FEW_LINES : 1) && cover >= 0.6) return true;
  return added > 0 && ((cover >= 0.85 && startsAlike) || (added >= needed && cover >= 0.4 && size >= 0.7));
}

export function shownOf(outline: Outline, written: string[], isProse: boolean): Shown {
  const { file } = outline;
  const lines = inStyleOf(outline, withBodiesOpened(file, written));
  const roles = lines.map((line, at): Role => {
    if (isBlank(line)) return 'blank';
    if (isPlaceholder(file, lines, at)) return 'placeholder';
    const isRemark = isProse ? line.startsWith('<!--') : isComment(line);
    return isRemark && !file.holds(line) ? 'remark' : 'code';
  });
  const definitions = isProse ? [] : definitionsIn(lines);
  const functionAt: Shown['functionAt'] = lines.map(() => undefined);
  for (const one of membersOf(definitions).filter(isFunction)) functionAt.fill(one, one.from, one.to);
  const hasPlaceholders = roles.includes('placeholder');
  const isWhole = !hasPlaceholders && isWholeFile(outline, lines, definitions);
  const explanations = roles.filter((role, at) => role === 'remark' && roles[at + 1] === 'code');
  const isCommented = explanations.length > FEW_LINES;
  const shown = { lines, roles, definitions, functionAt, isWhole, hasPlaceholders, isCommented };
  if (isWhole) return { ...shown, seams: new Set() };
  // A new `/** … */` above a new line is not the like comment of an old one.
  for (const [at, line] of lines.entries()) {
    if (lines[at - 1]?.trim() !== '*/' || file.holds(line)) continue;
    const from = startOfPreamble(lines, at);
    const isOld = outline.assignmentsOf(line).length > 0 || outline.defines(nameDefinedBy(line));
    if (roles[from + 1] === 'remark' && lines[from]?.trim() === '/**' && !isOld) roles.fill('new', from, at);
  }
  const added = membersOf(definitions).filter(
    (member) => !outline.defines(member.name) && !file.holds(member.header) && isComplete(lines, member),
  );
  for (const { from, to } of outermost(added)) {
    if (roles.slice(from, to).includes('placeholder')) continue;
    for (let at = from; at < to; at++) if (hasText(lines[at] ?? '')) roles[at] = 'new';
  }
  return { ...shown, seams: seamsIn(file, shown) };
}
