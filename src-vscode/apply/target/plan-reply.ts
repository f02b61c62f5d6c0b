// Plans a reply's edits against the real workspace, and words the plan for the browser. Nothing here writes.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import type { Proposal, ProposedFile } from '../../../src-shared/protocol';
import type { Job } from '../../pace';
import { Masker } from '../../secrets/masker';
import { setting } from '../../settings';
import { requireEditsAllowed } from '../../workspace/access';
import { isSameFile, localIdOf } from '../../workspace/file-identity';
import { itemOf } from '../../workspace/item-of';
import { nameOf } from '../../workspace/path-strings';
import { placeOf, relativePrefixOf } from '../../workspace/paths';
import { mergeChanges } from '../place/splices';
import { planEdits, refusedFile, withBlockedRefused } from '../plan/plan';
import { isOffered, type Plan, type PlannedFile, type Project, type ProjectFile } from '../plan/project';
import type { FileChange, FileState } from './file-state';
import { isTaken, newFileState, readState, textOf, withText } from './file-state';
import { ContentSearch, Locator } from './locate';
import { sentPlacesOf, type Origin } from './origin';
import { idOfPlan, keepPlan, type PlanOfReply } from './recent-plans';
import { OUTSIDE } from './write-rules';

/** The folder comes from the id, and the last name from the path, which has the new case after a rename. */
export const uriOf = ({ id, path }: ProjectFile): vscode.Uri =>
  vscode.Uri.joinPath(vscode.Uri.parse(id), '..', nameOf(path));

/** `planned`, refused after all. The model is told why, but the file's lines would not help it. */
export const refusedFor = (planned: PlannedFile, { reason }: Refusal, path = planned.path): PlannedFile =>
  refusedFile(planned, `${path} ${reason}`);

/**
 * What accepting one file comes to now, or why it cannot be written exactly. Where the file has changed since it was
 * planned, the two changes are merged. `known` is its state, if that has just been read.
 */
