// Sorts a reply's edits by the file that they are for. Names change hands on the way: after "Rename `a` to `b`", an
// edit to `b` is for that file, and a new `a` is another file.
import type { Edit, Evidence, Operation } from '../parse/edit-forms';
import { lastNameOf } from '../parse/file-names';
import { likenessToPlaceholder } from '../place/placeholders';
import type { FoundFile, Located, OpenFiles, ProjectFile } from './project';

export interface FileEdits {
  /** That of its first edit in the reply. */
  number: number;
  file: ProjectFile;
  exists: boolean;
  operations: Operation[];
  /** Where a rename takes it. */
  movesTo?: ProjectFile;
  takesOverName?: boolean;
  /** That rename is not in an exact form. */
  isGuess?: boolean;
}

interface Entry extends FileEdits {
  /** The path as the reply spells it where it deletes the file, and where it gives its text. */
  deletedAs?: string;
  writtenAs?: string;
}

const RENAMED_AND_DELETED = 'The reply both renames and deletes it. Ask the model which it means.';
const WRITTEN_AND_DELETED =
  'The reply both gives code for it and deletes it. Ask the model for the full paths.';
const FOLDER_CASE = 'Only the case of its folder would change. Rename that folder by hand.';

const withLastName = (path: string, name: string): string => path.replace(/[^/]*$/, () => name);

/** A disk that ignores case finds `button.tsx` for `Button.tsx`. This gives the file's path as it was written. */
function spellingOf({ path }: ProjectFile, written: string[]): string {
  const ending = written.find((other) => `/${path}`.toLowerCase().endsWith(`/${other.toLowerCase()}`));
  if (ending) return path.slice(0, -ending.length) + ending;
  const own = lastNameOf(path).toLowerCase();
  const name = written.map(lastNameOf).find((other) => other.toLowerCase() === own);
  return name === undefined ? path : withLastName(path, name);
}

const named = ({ id, path }: ProjectFile, spelling: string): ProjectFile => ({
  id,
  path: withLastName(path, lastNameOf(spelling)),
});

const differInFolder = (a: string, b: string): boolean => withLastName(a, '') !== withLastName(b, '');

/** Whether the operation may give all of a file's text. A hunk and a placeholder need an old text. */
function isWholeText(operation: Operation): boolean {
  if (operation.form !== 'code') return operation.form === 'create';
  return !operation.isPart && !operation.code.lines.some(likenessToPlaceholder);
}

const isDeleted = ({ operations }: Entry): boolean => operations.at(-1)?.form === 'delete';

const refused = (entry: Entry, reason: string): FileEdits => ({
  ...entry,
  operations: [...entry.operations, { form: 'broken', reason }],
});

/**
 * Writing `Button.tsx` and deleting `button.tsx`, in either order, is a change of case on a disk where the two are
 * one file. Writing and then deleting one spelling is refused, since the code would be lost: the reply may have
 * meant `util.js` as another file than `src/util.js`.
 */
function withDeletionSettled(entry: Entry): FileEdits {
  const { file, operations, deletedAs, writtenAs } = entry;
  if (!deletedAs || !writtenAs || entry.movesTo) return entry;
  if (deletedAs === writtenAs) return isDeleted(entry) ? refused(entry, WRITTEN_AND_DELETED) : entry;
  if (differInFolder(deletedAs, writtenAs)) return refused(entry, FOLDER_CASE);
  const edits = operations.filter(({ form }) => form !== 'delete');
  const newName = named(file, writtenAs);
  return {
    ...entry,
    operations: edits[0] && isWholeText(edits[0]) ? [{ form: 'delete' }, ...edits] : edits,
    movesTo: newName.path === file.path ? undefined : newName,
  };
}

export class EditsByFile {
  private readonly entries = new Set<Entry>();
  /** By the id of a name: the file that has it at this point of the reply. */
  private readonly holders = new Map<string, Entry>();
  /** By the id of a name: the file that was last renamed away from it. */
  private readonly leavers = new Map<string, Entry>();

  constructor(private readonly files: OpenFiles) {}

  get size(): number {
    return this.entries.size;
  }

  get all(): FileEdits[] {
    return [...this.entries].map(withDeletionSettled);
  }

