// The page at the top of a review: what the diffs below it do not show.
import { escapeControls } from '../../../src-shared/block/format';
import { diffLines } from '../../text/line-diff';
import type { Plan, PlannedFile } from '../plan/project';
import { whatRunsIn } from './runs-code';

/** The diff editor does not wrap, and shows a new file on one of its two sides. */
const WIDTH = 44;

function wrapped(text: string, indent: string): string[] {
  const lines =
    escapeControls(text).match(new RegExp(`\\S.{0,${WIDTH - indent.length - 1}}(?=\\s|$)|\\S+`, 'gu')) ?? [];
  return lines.map((line) => indent + line);
}

const changedLines = (before: string[], after: string[]): number =>
  diffLines(before, after).reduce((sum, change) => sum + change.newTo - change.newFrom, 0);

/** Whether some line changes only in the white space at its ends, which the diff editor can be set to hide. */
function changesOnlySpace({ before, after }: PlannedFile): boolean {
  if (before === undefined || after === undefined) return false;
  const trimmed = (text: string): string[] => text.split('\n').map((line) => line.trim());
  return changedLines(before.split('\n'), after.split('\n')) > changedLines(trimmed(before), trimmed(after));
}

function part(heading: string, entries: { path: string; text?: string }[]): string[] {
  if (entries.length === 0) return [];
  const lines = entries.flatMap(({ path, text = '' }) => [
    `  ${escapeControls(path) || 'Code with no path'}`,
    ...wrapped(text, '    '),
  ]);
  return [[...wrapped(heading, ''), ...lines].join('\n')];
}

export interface Surroundings {
  /** The value of `diffEditor.ignoreTrimWhitespace`. */
  hidesSpace: boolean;
  usesTrash: boolean;
}

/** Empty when the diffs say it all. */
export function summaryOf({ files, note }: Plan, { hidesSpace, usesTrash }: Surroundings): string {
  const ready = files.filter(({ status }) => status === 'ready');
  const refused = files.filter(({ status }) => status === 'refused');
  const runners = ready.flatMap(({ path }) => {
    const what = whatRunsIn(path);
    return what ? { path, text: `It holds ${what}.` } : [];
  });
  return [
    ...(note ? [wrapped(note, '').join('\n')] : []),
    ...part('READ WITH CARE. These run on their own:', runners),
    ...part(
      'SECRETS ARE REPLACED OR REMOVED in these. You are asked first:',
      ready.filter(({ replacesSecrets }) => replacesSecrets),
    ),
    ...part(
      usesTrash
        ? 'These go to the trash. On a drive with none, they are deleted permanently:'
        : 'DELETED PERMANENTLY, with no trash. Only Undo Last Applied Reply brings these back:',
      ready.filter(({ action }) => action === 'delete'),
    ),
    ...part(
      'NOT APPLIED. "Tell the Model" asks it for these again:',
      refused.map(({ path, reason }) => ({ path, text: reason })),
    ),
    ...part(
      'White space changes too, which the diff hides while diffEditor.ignoreTrimWhitespace is on:',
      hidesSpace ? ready.filter(changesOnlySpace) : [],
    ),
    ...part(
      'Already applied:',
      files.filter(({ status }) => status === 'unchanged'),
    ),
  ].join('\n\n');
}
