// From a reply to what would become of each file. Nothing here writes.
import { BridgeError } from '../errors';
import { MAX_EDITED_FILES } from '../protocol';
import type { Target } from './by-content';
import { OpenFiles } from './open-files';
import { actionOf, planFile, type FileEdits } from './plan-file';
import type { Located, Plan, PlannedFile, Project, ProjectFile } from './project';
import type { Edit, Operation } from './read/edit';
import { readEdits, type Reading } from './read/read-edits';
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

/** The reply's edits, sorted by file in the order in which it first names them. */
class Sorted {
  readonly entries = new Map<string, FileEdits | PlannedFile>();
  /** A renamed file's edits may come under either name. */
  private readonly byNewId = new Map<string, FileEdits>();

  constructor(private readonly files: OpenFiles) {}

  async add(edit: Edit, target: Located, key: string): Promise<void> {
    const operation = edit.isAlternative ? ALTERNATIVE : edit.operation;
    if (target.is === 'forbidden') this.entries.set(target.path, refusal(edit, target.path, target.reason));
    else if (target.is === 'ambiguous') this.entries.set(key, question(edit, key, target.files));
    else if (operation.form === 'rename') await this.rename(edit, target, operation.to);
    else this.editsOf(target.file, target.is === 'present')?.operations.push(operation);
    requireFewFiles(this.entries.size);
  }

  /** Nothing for a file that is refused already. */
  private editsOf(file: ProjectFile, exists: boolean): FileEdits | undefined {
    const entry = this.byNewId.get(file.id) ?? this.entries.get(file.id) ?? { file, exists, operations: [] };
    if (!this.byNewId.has(file.id)) this.entries.set(file.id, entry);
    return 'operations' in entry ? entry : undefined;
  }

  private async rename(edit: Edit, source: Located & { file: ProjectFile }, written: string): Promise<void> {
    const { file } = source;
    // `Rename src/a.ts to b.ts` keeps the folder.
    const isNameOnly = edit.namedBy === 'sentence' && !/[/\\]/.test(written);
    const target = await this.files.locate(
      isNameOnly ? file.path.replace(/[^/]*$/, () => written) : written,
      true,
    );
    const refuse = (reason: string): void =>
      void this.entries.set(file.id, { ...refusal(edit, file.path, reason), file });
    if (target.is === 'forbidden') return refuse(`It cannot be renamed to ${target.path}. ${target.reason}`);
    if (target.is === 'ambiguous')
      return refuse(`Which folder ${written} is in is not certain. Ask the model for the full path.`);
    if (this.byNewId.get(target.file.id)?.file.id === file.id || target.file.id === file.id) return;
    if (source.is === 'absent') {
      if (target.is === 'absent') return refuse('There is no such file to rename. Check its path.');
      // It has been renamed already, so its edits are for the new name.
      const edits = this.editsOf(target.file, true);
      if (edits) this.byNewId.set(file.id, edits);
      return;
    }
    const earlier = this.entries.get(target.file.id);
    if (target.is === 'present' || this.byNewId.has(target.file.id))
      return refuse(`It cannot be renamed to ${target.file.path}, which exists.`);
    const edits = this.editsOf(file, true);
    if (!edits) return;
    if (edits.movesTo) return refuse('The reply renames it twice. Ask the model for one name.');
    edits.movesTo = target.file;
    edits.operations.push(edit.operation, ...(earlier && 'operations' in earlier ? earlier.operations : []));
    this.entries.delete(target.file.id);
    this.byNewId.set(target.file.id, edits);
  }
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
  const reading = await readEdits(reply, project.rest);
  const labels = reading.edits.flatMap(({ paths, namedBy }) => (namedBy === 'label' ? paths : []));
  requireFewFiles(new Set(labels).size);
  const files = new OpenFiles(project);
  const sorted = new Sorted(files);
  let previous: Target;
  for (const [at, edit] of reading.edits.entries()) {
    await project.rest();
    const key = edit.namedBy === 'label' ? `path ${edit.paths[0]}` : `edit ${at}`;
    const answer = answers?.get(key);
    const target: Target = answer
      ? await files.locate(answer.path, true)
      : await targetOf(files, edit, previous);
    if (target) await sorted.add(edit, target, key);
    previous = target ?? previous;
  }

  const planned: PlannedFile[] = [];
  for (const entry of sorted.entries.values())
    planned.push('operations' in entry ? await planFile(files, entry) : entry);
  return { files: planned, note: noteOn(reading, planned.length) };
}
