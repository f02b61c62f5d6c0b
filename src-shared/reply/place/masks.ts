// Edits are placed in the masked text, which is what the model saw, so no answer depends on a secret's value.
// Here the secrets go back into the result.
import { diffLines } from '../../line-diff';
import { maskSecrets } from '../../secrets/finders/find';
import { MASK, type Secret } from '../../secrets/secret';
import { indentOf, keyOf, quoted, type Failure } from './lines';

export interface Masked {
  text: string;
  /** What each `[masked]` of the text stands for, in order. One that the file itself holds stands for itself. */
  values: { text: string; isSecret: boolean }[];
}

export interface Unmasked {
  text: string;
  /** The offsets of the secrets on lines that the reply wrote. They have to be masked there too. */
  moved: { start: number; end: number }[];
}

/** One `[masked]`, by its line and what precedes it there. */
interface Mask {
  line: number;
  lead: string;
  /** The nearest line above that stands once in both texts. */
  under: string;
}

const MAX_MASKED_LINES = 100;

export function mask(text: string, secrets: Secret[]): Masked {
  const values: Masked['values'] = [];
  function addOwn(plain: string): void {
    for (let own = plain.split(MASK).length - 1; own > 0; own--) values.push({ text: MASK, isSecret: false });
  }
  let at = 0;
  for (const { start, end } of secrets) {
    addOwn(text.slice(at, start));
    for (const line of text.slice(start, end).match(/[^\n]+/g) ?? [])
      values.push({ text: line, isSecret: true });
    at = end;
  }
  addOwn(text.slice(at));
  return { text: maskSecrets(text, secrets), values };
}

/**
 * A reply quotes a secret itself when the model was sent it unmasked. Whatever stands in a mask's place is taken for
 * that secret, so a right guess matches no better than a wrong one.
 */
export function quoteMasker({ text }: Masked): (line: string) => string {
  const shapes = [...new Set(text.split('\n').filter((line) => line.includes(MASK)))]
    .slice(0, MAX_MASKED_LINES)
    .flatMap((line) => {
      const pieces = line.trim().split(MASK);
      const [lead = '', end = ''] = [pieces[0], pieces.at(-1)];
      return pieces.length === 2 && /\w/.test(lead) ? [{ lead, end }] : [];
    });
  return (line) => {
    const quote = line.trim();
    const shape = shapes.find(
      ({ lead, end }) =>
        quote.length > lead.length + end.length && quote.startsWith(lead) && quote.endsWith(end),
    );
    return shape ? indentOf(line) + shape.lead + MASK + shape.end : line;
  };
}

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function masksIn(lines: string[], isLandmark: (line: string) => boolean): Mask[] {
  const masks: Mask[] = [];
  let under = '';
  lines.forEach((text, line) => {
    if (/\w/.test(text) && isLandmark(text)) under = text;
    for (const lead of text.split(MASK).slice(0, -1)) masks.push({ line, lead: keyOf(lead), under });
  });
  return masks;
}

/** For each mask of `now`, the index of the mask of `then` that it is, by the first of these that pairs it off. */
function pairUp(
  then: Mask[],
  now: Mask[],
  lineThen: (line: number) => number | undefined,
): (number | undefined)[] {
  const sources: (number | undefined)[] = now.map(() => undefined);
  function pairBy(keyThen: (mask: Mask) => string, keyNow: (mask: Mask) => string, mostAlike: number): void {
    const groups = new Map<string, { then: number[]; now: number[] }>();
    const groupOf = (key: string): { then: number[]; now: number[] } =>
      groups.get(key) ?? groups.set(key, { then: [], now: [] }).get(key) ?? { then: [], now: [] };
    const taken = new Set(sources);
    then.forEach((other, at) => taken.has(at) || groupOf(keyThen(other)).then.push(at));
    now.forEach((other, at) => sources[at] !== undefined || groupOf(keyNow(other)).now.push(at));
    for (const group of groups.values()) {
      if (group.then.length !== group.now.length || group.now.length > mostAlike) continue;
      group.now.forEach((at, nth) => (sources[at] = group.then[nth]));
    }
  }
  const byPlace = ({ under, lead }: Mask): string => `${under}\n${lead}`;
  // Under the same line and after the same words, wherever that section has moved.
  pairBy(byPlace, byPlace, Infinity);
  // After words that no other has.
  const leads = tally(then.map(({ lead }) => lead));
  pairBy(
    ({ lead }) => (leads.get(lead) === 1 ? lead : '\n'),
    ({ lead }) => lead,
    1,
  );
  // On a line that stays, as the lines around it do.
  pairBy(
    ({ line }) => `${line}`,
    ({ line }) => `${lineThen(line)}`,
    Infinity,
  );
  // The only one left under that line, with a new name.
  pairBy(
    ({ under }) => under,
    ({ under }) => under,
    1,
  );
  return sources;
}

/** `result` is `original.text` after the edits. */
export function unmask(original: Masked, result: string): Unmasked | Failure {
  const isOnlyText = original.values.length > 0 && original.values.every(({ isSecret }) => !isSecret);
  if (isOnlyText || !result.includes(MASK)) return { text: result, moved: [] };
  const before = original.text.split('\n');
  const after = result.split('\n');
  const [timesBefore, timesAfter] = [tally(before), tally(after)];
  const isLandmark = (line: string): boolean => timesBefore.get(line) === 1 && timesAfter.get(line) === 1;

  const stayed = new Map<number, number>();
  const end = { from: before.length, to: 0, newFrom: after.length, newTo: 0 };
  let line = 0;
  for (const { from, newFrom, newTo } of [...diffLines(before, after), end]) {
    for (; line < newFrom; line++) stayed.set(line, line + from - newFrom);
    line = newTo;
  }
  const then = masksIn(before, isLandmark);
  const now = masksIn(after, isLandmark);
  const hasNeighbours = (at: number): boolean =>
    [at - 1, at + 1].every(
      (other) => other < 0 || stayed.get(other) === (stayed.get(at) ?? NaN) + other - at,
    );
  const sources = pairUp(then, now, (at) => (hasNeighbours(at) ? stayed.get(at) : undefined));

  const [start = '', ...pieces] = result.split(MASK);
  const unmasked: Unmasked = { text: start, moved: [] };
  for (const [at, piece] of pieces.entries()) {
    const source = sources[at] ?? -1;
    const value = original.values[source];
    const text = after[now[at]?.line ?? -1] ?? '';
    if (!value) {
      return {
        reason: `${quoted([text])} holds ${MASK}, and which secret of this file that stands for is not certain. That line has to stay as it is, or be written by hand.`,
      };
    }
    const offset = unmasked.text.length;
    if (value.isSecret && text !== before[then[source]?.line ?? -1])
      unmasked.moved.push({ start: offset, end: offset + value.text.length });
    unmasked.text += value.text + piece;
  }
  return unmasked;
}
