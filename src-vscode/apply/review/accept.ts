// Writes the files of a review that the user has accepted, and says what became of each. A file may have changed since
// it was shown, so each is read again first.
import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { count } from '../../../src-shared/text';
import { isTestOrBuild, standingFailure } from '../../activity/command-kinds';
import { recentRuns } from '../../activity/terminal-log';
import { fileAt } from '../../changes/current-files';
import { noteAccepted, type AcceptedFile } from '../../changes/replies';
import { withoutLinks } from '../../notifications';
import { UNWATCHED } from '../../pace';
import { offerToRun } from '../../run/ask';
import { faultOfCommand } from '../../run/command-line';
import type { ProposedCommand } from '../../run/terminal';
import { Masker } from '../../secrets/masker';
import { hasWords, keyOf } from '../../text/lines';
import { requireEditsAllowed } from '../../workspace/access';
import { activeFile } from '../../workspace/editors';
import { isSameFile } from '../../workspace/file-identity';
import { namesOf, withFreeNames } from '../plan/plan';
import type { Plan, PlannedFile } from '../plan/project';
import { isTaken, textOf, type FileChange } from '../target/file-state';
import { changeFor, refusedFor, uriOf } from '../target/plan-reply';
import { forbiddenNow } from '../target/write-rules';
import { catchUp, loadDocuments } from '../write/real-world';
import { asShown, type Entry } from './contents';
import { confirm } from './questions';
import type { Review } from './review';
import { offer, remember } from './undo';

const KEEP = 'Keep the Secrets';
const MAX_LINES_SHOWN = 5;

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
  const buttons = keepingThem === undefined ? [allow] : [KEEP, allow];
  const choice = await confirm(`The reply ${does} secrets in ${path}.`, detail, buttons);
  return choice === KEEP ? keepingThem : after;
}

/** Whether the user, by editing the right side, has put back every secret that the reply took out. */
async function hasSecretsBack({ before = '', after = '', path }: PlannedFile): Promise<boolean> {
  const secrets = await new Masker().secretsIn({ text: before, path }, UNWATCHED);
  const values = secrets.map(({ start, end }) => before.slice(start, end));
  return (
    values.length > 0 && values.every((value) => after.split(value).length >= before.split(value).length)
  );
}

/** A refused file's good edits may not work without the others, so the user is told which are left out. */
async function confirmLeftOut({ path, reason = '', loose = [] }: PlannedFile): Promise<void> {
  const lines = loose.slice(0, MAX_LINES_SHOWN).map((code) => `“${code.start}” ${code.reason ?? ''}`);
  const leftOut = loose.length > 0 ? count(loose.length, 'refused edit') : 'refused edits';
  const detail = ['Left out, and still listed:', lines.join('\n') || reason];
  await confirm(`Accept ${path} without its ${leftOut}?`, detail, ['Accept the Rest']);
}

function forbiddenFor({ file, oldFile }: PlannedFile): Refusal | undefined {
  return [file, oldFile].map((one) => one && forbiddenNow(uriOf(one))).find(Boolean);
}

interface Writing {
  entry: Entry;
  planned: PlannedFile;
  change: FileChange;
  /** The text that the reply proposed, where the user has changed it in the review. */
  proposed?: string;
}

const pathsOf = (writings: Writing[]): string => writings.map(({ planned }) => planned.path).join(', ');

