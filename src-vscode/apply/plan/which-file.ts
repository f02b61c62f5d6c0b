// Which file an edit is for. A label decides. Otherwise the edit is tried on the files that the prose mentions, then on
// those that the conversation was sent, and last on the whole workspace.
import { isRefusal } from '../../../src-shared/errors';
import { isPlain } from '../../../src-shared/requests';
import { escapeRegExp } from '../../../src-shared/text';
import { definitionsIn, keySetBy, outermost } from '../../text/definitions';
import { hasWords, isCode, isImport, isTrivial } from '../../text/lines';
import {
  newLinesOf,
  oldLinesOf,
  type Code,
  type Edit,
  type Evidence,
  type Operation,
} from '../parse/edit-forms';
import { fitsLanguage, isListFile, isProseFile, lastNameOf, looksLikeAFile } from '../parse/file-names';
import { findHunk } from '../place/find-hunk';
import { theOnly } from '../place/lists';
import { likenessToPlaceholder } from '../place/placeholders';
import { areImports } from '../suggest/additions';
import { isNewForm, shareIn, wordsOf } from '../suggest/likeness';
import { Outline } from '../suggest/outline';
import type { Located, OpenFiles, ProjectFile } from './project';

/** `ambiguous` with no files means that the user has to name one. An `unused` block has only guesses, for Place. */
export type Target = (Located & Evidence) | { is: 'unused'; files: ProjectFile[] };

const MAX_TEXTS_SEARCHED = 12;
const MAX_PATHS_TRIED = 8;
const MAX_COMMAND_LINES = 5;
const MAX_SENT_TRIED = 20;
/** The fit that shows code to be from a file that nothing else points at. */
const CLEAR_FIT = 0.5;
/** The most that a block can fit which only has some of the file's words. */
const FAINT_FIT = 0.1;

/** A line that may show which file the code is from. */
const isTelling = (line: string): boolean => !isTrivial(line) && !likenessToPlaceholder(line);

const present = (file: ProjectFile): Located => ({ is: 'present', file });

/** Not if its language is another, or if it imports or runs that file and so is only about it. */
function mayBeFor({ lines, language }: Code, { path }: ProjectFile): boolean {
  const name = lastNameOf(path);
  const stem = new RegExp(`\\b${escapeRegExp(name.replace(/(?<=.)\.\w+$/, ''))}(?![\\w/.-])`);
  const isCommand = lines.length <= MAX_COMMAND_LINES && !lines[0]?.startsWith('#!');
  const isAbout = lines.some((line) => (isImport(line) ? stem.test(line) : isCommand && line.includes(name)));
  return !isAbout && fitsLanguage(path, language);
}

/** Further on in a reply, a sentence may name a file in passing, above a few lines that declare nothing. */
function isPassingMention({ lines, follows = [] }: Code, { path }: ProjectFile): boolean {
  if (follows.length === 0 || path.includes('/') || isListFile(path) || isProseFile(path)) return false;
  const declares = (line: string): boolean => isImport(line) || line.startsWith('#!') || !!keySetBy(line);
  return lines.length <= MAX_COMMAND_LINES && !lines.some(declares) && definitionsIn(lines).length === 0;
}

/** The share of the block's lines, and of its functions, that the file has. It is far quicker than placing the block. */
function fitOfCode({ lines, follows = [] }: Code, outline: Outline): number {
  const { file } = outline;
  const isOwnCode = (line: string): boolean => isCode(line) && !isImport(line);
  if (follows.some(isOwnCode) && file.holdsAll(follows) && isNewForm(lines, follows)) return 1;
  const telling = lines.filter(lines.some(isCode) ? isOwnCode : hasWords);
  const held = telling.filter((line) => file.holds(line)).length;
  const set = telling.filter((line) => outline.assignmentsOf(line).length === 1 && !file.holds(line)).length;
  const definitions = outermost(definitionsIn(lines));
  const defined = definitions.filter(({ name }) => outline.defines(name)).length;
  // Neither one line nor one name, such as `main`, is a clear fit by itself.
  const fit =
    (held + set / 2) / Math.max(telling.length, 3) + (0.5 * defined) / Math.max(definitions.length, 1);
  return fit > 0 ? Math.min(fit, 1) : FAINT_FIT * shareIn(wordsOf(telling), outline.words);
}

