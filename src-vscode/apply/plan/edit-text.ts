// Makes a reply's edits to one text: the exact ones first, and then the plain code, which is only ever suggested.
// An edit that has no place is reported, and the others are still made.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn } from '../../text/definitions';
import { hasText, hasWords, indentOf, isBlank, isComment, keyOf, withoutBlankEnds } from '../../text/lines';
import type { TextOperation } from '../parse/edit-forms';
import { FileLines } from '../place/file-lines';
import {
  CUT_SHORT,
  holdsPlaceholder,
  isPlaceholder,
  likenessToPlaceholder,
  stopsShort,
} from '../place/placeholders';
import { restyler } from '../place/restyle';
import { quoted, spliced, type Splice, type Unplaced } from '../place/splices';
import { mergeSuggestions, TWO_VERSIONS, type Failure, type Offer } from '../suggest/merge';
import { Outline } from '../suggest/outline';
import { suggest, type FileKind } from '../suggest/suggest';
import { placeHunks } from './hunks';

interface Edited {
  lines: string[];
  /** Set when the reply says whether the text ends in a line break. */
  finalNewline?: boolean;
  /** Some of the text was placed by inference. */
  isSuggested: boolean;
  /** A new file whose first block cannot be its text. */
  isMissing?: boolean;
  failures: Failure[];
}

type Create = TextOperation & { form: 'create' };

/** What every file has, in the languages that demand it. `go.mod` is fenced as Go too. */
const OPENINGS = new Map([
  ['go', /^(?:package|module) /],
  ['php', /^\s*<|^@/],
]);

function isFragment(lines: string[], language: string): boolean {
  const [first = '', last = ''] = [lines[0], lines.at(-1)];
  const opening = OPENINGS.get(language);
  if (opening && !lines.some((line) => opening.test(line))) return true;
  return !isComment(first) && (indentOf(first) !== '' || /[}\])],$/.test(last));
}

/** The text of a new file, in which a placeholder has nothing to stand for. */
function newText(operation: TextOperation, isProse: boolean): string[] | Unplaced {
  if (operation.form === 'broken') return operation;
  if (operation.form === 'hunk') return { reason: 'there is no such file. Check its path.' };
  const lines = operation.form === 'create' ? operation.lines : operation.code.lines;
  const isLeftOut = (line: string, at: number): boolean =>
    holdsPlaceholder(line) ||
    (isPlaceholder(FileLines.EMPTY, lines, at) &&
      (likenessToPlaceholder(line) === 'worded' || (operation.form === 'code' && !isProse)));
  const placeholder = lines.find(isLeftOut);
  if (placeholder !== undefined) {
    return {
      reason: `the file is new or empty, so the placeholder ${quoted([placeholder])} stands for nothing. Check its path.`,
    };
  }
  if (operation.form === 'create') return lines;
  if (!isProse && stopsShort(lines)) return { reason: CUT_SHORT };
  const text = withoutBlankEnds(lines);
  return !isProse && isFragment(text, operation.code.language)
    ? { reason: 'it is a part of a file, and the file is missing or empty. Check its path.' }
    : text;
}

/** An edit that makes a file which exists. It is already applied, or appends if its SEARCH is empty, or is refused. */
function createOverExisting(outline: Outline, { lines, mayAppend }: Create): string[] | Unplaced {
  const { file } = outline;
  const joined = (keys: string[]): string => `\n${keys.join('\n').trim()}`;
  const [text, own] = [joined(lines.map(keyOf)), joined(file.keys)];
  if (own === text || (mayAppend && own.endsWith(text))) return file.lines;
  const words = lines.filter(hasWords);
  const [first = ''] = words;
  const isKnown = words.filter((line) => file.holds(line)).length * 4 > words.length * 3;
  const startsAlike = lines.find(hasText) === file.lines.find(hasText);
  const mayBeWholeFile = startsAlike || file.holds(first) || (isKnown && indentOf(first) === '');
  const repeatsName = definitionsIn(lines).some(({ name, indent }) =>
    outline.definitionsOf(name).some((other) => other.indent === indent),
  );
  if (!mayAppend || mayBeWholeFile || repeatsName || words.some(likenessToPlaceholder)) {
    return { reason: 'it makes a new file, and this one exists with other text.' };
  }
  const added = lines.slice(0, lines.findLastIndex(hasText) + 1);
  return file.lines.concat(added.map(restyler(file, [], added)));
}

