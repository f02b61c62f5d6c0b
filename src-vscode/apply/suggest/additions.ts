// Where code goes that has no line of the file beside it: imports with the imports, a function after the last of
// its kind, and other lines in place of their like.
import {
  areOnlyDefinitions,
  definitionsIn,
  endOfStatement,
  isClassHeader,
  isMethodHeader,
  isTest,
  isTyped,
  outermost,
} from '../../text/definitions';
import {
  bracketsLeftOpen,
  hasText,
  indentOf,
  isBlank,
  isCode,
  isComment,
  isImport,
  withoutBlankEnds,
  type Span,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { restyler } from '../place/restyle';
import { insertion, quoted, type Splice, type Unplaced } from '../place/splices';
import { isVersionOf, likestSpans } from './likeness';
import { isFunction, type Outline } from './outline';

const MOST_HEAD_LINES = 500;

export const areImports = (lines: string[]): boolean =>
  lines.some(isImport) && lines.every((line) => isBlank(line) || isImport(line) || isComment(line));

/** `lines`, moved so that the first is as deep as `like`. */
export const asDeepAs = (file: FileLines, like: string, lines: string[]): string[] =>
  lines.map(restyler(file, [[lines.find(hasText) ?? '', `${indentOf(like)}x`]], lines));

function placeImports({ file, definitions }: Outline, lines: string[]): Splice | undefined {
  const head = file.lines.slice(0, Math.min(definitions[0]?.line ?? Infinity, MOST_HEAD_LINES));
  const last = head.findLastIndex(isImport);
  const added = lines.filter((line) => hasText(line) && !file.holds(line));
  if (last >= 0) return insertion(endOfStatement(file.lines, last), added);
  // A `#!` line, a licence or a docstring has to stay first.
  const hasOpening = isComment(file.at(0)) || /^(?:#!|['"<]|package\b)/.test(file.at(0));
  return hasOpening ? undefined : insertion(0, [...added, '']);
}

/** After the last function of the window that is as deep. Nothing when those are in several classes. */
function placeDefinitions(outline: Outline, lines: string[], window: Span): Splice | undefined {
  const count = outline.countAbove(window.to) - outline.countAbove(window.from);
  if (!areOnlyDefinitions(lines) || !outline.allows(count)) return undefined;
  const { file } = outline;
  const within = outline.definitionsWithin(window);
  const isIndented = indentOf(lines[0] ?? '') !== '';
  const isLikeOthers = isTyped(lines[0]) && !within.some((own) => own.indent === '' && isFunction(own));
  const isMethod = isIndented || isLikeOthers || lines.some(isMethodHeader) || lines.at(-1) === 'end';
  const classes = outermost(within.filter(({ header }) => isClassHeader(header)));
  if (isMethod && classes.length > 1) return undefined;
  const [owner] = isMethod ? classes : [];
  const siblings = within.filter(({ line, to }) => !owner || (line > owner.line && to <= owner.to));
  const first = owner ? file.lines.slice(owner.line + 1, owner.to).find(isCode) : siblings[0]?.indent;
  const last = siblings.findLast(({ indent }) => indent === indentOf(first ?? ''));
  if (!last || (isMethod && last.indent === '' && isIndented)) return undefined;
  const gap =
    last.from > 1 && isBlank(file.at(last.from - 1)) && isBlank(file.at(last.from - 2)) ? ['', ''] : [''];
  return insertion(last.to, [...gap, ...asDeepAs(file, file.at(last.line), lines)]);
}

/** Beside the one function that the prose names: a method or a test below it, and a helper above, where C needs it. */
export function besideNamed(outline: Outline, lines: string[], names: string[]): Splice | undefined {
  const named = theOnly(outline.definitionsAmong(names).filter(isFunction));
  const isMethod = indentOf(lines[0] ?? '') !== '' || lines.some(isMethodHeader);
  if (!named || isMethod !== (named.indent !== '')) return undefined;
  const shown = outermost(definitionsIn(lines));
  if (!areOnlyDefinitions(lines, shown) || shown.some(({ name }) => outline.defines(name))) return undefined;
  const fitted = asDeepAs(outline.file, named.indent, lines);
  if (isMethod || isTest(named.name)) return insertion(named.to, ['', ...fitted]);
  return insertion(named.from, [...fitted, '']);
}

/** In place of the one run of lines that is much like them. */
function placeByLikeness(outline: Outline, lines: string[], window: Span): Splice | undefined {
  const { file } = outline;
  const [best, second] = outline.allows(window.to - window.from) ? likestSpans(file, lines, window, 2) : [];
  if (!best || best.likeness < 0.55 || best.likeness - (second?.likeness ?? 0) < 0.15) return undefined;
  const old = file.lines.slice(best.from, best.to);
  const fitted = asDeepAs(file, old[0] ?? '', lines);
  // Between two ties, a line that is only alike is enough.
  const startsAlike =
    (lines.length === 1 && window.from > 0) || isVersionOf(fitted[0] ?? '', old[0] ?? '') === 'yes';
  const fits = startsAlike && bracketsLeftOpen(old) === bracketsLeftOpen(lines);
  return fits ? { from: best.from, to: best.to, lines: fitted } : undefined;
}

export function placeUntied(outline: Outline, written: string[], window: Span): Splice[] | Unplaced {
  const lines = withoutBlankEnds(written);
  if (lines.length === 0) return [];
  const splice = areImports(lines)
    ? placeImports(outline, lines)
    : (placeDefinitions(outline, lines, window) ?? placeByLikeness(outline, lines, window));
  return splice ? [splice] : { reason: `nothing shows where ${quoted(lines)} goes.` };
}

/** A list's last item has no comma, and needs one when another follows. */
export function withComma(file: FileLines, splice: Splice): Splice {
  const { from, to, lines } = splice;
  const [above, item = '', last = ''] = [file.at(from - 1), lines.find(hasText), lines.at(-1)];
  const followsItem = from === to && /^\s*[}\]]/.test(file.at(to)) && indentOf(above) === indentOf(item);
  const isAmongMembers =
    above.trim() === '}' && file.placesAsDeep(`${above},`).some((at) => at < from && at > from - 40);
  const isList =
    /^\s*["']/.test(item) || last.endsWith(',') || file.at(from - 2).endsWith(',') || isAmongMembers;
  const lacksComma = followsItem && isList && /[\w"'}\])]$/.test(above) && !/\/\/ |# |;$/.test(above + last);
  return lacksComma ? { from: from - 1, to, lines: [`${above},`, ...lines] } : splice;
}
