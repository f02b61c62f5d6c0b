// Plain code whose sentence or comments say what to do with it. Some of it is a hunk without the marks, as under
// `// Before` and `// After`. Some has none of the file's lines around it, as after "Add this method to `Cart`:".
import {
  areOnlyDefinitions,
  definitionsIn,
  endOfStatement,
  isClassHeader,
  isMethodHeader,
  nameDefinedBy,
  outermost,
  startOfPreamble,
  type Definition,
} from '../../text/definitions';
import {
  bracketsLeftOpen,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  isImport,
  isTrivial,
  keyOf,
  withoutBlankEnds,
  wordsIn,
  type Span,
} from '../../text/lines';
import { readHunks } from '../parse/diffs';
import { newLinesOf, oldLinesOf, type Code, type Hunk } from '../parse/edit-forms';
import { hunkLinesOf } from '../parse/search-replace';
import { asksOnlyToAdd, asksToAdd, asksToDelete, lastSentenceOf, namesIn } from '../parse/sentences';
import { findLines, type FileLines } from '../place/file-lines';
import { theOnly } from '../place/lists';
import { restyler } from '../place/restyle';
import { quoted, type Splice, type Unplaced } from '../place/splices';
import { mayBeRenamed } from './doubts';
import { nowhereFor, placeImports } from './place-excerpt';
import { segmentOf } from './segments';

const commentSaying = (words: string): RegExp =>
  new RegExp(
    `^\\s*(?://|#|--|/\\*|<!--|\\{/\\*)\\W*(?:${words})(?: code| version| line| this)?(?: \\(.*\\))?\\W*$`,
    'i',
  );
const HEADS_OLD = commentSaying('before|old|original|current|wrong|bad|replace|change|instead of|from');
const HEADS_NEW = commentSaying('after|new|updated|fixed|correct|good|with|to|use');

/** A diff in a fence of the file's own language. It is one only if no line of the file starts with `+` or `-`. */
function diffIn(file: FileLines, lines: string[]): Hunk[] | undefined {
  const removed = lines.filter((line) => /^-(?!-)/.test(line));
  const added = lines.filter((line) => /^\+(?!\+)/.test(line));
  const areHeld = (signed: string[]): boolean => signed.every((line) => file.holds(line.slice(1)));
  if (removed.length + added.length === 0 || !(areHeld(removed) || (added.length > 0 && areHeld(added))))
    return undefined;
  const others = lines.filter((line) => !/^[-+@]/.test(line) && !isTrivial(line));
  const isDiff = others.every((line) => file.holds(line)) && !file.lines.some((line) => /^[-+]/.test(line));
  return isDiff ? readHunks(lines) : undefined;
}

/** `// Before`, some of the file's lines, `// After`, and their new version. */
function versionsIn(file: FileLines, lines: string[]): Hunk[] | Unplaced | undefined {
  const placesOf = (pattern: RegExp): number[] =>
    lines.flatMap((line, at) => (line.length < 80 && pattern.test(line) && !file.holds(line) ? [at] : []));
  const [olds, news] = [placesOf(HEADS_OLD), placesOf(HEADS_NEW)];
  const [firstOld = Infinity] = olds;
  if (!news.some((at) => at > firstOld)) return undefined;
  const isInPairs =
    lines.slice(0, firstOld).every(isBlank) &&
    olds.length === news.length &&
    news.every((at, nth) => at > (olds[nth] ?? 0) && at < (olds[nth + 1] ?? Infinity));
  if (!isInPairs) {
    if (!file.holds(lines[firstOld + 1] ?? '')) return undefined;
    return {
      reason: `it shows the old code too, under ${quoted(lines.slice(firstOld, firstOld + 1))}. It has to give only the new.`,
    };
  }
  return news.map((at, nth) => {
    const old = withoutBlankEnds(lines.slice((olds[nth] ?? 0) + 1, at));
    return { lines: hunkLinesOf(old, withoutBlankEnds(lines.slice(at + 1, olds[nth + 1]))) };
  });
}

/** After `Remove this function:`. Lines with a blank one below them take along the blank ones above. */
function deletionOf(file: FileLines, lines: string[]): Hunk {
  const old = withoutBlankEnds(lines);
  const start = theOnly(findLines(file, old).starts);
  if (start === undefined || !isBlank(file.at(start + old.length))) return { lines: hunkLinesOf(old, []) };
  let from = start;
  while (from > 0 && isBlank(file.at(from - 1))) from--;
  return { lines: hunkLinesOf(file.lines.slice(from, start + old.length), []) };
}