async function editExactly(file: FileLines, operations: TextOperation[], kind: FileKind): Promise<Edited> {
  const hunks = operations.flatMap((operation) => (operation.form === 'hunk' ? operation.hunk : []));
  const made = await placeHunks(file, hunks, kind);
  const edited: Edited = { ...made, failures: [] };
  for (const operation of operations) {
    const failure = operation.form === 'hunk' && made.failures.get(operation.hunk);
    if (failure) edited.failures.push({ ...failure, operation });
    if (operation.form === 'broken') edited.failures.push({ reason: operation.reason, operation });
    if (operation.form !== 'create') continue;
    const outline = await Outline.of(await FileLines.of(edited.lines, kind.job), kind.job);
    const lines = createOverExisting(outline, operation);
    if (isRefusal(lines)) edited.failures.push({ ...lines, operation });
    else edited.lines = lines;
  }
  return edited;
}

/** Whether the splice takes out a line that an exact edit has added, or brings back one that it has removed. */
const undoesEdit = (original: FileLines, edited: FileLines, { from, to, lines }: Splice): boolean =>
  edited.lines.slice(from, to).some((line) => !original.holds(line) && !lines.includes(line)) ||
  lines.some((line) => original.holds(line) && !edited.holds(line));

async function editExisting(
  original: FileLines,
  operations: TextOperation[],
  kind: FileKind,
): Promise<Edited> {
  const edited = await editExactly(original, operations, kind);
  const plain = operations.filter((operation) => operation.form === 'code');
  if (plain.length === 0) return edited;
  const file = plain.length === operations.length ? original : await FileLines.of(edited.lines, kind.job);
  const offers: Offer[] = [];
  for (const operation of plain) {
    await kind.job.pause();
    const suggestion = await suggest(file, operation.code, kind);
    const undoes =
      !isRefusal(suggestion) && suggestion.splices.some((splice) => undoesEdit(original, file, splice));
    offers.push({ ...(undoes ? { reason: TWO_VERSIONS } : suggestion), ...operation.code, operation });
  }
  const { splices, failures } = mergeSuggestions(file, offers);
  edited.lines = spliced(file.lines, splices);
  edited.isSuggested ||= splices.length > 0;
  edited.failures.push(...failures);
  return edited;
}

/** `file` is absent when it does not exist yet. The first operation then gives its text, as it may for a blank file. */
export async function editText(
  file: FileLines | undefined,
  operations: TextOperation[],
  kind: FileKind,
): Promise<Edited> {
  const [first, ...others] = operations;
  if (!first || (file && (first.form === 'hunk' || !file.lines.every(isBlank)))) {
    return editExisting(file ?? FileLines.EMPTY, operations, kind);
  }
  const lines = newText(first, kind.isProse);
  if (isRefusal(lines)) {
    const isUnused = operations.every(({ form, namedBy }) => form === 'code' && namedBy !== 'label');
    const failures = operations.map((operation) => ({ reason: lines.reason, operation, isUnused }));
    return { lines: file?.lines ?? [], isSuggested: false, isMissing: true, failures };
  }
  const edited = await editExisting(await FileLines.of(lines, kind.job), others, kind);
  const kept = new Set(edited.isSuggested ? edited.lines : lines);
  if (!lines.every((line) => kept.has(line) || isBlank(line)))
    edited.failures.push({ reason: 'a later block changes it.', operation: first, isUnused: true });
  edited.isSuggested ||= first.form === 'code';
  edited.finalNewline ??= first.form !== 'create' || first.finalNewline;
  return edited;
}
