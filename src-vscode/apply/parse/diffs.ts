// Reads the two forms of diff, whose hunks are written alike: a unified diff, with or without git's headers and line
// numbers, and `*** Begin Patch`, which names each file in a line such as `*** Update File: cart.py`.
import { unquotedPath } from '../../text/line-diff';
import { hasText } from '../../text/lines';
import { creationOf, withoutHardBreaks } from './copy-marks';
import { CUT_OFF, oldLinesOf, type Hunk, type HunkLine, type Marked, type Operation } from './edit-forms';
import { pathInComment } from './file-names';

const MAX_HEADINGS = 8;

/** `@@ -12,5 +12,6 @@ def total():`, `@@ ... @@`, `@@ def total():` and `@@`. */
function hunkUnder(header: string, previous?: Hunk): Hunk {
  const closing = header.indexOf('@@', 2);
  const inner = header.slice(2, closing < 0 ? undefined : closing).trim();
  const lineNumber = /^-(\d+)/.exec(inner)?.[1];
  const isNumbers = /^(?:-[\w,.?]+ \+[\w,.?]+|[-+\d,.… ]*)$/.test(inner);
  const heading = (closing < 0 ? '' : header.slice(closing + 2).trim()) || (isNumbers ? '' : inner);
  // `@@ class Cart` and then `@@ def total` both head one hunk.
  const outer = previous?.lines.length === 0 ? (previous.headings ?? []) : [];
  const headings = [...outer, heading].filter(Boolean).slice(-MAX_HEADINGS);
  return { lines: [], lineNumber: lineNumber === undefined ? undefined : Number(lineNumber), headings };
}

/** Models and pages drop the space before a line that stays, most of all before an empty one. */
function hunkLineOf(line: string): HunkLine {
  const sign = line[0];
  if (sign === '+' || sign === '-') return { sign, text: line.slice(1) };
  return { sign: ' ', text: sign === ' ' || sign === '\u00a0' ? line.slice(1) : line };
}

/** `\ No newline at end of file` is about the line above it. Under a removed line, the new text does end in one. */
function noteMissingNewline(hunk: Hunk): void {
  const sign = hunk.lines.at(-1)?.sign;
  hunk.isAtEnd = true;
  if (sign !== ' ') hunk.finalNewline = sign === '-';
}

/** Drops the empty lines at each hunk's end, which only set it apart. The file's own would start with a space. */
function withoutGaps(body: string[]): string[] {
  const kept: string[] = [];
  for (const line of body.toReversed()) {
    const below = kept.at(-1) ?? '@@';
    if (line !== '' || !below.startsWith('@@')) kept.push(line);
  }
  return kept.reverse();
}

const changes = ({ lines }: Hunk): boolean => lines.some(({ sign }) => sign !== ' ');

/** A hunk with no `+` or `-` is kept beside others: if the file lacks its lines, the model forgot the signs. */
export function readHunks(body: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of withoutGaps(body)) {
    if (line.startsWith('@@')) hunks.push(hunkUnder(line, hunks.at(-1)));
    else if (hunks.length === 0 && hasText(line)) hunks.push({ lines: [] });
    const hunk = hunks.at(-1);
    if (!hunk || line.startsWith('@@')) continue;
    if (line.startsWith('\\ No newline')) noteMissingNewline(hunk);
    else if (line.trim() === '*** End of File') hunk.isAtEnd = true;
    else hunk.lines.push(hunkLineOf(line));
  }
  if (!hunks.some(changes)) return [];
  return hunks.filter((hunk) => changes(hunk) || oldLinesOf(hunk.lines).some(hasText));
}

const NO_CHANGE: Operation = {
  form: 'broken',
  reason: 'Its diff has no line that starts with + or -. Ask the model to write it again.',
};

