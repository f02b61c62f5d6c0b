// Reasons to ask the user, though a block has a likeliest place: it would break the file, or has a second reading
// that loses no line.
import { areOnlyDefinitions, isTyped, keySetBy } from '../../text/definitions';
import {
  bracketsLeftOpen,
  depthOf,
  hasWords,
  isCloser,
  isCode,
  isComment,
  withoutRemark,
  withoutStrings,
} from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { abridgedLine, CUT_SHORT, stopsShort } from '../place/placeholders';
import { quoted, type Splice } from '../place/splices';
import { likenessOf } from './likeness';
import { isFunction, type Outline } from './outline';
import type { Shown } from './shown';
import type { Tie } from './ties';

/** What a block would do to its file. */
export interface Reading {
  outline: Outline;
  shown: Shown;
  ties: Tie[];
  splices: Splice[];
}

const removedBy = (file: FileLines, splices: Splice[]): string[] =>
  splices.flatMap(({ from, to }) => file.lines.slice(from, to));

function cutOff({ outline: { file }, shown, ties }: Reading): string | undefined {
  if (!shown.isWhole) return undefined;
  const { at = 0, own = 0 } = ties.at(-1) ?? {};
  const [next = ''] = file.lines.slice(own + 1, own + 4).filter((line) => line.trim());
  const rest = shown.lines.slice(at + 1).join('\n');
  const stopsInFunction =
    depthOf(next) > depthOf(shown.lines[0] ?? '') && next.trim().startsWith(rest.trim());
  return stopsInFunction || (stopsShort(shown.lines) && !stopsShort(file.lines)) ? CUT_SHORT : undefined;
}

const tagsLeftOpen = (lines: string[]): number =>
  lines.join().split(/<div\b/).length - lines.join().split('</div>').length;

/** Counted with and without what strings and comments hold, since neither count is right for all code. */
function unbalanced({ outline, shown, splices }: Reading): string | undefined {
  const [removed, added] = [removedBy(outline.file, splices), splices.flatMap(({ lines }) => lines)];
  const change = bracketsLeftOpen(added) - bracketsLeftOpen(removed);
  const open = outline.brackets.between(0, outline.file.lines.length);
  const isMended = Math.abs(open + change) < Math.abs(open);
  const differs = bracketsLeftOpen(withoutStrings(removed)) !== bracketsLeftOpen(withoutStrings(added));
  const losesTag = !shown.isWhole && tagsLeftOpen(added) > tagsLeftOpen(removed);
  return (change !== 0 && differs && !isMended) || losesTag
    ? 'it would leave the file’s brackets or tags unbalanced, so it is cut off or its place is not certain.'
    : undefined;
}