/** "Replace `app.listen(3000);` with:", where that is a whole statement of the file. */
function replacementNamedIn(file: FileLines, sentence: string, lines: string[]): Hunk[] | undefined {
  const [, old] =
    /\b(?:replace|change) (?:the line )?`([^`]+)` (?:with|to)(?: this)?\W*$/i.exec(sentence) ?? [];
  if (!old || !file.holds(old) || bracketsLeftOpen([old]) !== 0 || old.endsWith(':')) return undefined;
  const text = withoutBlankEnds(lines);
  const hunk = { lines: hunkLinesOf([indentOf(text[0] ?? '') + old], text) };
  return showsMoreThanItReplaces(file, hunk) ? undefined : [hunk];
}

/**
 * Whether a hunk's new lines reach beyond its old ones, as when `Before:` quotes a line and `After:` gives the whole
 * function. Its first or last new line is then one that the file has elsewhere.
 */
export function showsMoreThanItReplaces(file: FileLines, { lines }: Hunk): boolean {
  const old = oldLinesOf(lines);
  const oldKeys = new Set(old.map(keyOf));
  const oldNames = new Set(old.map((line, at) => nameDefinedBy(line, old[at + 1])));
  const shown = newLinesOf(lines).filter(hasWords);
  return [shown[0] ?? '', shown.at(-1) ?? ''].some((line) => {
    if (isTrivial(line) || oldKeys.has(keyOf(line))) return false;
    const name = nameDefinedBy(line);
    const isDefinedElsewhere = name !== undefined && !oldNames.has(name) && file.defines(name);
    return isDefinedElsewhere || file.placesOf(line).length === 1;
  });
}

/** The hunks that a plain block amounts to. Nothing for one that is just code. */
export function unmarkedHunksIn(
  file: FileLines,
  code: Code,
  isProse: boolean,
): Hunk[] | Unplaced | undefined {
  const { lines, intro } = code;
  const sentence = lastSentenceOf(intro);
  if (asksToDelete(sentence)) return [deletionOf(file, lines)];
  const inLines = isProse ? undefined : (diffIn(file, lines) ?? versionsIn(file, lines));
  return inLines ?? replacementNamedIn(file, sentence, lines);
}

const membersOf = (file: FileLines, { line, to }: Definition): Definition[] =>
  outermost(file.definitionsWithin({ from: line + 1, to }));

/** The class that the sentence names, or for a method the only one. */
function classMeantBy(file: FileLines, sentence: string, lines: string[]): Definition | undefined {
  const classes = file.definitions.filter(
    (own) => isClassHeader(file.at(own.line)) && membersOf(file, own).length > 0,
  );
  const words = namesIn(sentence);
  const named = classes.filter(({ name }) => words.has(name.replace(/^impl /, '')));
  const isMethod = lines.some((line) => isMethodHeader(line.trim())) || /\bmethods?\b/.test(sentence);
  return isMethod ? theOnly(named.length > 0 ? named : classes) : undefined;
}

/** `Add this method to Cart:` */
function asLastMethods(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const [segment] = segmentOf(lines, { isFirst: true, isLast: true });
  if (!segment?.isOnlyDefinitions || lines.some(isClassHeader)) return undefined;
  const owner = classMeantBy(file, sentence, lines);
  const members = owner ? membersOf(file, owner) : [];
  const last = members.at(-1);
  const mayShareName = /\b(?:overload|[sg]etter)\b/.test(sentence) && asksOnlyToAdd(sentence);
  const isOld = (shown: Definition): boolean =>
    members.some(({ name, header }) => (mayShareName ? header === shown.header : name === shown.name));
  if (!last || outermost(segment.definitions).some(isOld)) return undefined;
  const span = { from: last.to, to: last.to };
  if (!asksOnlyToAdd(sentence) && mayBeRenamed(file, segment, span)) return undefined;
  return { ...span, lines: ['', ...asDeepAs(file, last.line, lines)] };
}

/** `Add this import:`, where the file takes other names from the same module. It must not replace that line. */
function asFurtherImports(file: FileLines, lines: string[]): Splice | undefined {
  if (!lines.every((line) => isBlank(line) || (isImport(line) && !file.holds(line)))) return undefined;
  const dropsNames = lines.some((line) => {
    const words = wordsIn(line);
    return !wordsIn(file.at(file.assignmentLike(line) ?? -1)).every((word) => words.includes(word));
  });
  return dropsNames ? placeImports(file, lines) : undefined;
}

/** `Add this to the end of style.css:`, though the file has the new rule's inner lines, such as `margin: 0;`. */
function atEnd(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const saysEnd = /\b(?:end|bottom) of (?:the |your )?(?:file\b|\S+\.\w)/i.test(sentence);
  if (!saysEnd || indentOf(lines[0] ?? '') !== '' || lines.every((line) => indentOf(line) === ''))
    return undefined;
  const end = file.lines.findLastIndex(hasText) + 1;
  const lastFrom = outermost(file.definitions).at(-1)?.from ?? 0;
  const gap =
    lastFrom > 1 && isBlank(file.at(lastFrom - 1)) && isBlank(file.at(lastFrom - 2)) ? ['', ''] : [''];
  return { from: end, to: end, lines: [...gap, ...lines] };
}

/** The function that a sentence calls `name`, or the statement of the top level that starts with those words. */
function statementCalled(file: FileLines, name = ''): (Span & { line: number }) | undefined {
  const [definition, namesake] = file.definitionsOf(name.replace(/\(\)$/, ''));
  if (definition) return namesake ? undefined : definition;
  const start = name.replace(/\((?:\.{3})?\)$/, '');
  const startsIt = (text: string): boolean => text.startsWith(start) && !/^\w/.test(text.slice(start.length));
  const line = start ? file.lines.findIndex(startsIt) : -1;
  if (line < 0 || file.lines.findLastIndex(startsIt) !== line) return undefined;
  return { from: startOfPreamble(file.lines, line), to: endOfStatement(file.lines, line), line };
}

const asDeepAs = (file: FileLines, line: number, lines: string[]): string[] =>
  lines.map(restyler(file, [[lines[0] ?? '', file.at(line)]], lines));

/** "Add this after `count()`:" */
function besideNamed(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const [, side = '', name] =
    /\b(after|below|before|above) (?:the )?`([^`]+)`(?: (?:method|function|call|line))?\W*$/.exec(sentence) ??
    [];
  const own = statementCalled(file, name);
  if (!own) return undefined;
  const added = asDeepAs(file, own.line, lines);
  const gap = lines.length > 1 ? [''] : [];
  return /after|below/.test(side)
    ? { from: own.to, to: own.to, lines: [...gap, ...added] }
    : { from: own.from, to: own.from, lines: [...added, ...gap] };
}

/** "Replace `pad` with this:", for a function of another name. */
function inPlaceOfNamed(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const [, name] =
    /\breplace (?:the )?`([\w$]+)(?:\(\))?`(?: method| function)? with(?: this| the following)?\W*$/i.exec(
      sentence,
    ) ?? [];
  const own = theOnly(file.definitionsOf(name ?? ''));
  if (!own || !areOnlyDefinitions(lines)) return undefined;
  const hasPreamble = definitionsIn(lines)[0]?.line !== 0;
  return { from: hasPreamble ? own.from : own.line, to: own.to, lines: asDeepAs(file, own.line, lines) };
}

/** "Add this function to the `List` component:" does not mean the end of the file. */
function isForInsideOfFunction(file: FileLines, lines: string[], sentence: string): boolean {
  const [, name = ''] = /\b(?:to|inside|into|in) (?:the |your )?`([\w$]+)(?:\(\))?`/.exec(sentence) ?? [];
  return file.defines(name) && areOnlyDefinitions(lines);
}

/** Whether none of the block's outermost lines is in the file, or defines or sets what the file does. */
function isAllNew(file: FileLines, lines: string[]): boolean {
  const depth = indentOf(lines[0] ?? '');
  const outer = lines.filter((line) => indentOf(line) === depth && !isTrivial(line) && !isCloser(line));
  const isKnown = (line: string): boolean =>
    file.holds(line) || file.assignmentLike(line) !== undefined || file.defines(nameDefinedBy(line) ?? '');
  return outer.length > 0 && !outer.some(isKnown) && bracketsLeftOpen(lines) === 0;
}

/** Nothing when the sentence does not settle it. `lines` hold no placeholder. */
export function placeAsTold(file: FileLines, lines: string[], intro: string): Splice | Unplaced | undefined {
  const sentence = lastSentenceOf(intro);
  const isNew = isAllNew(file, lines);
  if (!asksToAdd(sentence) && !asksOnlyToAdd(sentence))
    return isNew ? inPlaceOfNamed(file, lines, sentence) : undefined;
  if (file.holdsAll(lines)) return undefined;
  const splice =
    (isNew ? besideNamed(file, lines, sentence) : undefined) ??
    asLastMethods(file, lines, sentence) ??
    (asksOnlyToAdd(sentence) ? asFurtherImports(file, lines) : undefined);
  if (splice || !isNew) return splice;
  if (isForInsideOfFunction(file, lines, sentence)) return nowhereFor(lines);
  return atEnd(file, lines, sentence);
}
