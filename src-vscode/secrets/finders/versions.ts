// A file in conflict interleaves versions of a text, and so does a patch that is saved in a file or printed in a
// terminal. A name may then stand far from its value:
//
//      <key>password</key>
//     -<string>old</string>
//     +<string>new</string>
//
// So each version is searched as the text that it is.
import type { Secret } from '../secret';

type Find = (text: string) => Secret[];

/** Which of the versions hold a line, and how many characters at its start are no part of it. */
interface Reading {
  versions: number[];
  skip: number;
}

const IN_PATCH: Reading = { versions: [0, 1], skip: 0 };
const BY_SIGN = new Map<string, Reading>([
  [' ', { versions: [0, 1], skip: 1 }],
  ['-', { versions: [0], skip: 1 }],
  ['+', { versions: [1], skip: 1 }],
]);

/** Gives a function that reads each line in turn. */
function patchReader(): (line: string) => Reading {
  let isInHunk = false;
  return (line) => {
    if (line === '\\ No newline at end of file') return { versions: [], skip: 0 };
    const reading = isInHunk ? BY_SIGN.get(line.charAt(0)) : undefined;
    // A terminal drops the space of an empty line.
    isInHunk = reading !== undefined || line.startsWith('@@ -') || (isInHunk && line === '');
    return reading ?? IN_PATCH;
  };
}

/** Ours, theirs, and the base that `merge.conflictStyle=diff3` puts between them. */
const IN_ALL_SIDES: Reading = { versions: [0, 1, 2], skip: 0 };
const AFTER_MARKER = new Map<string, Reading>([
  ['<<<<<<<', { versions: [0], skip: 0 }],
  ['|||||||', { versions: [2], skip: 0 }],
  ['=======', { versions: [1], skip: 0 }],
  ['>>>>>>>', IN_ALL_SIDES],
]);

function conflictReader(): (line: string) => Reading {
  let current = IN_ALL_SIDES;
  return (line) => {
    const next = AFTER_MARKER.get(line.slice(0, 7));
    if (!next) return current;
    current = next;
    return { versions: [], skip: 0 };
  };
}

/** The lines of one version, and how far each lies further on in the whole text. */
class Version {
  private text = '';
  private readonly shifts: { from: number; by: number }[] = [];

  add(line: string, offsetInWhole: number): void {
    this.shifts.push({ from: this.text.length, by: offsetInWhole - this.text.length });
    this.text += `${line}\n`;
  }

  /** With offsets in the whole text. */
  secrets(find: Find): Secret[] {
    let line = 0;
    const inOrder = find(this.text).sort((a, b) => a.start - b.start);
    return inOrder.map(({ start, end, kind }) => {
      while ((this.shifts[line + 1]?.from ?? Infinity) <= start) line++;
      const by = this.shifts[line]?.by ?? 0;
      return { start: start + by, end: end + by, kind };
    });
  }
}

function findInEach(text: string, read: (line: string) => Reading, find: Find): Secret[] {
  const all = [new Version(), new Version(), new Version()];
  let offset = 0;
  for (const line of text.split('\n')) {
    const { versions, skip } = read(line);
    for (const index of versions) all[index]?.add(line.slice(skip), offset + skip);
    offset += line.length + 1;
  }
  return all.flatMap((version) => version.secrets(find));
}

export const quotesPatch = (text: string): boolean => text.startsWith('@@ -') || text.includes('\n@@ -');

/** `find` must give secrets that each lie within one line. */
export function findInVersions(text: string, find: Find): Secret[] {
  const findInSides: Find = (one) =>
    one.includes('<<<<<<< ') && one.includes('\n=======\n')
      ? findInEach(one, conflictReader(), find)
      : find(one);
  return quotesPatch(text) ? findInEach(text, patchReader(), findInSides) : findInSides(text);
}
