// Rebuilds the two whole texts that a patch lies between. The new one is the old one with the hunks applied, and not
// the file on the disk, which git's filters and `core.autocrlf` may set apart, and which may have changed since.
import { endOfLine, toLf } from '../../src-shared/text';
import type { Secret } from '../secrets/secret';

/** A line of a version that the patch shows. It stands `shift` characters further on there. */
interface ShownLine {
  start: number;
  end: number;
  shift: number;
}

interface Version {
  text: string;
  shown: ShownLine[];
}

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? /;
const BOM = '\uFEFF';

/** Where the head of a patch ends. */
export const startOfHunks = (patch: string): number => patch.indexOf('\n@@ ') + 1 || patch.length;

/**
 * `patch` has LF line ends. `old` is needed only between the hunks, so it is empty for a new or a deleted file. It is
 * read as UTF-8 whatever its encoding: those lines are not shown, and the names that mark a secret are ASCII.
 */
export function versionsOf(patch: string, old: Buffer): [before: Version, after: Version] {
  const before: Version = { text: '', shown: [] };
  const after: Version = { text: '', shown: [] };
  let oldLine = 0;
  let oldOffset = 0;

  function passOldLines(upTo: number): Buffer {
    const from = oldOffset;
    for (; oldLine < upTo && oldOffset < old.length; oldLine++) {
      oldOffset = old.indexOf(0x0a, oldOffset) + 1 || old.length;
    }
    return old.subarray(from, oldOffset);
  }

  function addUnchanged(bytes: Buffer): void {
    const text = toLf(bytes.toString('utf8'));
    for (const version of [before, after]) version.text += text.startsWith(BOM) ? text.slice(1) : text;
  }

  for (let at = startOfHunks(patch); at < patch.length; at = endOfLine(patch, at) + 1) {
    const line = patch.slice(at, endOfLine(patch, at));
    const header = HUNK_HEADER.exec(line);
    if (header) {
      const length = Number(header[2] ?? 1);
      // An empty range is named by the line before it.
      const first = Number(header[1]) - (length > 0 ? 1 : 0);
      addUnchanged(passOldLines(first));
      passOldLines(first + length);
    } else if (!line.startsWith('\\')) {
      if (!line.startsWith('+')) addShown(before, line, at);
      if (!line.startsWith('-')) addShown(after, line, at);
    }
  }
  addUnchanged(old.subarray(oldOffset));
  return [before, after];
}

function addShown(version: Version, line: string, offsetInPatch: number): void {
  const skipped = line.startsWith(BOM, 1) ? 2 : 1;
  const text = line.slice(skipped);
  const start = version.text.length;
  version.shown.push({ start, end: start + text.length, shift: offsetInPatch + skipped - start });
  version.text += `${text}\n`;
}

/** The parts of a version's secrets that lie on these lines, with their offsets in the patch. Both are in order. */
export function shownOf(secrets: Secret[], lines: ShownLine[]): Secret[] {
  const parts: Secret[] = [];
  let first = 0;
  for (const { start, end, kind } of secrets) {
    while ((lines[first]?.end ?? Infinity) <= start) first++;
    for (let at = first, line = lines[at]; line && line.start < end; line = lines[++at]) {
      const part = {
        start: Math.max(start, line.start) + line.shift,
        end: Math.min(end, line.end) + line.shift,
        kind,
      };
      if (part.start < part.end) parts.push(part);
    }
  }
  return parts;
}