/** How well an edit fits a file, from 0 to 1. A hunk fits one that has its old or its new lines. */
async function fitIn(files: OpenFiles, operation: Operation, file: ProjectFile): Promise<number> {
  const open = await files.open(file);
  await files.project.job.pause();
  if (isRefusal(open)) return 0;
  if (operation.form === 'hunk') {
    const newLines = newLinesOf(operation.hunk.lines);
    const isApplied = newLines.some(isTelling) && open.lines.holdsAll(newLines);
    return Number(isApplied || findHunk(open.lines, operation.hunk).starts.length > 0);
  }
  if (operation.form !== 'code') return 0;
  const fit = fitOfCode(operation.code, await Outline.of(open.lines, files.project.job));
  // Models do put a page of HTML in a fence of JavaScript.
  return fit >= CLEAR_FIT || mayBeFor(operation.code, file) ? fit : 0;
}

export const eachOnce = (files: ProjectFile[]): ProjectFile[] => [
  ...new Map(files.map((file) => [file.id, file])).values(),
];

/** Those of `candidates` that it fits best, or nearly as well, and by at least `least`. */
async function bestFitting(
  files: OpenFiles,
  operation: Operation,
  candidates: ProjectFile[],
  least = Number.MIN_VALUE,
): Promise<ProjectFile[]> {
  const unique = eachOnce(candidates);
  const fits: number[] = [];
  for (const file of unique) fits.push(await fitIn(files, operation, file));
  const enough = Math.max(least, 0.9 * Math.max(...fits));
  return unique.filter((_, at) => (fits[at] ?? 0) >= enough);
}

