// The file of an edit that names none, going by what the edit quotes or defines.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn } from '../../text/definitions';
import { isImport, isTrivial } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Edit, type Operation } from '../parse/edit-forms';
import { looksLikeAFile } from '../parse/file-names';
import { asksForChange, asksForNewFile, lastSentenceOf } from '../parse/wording';
import { findHunk } from '../place/one-hunk';
import { likenessToPlaceholder } from '../place/placeholders';
import { mayBeVersions } from '../suggest/doubts';
import { landmarksOf } from '../suggest/place-code';
import type { Located, OpenFiles, ProjectFile } from './project';

/** `ambiguous` with no files is an edit for a file that the user has to name. Nothing is a block that is no edit. */
export type Target = Located | undefined;

const MAX_TEXTS_SEARCHED = 12;
const UNKNOWN: Located = { is: 'ambiguous', files: [] };

const isTelling = (line: string): boolean => !isTrivial(line) && !likenessToPlaceholder(line);

/** The file has the text that a hunk looks for or leaves, or defines what the code does, or has half of its lines. */
async function belongsIn(files: OpenFiles, file: ProjectFile, operation: Operation): Promise<boolean> {
  const open = await files.open(file);
  if (isRefusal(open)) return false;
  if (operation.form === 'hunk') {
    const newLines = newLinesOf(operation.hunk.lines);
    return (
      findHunk(open.lines, operation.hunk).starts.length > 0 ||
      (newLines.some(isTelling) && open.lines.holdsAll(newLines))
    );
  }
  if (operation.form !== 'code') return false;
  await open.lines.makeOutline(files.project.job);
  const lines = operation.code.lines.filter(isTelling);
  const definitions = definitionsIn(operation.code.lines);
  const known = definitions.filter(({ name }) => open.lines.defines(name)).length;
  const shared = lines.filter((line) => open.lines.holds(line)).length;
  return (known > 0 && known * 2 >= definitions.length) || (shared > 1 && shared * 2 >= lines.length);
}

async function thoseItBelongsIn(
  files: OpenFiles,
  candidates: ProjectFile[],
  operation: Operation,
): Promise<ProjectFile[]> {
  const fitting: ProjectFile[] = [];
  for (const file of candidates) if (await belongsIn(files, file, operation)) fitting.push(file);
  return fitting;
}

function oneOf(files: ProjectFile[]): Located {
  const [file, another] = files;
  return file && !another ? { is: 'present', file } : { is: 'ambiguous', files };
}

