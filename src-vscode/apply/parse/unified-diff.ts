// Unified diffs, with or without git's headers and line numbers.
import type { Marked, Operation } from './edit';
import { addedBy, readHunks, removedBy } from './hunk-lines';
import { pathInComment } from './paths';

/** One file's part of a diff. A path is `null` on the side where the file does not exist. */
interface Section {
  oldPath?: string | null;
  newPath?: string | null;
  isRename?: boolean;
  hasFileHeader?: boolean;
  problem?: string;
  body: string[];
}

const GIT_HEADER = /^diff --git ("?a\/.+?) ("?b\/.+)$|^diff --git (\S+) (\S+)$/;
const GIT_DETAIL = /^(?:index \w+\.\.|(?:dis)?similarity index|(?:old|new) mode |Index: |={20,}$|diff -)/;
const ESCAPES: Record<string, string> = { t: '\t', n: '\n', '"': '"', '\\': '\\' };

/** A removed `-- note` above an added `++ count` is no header, so a hunk has to follow one that stands in a body. */
export const isFileHeader = (lines: string[], at: number): boolean =>
  !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');

export const startsDiff = (lines: string[], at: number): boolean =>
  GIT_HEADER.test(lines[at] ?? '') || (isFileHeader(lines, at) && !!lines[at + 2]?.startsWith('@@'));

/** git writes `é.txt` as `"\303\251.txt"`. */
function unquoted(path: string): string {
  if (!/^".*"$/.test(path)) return path;
  return path.slice(1, -1).replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (escape, char?: string) => {
    if (char) return ESCAPES[char] ?? char;
    const bytes = escape.split('\\').slice(1);
    return new TextDecoder().decode(Uint8Array.from(bytes, (octal) => parseInt(octal, 8)));
  });
}

/** A time, or a remark such as `(original)`, may follow the path. */
function pathIn(header: string): string | null {
  const [path = ''] = header.trim().split(/\t|\s+\d{4}-\d\d-\d\d |\s+\([\w ]+\)$/);
  return path === '/dev/null' ? null : unquoted(path);
}

/** Takes git's `a/` and `b/` off, but not a folder `b` that both sides name. */
function setPaths(section: Section, oldPath: string | null, newPath: string | null): void {
  const hasPrefixes = (oldPath?.startsWith('a/') ?? true) && (newPath?.startsWith('b/') ?? true);
  section.oldPath = hasPrefixes ? oldPath && oldPath.slice(2) : oldPath;
  section.newPath = hasPrefixes ? newPath && newPath.slice(2) : newPath;
}

/** False when the line is none of git's headers. */
function readGitDetail(section: Section, line: string): boolean {
  if (line.startsWith('new file mode')) section.oldPath = null;
  else if (line.startsWith('deleted file mode')) section.newPath = null;
  else if (line.startsWith('rename from ')) section.oldPath = unquoted(line.slice('rename from '.length));
  else if (line.startsWith('rename to ')) section.newPath = unquoted(line.slice('rename to '.length));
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
    } else if (
      isFileHeader(lines, at) &&
      (!isInBody || startsDiff(lines, at) || /^\+\+\+ b\//.test(lines[at + 1] ?? ''))
    ) {
      if (isInBody || section.hasFileHeader) startSection();
      setPaths(section, pathIn(line.slice(4)), pathIn(lines[at + 1]?.slice(4) ?? ''));
      section.hasFileHeader = true;
      at++;
    } else if (commentedPath && (at === 0 || section.newPath !== undefined)) {
      startSection();
      setPaths(section, commentedPath, commentedPath);
    } else if (
      isInBody ? !/^(?:Index: |={60,}$|diff -)/.test(line) : line !== '' && !readGitDetail(section, line)
    ) {
      section.body.push(line);
    }
  }
  return sections;
}

function operationsOf({ oldPath, newPath, isRename, problem, body }: Section): Operation[] {
  if (problem) return [{ form: 'broken', reason: problem }];
  const hunks = readHunks(body);
  if (newPath === null) return [{ form: 'delete', lines: hunks.length > 0 ? removedBy(hunks) : undefined }];
  const isNew = oldPath === null || (hunks.length === 1 && !!body[0]?.startsWith('@@ -0,0 '));
  if (isNew) return [{ form: 'create', lines: addedBy(hunks), finalNewline: hunks[0]?.finalNewline ?? true }];
  const edits = hunks.map((hunk): Operation => ({ form: 'hunk', hunk }));
  // `cart.py.orig` against `cart.py`, and `old/cart.py` against `new/cart.py`, are one file.
  const isBackup = /\.(?:orig|bak|old|new)$|^(?:old|new|original|modified|before|after)(?:\/|$)/;
  const moves =
    isRename || (oldPath !== newPath && !isBackup.test(oldPath ?? '') && !isBackup.test(newPath ?? ''));
  return moves && newPath ? [{ form: 'rename', to: newPath }, ...edits] : edits;
}

/** Without the message and the signature that `git format-patch` puts around a diff. */
function withoutMail(lines: string[]): string[] {
  const start = lines.findIndex((line) => GIT_HEADER.test(line));
  if (start < 0 || !lines[0]?.startsWith('From ')) return lines;
  const signature = lines.findLastIndex((line, at) => /^-- ?$/.test(line) && /^\d/.test(lines[at + 1] ?? ''));
  return lines.slice(start, signature < 0 ? undefined : signature);
}

export function readUnifiedDiff(lines: string[]): Marked[] {
  // A test runner's report of a failure.
  if (lines[0]?.startsWith('- Expected') && lines[1]?.startsWith('+ Received')) return [];
  return sectionsIn(withoutMail(lines)).flatMap((section) => {
    const operations = operationsOf(section);
    const { oldPath, newPath } = section;
    const isMoved = operations[0]?.form === 'rename';
    const path = (isMoved ? oldPath : (newPath ?? oldPath))?.replace(/\.new$/, '');
    // `--- before` and `+++ after` name no file.
    const isName = !/^(?:new|modified|updated|after|b)$/i.test(path ?? '');
    return operations.map((operation) => ({ operation, path: isName ? path : undefined }));
  });
}
