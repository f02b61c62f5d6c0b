// Writes the files of a review that the user has accepted, and says what became of each. A file may have changed since
// it was shown, so each is read again first.
import fs from 'node:fs';
import * as vscode from 'vscode';
import { BridgeError, isRefusal, type Refusal } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { fileAt } from '../../changes/current-files';
import { noteAccepted, type AcceptedFile } from '../../changes/replies';
import { withoutLinks } from '../../notifications';
import { UNWATCHED } from '../../pace';
import { hasWords, keyOf } from '../../text/lines';
import { activeFile } from '../../workspace/editors';
import { isSameFile } from '../../workspace/file-identity';
import { mergeChanges } from '../place/splices';
import { namesOf, withFreeNames } from '../plan/plan';
import type { Plan, PlannedFile } from '../plan/project';
import { newFileState, readState, textOf, unsavedDocumentsOf, withText } from '../target/file-state';
import { RealProject, refusedFor, uriOf } from '../target/plan-reply';
import { forbiddenNow, requireEditsAllowed } from '../target/write-rules';
import { catchUp, loadDocuments } from '../write/real-world';
import type { FileChange } from '../write/transaction';
import { asShown, type Entry } from './contents';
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

const KEEP = 'Keep the Secrets';
const MAX_LINES_SHOWN = 5;

const isTaken = (uri: vscode.Uri): boolean => fs.existsSync(uri.fsPath) || unsavedDocumentsOf(uri).length > 0;

/** What accepting one file comes to now. Where the file has changed since it was shown, the two changes are merged. */
async function changeFor(planned: PlannedFile): Promise<FileChange | Refusal> {
  const { action, file, oldFile = file, takesOverName, before = '', after = before } = planned;
  if (!file || !oldFile) return { reason: 'has no place in the workspace. Apply the reply again.' };
  const [uri, oldUri] = [uriOf(file), uriOf(oldFile)];
  const forbidden = forbiddenNow(uri) ?? forbiddenNow(oldUri);
  if (forbidden) return forbidden;
  const needsFreeName = action === 'create' || file.id !== oldFile.id;
  if (needsFreeName && !takesOverName && isTaken(uri)) {
    return { reason: 'has appeared since the review opened. Apply the reply again.' };
  }
  if (action === 'create') {
    const to = await newFileState(uri, after);
    return isRefusal(to) ? to : { to };
  }

  const from = await readState(oldUri);
  if (isRefusal(from)) return from;
  const now = textOf(from);
  if (action === 'delete') {
    if (now === before) return { from };
    return { reason: 'has changed since the review opened, so it was not deleted. Apply the reply again.' };
  }
  if (from.unsaved !== undefined && oldUri.fsPath !== uri.fsPath && isSameFile(oldUri, uri)) {
    return { reason: 'changes only in case, and has unsaved changes. Save it, and apply the reply again.' };
  }
  const text = now === before || now === after ? after : mergeChanges(before, after, now);
  if (text === undefined) {
    return { reason: 'has changed, in the same lines, since the review opened. Apply the reply again.' };
  }
  const to = await withText({ ...from, path: uri.fsPath }, text);
  return isRefusal(to) ? to : { from, to };
}

/**
 * The text to write, once the user has said whether the secrets that the reply replaces are to stay. A model may
 * have meant `[oculto]` as "keep it", and `${DB_PASSWORD}` as written.
 */
async function confirmedText({ path, after, replacesSecrets }: PlannedFile): Promise<string | undefined> {
  if (!replacesSecrets) return after;
  const { lines, keepingThem } = replacesSecrets;
  const shown = lines.slice(0, MAX_LINES_SHOWN).map((line) => line.trim().slice(0, 100));
  const detail = ['The model saw only [masked] there.', ...(shown.length > 0 ? ['It wrote:', ...shown] : [])];
  const [does, allow] = shown.length > 0 ? ['replaces', 'Replace Them'] : ['removes', 'Remove Them'];
  const choice = await vscode.window.showWarningMessage(
    withoutLinks(`The reply ${does} secrets in ${path}.`),
    { modal: true, detail: withoutLinks(detail.join('\n')) },
    ...(keepingThem === undefined ? [allow] : [KEEP, allow]),
  );
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
  return choice === KEEP ? keepingThem : after;
}