/** A new file. Models may leave out the `+` of all its lines. */
function creationIn(body: string[]): Operation {
  const end = body.findLastIndex((line) => line !== '') + 1;
  const written = body
    .slice(0, end)
    .filter((line) => !/^(?:@@(?: |$)|\\ No newline|\*{3} End of File)/.test(line));
  const finalNewline = !body[end - 1]?.startsWith('\\ No newline');
  if (!written.some((line) => line.startsWith('+'))) return creationOf(written, { finalNewline });
  if (written.some((line) => hasText(line) && !line.startsWith('+')))
    return {
      form: 'broken',
      reason: 'The file is new, and only some of its lines start with +. Ask the model to write it again.',
    };
  return creationOf(
    written.map((line) => line.slice(1)),
    { finalNewline },
  );
}

/** One file's part of a diff. A path is `null` on the side where the file does not exist. */
interface Section {
  oldPath?: string | null;
  newPath?: string | null;
  isRename?: boolean;
  /** A patch has said that the file is there, whatever the numbers of its hunks. */
  isUpdate?: boolean;
  hasFileHeader?: boolean;
  problem?: string;
  body: string[];
}

const GIT_HEADER = /^diff --git ("?a\/.+?) ("?b\/.+)$|^diff --git (\S+) (\S+)$/;
const GIT_DETAIL = /^(?:index \w+\.\.|(?:dis)?similarity index|(?:old|new) mode |Index: |={20,}$|diff -)/;
const isFileHeader = (lines: string[], at: number): boolean =>
  !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');

export const startsDiff = (lines: string[], at: number): boolean =>
  GIT_HEADER.test(lines[at] ?? '') || (isFileHeader(lines, at) && !!lines[at + 2]?.startsWith('@@'));

/** Inside a hunk, removing `-- note` and adding `++ count` looks like a file's header too. */
const isSurelyHeader = (lines: string[], at: number): boolean =>
  startsDiff(lines, at) || /^\+\+\+ b\//.test(lines[at + 1] ?? '');

/** A time, or a remark such as `(original)`, may follow the path. */
function pathIn(header: string): string | null {
  const [path = ''] = header.trim().split(/\t|\s\d{4}-\d\d-\d\d |\s\([\w ]+\)$/);
  return path.trim() === '/dev/null' ? null : unquotedPath(path.trim());
}

/** Takes git's `a/` and `b/` off, but not a folder `b` that both sides name. */
function setPaths(section: Section, oldPath: string | null, newPath: string | null): void {
  const hasPrefixes = (oldPath?.startsWith('a/') ?? true) && (newPath?.startsWith('b/') ?? true);
  section.oldPath = hasPrefixes ? oldPath && oldPath.slice(2) : oldPath;
  section.newPath = hasPrefixes ? newPath && newPath.slice(2) : newPath;
}

/** Notes in `section` what one of git's header lines says. False when the line is none of them. */
function readGitDetail(section: Section, line: string): boolean {
  if (line.startsWith('new file mode')) section.oldPath = null;
  else if (line.startsWith('deleted file mode')) section.newPath = null;
  else if (line.startsWith('rename from ')) section.oldPath = unquotedPath(line.slice('rename from '.length));
  else if (line.startsWith('rename to ')) section.newPath = unquotedPath(line.slice('rename to '.length));
  else if (/^(?:copy (?:from|to) |Binary files |GIT binary patch)/.test(line)) {
    section.problem =
      'The diff copies a file or changes a binary one. Do that by hand, or ask for the file’s text.';
  } else return GIT_DETAIL.test(line);
  section.isRename ||= line.startsWith('rename ');
  return true;
}

function sectionsIn(lines: string[]): Section[] {
  let section: Section = { body: [] };
  const sections = [section];
  function startSection(): void {
    section = { body: [] };
    sections.push(section);
  }
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const git = GIT_HEADER.exec(line);
    const isInBody = section.body.length > 0;
    const commentedPath = /^[-+ @]/.test(line) ? undefined : pathInComment(line);
    if (git) {
      startSection();
      setPaths(section, pathIn(git[1] ?? git[3] ?? ''), pathIn(git[2] ?? git[4] ?? ''));
    } else if (isFileHeader(lines, at) && (!isInBody || isSurelyHeader(lines, at))) {
      if (isInBody || section.hasFileHeader) startSection();
      setPaths(section, pathIn(line.slice(4)), pathIn(lines[at + 1]?.slice(4) ?? ''));
      section.hasFileHeader = true;
      at++;
    } else if (commentedPath && (at === 0 || section.newPath !== undefined)) {
      startSection();
      setPaths(section, commentedPath, commentedPath);
    } else if (isInBody) {
      if (!/^(?:Index: |={60,}$|diff -)/.test(line)) section.body.push(line);
    } else if (line !== '' && !readGitDetail(section, line)) {
      section.body.push(line);
    }
  }
  return sections;
}

