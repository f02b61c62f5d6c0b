// Secrets in several versions of a text: those that one text interleaves,
// and those that a file had earlier or has later.
import type { Secret } from './secret';

type Find = (text: string) => Secret[];

/** Which of the versions hold a line, and how many characters at its start are no part of it. */
interface LineUse {
  versions: number[];
  skip: number;
}

const IN_PATCH: LineUse = { versions: [0, 1], skip: 0 };
const BY_SIGN = new Map<string, LineUse>([
  [' ', { versions: [0, 1], skip: 1 }],
  ['-', { versions: [0], skip: 1 }],
  ['+', { versions: [1], skip: 1 }],
]);

/** Gives a function to call with each line of a patch in turn. Version 0 is the old text, and 1 the new. */
function patchReader(): (line: string) => LineUse {
  let isInHunk = false;
  return (line) => {
    if (line === '\\ No newline at end of file') return { versions: [], skip: 0 };
    const use = isInHunk ? BY_SIGN.get(line.charAt(0)) : undefined;
    // A terminal drops the space of an empty line.
    isInHunk = use !== undefined || line.startsWith('@@ -') || (isInHunk && line === '');
    return use ?? IN_PATCH;
  };
}

/** Ours, theirs, and the base that `merge.conflictStyle=diff3` puts between them. */
const IN_ALL_SIDES: LineUse = { versions: [0, 1, 2], skip: 0 };
const AFTER_MARKER = new Map<string, LineUse>([
  ['<<<<<<<', { versions: [0], skip: 0 }],
  ['|||||||', { versions: [2], skip: 0 }],
  ['=======', { versions: [1], skip: 0 }],
  ['>>>>>>>', IN_ALL_SIDES],
]);

/** As `patchReader`, for the lines of a file in conflict. */
function conflictReader(): (line: string) => LineUse {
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

function findInEach(text: string, read: (line: string) => LineUse, find: Find): Secret[] {
  const all = [new Version(), new Version(), new Version()];
  let offset = 0;
  for (const line of text.split('\n')) {
    const { versions, skip } = read(line);
    for (const index of versions) all[index]?.add(line.slice(skip), offset + skip);
    offset += line.length + 1;
  }
  return all.flatMap((version) => version.secrets(find));
}

/** The first search is far quicker, since it looks for a rare character. */
export const quotesPatch = (text: string): boolean => text.includes('@@ -') && /(?:^|\n)@@ -/.test(text);

/**
 * A file in conflict interleaves versions of a text, and so does a patch that is saved in a file or printed in a
 * terminal. A name may then stand far from its value:
 *
 *      <key>password</key>
 *     -<string>old</string>
 *     +<string>new</string>
 *
 * So each version is searched as the text that it is. `find` must give secrets that each lie within one line.
 */
export function findInVersions(text: string, find: Find): Secret[] {
  const findInSides: Find = (one) =>
    one.includes('<<<<<<< ') && one.includes('\n=======\n')
      ? findInEach(one, conflictReader(), find)
      : find(one);
  return quotesPatch(text) ? findInEach(text, patchReader(), findInSides) : findInSides(text);
}

/**
 * What one version of a file hides. When `DB_PASSWORD: tulip` becomes `DB_X: tulip`, nothing in the new version marks
 * the value, so it is looked for letter by letter. This holds each text to look for, and where in it the secret
 * starts: `tulip` at 0, `password: tulip` at 10.
 */
export type Hidden = Map<string, number>;

/** A shorter text, such as `1` or `on`, stands by chance in any file. */
const LEAST_CHARS = 4;
/** A shorter text counts only as a whole word: the password `test` is not in `latest`. */
const LEAST_CHARS_IN_WORD = 8;
/** How much of the line before a value is looked for with it. */
const LEAD_CHARS = 24;
const START_CODES = 16_384;

/** A number for the four characters at `at`, which rules out most places with no string being made. */
const startCodeAt = (text: string, at: number): number =>
  (text.charCodeAt(at) * 29_791 +
    text.charCodeAt(at + 1) * 961 +
    text.charCodeAt(at + 2) * 31 +
    text.charCodeAt(at + 3)) %
  START_CODES;

/** Where the secrets stand in `text`. It takes one pass, however many there are. */
export function placesOf(hidden: Hidden, text: string): (Secret & { sought: string })[] {
  if (hidden.size === 0) return [];
  const lengthsByStart = new Array<Set<number> | undefined>(START_CODES).fill(undefined);
  for (const sought of hidden.keys()) {
    (lengthsByStart[startCodeAt(sought, 0)] ??= new Set()).add(sought.length);
  }
  const places = [];
  for (let at = 0; at + LEAST_CHARS <= text.length; at++) {
    const lengths = lengthsByStart[startCodeAt(text, at)];
    if (!lengths) continue;
    for (const length of lengths) {
      const end = at + length;
      const sought = text.slice(at, end);
      const lead = hidden.get(sought);
      if (lead === undefined || end > text.length) continue;
      if (length < LEAST_CHARS_IN_WORD && /[a-z]/i.test(text.charAt(at - 1) + text.charAt(end))) continue;
      places.push({ start: at + lead, end, kind: 'secret value', sought });
    }
  }
  return places;
}

/**
 * The values that the masked text shows nowhere. If `image: postgres` shows, the password `postgres` is looked for
 * only as `password: postgres`. So is every value of a credential file, since many are as common as `true`.
 */
export function hiddenIn(text: string, secrets: Secret[], isCredentialFile = false): Hidden {
  const hidden: Hidden = new Map();
  for (const { start, end } of secrets) {
    const before = text.slice(Math.max(0, start - LEAD_CHARS), start);
    let lead = before.slice(before.lastIndexOf('\n') + 1).trimStart();
    for (const value of text.slice(start, end).split('\n')) {
      if (value.length >= LEAST_CHARS && !isCredentialFile) hidden.set(value, 0);
      if (lead.length + value.length >= LEAST_CHARS) hidden.set(lead + value, lead.length);
      lead = '';
    }
  }
  let next = 0;
  for (const { start, end, sought } of placesOf(hidden, text).sort((a, b) => a.start - b.start)) {
    while ((secrets[next]?.end ?? Infinity) <= start) next++;
    const isShown = end <= (secrets[next]?.start ?? Infinity);
    if (isShown) hidden.delete(sought);
  }
  return hidden;
}
