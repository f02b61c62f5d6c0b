// Code with none of the file's lines around it, whose sentence says where it goes.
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
  indentOf,
  isBlank,
  isCloser,
  isImport,
  isTrivial,
  quoted,
  type Span,
  type Splice,
  type Unplaced,
} from '../../text/lines';
import { wordsIn } from '../parse/edit';
import { asksOnlyToAdd, asksToAdd, lastSentenceOf, namesIn } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { restyler } from '../place/restyle';
import { mayBeRenamed } from './open-ends';
import { segmentOf } from './segments';
import { placeImports } from './unanchored';

const membersOf = (file: FileLines, { line, to }: Definition): Definition[] =>
  outermost(file.definitionsWithin({ from: line + 1, to }));

/** The class that the sentence names, or for a method the only one. */
function classMeantBy(file: FileLines, sentence: string, lines: string[]): Definition | undefined {
  const classes = file.definitions.filter(
    (own) => isClassHeader(file.at(own.line)) && membersOf(file, own).length > 0,
  );
  const words = namesIn(sentence);
  const named = classes.filter(({ name }) => words.has(name.replace(/^impl /, '')));
  const isMethod = lines.some((line) => isMethodHeader(line)) || /\bmethods?\b/.test(sentence);
  const [only, another] = named.length > 0 ? named : classes;
  return isMethod && !another ? only : undefined;
}

/** `Add this method to Cart:` */
function asLastMethods(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const [segment] = segmentOf(lines, { isFirst: true, isLast: true });
  if (!segment?.isOnlyDefinitions || lines.some(isClassHeader)) return undefined;
  const owner = classMeantBy(
    file,
    sentence,
    lines.map((line) => line.trim()),
  );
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

/** `Add this import:`, where the file takes other names from the same module. */
function asFurtherImports(file: FileLines, lines: string[]): Splice | undefined {
  if (!lines.every((line) => isBlank(line) || (isImport(line) && !file.holds(line)))) return undefined;
  const dropsNames = lines.some((line) => {
    const words = wordsIn(line);
    return !wordsIn(file.at(file.settingLike(line) ?? -1)).every((word) => words.includes(word));
  });
  return dropsNames ? placeImports(file, lines) : undefined;
}

/** `Add this to the end of style.css:`, though the file has some of its inner lines. */
function atEnd(file: FileLines, lines: string[], sentence: string): Splice | undefined {
  const saysEnd = /\b(?:end|bottom) of (?:the |your )?(?:file\b|\S+\.\w)/i.test(sentence);
  if (!saysEnd || indentOf(lines[0] ?? '') !== '' || lines.every((line) => indentOf(line) === ''))
    return undefined;
  const end = file.lines.findLastIndex((line) => !isBlank(line)) + 1;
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
  const [own, namesake] = file.definitionsOf(name ?? '');
  if (!own || namesake || !areOnlyDefinitions(lines)) return undefined;
  const hasPreamble = definitionsIn(lines)[0]?.line !== 0;
  return { from: hasPreamble ? own.from : own.line, to: own.to, lines: asDeepAs(file, own.line, lines) };
}

/** "Add this function to the `List` component:" does not mean the end of the file. */
function isForInsideOfFunction(file: FileLines, lines: string[], sentence: string): boolean {
  const [, name = ''] = /\b(?:to|inside|into|in) (?:the |your )?`([\w$]+)(?:\(\))?`/.exec(sentence) ?? [];
  return file.definitionsOf(name).length > 0 && areOnlyDefinitions(lines);
}

/** Its outermost lines neither stand in the file, nor define or set what it does. */
function isAllNew(file: FileLines, lines: string[]): boolean {
  const depth = indentOf(lines[0] ?? '');
  const outer = lines.filter((line) => indentOf(line) === depth && !isTrivial(line) && !isCloser(line));
  const isKnown = (line: string): boolean =>
    file.holds(line) ||
    file.settingLike(line) !== undefined ||
    file.definitionsOf(nameDefinedBy(line) ?? '').length > 0;
  return outer.length > 0 && !outer.some(isKnown) && bracketsLeftOpen(lines) === 0;
}

/** Nothing when the sentence does not settle it. `lines` hold no placeholder. */
export function placeAsTold(file: FileLines, lines: string[], intro: string): Splice | Unplaced | undefined {
  const sentence = lastSentenceOf(intro);
  const isNew = isAllNew(file, lines);
  if (!asksToAdd(sentence) && !asksOnlyToAdd(sentence))
    return isNew ? inPlaceOfNamed(file, lines, sentence) : undefined;
  if (findLines(file, lines).starts.length > 0) return undefined;
  const splice =
    (isNew ? besideNamed(file, lines, sentence) : undefined) ??
    asLastMethods(file, lines, sentence) ??
    (asksOnlyToAdd(sentence) ? asFurtherImports(file, lines) : undefined);
  if (splice || !isNew) return splice;
  if (isForInsideOfFunction(file, lines, sentence))
    return { reason: `nothing shows where ${quoted(lines)} goes. It needs lines of the file around it.` };
  return atEnd(file, lines, sentence);
}
