// Follows a secret from one version of a file to another. When `DB_PASSWORD: tulip` becomes `DB_X: tulip`, or the file
// gets a name of no known syntax, nothing in the new version marks the value. So it is looked for letter by letter.
import type { Secret } from '../secret';

/** Each text to look for, and where in it the secret starts: `tulip` at 0, `password: tulip` at 10. */
export type Hidden = Map<string, number>;

/** A shorter text, such as `1` or `on`, stands by chance in any file. */
const LEAST_CHARS = 4;
/** A shorter text counts only as a whole word: the password `test` is not in `latest`. */
const LEAST_CHARS_IN_WORD = 8;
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
 * What the masked text shows nowhere. Beside `image: postgres`, the password `postgres` is followed only with the
 * words that lead up to it. So is every value of a credential file, since many are as common as `true`.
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