/** Whether the user, by editing the right side, has put back every secret that the reply took out. */
async function hasSecretsBack(
  { origin }: Review,
  { before = '', after = '', file }: PlannedFile,
): Promise<boolean> {
  const secrets = (file && (await new RealProject(origin, UNWATCHED).secretsIn?.(before, file))) ?? [];
  const values = secrets.map(({ start, end }) => before.slice(start, end));
  return (
    values.length > 0 && values.every((value) => after.split(value).length >= before.split(value).length)
  );
}

/** A refused file's good edits may not work without the others, so the user is told which are left out. */
async function confirmLeftOut({ path, reason = '', loose = [] }: PlannedFile): Promise<void> {
  const lines = loose.slice(0, MAX_LINES_SHOWN).map((code) => `“${code.start}” ${code.reason ?? ''}`);
  const leftOut = loose.length > 0 ? count(loose.length, 'refused edit') : 'refused edits';
  const choice = await vscode.window.showWarningMessage(
    withoutLinks(`Accept ${path} without its ${leftOut}?`),
    { modal: true, detail: withoutLinks(`Left out, and still listed:\n${lines.join('\n') || reason}`) },
    'Accept the Rest',
  );
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
}

/** The file as it is on the screen, and as the user's answers leave it. */
async function confirmed(review: Review, entry: Entry): Promise<PlannedFile> {
  const shown = asShown(entry);
  if (shown.status === 'refused') await confirmLeftOut(shown);
  if (shown.replacesSecrets && entry.edited !== undefined && (await hasSecretsBack(review, shown)))
    return shown;
  return { ...shown, after: await confirmedText(shown) };
}

interface Writing {
  entry: Entry;
  planned: PlannedFile;
  change: FileChange;
  /** The text that the reply proposed, where the user has changed it in the review. */
  proposed?: string;
}

/** A file that can no longer be written is refused, unless that would throw away what the user has made of it. */
async function writingsFor(review: Review, entries: Entry[], warnings: string[]): Promise<Writing[]> {
  // The questions come first, since the files can change while one waits for its answer.
  const files = new Map<Entry, PlannedFile>();
  for (const entry of entries) files.set(entry, await confirmed(review, entry));
  const writings: Writing[] = [];
  for (const [entry, planned] of files) {
    if (planned.action === 'edit' && planned.after === planned.before) {
      review.contents.settle(entry);
      warnings.push(`No change is left in ${planned.path}, so it stays as it is.`);
      continue;
    }
    const change = await changeFor(planned);
    if (isRefusal(change)) {
      const { file, oldFile, loose } = planned;
      const refusal = { ...refusedFor(planned, change), file, oldFile, loose };
      if (entry.edited === undefined) entry.planned = refusal;
      warnings.push(`Not applied: ${refusal.reason}`);
    } else {
      const proposed = entry.edited === undefined ? undefined : entry.planned.after;
      writings.push({ entry, planned, change, proposed });
    }
  }
  return writings;
}

/**
 * Whether something that is still undecided may be meant to replace a file that goes. An unused block counts only
 * if it has a line of that file, since most are commands to run.
 */
function mayBeReplaced({ action, from, before = '' }: PlannedFile, { files, unused }: Plan): boolean {
  const refused = files.filter(({ status }) => status === 'refused');
  if (action !== 'delete') return refused.some(({ path }) => path === from);
  if (refused.length > 0 || files.some(({ status }) => status === 'suggested')) return true;
  const own = new Set(before.split('\n').filter(hasWords).map(keyOf));
  return unused.some(({ lines }) => lines.some((line) => own.has(keyOf(line))));
}

