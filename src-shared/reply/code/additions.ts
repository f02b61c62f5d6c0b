// New code with none of the file's lines around it, whose sentence says where it goes.
import { isBlank } from '../read/edit';
import { asksOnlyToAdd, asksToAdd, lastSentenceOf } from '../read/wording';
import { mayBeRenamed } from '../excerpt/open-ends';
import { segmentOf } from '../excerpt/segments';
import { placeImports } from '../excerpt/unanchored';
import type { FileLines } from '../place/file-lines';
import { findLines } from '../place/find-lines';
import { bracketsLeftOpen, indentOf, isImport, isTrivial, wordsIn, type Splice } from '../place/lines';
import { isClassHeader, isMethodHeader, outermost, type Definition } from '../place/outline';
import { restyler } from '../place/restyle';

const membersOf = (file: FileLines, { line, to }: Definition): Definition[] =>
  outermost(file.definitionsWithin({ from: line + 1, to }));

/** The class that the sentence names, or for a method the only one. */
function classMeantBy(file: FileLines, sentence: string, lines: string[]): Definition | undefined {
  const classes = file.definitions.filter(
    (own) => isClassHeader(file.at(own.line)) && membersOf(file, own).length > 0,
  );
  const words = new Set(sentence.replace(/\S+\.\w+/g, '').match(/\w+/g));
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
  const names = new Set(members.map(({ name }) => name));
  if (!last || outermost(segment.definitions).some(({ name }) => names.has(name))) return undefined;
  const span = { from: last.to, to: last.to };
  if (!asksOnlyToAdd(sentence) && mayBeRenamed(file, segment, span)) return undefined;
  const restyle = restyler(file, [[segment.lines[0] ?? '', file.at(last.line)]], segment.lines);
  return { ...span, lines: ['', ...segment.lines.map(restyle)] };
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
  const outer = lines.filter((line) => indentOf(line) === '' && !isTrivial(line));
  const isNewBlock = outer.length > 0 && outer.length < lines.filter((line) => !isTrivial(line)).length;
  const isKnown = (line: string): boolean => file.holds(line) || file.settingLike(line) !== undefined;
  const saysEnd = /\b(?:end|bottom) of (?:the |your )?(?:file\b|\S+\.\w)/i.test(sentence);
  if (!saysEnd || !isNewBlock || outer.some(isKnown) || bracketsLeftOpen(lines) !== 0) return undefined;
  const end = file.lines.findLastIndex((line) => !isBlank(line)) + 1;
  const lastFrom = outermost(file.definitions).at(-1)?.from ?? 0;
  const gap =
    lastFrom > 1 && isBlank(file.at(lastFrom - 1)) && isBlank(file.at(lastFrom - 2)) ? ['', ''] : [''];
  return { from: end, to: end, lines: [...gap, ...lines] };
}

/** Nothing when the sentence does not settle it. `lines` hold no placeholder. */
export function placeAddition(file: FileLines, lines: string[], intro: string): Splice | undefined {
  const sentence = lastSentenceOf(intro);
  if (!asksToAdd(sentence) || findLines(file, lines).starts.length > 0) return undefined;
  return (
    asLastMethods(file, lines, sentence) ??
    (asksOnlyToAdd(sentence) ? asFurtherImports(file, lines) : undefined) ??
    atEnd(file, lines, sentence)
  );
}
