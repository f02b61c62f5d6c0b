// Makes all of a reply's edits to one text, or says which of them fail.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn } from '../../text/definitions';
import {
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isComment,
  keyOf,
  leavesBracketsOpen,
  withoutBlankEnds,
} from '../../text/lines';
import { oldLinesOf, type Hunk, type Operation } from '../parse/edit-forms';
import { isDivider } from '../parse/search-replace';
import { lastSentenceOf, namesPartOfFile } from '../parse/sentences';
import { FileLines } from '../place/file-lines';
import { placeHunks, type Numbered } from '../place/hunks';
import { holdsPlaceholder, isPlaceholder, likenessToPlaceholder } from '../place/placeholders';
import { restyler } from '../place/restyle';
import { combined, quoted, spliced, splicesBetween, type Splice, type Unplaced } from '../place/splices';
import { showsMoreThanItReplaces, unmarkedHunksIn } from '../suggest/as-told';
import { abridgedLine } from '../suggest/damage';
import { placeCode, type BlockContext } from '../suggest/place-code';
import { fillPlaceholders } from '../suggest/place-excerpt';
import { namesakeOf } from '../suggest/segments';

export interface Edited {
  lines: string[];
  /** Set when the reply says whether the text ends in a line break. */
  finalNewline?: boolean;
  /** Each with the number of its edit among those to this file, where one edit is the cause. */
  failures: (Unplaced & { number?: number })[];
}

type Context = Omit<BlockContext, 'intro'>;

const NO_FILE = new FileLines([]);

/** The text of a new file, in which a placeholder has nothing to stand for. */
function newText(operation: Operation, isProse: boolean): string[] | Unplaced {
  if (operation.form !== 'create' && operation.form !== 'code')
    return { reason: 'there is no such file. Check its path.' };
  const lines = operation.form === 'create' ? operation.lines : operation.code.lines;
  const isLeftOut = (line: string, at: number): boolean =>
    holdsPlaceholder(line) ||
    (isPlaceholder(NO_FILE, lines, at) &&
      (likenessToPlaceholder(line) === 'worded' || (operation.form === 'code' && !isProse)));
  const placeholder = lines.find(isLeftOut);
  if (placeholder !== undefined)
    return {
      reason: `the file is new or empty, so the placeholder ${quoted([placeholder])} stands for nothing. Check its path.`,
    };
  if (operation.form === 'create') return lines;
  if (!isProse && leavesBracketsOpen(lines))
    return { reason: 'it stops with brackets open, so it may be cut off. Ask the model to write it again.' };
  const text = withoutBlankEnds(lines);
  const [first = '', last = ''] = [text[0], text.at(-1)];
  const isFragment = !isProse && !isComment(first) && (indentOf(first) !== '' || /[}\])],$/.test(last));
  if (isFragment || namesPartOfFile(lastSentenceOf(operation.code.intro)))
    return { reason: 'it is a part of a file, and the file is missing or empty. Check its path.' };
  return text;
}

/** Whether the block has several `=======` lines, so that the text to find holds one. */
const seeksDivider = ({ lines, otherDivisions }: Hunk): boolean =>
  !!otherDivisions?.length && oldLinesOf(lines).some(isDivider);

/** An edit that makes a file which exists. It is already applied, or appends if its SEARCH is empty, or is refused. */
function createOverExisting(
  file: FileLines,
  { lines, mayAppend }: Operation & { form: 'create' },
): Splice[] | Unplaced {
  const joined = (keys: string[]): string => `\n${keys.join('\n').trim()}`;
  const [text, own] = [joined(lines.map(keyOf)), joined(file.keys)];
  if (own === text || (mayAppend && own.endsWith(text))) return [];
  const words = lines.filter(hasWords);
  const [first = ''] = words;
  const isKnown = words.filter((line) => file.holds(line)).length * 4 > words.length * 3;
  const mayBeWholeFile = file.holds(first) || (isKnown && indentOf(first) === '');
  const repeatsName = definitionsIn(lines).some((shown) => namesakeOf(file, shown));
  if (!mayAppend || mayBeWholeFile || repeatsName || words.some(likenessToPlaceholder)) {
    return { reason: 'it makes a new file, and this one exists with other text.' };
  }
  const added = lines.slice(0, lines.findLastIndex(hasText) + 1);
  return [{ from: file.lines.length, to: file.lines.length, lines: added.map(restyler(file, [], added)) }];
}