/** `cart.py.orig` against `cart.py`, and `old/cart.py` against `new/cart.py`, are two versions of one file. */
const isVersionName = (path?: string | null): boolean =>
  /\.(?:orig|bak|old|new)$|^(?:old|new|original|modified|before|after)(?:\/|$)/.test(path ?? '');

function operationsOf({ oldPath, newPath, isRename, isUpdate, problem, body }: Section): Operation[] {
  if (problem) return [{ form: 'broken', reason: problem }];
  const hunks = readHunks(body);
  if (newPath === null) return [{ form: 'delete', lines: hunks.flatMap(({ lines }) => oldLinesOf(lines)) }];
  const startsFromNothing = hunks.length === 1 && body[0]?.startsWith('@@ -0,0 ');
  if (oldPath === null || (startsFromNothing && !isRename && !isUpdate)) return [creationIn(body)];
  const edits = hunks.map((hunk): Operation => ({ form: 'hunk', hunk }));
  const moves = isRename || (oldPath !== newPath && !isVersionName(oldPath) && !isVersionName(newPath));
  const lacksSigns =
    hunks.length === 0 &&
    newPath !== undefined &&
    (!moves || body.some((line) => hasText(line) && line !== '@@'));
  if (lacksSigns) edits.push(NO_CHANGE);
  return moves && newPath ? [{ form: 'rename', to: newPath }, ...edits] : edits;
}

export function readUnifiedDiff(lines: string[]): Marked[] {
  return sectionsIn(withoutHardBreaks(lines)).flatMap((section) => {
    const operations = operationsOf(section);
    const { oldPath, newPath } = section;
    const isMoved = operations[0]?.form === 'rename';
    const path = (isMoved ? oldPath : (newPath ?? oldPath))?.replace(/\.new$/, '');
    // `--- before` and `+++ after` name no file.
    const isName = !/^(?:new|modified|updated|after|b)$/i.test(path ?? '');
    return operations.map((operation) => ({ operation, path: isName ? path : undefined }));
  });
}

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = '*** Move to: ';

export const opensPatch = (line: string): boolean => line.trim() === '*** Begin Patch';
export const closesPatch = (line: string): boolean => line.trim() === '*** End Patch';
export const namesPatchedFile = (line: string): boolean => FILE_HEADER.test(line);

/** One file's part of a patch, as that of a unified diff. */
function patchSectionOf(verb: string, path: string, body: string[]): Section {
  if (verb === 'Delete') return { oldPath: path, newPath: null, body: [] };
  if (verb === 'Add') return { oldPath: null, newPath: path, body };
  if (!body[0]?.startsWith(MOVE)) return { oldPath: path, newPath: path, isUpdate: true, body };
  return { oldPath: path, newPath: body[0].slice(MOVE.length).trim(), isRename: true, body: body.slice(1) };
}

export function readPatch(lines: string[]): Marked[] {
  const files: { verb: string; path: string; body: string[] }[] = [];
  let body: string[] = [];
  let isOpen = false;
  for (const line of withoutHardBreaks(lines)) {
    const [, verb, path] = FILE_HEADER.exec(line) ?? [];
    if (verb && path) {
      body = [];
      files.push({ verb, path: path.trim(), body });
    } else if (line.startsWith('***') && (opensPatch(line) || closesPatch(line))) {
      body = [];
      isOpen = opensPatch(line);
    } else {
      body.push(line);
    }
  }
  const found = files.flatMap(({ verb, path, body }) =>
    operationsOf(patchSectionOf(verb, path, body)).map((operation): Marked => ({ operation, path })),
  );
  return isOpen
    ? [...found, { path: files.at(-1)?.path, operation: { form: 'broken', reason: CUT_OFF } }]
    : found;
}