/** What to search the project for: how each definition starts, and the longest lines. */
function textsOf(operation: Operation): string[] {
  let lines: string[] = [];
  if (operation.form === 'hunk') lines = oldLinesOf(operation.hunk.lines);
  if (operation.form === 'code') lines = [...operation.code.lines, ...(operation.code.follows ?? [])];
  const starts = definitionsIn(lines).map(({ header }) => header.replace(/(?<=\w\().*|(?<=\w) ?[:{=].*/, ''));
  const longest = lines
    .filter(isTelling)
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  return [...new Set([...starts.slice(0, MAX_TEXTS_SEARCHED / 2), ...longest])].slice(0, MAX_TEXTS_SEARCHED);
}

async function locateAll(files: OpenFiles, paths: string[], isNew: boolean): Promise<Located[]> {
  const located = new Map<string, Located>();
  for (const path of paths) {
    const found = await files.locate(path, isNew);
    // `os.path` in backticks is a path only if there is such a file.
    if (found.is === 'present' || looksLikeAFile(path))
      located.set('file' in found ? found.file.id : path, found);
  }
  return [...located.values()];
}

function existingAmong(located: Located[]): ProjectFile[] {
  return located.flatMap((one) =>
    one.is === 'ambiguous' ? one.files : one.is === 'present' ? one.file : [],
  );
}

const oneOf = (files: ProjectFile[]): Located => {
  const file = theOnly(files);
  return file ? present(file) : { is: 'ambiguous', files };
};

const sentFiles = async (files: OpenFiles): Promise<ProjectFile[]> =>
  existingAmong(await locateAll(files, files.project.sentPaths.slice(0, MAX_SENT_TRIED), true));

/** Nothing when no file fits. One hit of a search that stopped at its limit may not be the only one. */
async function inWorkspace(files: OpenFiles, operation: Operation): Promise<Located | undefined> {
  const texts = textsOf(operation);
  if (texts.length === 0) return undefined;
  const { files: holding, isComplete } = await files.project.filesHolding(texts);
  // A README holds the same commands as a reply.
  const isPossible = (file: ProjectFile): boolean =>
    operation.form !== 'code' ||
    (mayBeFor(operation.code, file) && !(isProseFile(file.path) && isPlain(operation.code.language)));
  const fitting = await bestFitting(files, operation, holding.filter(isPossible), CLEAR_FIT);
  const sent = fitting.filter(({ path }) => files.project.sentPaths.includes(path));
  if (sent.length > 0) return oneOf(sent);
  if (fitting.length === 0) return undefined;
  return isComplete ? oneOf(fitting) : { is: 'ambiguous', files: fitting };
}

async function targetOfMarked(files: OpenFiles, { operation, paths, namedBy }: Edit): Promise<Target> {
  const isNew = operation.form === 'create';
  const located = await locateAll(files, paths.slice(0, MAX_PATHS_TRIED), isNew && paths.length === 1);
  const only = theOnly(located);
  if (only && (namedBy === 'sentence' || only.is !== 'present')) return only;
  const absent = located.flatMap((one) => (one.is === 'absent' && isNew ? one : []));
  if (absent.length === 1) return absent[0] as Located;
  const mentioned = existingAmong(located);
  const fitting = await bestFitting(files, operation, mentioned, 1);
  if (fitting.length > 0) return oneOf(fitting);
  // An edit that fits nowhere stays with the file before it, so that this is not offered as if it were complete.
  if (only) return only;
  const sent = await bestFitting(files, operation, await sentFiles(files), 1);
  const found = sent.length > 0 ? oneOf(sent) : await inWorkspace(files, operation);
  if (found) return found;
  const isUnmarked =
    operation.form === 'broken' ? !!operation.lines : operation.form === 'hunk' && operation.isGuess;
  return {
    is: isUnmarked ? 'unused' : 'ambiguous',
    files: [...mentioned, ...absent.map(({ file }) => file)],
  };
}

async function targetOfCode(
  files: OpenFiles,
  edit: Edit,
  code: Code,
  previous?: ProjectFile,
): Promise<Target> {
  const { operation } = edit;
  const located = await locateAll(files, edit.paths.slice(0, MAX_PATHS_TRIED), false);
  const mentioned = existingAmong(located);
  const known = eachOnce([...(previous ? [previous] : []), ...(await sentFiles(files))]);
  const inMentioned = await bestFitting(files, operation, mentioned);
  const inKnown = await bestFitting(files, operation, known);
  const [clear] = await bestFitting(files, operation, [...inMentioned, ...inKnown], CLEAR_FIT);
  const found = async (target: Located): Promise<Target> => ({
    ...target,
    isPart: target.is === 'present' && (await fitIn(files, operation, target.file)) >= CLEAR_FIT,
  });

  // The sentence right above names one file that is not there, or that may not be written.
  const named =
    edit.namedBy === 'sentence' ? located.filter((one) => !('file' in one) || mayBeFor(code, one.file)) : [];
  const missing = theOnly(
    named.filter((one) => (one.is === 'absent' ? !isPassingMention(code, one.file) : one.is === 'forbidden')),
  );
  if (missing && !clear) return missing;
  if (missing?.is === 'absent' && clear) return oneOf([clear, missing.file]);
  if (inMentioned.length > 0) return found(oneOf(inMentioned));
  const only = theOnly(existingAmong(named));
  if (only) return found(present(only));

  const possible = known.filter((file) => mayBeFor(code, file));
  const guess = theOnly(inKnown) ?? (areImports(code.lines) ? (theOnly(possible) ?? previous) : undefined);
  const target = clear
    ? oneOf(inKnown)
    : ((await inWorkspace(files, operation)) ?? (guess && present(guess)));
  if (target) return { ...target, namedBy: 'earlier', isPart: true };
  return { is: 'unused', files: [...mentioned, ...inKnown, ...possible] };
}

/** `previous` is the file of the last edit that had one. */
export async function targetOf(files: OpenFiles, edit: Edit, previous?: ProjectFile): Promise<Target> {
  const { operation, paths, namedBy } = edit;
  if (namedBy !== 'label') {
    return operation.form === 'code'
      ? targetOfCode(files, edit, operation.code, previous)
      : targetOfMarked(files, edit);
  }
  const [label = '', shorter] = paths;
  const located = await files.locate(label, operation.form === 'create');
  return located.is === 'absent' && shorter ? files.locate(shorter, operation.form === 'create') : located;
}
