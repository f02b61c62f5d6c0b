// What all of a reply's operations on one file come to.
import { isRefusal } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { diffLines } from '../../text/line-diff';
import { joinLines, keyOf, splitLines } from '../../text/lines';
import type { Operation } from '../parse/edit';
import { isListFile, isProseFile } from '../parse/file-types';
import { hasSecrets, mask, quoteMasker, withSecrets } from '../place/masks';
import { editText, type Edited } from './edit-text';
import type { OpenFile, OpenFiles } from './open-files';
import type { PlannedFile, ProjectFile } from './project';

export interface FileEdits {
  file: ProjectFile;
  exists: boolean;
  operations: Operation[];
  /** Where a rename takes it. */
  movesTo?: ProjectFile;
  takesOverName?: boolean;
}

const MAX_EDITS = 1000;
const MAX_REASONS = 3;
const LINES_AROUND = 10;
const APPLIED = 'Already applied.';

export function actionOf({ exists, operations, movesTo }: Omit<FileEdits, 'file'>): PlannedFile['action'] {
  const forms = operations.map(({ form }) => form);
  if (forms.at(-1) === 'delete') return 'delete';
  if (movesTo || forms.includes('rename')) return 'rename';
  return exists || forms[0] === 'hunk' ? 'edit' : 'create';
}

function reasonOf(failures: Edited['failures'], total: number): string {
  const reasons = failures
    .slice(0, MAX_REASONS)
    .map(({ number, reason }) =>
      total > 1 && number
        ? `Edit ${number} of ${total}: ${reason}`
        : reason.charAt(0).toUpperCase() + reason.slice(1),
    );
  const more = failures.length - reasons.length;
  return [...reasons, ...(more > 0 ? [`${more} more failed.`] : [])].join(' ');
}

function linesToShow(failures: Edited['failures'], lineCount: number): PlannedFile['linesToShow'] {
  if (failures.some(({ near }) => !near?.length)) return undefined;
  const ranges: [number, number][] = [];
  for (const { from, to } of failures.flatMap(({ near = [] }) => near).sort((a, b) => a.from - b.from)) {
    const [first, last] = [Math.max(from + 1 - LINES_AROUND, 1), Math.min(to + LINES_AROUND, lineCount)];
    const previous = ranges.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else if (first <= last) ranges.push([first, last]);
  }
  return ranges;
}

function countsOf(before: string, after: string): Pick<PlannedFile, 'added' | 'removed'> {
  // A last line with no line break differs from one with, as it does for git.
  const linesOf = (text: string): string[] =>
    splitLines(text === '' || text.endsWith('\n') ? text : `${text}\0`);
  const counts = { added: 0, removed: 0 };
  for (const { from, to, newFrom, newTo } of diffLines(linesOf(before), linesOf(after))) {
    counts.removed += to - from;
    counts.added += newTo - newFrom;
  }
  return counts;
}

function withQuotesMasked({ masked, lines: file }: OpenFile, operations: Operation[]): Operation[] {
  if (!hasSecrets(masked)) return operations;
  const maskQuote = quoteMasker(masked);
  return operations.map((operation) => {
    if (operation.form !== 'hunk') return operation;
    const lines = operation.hunk.lines.map(({ sign, text }) => ({
      sign,
      text: sign === '+' || file.holds(text) ? text : maskQuote(text),
    }));
    return { form: 'hunk', hunk: { ...operation.hunk, lines } };
  });
}

function planDeletion(
  planned: PlannedFile,
  open: OpenFile | undefined,
  operation: Operation | undefined,
): PlannedFile {
  if (!open) return { ...planned, status: 'unchanged', reason: 'Already deleted.' };
  const listed = operation?.form === 'delete' ? operation.lines : undefined;
  if (listed?.some((line) => keyOf(line) !== '' && !open.lines.holds(line))) {
    return {
      ...planned,
      reason: 'The diff deletes a file with other text than this one has. Check its path.',
    };
  }
  const replacesSecrets = hasSecrets(open.masked) ? { lines: [] } : undefined;
  return { ...planned, status: 'ready', removed: open.lines.lines.length, replacesSecrets };
}

export async function planFile(files: OpenFiles, edits: FileEdits): Promise<PlannedFile> {
  const { file, exists, movesTo, takesOverName } = edits;
  const action = actionOf(edits);
  const place = movesTo
    ? { file: movesTo, path: movesTo.path, oldFile: file, from: file.path }
    : { file, path: file.path };
  const refused: PlannedFile = { ...place, action, takesOverName, status: 'refused', added: 0, removed: 0 };
  const open = exists ? await files.open(file) : undefined;
  if (open && isRefusal(open)) return { ...refused, reason: open.reason };
  refused.before = open?.text;
  const broken = edits.operations.find((operation) => operation.form === 'broken');
  if (broken) return { ...refused, reason: broken.reason };
  if (action === 'delete') return planDeletion(refused, open, edits.operations.at(-1));

  // A file that is deleted and then written again starts from nothing.
  const restart = edits.operations.findLastIndex(({ form }) => form === 'delete');
  const operations = edits.operations.slice(restart + 1);
  if (operations.length > MAX_EDITS)
    return {
      ...refused,
      reason: `It has more than ${count(MAX_EDITS, 'edit')}. Ask the model for the whole file.`,
    };
  const context = {
    isProse: isProseFile(file.path),
    isList: isListFile(file.path),
    job: files.project.job,
  };
  const edited = await (open && restart < 0
    ? editText(open.lines, withQuotesMasked(open, operations), context)
    : editText(undefined, operations, context));
  if (edited.failures.length > 0) {
    const lines = linesToShow(edited.failures, open?.lines.lines.length ?? 0);
    return { ...refused, reason: reasonOf(edited.failures, operations.length), linesToShow: lines };
  }

  await files.project.job.pause();
  const before = open?.masked.text ?? '';
  const masked = joinLines(edited.lines, edited.finalNewline ?? (before === '' || before.endsWith('\n')));
  if (open && masked === before && !movesTo) return { ...refused, status: 'unchanged', reason: APPLIED };
  await files.project.job.pause();
  const { secretsIn } = files.project;
  // A new `app.yml` may repeat the masks of the one that the reply has renamed.
  const former = open ?? (takesOverName ? await files.open(file) : undefined);
  const original = former && 'masked' in former ? former.masked : mask('', []);
  const real = secretsIn
    ? await withSecrets(original, masked, (text) => secretsIn(text, place.file))
    : { after: masked };
  if (isRefusal(real)) return { ...refused, reason: real.reason };
  await files.project.job.pause();
  return { ...refused, status: 'ready', ...real, ...countsOf(before, masked) };
}
