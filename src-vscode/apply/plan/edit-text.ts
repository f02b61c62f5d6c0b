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
import type { Operation } from '../parse/edit-forms';
import { isDivider } from '../parse/search-replace';
import { lastSentenceOf, namesPartOfFile } from '../parse/wording';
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
  const isFragment = indentOf(text[0] ?? '') !== '' || /[}\])],$/.test(text.at(-1) ?? '');
  if (
    (isFragment && !isProse && !isComment(text[0] ?? '')) ||
    namesPartOfFile(lastSentenceOf(operation.code.intro))
  )
    return { reason: 'it is a part of a file, and the file is missing or empty. Check its path.' };
  return text;
}

/** A second `=======` is a slip of the model's, but in a document, where it underlines a heading. */
function hasStrayDivider({ hunk }: Numbered): boolean {
  return (
    !!hunk.otherDivisions?.length &&
    hunk.lines.filter(({ sign, text }) => sign !== '+' && isDivider(text)).length > 0
  );
}

function createOverExisting(
  file: FileLines,
  { lines, mayAppend }: Operation & { form: 'create' },
): Splice[] | Unplaced {
  const [text, own] = [lines.map(keyOf), file.keys].map((keys) => `\n${keys.join('\n').trim()}`) as [
    string,
    string,
  ];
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

/** What an operation is, now that the file can be compared with it. */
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
      const edit = { hunk: operation.hunk, number };
      if (!isProse && hasStrayDivider(edit) && !file.lines.some(isDivider))
        failures.push({ number, reason: 'its block has more than one ======= line.' });
      else hunks.push(edit);
    } else if (operation.form === 'create') {
      const placed = createOverExisting(file, operation);
      if (isRefusal(placed)) failures.push({ ...placed, number });
      else splices = splices.concat(placed);
    } else if (operation.form === 'code') {
      const placed = await placeCode(file, operation.code, { ...context, intro: operation.code.intro });
      if (isRefusal(placed)) {
        failures.push({ ...placed, number });
      } else if (placed.isWhole && placed.splices.length > 0 && !hasWholeFile) {
        // The whole file, after the steps that lead to it.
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