/** What an operation turns out to be beside its file: plain code may be hunks, and a pair of blocks plain code. */
function inLightOf(file: FileLines, operation: Operation, isProse: boolean): Operation[] {
  if (operation.form === 'hunk') {
    const { asCode } = operation.hunk;
    return asCode && showsMoreThanItReplaces(file, operation.hunk)
      ? [{ form: 'code', code: asCode }]
      : [operation];
  }
  const hunks = operation.form === 'code' ? unmarkedHunksIn(file, operation.code, isProse) : undefined;
  if (!hunks) return [operation];
  return isRefusal(hunks) ? [{ form: 'broken', ...hunks }] : hunks.map((hunk) => ({ form: 'hunk', hunk }));
}

async function editExisting(
  file: FileLines,
  operations: [number, Operation][],
  context: Context,
): Promise<Edited> {
  const { isProse, job } = context;
  let hunks: Numbered[] = [];
  let splices: Splice[] = [];
  let failures: (Unplaced & { number: number })[] = [];
  let hasWholeFile = false;
  const steps: [number, Operation][] = [];
  for (const [number, written] of operations) {
    await job.pause();
    for (const operation of inLightOf(file, written, isProse)) steps.push([number, operation]);
  }
  for (const [number, operation] of steps) {
    await job.pause();
    if (operation.form === 'broken') {
      failures.push({ number, reason: operation.reason });
    } else if (operation.form === 'hunk') {
      // In a document `=======` may underline a heading. In code that has none, it is the model's slip.
      if (!isProse && seeksDivider(operation.hunk) && !file.lines.some(isDivider))
        failures.push({ number, reason: 'its block has more than one ======= line.' });
      else hunks.push({ hunk: operation.hunk, number });
    } else if (operation.form === 'create') {
      const placed = createOverExisting(file, operation);
      if (isRefusal(placed)) failures.push({ ...placed, number });
      else splices = splices.concat(placed);
    } else if (operation.form === 'code') {
      const placed = await placeCode(file, operation.code, { ...context, intro: operation.code.intro });
      if (isRefusal(placed)) {
        failures.push({ ...placed, number });
      } else if (placed.isWhole && placed.splices.length > 0 && !hasWholeFile) {
        // A reply may give its edits one by one and then the whole file, which takes their place.
        hasWholeFile = true;
        hunks = [];
        failures = [];
        splices = placed.splices;
      } else {
        splices = splices.concat(placed.splices);
      }
    }
  }
  const placed = await placeHunks(file, hunks, fillPlaceholders, job);
  failures = [...failures, ...placed.failures].sort((a, b) => a.number - b.number);
  await job.pause();
  if (splices.length === 0) return { ...placed, failures };
  const all = combined([...splices, ...splicesBetween(file.lines, placed.lines)]);
  if (!all)
    failures.push({
      number: operations.at(-1)?.[0] ?? 1,
      reason: 'the reply gives two versions of the same lines. It has to choose one.',
    });
  return { lines: spliced(file.lines, all ?? []), finalNewline: placed.finalNewline, failures };
}

/** `file` is absent when it does not exist yet. */
export async function editText(
  file: FileLines | undefined,
  operations: Operation[],
  context: Context,
): Promise<Edited> {
  const numbered = operations.map((operation, at): [number, Operation] => [at + 1, operation]);
  const [first] = operations;
  if (!first || (file && (first.form === 'hunk' || !file.lines.every(isBlank)))) {
    const old = file ?? NO_FILE;
    const edited = await editExisting(old, numbered, context);
    await context.job.pause();
    const abridged = context.isProse ? undefined : abridgedLine(old, splicesBetween(old.lines, edited.lines));
    if (abridged) edited.failures.push(abridged);
    return edited;
  }
  const lines = newText(first, context.isProse);
  if (isRefusal(lines)) return { lines: [], failures: [{ ...lines, number: 1 }] };
  const edited = await editExisting(new FileLines(lines), numbered.slice(1), context);
  return {
    ...edited,
    finalNewline: edited.finalNewline ?? (first.form === 'create' ? first.finalNewline : true),
  };
}