  /** After `Rename a to b`, a whole text for `a` makes a new `a`. */
  async add(edit: Edit, target: FoundFile & Evidence, number: number): Promise<void> {
    const operation = { ...edit.operation, namedBy: target.namedBy, isPart: target.isPart };
    if (operation.form === 'rename') return this.rename(edit, target, operation.to, number);
    const { id } = target.file;
    const spelling = spellingOf(target.file, edit.paths);
    if (!this.holders.has(id) && this.leavers.has(id) && isWholeText(operation)) {
      const file = named(target.file, spelling);
      this.start({ number, file, exists: false, takesOverName: target.is === 'present', operations: [] });
    }
    const entry = this.entryOf(target, number);
    entry.operations.push(operation);
    if (operation.form === 'delete') entry.deletedAs = spelling;
    else entry.writtenAs = spelling;
    if (operation.form === 'delete' && entry.movesTo) {
      entry.operations.push({ form: 'broken', reason: RENAMED_AND_DELETED });
    }
  }

  private start(entry: Entry): Entry {
    this.entries.add(entry);
    this.holders.set(entry.file.id, entry);
    return entry;
  }

  /** A renamed file's edits may come under either name. */
  private entryOf({ is, file }: FoundFile, number: number): Entry {
    const known = this.holders.get(file.id) ?? this.leavers.get(file.id);
    return known ?? this.start({ number, file, exists: is === 'present', operations: [] });
  }

  /** Whether a file has that name at this point of the reply, or edits were given under it. */
  private isTaken({ is, file }: FoundFile): boolean {
    const holder = this.holders.get(file.id);
    return holder ? !isDeleted(holder) : is === 'present' && !this.leavers.has(file.id);
  }

  private async rename(edit: Edit, source: FoundFile, written: string, number: number): Promise<void> {
    // `Rename src/a.ts to b.ts` keeps the folder.
    const isNameOnly = edit.namedBy === 'sentence' && !/[/\\]/.test(written);
    const path = isNameOnly ? withLastName(source.file.path, written) : written;
    const target = await this.files.locate(path, true);
    const isKnown = this.holders.has(source.file.id) || this.leavers.has(source.file.id);
    if (!isKnown && source.is === 'absent' && target.is === 'present' && this.isTaken(target)) {
      // The disk shows that it was renamed before this reply, so its edits are for the new name.
      this.leavers.set(source.file.id, this.entryOf(target, number));
      return;
    }
    const leaver = this.leavers.get(source.file.id);
    const isToOtherName = 'file' in target && target.file.id !== source.file.id;
    // A summary at the end of the reply may repeat a rename.
    if (leaver && isToOtherName && this.holders.get(target.file.id) === leaver) return;
    const entry = this.entryOf(source, number);
    entry.isGuess ||= edit.operation.isGuess;
    const obstacle = this.obstacleTo(entry, source, target, written);
    if (obstacle) entry.operations.push(edit.operation, { form: 'broken', reason: obstacle });
    else if ('file' in target)
      this.move(entry, source, target, named(target.file, spellingOf(target.file, [written])));
  }

  /** Why the file cannot be renamed to `target`, if it cannot. */
  private obstacleTo(entry: Entry, source: FoundFile, target: Located, written: string): string | undefined {
    if (target.is === 'forbidden') return `It cannot be renamed to ${target.path}. ${target.reason}`;
    if (target.is === 'ambiguous') {
      return `Which folder ${written} is in is not certain. Ask the model for the full path.`;
    }
    if (isDeleted(entry)) return RENAMED_AND_DELETED;
    if (!entry.exists && entry.operations.length === 0)
      return 'There is no such file to rename. Check its path.';
    if (this.holders.get(target.file.id) === entry) {
      return differInFolder(spellingOf(target.file, [written]), target.file.path) ? FOLDER_CASE : undefined;
    }
    if (this.holders.get(source.file.id) !== entry)
      return 'The reply renames it twice. Ask the model for one name.';
    const inTheWay = target.is === 'present' ? 'exists' : 'the reply has already written to';
    return this.isTaken(target)
      ? `It cannot be renamed to ${target.file.path}, which ${inTheWay}.`
      : undefined;
  }

  private move(entry: Entry, source: FoundFile, target: FoundFile, newName: ProjectFile): void {
    this.holders.delete(source.file.id);
    this.leavers.set(source.file.id, entry);
    this.holders.set(newName.id, entry);
    if (!entry.exists) entry.file = newName;
    entry.movesTo = newName.path === entry.file.path ? undefined : newName;
    entry.takesOverName = target.is === 'present' && !(entry.exists && entry.file.id === newName.id);
  }
}
