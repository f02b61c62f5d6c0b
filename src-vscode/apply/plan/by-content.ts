// The file of an edit that names none, going by what the edit quotes or defines.
import { isRefusal } from '../../../src-shared/errors';
import { definitionsIn } from '../../text/definitions';
import { isImport, isTrivial } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Edit, type Operation } from '../parse/edit';
import { asksForChange, lastSentenceOf } from '../parse/wording';
import { findLines } from '../place/find-lines';
import { findHunk } from '../place/one-hunk';
import { likenessToPlaceholder } from '../place/placeholders';
import { mayBeVersions } from '../suggest/open-ends';
import type { OpenFiles } from './open-files';
import type { Located, ProjectFile } from './project';

/** `ambiguous` with no files is an edit for a file that the user has to name. Nothing is a block that is no edit. */
export type Target = Located | undefined;

const MAX_TEXTS_SEARCHED = 12;
const UNKNOWN: Located = { is: 'ambiguous', files: [] };

const hasWords = (line: string): boolean => !isTrivial(line) && !likenessToPlaceholder(line);

/** The file has the text that a hunk looks for or leaves, or defines what the code does, or has half of its lines. */
async function belongsIn(files: OpenFiles, file: ProjectFile, operation: Operation): Promise<boolean> {
  const open = await files.open(file);
  if (isRefusal(open)) return false;
  if (operation.form === 'hunk') {
    const newLines = newLinesOf(operation.hunk.lines);
    return (
      findHunk(open.lines, operation.hunk).starts.length > 0 ||
      (newLines.some(hasWords) && findLines(open.lines, newLines).starts.length > 0)
    );
  }
  if (operation.form !== 'code') return false;
  await open.lines.makeOutline(files.project.job);
  const lines = operation.code.lines.filter(hasWords);
  const definitions = definitionsIn(operation.code.lines);
  const known = definitions.filter(({ name }) => open.lines.definitionsOf(name).length > 0).length;
  const shared = lines.filter((line) => open.lines.holds(line)).length;
  return (known > 0 && known * 2 >= definitions.length) || (shared > 1 && shared * 2 >= lines.length);
}

export async function thoseItBelongsIn(
  files: OpenFiles,
  candidates: ProjectFile[],
  operation: Operation,
): Promise<ProjectFile[]> {
  const fitting: ProjectFile[] = [];
  for (const file of candidates) if (await belongsIn(files, file, operation)) fitting.push(file);
  return fitting;
}

export function oneOf(files: ProjectFile[]): Located {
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
    .filter(hasWords)
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  return [...new Set([...starts.slice(0, MAX_TEXTS_SEARCHED / 2), ...longest])].slice(0, MAX_TEXTS_SEARCHED);
}

/** `Add the import:`, which names no file and quotes none. */
export function asksForImports(operation: Operation): boolean {
  if (operation.form !== 'code') return false;
  const { lines, intro } = operation.code;
  return (
    asksForChange(lastSentenceOf(intro)) && lines.some(isImport) && lines.filter(hasWords).every(isImport)
  );
}

/** The block before it only quotes the file, and it sets or names much the same. */
async function followsQuoteOf(files: OpenFiles, file: ProjectFile, edit: Edit): Promise<boolean> {
  const { operation, follows = [] } = edit;
  const open = await files.open(file);
  if (isRefusal(open) || operation.form !== 'code') return false;
  const [first = ''] = operation.code.lines.filter(hasWords);
  return (
    findLines(open.lines, follows).starts.length > 0 && follows.some((line) => mayBeVersions(line, first))
  );
}

export async function byContent(files: OpenFiles, edit: Edit, earlier: ProjectFile[]): Promise<Target> {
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
