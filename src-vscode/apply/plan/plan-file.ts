// What becomes of one file: its status, its new text with the secrets back in, and the code that found no place in it.
import { isRefusal } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { diffLines } from '../../text/line-diff';
import { joinLines, keyOf, linesWithEnds } from '../../text/lines';
import { newLinesOf, oldLinesOf, startOf, type Operation, type TextOperation } from '../parse/edit-forms';
import { isListFile, isProseFile } from '../parse/file-names';
import { hasSecrets, mask, quoteMasker, standInForSecret, withSecrets } from '../place/masks';
import { quoted } from '../place/splices';
import { ALREADY_THERE, type Failure } from '../suggest/merge';
import type { FileKind } from '../suggest/suggest';
import type { FileEdits } from './by-file';
import { editText } from './edit-text';
import type { LooseCode, OpenFile, OpenFiles, PlannedFile, Project, ProjectFile } from './project';

/** No file is planned when all that was tried on it is unused. */
interface FilePlan {
  planned?: PlannedFile;
  unused: LooseCode[];
}

const MAX_EDITS = 1000;
const MAX_REASONS = 3;
const LINES_AROUND = 10;

export const kindOf = ({ path }: ProjectFile, { job }: Project): FileKind => ({
  isProse: isProseFile(path),
  isList: isListFile(path),
  job,
});

export function actionOf(
  operations: Operation[],
  exists = true,
  movesTo?: ProjectFile,
): PlannedFile['action'] {
  const forms = operations.map(({ form }) => form);
  if (forms.at(-1) === 'delete') return 'delete';
  if (movesTo || forms.includes('rename')) return 'rename';
  return exists || forms[0] === 'hunk' ? 'edit' : 'create';
}

const asSentence = (reason: string): string => reason.charAt(0).toUpperCase() + reason.slice(1);

/** The operation's code, for the user to place. None for a deletion, a rename or marks that could not be read. */
export function looseCodeOf(operation: Operation, files: ProjectFile[], reason?: string): LooseCode[] {
  const { form, block } = operation;
  if (!block || form === 'delete' || form === 'rename') return [];
  const loose = { ...block, files, reason: reason && asSentence(reason) };
  if (form === 'code') return [{ ...loose, lines: operation.code.lines, follows: operation.code.follows }];
  if (form !== 'hunk') return operation.lines ? [{ ...loose, lines: operation.lines }] : [];
  const { hunk } = operation;
  const lines = newLinesOf(hunk.lines);
  return [{ ...loose, start: startOf(lines) || startOf(oldLinesOf(hunk.lines)), lines, hunk }];
}

function reasonOf(failures: Failure[], operations: TextOperation[]): string {
  const reasons = failures
    .slice(0, MAX_REASONS)
    .map(({ operation, reason }) =>
      operations.length > 1
        ? `Edit ${operations.indexOf(operation) + 1} of ${operations.length}: ${reason}`
        : asSentence(reason),
    );
  const more = failures.length - reasons.length;
  return [...reasons, ...(more > 0 ? [`${more} more failed.`] : [])].join(' ');
}