export async function changeFor(planned: PlannedFile, known?: FileState): Promise<FileChange | Refusal> {
  const { action, file, oldFile = file, takesOverName, before = '', after = before } = planned;
  if (!file || !oldFile) return { reason: 'has no place in the workspace. Apply the reply again.' };
  const [uri, oldUri] = [uriOf(file), uriOf(oldFile)];
  const needsFreeName = action === 'create' || file.id !== oldFile.id;
  if (needsFreeName && !takesOverName && isTaken(uri)) {
    return fs.existsSync(uri.fsPath)
      ? { reason: 'has appeared since the review opened. Apply the reply again.' }
      : { reason: 'was deleted, but its editor holds unsaved text. Save or close that editor.' };
  }
  if (action === 'create') {
    const to = await newFileState(uri, after);
    return isRefusal(to) ? to : { to };
  }

  const from = known ?? (await readState(oldUri));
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

/** The real workspace, as one reply may see it. It keeps what it has read, so make one for each piece of work. */
export class RealProject implements Project {
  readonly secretsIn: Project['secretsIn'];
  readonly sentPaths: string[];
  private readonly locator: Locator;
  private readonly search: ContentSearch;
  private readonly states = new Map<string, FileState>();

  constructor(
    origin: Origin,
    readonly job: Job,
  ) {
    this.locator = new Locator(origin, job);
    const sent = sentPlacesOf(origin);
    this.sentPaths = sent.map(({ folder, path }) => relativePrefixOf(folder) + path);
    this.search = new ContentSearch(this.locator, sent, job);
    const masker = new Masker();
    if (setting('maskSecrets')) this.secretsIn = (text, { path }) => masker.secretsIn({ text, path }, job);
  }

  // These are fields, so that `{ ...project, read }` is a Project too.
  readonly locate: Project['locate'] = (written, isNew) => this.locator.locate(written, isNew);

  readonly filesHolding: Project['filesHolding'] = (texts) => this.search.filesHolding(texts);

  readonly read: Project['read'] = async (file) => {
    const state = await readState(uriOf(file));
    if (isRefusal(state)) return { reason: `${file.path} ${state.reason}` };
    this.states.set(file.id, state);
    return { text: textOf(state) };
  };

  /** Why a file that the user placed by hand may not join `others` in the review, as a whole sentence. */
  async faultByHand(placed: PlannedFile, others: PlannedFile[]): Promise<Refusal | undefined> {
    const place = placed.file && placeOf(uriOf(placed.file));
    const target = place ? await this.locator.judge(place) : OUTSIDE;
    if (isRefusal(target)) return { reason: `${placed.path} ${target.reason}` };
    const vetted = await this.vetted(placed);
    const rest = others.filter(({ file }) => file?.id !== placed.file?.id);
    const [result] = withHardLinksRefused([vetted, ...rest]);
    return result === placed ? undefined : { reason: result?.reason ?? '' };
  }

  /** Refuses now what could not be written exactly, so that it is not offered. */
  async vetted(planned: PlannedFile): Promise<PlannedFile> {
    const { action, file, oldFile = file } = planned;
    if (!isOffered(planned) || !oldFile) return planned;
    if ((action === 'delete' || action === 'rename') && this.locator.namedByLink.has(oldFile.id)) {
      const reason = 'was named by a link to it, and the link may be what is meant. Do this by hand.';
      return refusedFor(planned, { reason }, oldFile.path);
    }
    const change = await changeFor(planned, this.states.get(oldFile.id));
    return isRefusal(change) ? refusedFor(planned, change) : planned;
  }
}

/** Two names of one file were each edited from its old text, so writing the second would undo the first. */
function withHardLinksRefused(files: PlannedFile[]): PlannedFile[] {
  const ids = files.map((planned) => {
    const old = planned.oldFile ?? planned.file;
    return isOffered(planned) && planned.action !== 'create' && old && localIdOf(uriOf(old).fsPath);
  });
  return files.map((planned, at) => {
    const twin = files.find((_, other) => other !== at && ids[at] && ids[other] === ids[at]);
    if (!twin) return planned;
    return refusedFor(planned, {
      reason: `is the same file as ${twin.from ?? twin.path}, under another name. Ask for all its edits under one name.`,
    });
  });
}

export async function planReply(
  reply: string,
  origin: Origin,
  job: Job,
  answers?: Map<string, ProjectFile>,
): Promise<PlanOfReply> {
  requireEditsAllowed();
  job.describe(() => 'Placing the edits');
  const project = new RealProject(origin, job);
  const plan = await planEdits(reply, project, answers);
  const files: PlannedFile[] = [];
  for (const planned of plan.files) {
    await job.pause();
    files.push(await project.vetted(planned));
  }
  const vetted = { ...plan, files: withBlockedRefused(withHardLinksRefused(files)), reply, origin };
  keepPlan(vetted);
  return vetted;
}

const pathInFolder = (file?: ProjectFile): string | undefined => file && placeOf(uriOf(file))?.path;

function proposedFile(planned: PlannedFile): ProposedFile {
  const { action, status, reason, added, removed, after } = planned;
  const hasDigest = isOffered(planned) && after !== undefined;
  return {
    path: pathInFolder(planned.file) ?? planned.path,
    from: pathInFolder(planned.oldFile) ?? planned.from,
    action,
    status,
    reason,
    added,
    removed,
    digest: hasDigest ? createHash('sha256').update(after).digest('hex') : undefined,
    needsPath: planned.question ? true : undefined,
    canBePlaced: planned.loose?.length ? true : undefined,
  };
}

/** A block that is unused beside good edits is most often a command, of which the model need not hear. */
const needsNote = ({ files, unused }: Plan): boolean =>
  files.some(({ status }) => status === 'refused') ||
  (files.length === 0 && unused.some(({ isRequest }) => !isRequest));

/** What the browser is told of a plan: names and counts, and never a file's text. */
export function proposalOf(plan: PlanOfReply): Proposal {
  return {
    files: plan.files.map(proposedFile),
    unused: plan.unused.map(({ line, start, isRequest }) => ({ line, start, isRequest })),
    note: plan.note,
    refusals: needsNote(plan) ? itemOf({ kind: 'refusals', id: idOfPlan(plan) }) : undefined,
  };
}
