// Edits are placed in the masked text, which is what the model saw, so no answer depends on a secret's value. This
// file masks a text, and puts the secrets back into the edited one.
import { isRefusal } from '../../../src-shared/errors';
import { MASK, maskSecrets, type Secret } from '../../secrets/secret';
import { diffLines } from '../../text/line-diff';
import { hasText, indentOf } from '../../text/lines';
import { pairMasks } from './pair-masks';
import { quoted, type Unplaced } from './splices';

export interface Masked {
  text: string;
  /** What each `[masked]` of the text stands for, in order. Where the file has that very word, it is no secret. */
  values: { text: string; isSecret: boolean }[];
}

export interface ReplacedSecrets {
  /** The reply's lines that have other text where a secret stood, as far as they can be told. */
  lines: string[];
  /** The proposed text with the secrets back in those lines. Absent when the place of one is not certain. */
  keepingThem?: string;
}

interface Unmasked {
  text: string;
  /** The lines of the original whose secrets are gone, or have made way for other text. */
  dropped: number[];
}

type SecretsIn = (text: string) => Promise<Secret[]>;

const MAX_MASKED_LINES = 100;

export const hasSecrets = ({ values }: Masked): boolean => values.some(({ isSecret }) => isSecret);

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
 * Gives a function that turns `password: hunter2` into `password: [masked]`, if the file has that masked line. A
 * reply quotes the value when the model was sent it unmasked. Any value is taken for the secret, so a page cannot
 * learn it by trying guesses.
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

/**
 * A line with a bare value where a secret stood, such as `password: [oculto]`, which most likely means the old one.
 * `password: ${DB_PASSWORD}` reads it from elsewhere. The answer does not depend on the secret.
 */
export function standInForSecret(original: Masked, lines: string[]): string | undefined {
  if (!hasSecrets(original)) return undefined;
  const [known, maskValue] = [new Set(original.text.split('\n')), quoteMasker(original)];
  const isBare = (line: string): boolean => !line.includes(MASK) && !/[$({%]|\w[.[]/.test(line);
  return lines.find((line) => !known.has(line) && isBare(line) && maskValue(line) !== line);
}

/** For each mask, the number of its line. */
const linesOfMasks = (lines: string[]): number[] =>
  lines.flatMap((line, at) => Array<number>(line.split(MASK).length - 1).fill(at));

/**
 * Whether a secret is kept only in name: `password: [masked]` has become `# old password: [masked]`, and an added
 * line has `password: [oculto]`.
 */
function hasMadeWay(oldLine: string, newLine: string, added: string[]): boolean {
  const lead = oldLine.slice(0, oldLine.indexOf(MASK)).trim();
  const hasLead = (line: string): boolean => line.trimStart().startsWith(lead);
  return !hasLead(newLine) && added.some(hasLead);
}

/** Puts each secret back into `result`, which is `original.text` after the edits. */
async function unmask(original: Masked, result: string, secretsIn: SecretsIn): Promise<Unmasked | Unplaced> {
  const before = original.text.split('\n');
  const after = result.split('\n');
  const [oldLines, newLines] = [linesOfMasks(before), linesOfMasks(after)];
  const known = new Set(before);
  const added = after.filter((line) => !known.has(line) && !line.includes(MASK));
  const kept = new Set<number>();

  const [start = '', ...pieces] = result.split(MASK);
  let text = start;
  const restored: { start: number; end: number }[] = [];
  for (const [at, partner = -1] of pairMasks(before, after).entries()) {
    const value = original.values[partner];
    const line = after[newLines[at] ?? -1] ?? '';
    if (!value) {
      return {
        reason: `${quoted([line])} holds ${MASK}, and which secret of this file that stands for is not certain. That line has to stay as it is, or be written by hand.`,
      };
    }
    if (!hasMadeWay(before[oldLines[partner] ?? -1] ?? '', line, added)) kept.add(partner);
    if (value.isSecret) restored.push({ start: text.length, end: text.length + value.text.length });
    text += value.text + pieces[at];
  }

  // A secret may be known only by its key or its file's name. With those renamed, the next block would show it.
  const secrets = restored.length > 0 ? await secretsIn(text) : [];
  const staysMasked = restored.every((one) =>
    secrets.some(({ start, end }) => start <= one.start && one.end <= end),
  );
  if (!staysMasked)
    return { reason: 'A secret of this file would no longer be masked. Make that change by hand.' };
  return { text, dropped: oldLines.filter((_, at) => original.values[at]?.isSecret && !kept.has(at)) };
}

/**
 * The real text of `result`. A model may write `[oculto]` and mean "as it was", and no list of words tells that from
 * a new password. So wherever a secret goes, even with nothing in its place, the user is asked.
 */
export async function withSecrets(
  original: Masked,
  result: string,
  secretsIn: SecretsIn,
): Promise<{ after: string; replacesSecrets?: ReplacedSecrets } | Unplaced> {
  // In a file with no secrets that has the word `[masked]`, as this one does, the reply may use it too.
  if (!hasSecrets(original) && (original.values.length > 0 || !result.includes(MASK)))
    return { after: result };
  const unmasked = await unmask(original, result, secretsIn);
  if (isRefusal(unmasked)) return unmasked;
  const { text: after, dropped } = unmasked;
  if (dropped.length === 0) return { after };

  const lines = result.split('\n');
  const changes = diffLines(original.text.split('\n'), lines);
  const added = new Set(changes.flatMap(({ newFrom, newTo }) => lines.slice(newFrom, newTo)));
  const maskValue = quoteMasker(original);
  const remasked = lines.map((line) => (added.has(line) && !line.includes(MASK) ? maskValue(line) : line));
  const kept = await unmask(original, remasked.join('\n'), secretsIn);
  const keepingThem = isRefusal(kept) || kept.dropped.length > 0 ? undefined : kept.text;
  // The model was sent the file unmasked, and has written each secret as it is.
  if (keepingThem === after) return { after };
  const inSameShape = lines.filter((line, at) => line !== remasked[at]);
  const inSamePlace = changes
    .filter(({ from, to }) => dropped.some((line) => from <= line && line < to))
    .flatMap(({ newFrom, newTo }) => lines.slice(newFrom, newTo))
    .filter(hasText);
  return {
    after,
    replacesSecrets: { lines: inSameShape.length > 0 ? inSameShape : inSamePlace, keepingThem },
  };
}
