// Indents a plain block as the file would have it, going by the lines that both have.
import { isMethodHeader, nameDefinedBy } from '../../text/definitions';
import { indentOf, isTrivial } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { restyler, type LinePair } from '../place/restyle';

const FEW_LINES = 3;

const isAlike = ([written, own]: LinePair): boolean => indentOf(written) === indentOf(own);

/** The block's lines that stand once in the file, or define what it defines once. */
export function landmarksOf(file: FileLines, lines: string[]): LinePair[] {
  return lines.flatMap((line, at): LinePair[] => {
    if (isTrivial(line)) return [];
    const name = file.holds(line) ? undefined : nameDefinedBy(line, lines[at + 1]);
    let places = name === undefined ? file.placesOf(line) : file.definitionsOf(name).map((own) => own.line);
    if (places.length === 0 && file.indented.spaces > 0 && lines.length <= FEW_LINES)
      places = file.settingsOf(line);
    return places.length === 1 ? [[line, file.at(places[0] ?? 0)]] : [];
  });
}

function hasLostTabs(lines: string[], pairs: LinePair[]): boolean {
  const keepsIndentation = pairs.some((pair) => isAlike(pair) && indentOf(pair[0]) !== '');
  const writesTabs = lines.some((line) => line.includes('\t'));
  return !keepsIndentation && !writesTabs && pairs.some(([, own]) => own.includes('\t'));
}

/** The pairs that say how to indent. Old lines that the block wraps in a new `if` say nothing. */
function guidesAmong(pairs: LinePair[], lines: string[]): LinePair[] {
  const shallowest = pairs.toSorted(([a], [b]) => indentOf(a).length - indentOf(b).length).slice(0, 1);
  const everyDepth = [...shallowest, ...pairs.toReversed()];
  if (hasLostTabs(lines, pairs)) return everyDepth;
  const [first = '', ownFirst = ''] = pairs[0] ?? [];
  const startsKnown = first === lines.find((line) => !isTrivial(line));
  const isShifted = !pairs.some(isAlike) && (pairs.length > 1 || startsKnown);
  if (isShifted) return shallowest;
  // A method that is written from the margin, in larger steps than the file's.
  const isRescaled = first === lines[0] && isMethodHeader(first) && indentOf(ownFirst) !== '';
  return isRescaled ? everyDepth : pairs.filter(isAlike);
}

export function inStyleOf(file: FileLines, lines: string[]): string[] {
  const restyle = restyler(file, guidesAmong(landmarksOf(file, lines), lines), lines);
  // A line that differs only in tabs within it is the file's own.
  return lines.map(restyle).map((line) => {
    const own = file.at(file.placesOf(line)[0] ?? -1);
    return own.trim().includes('\t') && !line.trim().includes('\t') ? indentOf(line) + own.trimStart() : line;
  });
}
