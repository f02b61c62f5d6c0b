// Plans a reply's edits against the real workspace. Nothing here writes.
import * as vscode from 'vscode';
import type { Job } from '../../../src-shared/peer';
import { planEdits } from '../../../src-shared/reply/plan';
import type { Plan, PlannedFile, Project, ProjectFile } from '../../../src-shared/reply/project';
import { Masker } from '../../masker';
import { isDue, rest } from '../../pace';
import { setting } from '../../settings';
import { newFileState, readState, textOf, withText, type FileState } from './file-state';
import { ContentSearch } from './files-holding';
import { Locator, projectFileAt, type Asker } from './locate';
import { requireEditsAllowed, type Forbidden } from './write-rules';

export const uriOf = ({ id }: ProjectFile): vscode.Uri => vscode.Uri.parse(id);

/** `planned`, refused after all. The model is told why, but the file's lines would not help it. */
export function refusedFor(planned: PlannedFile, { why }: Forbidden, path = planned.path): PlannedFile {
  const { action, from } = planned;
  return {
    path: planned.path,
    from,
    action,
    status: 'refused',
    reason: `${path} ${why}`,
    added: 0,
    removed: 0,
  };
}

/** `states` receives each file that is read. */
function projectOf(locator: Locator, states: Map<string, FileState>, job: Job): Project {
  const search = new ContentSearch(locator, job);
  const masker = new Masker();
  return {
    locate: (written, isNew) => locator.locate(written, isNew),
    async read(file) {
      const state = await readState(uriOf(file));
      if ('why' in state) return { reason: `${file.path} ${state.why}` };
      states.set(file.id, state);
      return { text: textOf(state) };
    },
    secretsIn: setting('maskSecrets') ? (text, { path }) => masker.secretsIn({ text, path }, job) : undefined,
    filesHolding: async (texts) => (await search.filesHolding(texts)).map(projectFileAt),
    async rest() {
      if (isDue()) await rest(job, 'Placing the edits');
    },
  };
}

/** Refuses now what could not be written exactly, so that it is not offered as ready. */
async function vetted(
  planned: PlannedFile,
  locator: Locator,
  states: Map<string, FileState>,
): Promise<PlannedFile> {
  const { status, action, file, oldFile = file, after } = planned;
  if (status !== 'ready' || !file || !oldFile) return planned;
  if ((action === 'delete' || action === 'rename') && locator.namedByLink.has(oldFile.id)) {
    const why = 'was named by a link to it, and the link may be what is meant. Do this by hand.';
    return refusedFor(planned, { why }, oldFile.path);
  }
  if (after === undefined) return planned;
  if (/\.ipynb$/i.test(file.path)) {
    return refusedFor(planned, {
      why: 'is a notebook, and replies are not applied to cells. Make it by hand.',
    });
  }
  const state = states.get(oldFile.id);
  const next = state ? await withText(state, after) : await newFileState(uriOf(file), after);
  return 'why' in next ? refusedFor(planned, next) : planned;
}

export async function planReply(
  reply: string,
  asker: Asker,
  job: Job,
  answers?: Map<string, ProjectFile>,
): Promise<Plan> {
  requireEditsAllowed();
  const locator = new Locator(asker, job);
  const states = new Map<string, FileState>();
  const project = projectOf(locator, states, job);
  const plan = await planEdits(reply, project, answers);
  const files: PlannedFile[] = [];
  for (const planned of plan.files) {
    await project.rest();
    files.push(await vetted(planned, locator, states));
  }
  return { ...plan, files };
}
