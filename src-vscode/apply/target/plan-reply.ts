// Plans a reply's edits against the real workspace, and words the plan for the browser. Nothing here writes.
import { createHash } from 'node:crypto';
import * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import type { Proposal, ProposedFile } from '../../../src-shared/protocol';
import type { Job } from '../../pace';
import { Masker } from '../../secrets/masker';
import { setting } from '../../settings';
import { localIdOf } from '../../workspace/file-identity';
import { itemOf } from '../../workspace/item-of';
import { nameOf } from '../../workspace/path-strings';
import { placeOf, relativePrefixOf } from '../../workspace/paths';
import { planEdits, refusedFile, withBlockedRefused } from '../plan/plan';
import { isOffered, type Plan, type PlannedFile, type Project, type ProjectFile } from '../plan/project';
import { ContentSearch } from './content-search';
import { newFileState, readState, textOf, unsavedDocumentsOf, withText, type FileState } from './file-state';
import { Locator } from './locate';
import { sentPlacesOf, type Origin } from './origin';
import { idOfPlan, keepPlan, type PlanOfReply } from './recent-plans';
import { OUTSIDE, requireEditsAllowed } from './write-rules';

/** The folder comes from the id, and the last name from the path, which has the new case after a rename. */
export const uriOf = ({ id, path }: ProjectFile): vscode.Uri =>
  vscode.Uri.joinPath(vscode.Uri.parse(id), '..', nameOf(path));

/** `planned`, refused after all. The model is told why, but the file's lines would not help it. */
export const refusedFor = (planned: PlannedFile, { reason }: Refusal, path = planned.path): PlannedFile =>
  refusedFile(planned, `${path} ${reason}`);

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
    const { action, file, oldFile = file, takesOverName, after } = planned;
    if (!isOffered(planned) || !file || !oldFile) return planned;
    if ((action === 'delete' || action === 'rename') && this.locator.namedByLink.has(oldFile.id)) {
      const reason = 'was named by a link to it, and the link may be what is meant. Do this by hand.';
      return refusedFor(planned, { reason }, oldFile.path);
    }
    if (after === undefined) return planned;
    if (/\.ipynb$/i.test(file.path)) {
      return refusedFor(planned, {
        reason: 'is a notebook, and replies are not applied to cells. Make it by hand.',
      });
    }
    if (action === 'create' && !takesOverName && unsavedDocumentsOf(uriOf(file)).length > 0) {
      return refusedFor(planned, {
        reason: 'was deleted, but its editor holds unsaved text. Save or close that editor.',
      });
    }
    const next =
      action === 'create' ? await newFileState(uriOf(file), after) : await this.edited(oldFile, after);
    return isRefusal(next) ? refusedFor(planned, next) : planned;
  }

  private async edited(file: ProjectFile, text: string): Promise<FileState | Refusal> {
    const state = this.states.get(file.id) ?? (await readState(uriOf(file)));
    return isRefusal(state) ? state : withText(state, text);
  }
}

/** Two names of one file were each edited from its old text, so writing the second would undo the first. */
function withHardLinksRefused(files: PlannedFile[]): PlannedFile[] {
  const ids = files.map((planned) => {
    const { action, file, oldFile = file } = planned;
    return isOffered(planned) && action !== 'create' && oldFile
      ? localIdOf(uriOf(oldFile).fsPath)
      : undefined;
  });
  return files.map((planned, at) => {
    const twin = files.find((_, other) => other !== at && ids[at] !== undefined && ids[other] === ids[at]);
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
