// From a reply to what would become of each file: the edits are read, sorted by file, and made in each file's text.
// Every code block ends up with a file or among the unused ones. Nothing here writes.
import { BridgeError } from '../../../src-shared/errors';
import { MAX_EDITED_FILES } from '../../../src-shared/protocol';
import { MAX_REQUESTS } from '../../../src-shared/requests';
import type { Edit } from '../parse/edit-forms';
import { readEdits, type ParsedReply } from '../parse/read-edits';
import { EditsByFile } from './by-file';
import { actionOf, looseCodeOf, planFile } from './plan-file';
import {
  OpenFiles,
  type LooseCode,
  type Plan,
  type PlannedFile,
  type Project,
  type ProjectFile,
} from './project';
import { targetOf, type Target } from './which-file';

/** Blocks with no path are tried on many files. Further ones are listed as unused. */
const MAX_GUESSES = 100;
const MAX_CANDIDATES_NAMED = 3;

function requireFewFiles(fileCount: number): void {
  if (fileCount <= MAX_EDITED_FILES) return;
  throw new BridgeError(
    'TOO_LARGE',
    `The reply has edits for more than ${MAX_EDITED_FILES} files. Ask the model for them in several replies.`,
  );
}

/** A refusal with only the file's names and action: no texts, and no lines to show the model. */
export function refusedFile(
  { path, from, action }: Pick<PlannedFile, 'path' | 'from' | 'action'>,
  reason: string,
): PlannedFile {
  return { path, from, action, status: 'refused', reason, added: 0, removed: 0 };
}

const refusedEdit = ({ operation }: Edit, path: string, reason: string): PlannedFile =>
  refusedFile({ path, action: actionOf([operation]) }, reason);

function question(edit: Edit, key: string, candidates: ProjectFile[]): PlannedFile {
  const names = candidates.slice(0, MAX_CANDIDATES_NAMED).map(({ path }) => path);
  const choices =
    names.length > 0 ? `: ${names.join(' or ')}${candidates.length > names.length ? ' or another' : ''}` : '';
  const path = edit.namedBy === 'label' ? (edit.paths.at(-1) ?? '') : '';
  const reason = `Which file an edit is for is not certain${choices}. Choose it in the review, or ask the model for the full path.`;
  return { ...refusedEdit(edit, path, reason), question: { key, candidates } };
}

/** What a change does to names. Renaming `a` to `b` frees `a`, and needs `b` if another file has that name now. */
interface Names {
  frees?: string;
  needs?: string;
}

/** Those of `changes` that can be made together: each name that one needs is freed by another of them. */
export function withFreeNames<Change>(changes: Change[], namesOf: (change: Change) => Names): Change[] {
  let kept = changes.map((change) => ({ change, ...namesOf(change) }));
  for (;;) {
    const freed = new Set(kept.map(({ frees }) => frees));
    const possible = kept.filter(({ needs }) => needs === undefined || freed.has(needs));
    if (possible.length === kept.length) return kept.map(({ change }) => change);
    kept = possible;
  }
}

export function namesOf({ action, file, oldFile, takesOverName }: PlannedFile): Names {
  return { frees: action === 'delete' ? file?.id : oldFile?.id, needs: takesOverName ? file?.id : undefined };
}

/** A new `a` is refused along with the rename that would have taken the old `a` out of its way. */
export function withBlockedRefused(files: PlannedFile[]): PlannedFile[] {
  const offered = files.filter(({ status }) => status === 'ready' || status === 'suggested');
  const possible = withFreeNames(offered, namesOf);
  return files.map((planned) => {
    if (!offered.includes(planned) || possible.includes(planned)) return planned;
    const reason = `Another file has the name ${planned.path}, and moving or deleting that one was refused.`;
    return refusedFile(planned, reason);
  });
}

function noteOn({ isCutOff, quotesUs }: ParsedReply, fileCount: number): string | undefined {
  if (isCutOff) return 'The reply is cut off, so edits may be missing. Ask the model to go on.';
  return quotesUs && fileCount === 0 ? 'The reply only quotes a block that was sent to it.' : undefined;
}

function commandsIn(unused: LooseCode[], { commands }: ParsedReply): string[] {
  const blocks = [...unused.filter(({ isRequest }) => isRequest), ...unused];
  return [...new Set(blocks.flatMap(({ line }) => commands.get(line) ?? []))].slice(0, MAX_REQUESTS);
}

/** `answers` holds the files that the user chose, by the `key` of each question. */
export async function planEdits(
  reply: string,
  project: Project,
  answers?: Map<string, ProjectFile>,
): Promise<Plan> {
  const parsed = await readEdits(reply, project.job);
  // This spares looking up hundreds of paths, where the labels alone show that they are too many.
  const labels = parsed.edits.flatMap(({ paths, namedBy }) => (namedBy === 'label' ? paths.slice(-1) : []));
  requireFewFiles(new Set(labels).size);
  const files = new OpenFiles(project);
  const byFile = new EditsByFile(files);
  const unused: LooseCode[] = parsed.others.map((block) => ({ ...block, files: [] }));
  /** The edits that have no file, by their path or question. `number` is that of the edit in the reply. */
  const homeless = new Map<string, { planned: PlannedFile; number: number }>();
  let guesses = 0;
  let previous: ProjectFile | undefined;
  for (const [number, edit] of parsed.edits.entries()) {
    await project.job.pause();
    const key = edit.namedBy === 'label' ? `path ${edit.paths[0]}` : `edit ${number}`;
    if (edit.namedBy !== 'label' && edit.operation.form === 'code' && ++guesses > MAX_GUESSES) {
      unused.push(...looseCodeOf(edit.operation, []));
      continue;
    }
    const answer = answers?.get(key);
    const target: Target = await (answer ? files.locate(answer.path, true) : targetOf(files, edit, previous));
    if (target.is === 'unused') {
      unused.push(...looseCodeOf(edit.operation, target.files));
    } else if (target.is === 'forbidden') {
      homeless.set(target.path, { planned: refusedEdit(edit, target.path, target.reason), number });
    } else if (target.is === 'ambiguous') {
      const asked = homeless.get(key) ?? {
        planned: { ...question(edit, key, target.files), loose: [] },
        number,
      };
      asked.planned.loose?.push(...looseCodeOf(edit.operation, target.files));
      homeless.set(key, asked);
    } else {
      await byFile.add(
        edit,
        { ...target, namedBy: answer ? 'label' : (target.namedBy ?? edit.namedBy) },
        number,
      );
      if (target.is === 'present' && edit.operation.form !== 'delete') previous = target.file;
    }
    requireFewFiles(homeless.size + byFile.size);
  }

  const all = [...homeless.values()];
  for (const edits of byFile.all) {
    const { planned, unused: leftOver } = await planFile(files, edits);
    if (planned) all.push({ planned, number: edits.number });
    for (const code of leftOver) unused.push(code);
  }
  const inOrder = all.sort((a, b) => a.number - b.number).map(({ planned }) => planned);
  unused.sort((a, b) => a.line - b.line);
  const commands = commandsIn(unused, parsed);
  return { files: withBlockedRefused(inOrder), unused, commands, note: noteOn(parsed, all.length) };
}