function linesToShow(failures: Failure[], lineCount: number): PlannedFile['linesToShow'] {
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

export function countsOf(before: string, after: string): Pick<PlannedFile, 'added' | 'removed'> {
  const counts = { added: 0, removed: 0 };
  for (const { from, to, newFrom, newTo } of diffLines(linesWithEnds(before), linesWithEnds(after))) {
    counts.removed += to - from;
    counts.added += newTo - newFrom;
  }
  return counts;
}

const changesText = (operation: Operation): operation is TextOperation =>
  operation.form !== 'delete' && operation.form !== 'rename';

/** Masks the secrets in the lines that hunks look for, so that those match the masked file. */
function withQuotesMasked({ masked, lines: file }: OpenFile, operations: TextOperation[]): TextOperation[] {
  if (!hasSecrets(masked)) return operations;
  const maskQuote = quoteMasker(masked);
  return operations.map((operation) => {
    if (operation.form !== 'hunk') return operation;
    const lines = operation.hunk.lines.map(({ sign, text }) => ({
      sign,
      text: sign === '+' || file.holds(text) ? text : maskQuote(text),
    }));
    return { ...operation, hunk: { ...operation.hunk, lines } };
  });
}

function planDeletion(
  refused: PlannedFile,
  open: OpenFile | undefined,
  operations: Operation[],
): PlannedFile {
  if (!open) return { ...refused, status: 'unchanged', reason: 'Already deleted.' };
  const last = operations.at(-1);
  const listed = last?.form === 'delete' ? last.lines : undefined;
  if (listed?.some((line) => keyOf(line) !== '' && !open.lines.holds(line))) {
    const reason = 'The diff deletes a file with other text than this one has. Check its path.';
    return { ...refused, reason };
  }
  const replacesSecrets = hasSecrets(open.masked) ? { lines: [] } : undefined;
  const status = operations.every(({ isGuess }) => isGuess) ? 'suggested' : 'ready';
  return { ...refused, status, removed: open.lines.lines.length, replacesSecrets };
}

/** `planned` with the edited text, in which the secrets are back. */
async function withText(
  files: OpenFiles,
  edits: FileEdits,
  open: OpenFile | undefined,
  planned: PlannedFile,
  text: string,
): Promise<PlannedFile> {
  const { secretsIn, job } = files.project;
  await job.pause();
  // A new `app.yml` may repeat the masks of the one that the reply has renamed.
  const former = open ?? (edits.takesOverName ? await files.open(edits.file) : undefined);
  const original = former && !isRefusal(former) ? former.masked : mask('', []);
  const real = secretsIn
    ? await withSecrets(original, text, (own) => secretsIn(own, edits.movesTo ?? edits.file))
    : { after: text };
  if (isRefusal(real)) return { ...planned, status: 'refused', reason: real.reason, loose: undefined };
  await job.pause();
  return { ...planned, ...real, ...countsOf(open?.masked.text ?? '', text) };
}

/** Of a file whose text stays as it is. Nothing when no block turned out to be for it. */
function unchangedReason(operations: TextOperation[], unused: Failure[]): string | undefined {
  const isThere = ({ reason, operation }: Failure): boolean =>
    reason === ALREADY_THERE && operation.namedBy !== 'earlier';
  if (operations.length > 0 && unused.length === operations.length && !unused.every(isThere))
    return undefined;
  return unused.some(isThere) ? asSentence(ALREADY_THERE) : 'Already applied.';
}

export async function planFile(files: OpenFiles, edits: FileEdits): Promise<FilePlan> {
  const { file, exists, movesTo, takesOverName } = edits;
  const action = actionOf(edits.operations, exists, movesTo);
  const place = movesTo
    ? { file: movesTo, path: movesTo.path, oldFile: file, from: file.path }
    : { file, path: file.path };
  const refused: PlannedFile = { ...place, action, takesOverName, status: 'refused', added: 0, removed: 0 };
  const only = (planned: PlannedFile): FilePlan => ({ planned, unused: [] });
  const open = exists ? await files.open(file) : undefined;
  if (open && isRefusal(open)) return only({ ...refused, reason: open.reason });
  refused.before = open?.text;
  // What went wrong with the file's name comes from no block, and holds for all of its edits.
  const conflict = edits.operations.find((operation) => operation.form === 'broken' && !operation.block);
  if (conflict?.form === 'broken') return only({ ...refused, reason: conflict.reason });
  if (action === 'delete') return only(planDeletion(refused, open, edits.operations));

  // A file that is deleted and then written again starts from nothing.
  const restart = edits.operations.findLastIndex(({ form }) => form === 'delete');
  const old = restart < 0 ? open : undefined;
  const written = edits.operations.slice(restart + 1).filter(changesText);
  if (written.length > MAX_EDITS) {
    const reason = `It has more than ${count(MAX_EDITS, 'edit')}. Ask the model for the whole file.`;
    return only({ ...refused, reason });
  }
  const operations = old ? withQuotesMasked(old, written) : written;
  const edited = await editText(old?.lines, operations, kindOf(file, files.project));
  const looseOf = (failures: Failure[]): LooseCode[] =>
    failures.flatMap(({ operation, reason }) => looseCodeOf(operation, open ? [file] : [], reason));
  const unused = looseOf(edited.failures.filter(({ isUnused }) => isUnused));
  const failures = edited.failures.filter(({ isUnused }) => !isUnused);
  failures.sort((a, b) => (a.operation.block?.line ?? 0) - (b.operation.block?.line ?? 0));

  const before = open?.masked.text ?? '';
  const text = joinLines(edited.lines, edited.finalNewline ?? (before === '' || before.endsWith('\n')));
  const isUnedited = old ? text === before : edited.isMissing;
  if (failures.length > 0) {
    const planned = {
      ...refused,
      reason: reasonOf(failures, operations),
      loose: looseOf(failures),
      linesToShow: linesToShow(failures, open?.lines.lines.length ?? 0),
    };
    return { planned: isUnedited ? planned : await withText(files, edits, open, planned, text), unused };
  }
  if ((isUnedited || (open && text === before)) && !movesTo) {
    const reason = unchangedReason(operations, edited.failures);
    return { planned: reason ? { ...refused, status: 'unchanged', reason } : undefined, unused };
  }
  const isGuess = edited.isSuggested || edits.isGuess || edits.operations.some(({ isGuess }) => isGuess);
  const status = isGuess ? 'suggested' : 'ready';
  const planned = await withText(files, edits, open, { ...refused, status }, text);
  const standIn = edited.isSuggested && old && standInForSecret(old.masked, edited.lines);
  if (!standIn) return { planned, unused };
  const reason = `${quoted([standIn])} stands where a secret is, and may or may not mean that the secret stays.`;
  return { planned: { ...planned, status: 'refused', reason }, unused };
}
