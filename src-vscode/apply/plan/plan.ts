// From a reply to what would become of each file. Nothing here writes.
import { BridgeError } from '../../../src-shared/errors';
import { MAX_EDITED_FILES } from '../../../src-shared/protocol';
import type { Edit, Operation } from '../parse/edit';
import { readEdits, type Reading } from '../parse/read-edits';
import type { Target } from './by-content';
import { EditsByFile } from './by-file';
import { withFreeNames, type Names } from './free-names';
import { OpenFiles } from './open-files';
import { actionOf, planFile } from './plan-file';
import type { Plan, PlannedFile, Project, ProjectFile } from './project';
import { targetOf } from './targets';

const MAX_CANDIDATES_NAMED = 3;
const ALTERNATIVE: Operation = {
  form: 'broken',
  reason: 'The reply offers more than one way to make the change. Ask the model for the one that you want.',
};

function requireFewFiles(count: number): void {
  if (count <= MAX_EDITED_FILES) return;
  throw new BridgeError(
    'TOO_LARGE',
    `The reply has edits for more than ${MAX_EDITED_FILES} files. Ask the model for them in several replies.`,
  );
}

function refusal({ operation }: Edit, path: string, reason: string): PlannedFile {
  return {
    path,
    action: actionOf({ exists: true, operations: [operation] }),
    status: 'refused',
    reason,
    added: 0,
    removed: 0,
  };
}

function question(edit: Edit, key: string, candidates: ProjectFile[]): PlannedFile {
  const names = candidates.slice(0, MAX_CANDIDATES_NAMED).map(({ path }) => path);
  const choices =
    names.length > 0 ? `: ${names.join(' or ')}${candidates.length > names.length ? ' or another' : ''}` : '';
  const path = edit.namedBy === 'label' ? (edit.paths[0] ?? '') : '';
  const reason = `Which file an edit is for is not certain${choices}. Choose it in the review, or ask the model for the full path.`;
  return { ...refusal(edit, path, reason), question: { key, candidates } };
}

export function namesOf({ action, file, oldFile, takesOverName }: PlannedFile): Names {
  return { frees: action === 'delete' ? file?.id : oldFile?.id, needs: takesOverName ? file?.id : undefined };
}

/** A new `a` is refused along with the rename that would have taken the old `a` out of its way. */
export function withBlockedRefused(files: PlannedFile[]): PlannedFile[] {
  const ready = files.filter(({ status }) => status === 'ready');
  const possible = withFreeNames(ready, namesOf);
  return files.map((planned) => {
    if (planned.status !== 'ready' || possible.includes(planned)) return planned;
    const { path, from, action } = planned;
    const reason = `Another file has the name ${path}, and moving or deleting that one was refused.`;
    return { path, from, action, status: 'refused', reason, added: 0, removed: 0 };
  });
}

function noteOn({ isCutOff, quotesUs }: Reading, fileCount: number): string | undefined {
  if (isCutOff) return 'The reply is cut off, so edits may be missing. Ask the model to go on.';
  return quotesUs && fileCount === 0 ? 'The reply only quotes a block that was sent to it.' : undefined;
}

/** `answers` holds the files that the user chose, by the `key` of each question. */
export async function planEdits(
  reply: string,
  project: Project,
  answers?: Map<string, ProjectFile>,
): Promise<Plan> {
  const reading = await readEdits(reply, project.job);
  const labels = reading.edits.flatMap(({ paths, namedBy }) => (namedBy === 'label' ? paths : []));
  requireFewFiles(new Set(labels).size);
  const files = new OpenFiles(project);
  const byFile = new EditsByFile(files);
  /** The edits that have no file, by their path or question. `number` is that of the edit in the reply. */
  const homeless = new Map<string, { planned: PlannedFile; number: number }>();
  let previous: Target;
  for (const [number, edit] of reading.edits.entries()) {
    await project.job.pause();
    const key = edit.namedBy === 'label' ? `path ${edit.paths[0]}` : `edit ${number}`;
    const answer = answers?.get(key);
    const target: Target = answer
      ? await files.locate(answer.path, true)
      : await targetOf(files, edit, previous);
    if (target?.is === 'forbidden') {
      homeless.set(target.path, { planned: refusal(edit, target.path, target.reason), number });
    } else if (target?.is === 'ambiguous') {
      homeless.set(key, { planned: question(edit, key, target.files), number });
    } else if (target) {
      await byFile.add(edit.isAlternative ? { ...edit, operation: ALTERNATIVE } : edit, target, number);
    }
    requireFewFiles(homeless.size + byFile.size);
    previous = target ?? previous;
  }

  const all = [...homeless.values()];
  for (const { edits, number } of byFile.all) all.push({ planned: await planFile(files, edits), number });
  const inOrder = all.sort((a, b) => a.number - b.number).map(({ planned }) => planned);
  return { files: withBlockedRefused(inOrder), note: noteOn(reading, all.length) };
}
