// Writes the files of a review that the user has accepted, and says what became of each.
import * as vscode from 'vscode';
import { isRefusal } from '../../../src-shared/errors';
import { noteAccepted } from '../../changes/accepted';
import { withFreeNames } from '../plan/free-names';
import { namesOf } from '../plan/plan';
import type { PlannedFile } from '../plan/project';
import { textOf } from '../target/file-state';
import { refusedFor, uriOf } from '../target/plan-reply';
import { requireEditsAllowed } from '../target/write-rules';
import { changeFor, isTaken } from '../write/change-for';
import { catchUp, loadDocuments } from '../write/editors';
import type { FileChange } from '../write/world';
import { textWithSecretsSettled } from './questions';
import type { Review } from './review';

export interface Accepted {
  /** Those whose edits are on the disk. */
  saved: PlannedFile[];
  /** Those whose edits have joined the user's unsaved changes. */
  unsaved: PlannedFile[];
  /** Sentences on the files that were not written, and on whatever else went amiss. */
  warnings: string[];
  failure?: string;
}

const listed = (files: PlannedFile[]): string => files.map(({ path }) => path).join(', ');

/** Also puts a refusal in the review for each file that can no longer be written. */
async function changesFor(
  review: Review,
  files: PlannedFile[],
  warnings: string[],
): Promise<Map<PlannedFile, FileChange>> {
  // The questions come first, since the files can change while one waits for its answer.
  const texts = new Map<PlannedFile, string | undefined>();
  for (const planned of files) texts.set(planned, await textWithSecretsSettled(planned));
  const changes = new Map<PlannedFile, FileChange>();
  for (const [planned, after] of texts) {
    const change = await changeFor({ ...planned, after });
    if (isRefusal(change)) {
      const refusal = { ...refusedFor(planned, change), file: planned.file, oldFile: planned.oldFile };
      review.settle(planned, refusal);
      warnings.push(`Not applied: ${refusal.reason}`);
    } else {
      changes.set(planned, change);
    }
  }
  return changes;
}

/** The others stay in the review. A file does not go while one of `refused` may be meant to replace it. */
function thoseThatNeedNotWait(
  files: PlannedFile[],
  refused: PlannedFile[],
  warnings: string[],
): PlannedFile[] {
  const leaving = files.filter(({ action, from }) =>
    refused.some(({ path }) => action === 'delete' || path === from),
  );
  if (leaving.length > 0) {
    const names = leaving.map(({ path, from = path }) => from).join(', ');
    warnings.push(
      `Left in place: ${names}, since a refused file may be meant to replace it. To go on anyway, use Accept One File.`,
    );
  }
  const others = files.filter((planned) => !leaving.includes(planned));
  const possible = withFreeNames(others, (planned) => {
    const { frees, needs } = namesOf(planned);
    const isStillTaken = needs !== undefined && planned.file && isTaken(uriOf(planned.file));
    return { frees, needs: isStillTaken ? needs : undefined };
  });
  const blocked = others.filter((planned) => !possible.includes(planned));
  if (blocked.length > 0) {
    warnings.push(
      `Not written: ${listed(blocked)}, since another file still has that name. Accept its renaming or deletion first.`,
    );
  }
  return possible;
}

/** For `@changes`. A rename is a file that has gone and one that is new. */
function noteForFollowUp(reply: string, changes: FileChange[]): void {
  const before = new Map<string, string | undefined>();
  for (const { to } of changes) if (to) before.set(to.path, undefined);
  for (const { from } of changes) if (from) before.set(from.path, textOf(from));
  noteAccepted(
    reply,
    [...before].map(([path, text]) => ({ uri: vscode.Uri.file(path), before: text })),
  );
}

/** A rename with no edit is on the disk, whatever the editor holds. */
const hasUnsavedEdits = ({ before, after }: PlannedFile, { to }: FileChange): boolean =>
  to?.unsaved !== undefined && before !== after;

/** With `isByName` the user chose this one file, and so knows what else of the reply is refused. */
export async function writeAccepted(
  review: Review,
  chosen: PlannedFile[],
  isByName: boolean,
): Promise<Accepted> {
  const warnings: string[] = [];
  const changes = await changesFor(review, chosen, warnings);
  const refused = isByName ? [] : review.files.filter(({ status }) => status === 'refused');
  const files = thoseThatNeedNotWait([...changes.keys()], refused, warnings);
  const wanted = files.flatMap((planned) => changes.get(planned) ?? []);
  await loadDocuments(wanted);
  requireEditsAllowed();
  const { done, notes, failure } = await review.applied.write(wanted);

  const accepted: Accepted = { saved: [], unsaved: [], warnings: [...warnings, ...notes], failure };
  for (const [planned, change] of changes) {
    if (!done.includes(change)) continue;
    review.settle(planned);
    accepted[hasUnsavedEdits(planned, change) ? 'unsaved' : 'saved'].push(planned);
  }
  noteForFollowUp(review.reply, done);
  await catchUp(done);
  return accepted;
}