/** A file that can no longer be written is refused, unless that would throw away what the user has made of it. */
async function writingsFor(review: Review, entries: Entry[], warnings: string[]): Promise<Writing[]> {
  // The questions come first, since the files can change while one waits for its answer.
  const files = new Map<Entry, PlannedFile>();
  for (const entry of entries) {
    const shown = asShown(entry);
    if (shown.status === 'refused') await confirmLeftOut(shown);
    const isMended = shown.replacesSecrets && entry.edited !== undefined && (await hasSecretsBack(shown));
    files.set(entry, isMended ? shown : { ...shown, after: await confirmedText(shown) });
  }
  const writings: Writing[] = [];
  for (const [entry, planned] of files) {
    if (planned.action === 'edit' && planned.after === planned.before) {
      review.contents.settle(entry);
      warnings.push(`No change is left in ${planned.path}, so it stays as it is.`);
      continue;
    }
    const change = forbiddenFor(planned) ?? (await changeFor(planned));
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

/** Those of `all` that can be written now. The others stay in the review. */
function thoseThatNeedNotWait(all: Writing[], undecided: Plan | undefined, warnings: string[]): Writing[] {
  const leaving = all.filter(({ planned }) => undecided && mayBeReplaced(planned, undecided));
  if (leaving.length > 0) {
    const names = leaving.map(({ planned }) => planned.from ?? planned.path).join(', ');
    warnings.push(
      `Left in place: ${names}, since code that is still in the review may be meant to replace it. To go on anyway, use Accept One File.`,
    );
  }
  const others = all.filter((writing) => !leaving.includes(writing));
  const possible = withFreeNames(others, ({ planned }) => {
    const { frees, needs } = namesOf(planned);
    const isStillTaken = needs !== undefined && planned.file && isTaken(uriOf(planned.file));
    return { frees, needs: isStillTaken ? needs : undefined };
  });
  const blocked = others.filter((writing) => !possible.includes(writing));
  if (blocked.length > 0) {
    warnings.push(
      `Not written: ${pathsOf(blocked)}, since another file still has that name. Accept its renaming or deletion first.`,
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

/** Opens the first file that has new text, at its first change. A user who is in one of the files stays there. */
async function showWritten(written: Writing[]): Promise<void> {
  const files = written.map(({ planned }) => planned);
  const active = activeFile();
  if (active && files.some(({ file }) => file && isSameFile(uriOf(file), active))) return;
  const first = files.find(({ action }) => action === 'edit' || action === 'create');
  if (!first?.file) return;
  const [before = [], after = []] = [first.before, first.after].map((text) => text?.split('\n'));
  const changed = after.findIndex((text, index) => text !== before[index]);
  const line = Math.max(changed, 0);
  const selection = new vscode.Range(line, 0, line, 0);
  // Unlike showTextDocument, the command does not fail for a file that has just gone, which would hide Undo.
  await vscode.commands.executeCommand('vscode.open', uriOf(first.file), { selection });
}

/** The reply's command, or else the test command that last failed. Of several, a test comes before an installation. */
function commandAfter(review: Review): ProposedCommand | undefined {
  const commands = review.contents.commands.filter((command) => !faultOfCommand(command));
  const own = commands.find(isTestOrBuild) ?? commands[0];
  if (own) return review.proposal(own);
  const tests = recentRuns().filter(({ commandLine }) => isTestOrBuild(commandLine));
  const failed = standingFailure(tests, 0);
  if (!failed || faultOfCommand(failed.commandLine)) return undefined;
  // Older remote windows give a terminal's folder under the scheme `vscode-local`.
  return { ...review.proposal(failed.commandLine), cwd: failed.cwd?.with({ scheme: 'file' }) };
}

/** "Applied" is said only of what is on the disk. */
function tell(review: Review, written: Writing[]): void {
  // A rename with no edit is on the disk, even if the user's own changes to that file are not.
  const unsaved = written.filter(
    ({ planned, change }) => change.to?.unsaved !== undefined && planned.before !== planned.after,
  );
  const saved = written.length - unsaved.length;
  const sentences = saved > 0 ? [`Applied the edits to ${count(saved, 'file')}.`] : [];
  if (unsaved.length > 0) {
    sentences.push(`Not saved yet: ${pathsOf(unsaved)}, where the edits have joined your unsaved changes.`);
  }
  // A test of half the reply, or of files that lack it on the disk, would mislead the model.
  const isAllWritten = unsaved.length === 0 && review.contents.offered.length === 0;
  const check = isAllWritten ? commandAfter(review) : undefined;
  const { sentence, buttons } = check ? offerToRun(check) : { sentence: review.nextStep, buttons: [] };
  offer('Undo', review.written, [...sentences, sentence].join(' ').trim(), buttons);
}

/** With `isByName` the user chose this one file, and so knows what else of the reply is undecided. */
export async function accept(review: Review, entries: Entry[], isByName: boolean): Promise<void> {
  const { contents } = review;
  const wasInFront = review.isActive;
  const isAmongReady = isByName && entries[0]?.planned.status === 'ready';
  const warnings: string[] = [];
  const writable = await writingsFor(review, entries, warnings);
  const writings = thoseThatNeedNotWait(writable, isByName ? undefined : contents.plan, warnings);
  const changes = writings.map(({ change }) => change);
  await loadDocuments(changes);
  requireEditsAllowed();
  const { done, notes, failure } = await review.written.Undo.write(changes);
  if (done.length > 0) remember('Undo', review.written);

  const written = writings.filter(({ change }) => done.includes(change));
  for (const { entry } of written) contents.settle(entry);
  await noteForFollowUp(review, written);
  await catchUp(done);
  const failed = failure && entries.find((entry) => contents.offered.includes(entry));
  await review.closeTab();
  await (failed ? review.show(failed) : review.showNext(isAmongReady));
  if (wasInFront && review.shown.length === 0) await showWritten(written);

  warnings.push(...notes);
  if (warnings.length > 0) void vscode.window.showWarningMessage(withoutLinks(warnings.join(' ')));
  if (failure) throw new Error(`${failure} What was not written is still in the review, to accept again.`);
  if (written.length > 0) tell(review, written);
}