/** What to search the project for: how each definition starts, and the longest lines. */
function textsOf(operation: Operation): string[] {
  let lines: string[] = [];
  if (operation.form === 'hunk') lines = oldLinesOf(operation.hunk.lines);
  if (operation.form === 'code') lines = operation.code.lines;
  const starts = definitionsIn(lines).map(({ line }) =>
    (lines[line] ?? '').trim().replace(/(?<=\w\().*|(?<=\w) ?[:{=].*/, ''),
  );
  const longest = lines
    .filter(isTelling)
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  return [...new Set([...starts.slice(0, MAX_TEXTS_SEARCHED / 2), ...longest])].slice(0, MAX_TEXTS_SEARCHED);
}

/** `Add the import:`, which names no file and quotes none. */
function asksForImports(operation: Operation): boolean {
  if (operation.form !== 'code') return false;
  const { lines, intro } = operation.code;
  return (
    asksForChange(lastSentenceOf(intro)) && lines.some(isImport) && lines.filter(isTelling).every(isImport)
  );
}

/** The block before it only quotes the file, and it sets or names much the same. */
async function followsQuoteOf(files: OpenFiles, file: ProjectFile, edit: Edit): Promise<boolean> {
  const { operation, follows = [] } = edit;
  const open = await files.open(file);
  if (isRefusal(open) || operation.form !== 'code') return false;
  const [first = ''] = operation.code.lines.filter(isTelling);
  return open.lines.holdsAll(follows) && follows.some((line) => mayBeVersions(line, first));
}

async function byContent(files: OpenFiles, edit: Edit, earlier: ProjectFile[]): Promise<Target> {
  const { operation } = edit;
  const fitsEarlier = await thoseItBelongsIn(files, earlier, operation);
  if (fitsEarlier.length > 0) return oneOf(fitsEarlier);
  // An edit that fails must not leave the rest of its file's edits ready.
  const [only, another] = earlier;
  if (only && !another && (operation.form !== 'code' || (await followsQuoteOf(files, only, edit))))
    return oneOf(earlier);
  if (asksForImports(operation)) return oneOf(earlier);
  const texts = textsOf(operation);
  const holding = texts.length > 0 ? await files.project.filesHolding(texts) : [];
  const fitting = await thoseItBelongsIn(files, holding, operation);
  if (fitting.length > 0) return oneOf(fitting);
  if (operation.form !== 'code') return UNKNOWN;
  const { lines, intro } = operation.code;
  const isExcerpt = lines.some((line) => likenessToPlaceholder(line) === 'worded');
  const isAskedFor =
    asksForChange(lastSentenceOf(intro)) &&
    (definitionsIn(lines).length > 0 || earlier.length > 0 || /\bfile\b/i.test(lastSentenceOf(intro)));
  return isExcerpt || isAskedFor ? { is: 'ambiguous', files: earlier } : undefined;
}

const MAX_PATHS_TRIED = 8;

/** A sentence may mention a file that its block is not for: one that it imports, or that it is to be like. */
async function bySentence(files: OpenFiles, edit: Edit, located: Located[]): Promise<Target> {
  const { operation } = edit;
  const sentence = operation.form === 'code' ? lastSentenceOf(operation.code.intro) : '';
  const present = located.flatMap((other) => (other.is === 'present' ? [other.file] : []));
  const mayBeNew =
    operation.form === 'create' ||
    (operation.form === 'code' && (asksForNewFile(operation.code.intro) || /[:：]\W*$/.test(sentence)));
  const absent = mayBeNew ? located.flatMap((other) => (other.is === 'absent' ? [other.file] : [])) : [];
  const [only, another] = located;
  if (only && !another) {
    if (only.is === 'absent')
      return operation.form === 'code' && !mayBeNew ? byContent(files, edit, []) : only;
    if (
      only.is !== 'present' ||
      operation.form !== 'code' ||
      asksForChange(operation.code.intro) ||
      /[:：]\W*$/.test(sentence)
    )
      return only;
    const open = await files.open(only.file);
    if (isRefusal(open)) return only;
    await open.lines.makeOutline(files.project.job);
    return landmarksOf(open.lines, operation.code.lines).length > 0 ? only : byContent(files, edit, []);
  }
  const [created, second] = absent;
  const saysNew = operation.form === 'create' || /\b(?:creat\w+|new (?:file|module))\b/i.test(sentence);
  if (created && !second && saysNew) return { is: 'absent', file: created };
  const fitting = await thoseItBelongsIn(files, present, operation);
  if (fitting.length === 1 && absent.length === 0) return oneOf(fitting);
  return { is: 'ambiguous', files: [...(fitting.length > 0 ? fitting : present), ...absent] };
}

/** `previous` is the file of the edit before, however that was found. */
export async function targetOf(files: OpenFiles, edit: Edit, previous?: Target): Promise<Target> {
  const { operation, paths, namedBy } = edit;
  const isNew =
    operation.form === 'create' ||
    (operation.form === 'code' &&
      /\b(?:create\b|new file|\(new\))/i.test(lastSentenceOf(operation.code.intro)));
  const [label] = paths;
  if (namedBy === 'label' && label !== undefined) return files.locate(label, isNew);

  const located = new Map<string, Located>();
  for (const path of paths.slice(0, MAX_PATHS_TRIED)) {
    const found = await files.locate(path, isNew && paths.length === 1);
    // `os.path` in backticks is a path only if there is such a file.
    if (found.is === 'present' || looksLikeAFile(path))
      located.set('file' in found ? found.file.id : path, found);
  }
  if (namedBy === 'sentence' && located.size > 0) return bySentence(files, edit, [...located.values()]);
  const earlier = [...located.values()];
  if (earlier.length === 0 && previous?.is === 'present' && asksForImports(operation)) return previous;
  const [only] = earlier;
  if (operation.form !== 'code' && earlier.length === 1 && only?.is !== 'present') return only;
  return byContent(
    files,
    edit,
    earlier.flatMap((other) => (other.is === 'present' ? [other.file] : [])),
  );
}