/** An entry with no name, such as `<dependency>`, `[[bin]]` or `useEffect(`, may be a second one beside its like. */
function mayBeAnother({ outline: { file }, shown, ties, splices }: Reading): string | undefined {
  const { lines, definitions, hasPlaceholders, isWhole } = shown;
  const [tie] = ties;
  if (!tie || splices.length === 0 || hasPlaceholders) return undefined;
  if (isWhole && tie.own === 0) return undefined;
  const first = lines.find((_, at) => shown.roles[at] !== 'remark') ?? '';
  const written = new Set(splices.flatMap((splice) => splice.lines));
  const lost = removedBy(file, splices).filter((line) => hasWords(line) && !written.has(`${line},`));
  const keptLines = ties.map(({ at }) => lines[at] ?? '');
  const kept = keptLines.filter((line) => isCode(line) && !isCloser(line) && file.holds(line)).length;
  const isEntry =
    /^\s*(?:<\w+>|\[\[|- )/.test(first) || (lost.length > 0 && /^\s*(?:<\w|\{$|[\w.]+\(.*\{$)/.test(first));
  const opensAnother =
    depthOf(lines[tie.at] ?? '') >= depthOf(first) + Number(!isCloser(lines[tie.at] ?? '')) &&
    tie.at > 0 &&
    isCode(first) &&
    !lost.some((line) => depthOf(line) === depthOf(first)) &&
    lines[tie.at] === file.at(tie.own);
  const keys = new Set(lines.map(keySetBy));
  const losesMember = lost.some(
    (line) => /^[^(]+\{$|^\s*".*":/.test(line) && !keys.has(keySetBy(line) ?? ''),
  );
  const mayBeNew =
    definitions.length > 0
      ? isTyped(definitions[0]?.header) &&
        kept === 0 &&
        lost.length > 0 &&
        areOnlyDefinitions(lines, definitions)
      : opensAnother || (losesMember && !isWhole) || (isEntry && (kept <= 3 || kept < 2 * lost.length));
  return mayBeNew ? `${quoted(lines)} may be new, or may replace its like in the file.` : undefined;
}

/** An example of use has lines of the file's `main` at the margin, or calls the function that it would land in. */
function isExampleOfUse({ outline, shown, ties, splices }: Reading): boolean {
  const leavesFunction = ({ at, own }: Tie): boolean =>
    depthOf(shown.lines[at] ?? '') === 0 && depthOf(outline.file.at(own)) > 0;
  const callsItsPlace = ({ from, lines }: Splice): boolean =>
    outline.definitionsAround(from).some(({ name }) => lines.join().includes(` ${name}(`));
  if (shown.definitions.length > 0 || shown.hasPlaceholders) return false;
  return ties.some(leavesFunction) || (ties.length === 1 && splices.some(callsItsPlace));
}

/** It adds no code, so it may only quote the file. A function that loses code or gains a comment is an edit. */
export function mayBeQuote(reading: Reading): boolean {
  const { outline, shown, splices } = reading;
  const { file } = outline;
  if (splices.length === 0) return shown.roles.includes('remark');
  if (shown.isWhole || !shown.lines.some(isCode)) return false;
  if (isExampleOfUse(reading)) return true;
  const codeIn = (lines: string[]): string[] =>
    lines.filter(isCode).map((line) => withoutRemark(line).replace(/[\s{}]/g, ''));
  const [removed, added] = [removedBy(file, splices), splices.flatMap(({ lines }) => lines)];
  const [oldCode, newCode] = [codeIn(removed), codeIn(added)];
  const known = new Set(oldCode);
  if (!newCode.every((key) => known.has(key))) return false;
  const isSameCode = oldCode.join() === newCode.join();
  // A walk through the code drops or translates the comments inside it.
  const mayComment = isComment(shown.lines[0] ?? '') || !removed.some(isComment);
  const isEdited = !isSameCode || (mayComment && added.some((line) => isComment(line) && !file.holds(line)));
  return !shown.hasPlaceholders && !(isEdited && shown.definitions.some(isFunction));
}

/** A tie may be false where a part drops far more than it shows, or where new lines end in a `}` above a placeholder. */
function mayLoseCode({ outline: { file }, shown, ties, splices }: Reading): string | undefined {
  const endsRun = ({ at }: Tie): boolean => shown.roles.slice(at + 1, at + 3).includes('placeholder');
  const ends = new Set(ties.filter(endsRun).map(({ own }) => isCloser(file.at(own)) && own));
  const isInDoubt = ({ from, to, lines }: Splice): boolean =>
    (!shown.isWhole && to - from > 3 * shown.lines.length + 10) ||
    (to - from > 2 &&
      ends.has(to) &&
      lines.length > 0 &&
      likenessOf(lines, file.lines.slice(from, to)) < 0.3);
  return splices.some(isInDoubt) ? 'whether the lines that it leaves out go is not certain.' : undefined;
}

export const doubtAbout = (reading: Reading): string | undefined =>
  cutOff(reading) ??
  unbalanced(reading) ??
  mayBeAnother(reading) ??
  mayLoseCode(reading) ??
  abridgedLine(reading.outline.file, reading.splices);