/** Those of `files` that can be written now. The others stay in the review. */
function thoseThatNeedNotWait(
  files: PlannedFile[],
  undecided: Plan | undefined,
  warnings: string[],
): PlannedFile[] {
  const leaving = files.filter((planned) => undecided && mayBeReplaced(planned, undecided));
  if (leaving.length > 0) {
    const names = leaving.map(({ path, from = path }) => from).join(', ');
    warnings.push(
      `Left in place: ${names}, since code that is still in the review may be meant to replace it. To go on anyway, use Accept One File.`,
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
    const names = blocked.map(({ path }) => path).join(', ');
    warnings.push(
      `Not written: ${names}, since another file still has that name. Accept its renaming or deletion first.`,
    );
  }
  return possible;
}

/** For follow-ups. A rename is a file that has gone and one that is new. */
function noteForFollowUp(review: Review, written: Writing[]): Promise<void> {
  const byPath = new Map<string, AcceptedFile>();
  const note = (path: string, { status }: PlannedFile, texts: Partial<AcceptedFile>): void =>
    void byPath.set(path, { file: fileAt(vscode.Uri.file(path)), status, ...byPath.get(path), ...texts });
  for (const { planned, change, proposed } of written) {
    const { from, to } = change;
    if (from) note(from.path, planned, { before: textOf(from) });
    if (to) note(to.path, planned, { proposed: proposed ?? textOf(to) });
  }
  return noteAccepted(review, [...byPath.values()]);
}

/** A rename with no edit has none, even if the user's own changes to that file are unsaved. */
const hasUnsavedEdits = ({ before, after }: PlannedFile, { to }: FileChange): boolean =>
  to?.unsaved !== undefined && before !== after;

/** With `isByName` the user chose this one file, and so knows what else of the reply is undecided. */
export async function writeAccepted(review: Review, chosen: Entry[], isByName: boolean): Promise<Accepted> {
  const warnings: string[] = [];
  const writings = await writingsFor(review, chosen, warnings);
  const undecided = isByName ? undefined : review.contents.plan;
  const files = thoseThatNeedNotWait(
    writings.map(({ planned }) => planned),
    undecided,
    warnings,
  );
  const wanted = writings.filter(({ planned }) => files.includes(planned)).map(({ change }) => change);
  await loadDocuments(wanted);
  requireEditsAllowed();
  const { done, notes, failure } = await review.written.Undo.write(wanted);

  const accepted: Accepted = { saved: [], unsaved: [], warnings: [...warnings, ...notes], failure };
  const written = writings.filter(({ change }) => done.includes(change));
  for (const { entry, planned, change } of written) {
    review.contents.settle(entry);
    accepted[hasUnsavedEdits(planned, change) ? 'unsaved' : 'saved'].push(planned);
  }
  await noteForFollowUp(review, written);
  await catchUp(done);
  return accepted;
}

/** Counted from 0. */
function firstChangedLine({ before = '', after = '' }: PlannedFile): number {
  const oldLines = before.split('\n');
  const line = after.split('\n').findIndex((text, index) => text !== oldLines[index]);
  return Math.max(line, 0);
}

/** Opens the first of `accepted` that has new text, at its first change. A user who is in one of them stays there. */
export async function showAccepted(accepted: PlannedFile[]): Promise<void> {
  const active = activeFile();
  if (active && accepted.some(({ file }) => file && isSameFile(uriOf(file), active))) return;
  const first = accepted.find(({ action }) => action === 'edit' || action === 'create');
  if (!first?.file) return;
  const line = firstChangedLine(first);
  // Unlike showTextDocument, the command does not fail for a file that has just gone, which would hide Undo.
  await vscode.commands.executeCommand('vscode.open', uriOf(first.file), {
    selection: new vscode.Range(line, 0, line, 0),
  });
}
