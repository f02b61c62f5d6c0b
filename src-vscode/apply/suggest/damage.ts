// Checks on what a block would do, wherever it was placed. Each gives a reason to refuse it.
// A reason reaches the browser unasked, so it may quote the reply and never the file.
import { MASK } from '../../secrets/secret';
import { keySetBy, nameDefinedBy } from '../../text/definitions';
import { isBlank, isComment, isTrivial, quoted, type Splice, type Unplaced } from '../../text/lines';
import { wordsIn } from '../parse/edit';
import { asksOnlyToAdd, asksToAdd, lastSentenceOf, saysRemoval, saysWholeFile } from '../parse/wording';
import type { FileLines } from '../place/file-lines';
import { elidesPartOf, mayMeanOldCode } from '../place/placeholders';
import {
  brokenJson,
  doubledDefinition,
  doubledImport,
  methodOutsideClass,
  unbalancedBrackets,
} from './breakage';
import { addedBy, removedBy, type Effect } from './effect';

const MAX_PLACES_SHOWN = 5;
const MAX_LINES_COMPARED = 200;
/** `********`, `<your key>` and `REDACTED` after the name of a secret. */
const STAND_IN = /\*{3}|x{4}|\.{3}|…|<[\w -]+>|redacted|\byour|existing|unchanged|change_?me/i;

const isCode = (line: string): boolean => !isTrivial(line) && !isComment(line) && line.trim() !== 'pass';

/** A comment where several lines of code were may be a placeholder in words that we do not know. */
function commentInPlaceOfCode(file: FileLines, { changes }: Effect): string | undefined {
  for (const change of changes) {
    const added = change.lines.filter((line) => !isBlank(line));
    const comments = added.filter((line) => isComment(line) && !file.holds(line));
    const had = removedBy(file, [change]).filter(isCode).length;
    const has = added.filter(isCode).length;
    const isAlone = has === 0 && comments.length <= 2 && had > comments.length;
    const comment = isAlone ? comments[0] : had > has ? comments.find(mayMeanOldCode) : undefined;
    if (comment !== undefined)
      return `the comment ${quoted([comment])} stands where code was, and may or may not mean that the code stays.`;
  }
  return undefined;
}

/** `Add this method:` must not take the place of another. A line that only gains words loses nothing. */
function replacesWhereItAdds(
  file: FileLines,
  { changes, isWhole }: Effect,
  intro: string,
): string | undefined {
  if (isWhole || !asksOnlyToAdd(lastSentenceOf(intro))) return undefined;
  const words = new Set(addedBy(changes).flatMap(wordsIn));
  const losesCode = removedBy(file, changes).some(
    (line) =>
      isCode(line) && (nameDefinedBy(line) !== undefined || !wordsIn(line).every((word) => words.has(word))),
  );
  return losesCode
    ? 'it is said to add something, but would take out lines. It needs lines of the file around it.'
    : undefined;
}

/** A rule or an object with a few of its settings may be all of it, or only those that change. */
function dropsSettings(
  file: FileLines,
  { spans, hasPlaceholders }: Effect,
  intro: string,
): string | undefined {
  if (hasPlaceholders || saysRemoval(intro) || saysWholeFile(intro)) return undefined;
  const own = removedBy(file, spans).filter((line) => isCode(line) && !/[{[:]$/.test(line));
  const settings = own.filter((line) => keySetBy(line)?.endsWith(':'));
  const shown = new Set(addedBy(spans).map(keySetBy));
  const dropped = settings.filter((line) => !shown.has(keySetBy(line)));
  return settings.length === own.length && dropped.length * 2 > own.length
    ? 'it lacks settings that the file has there, and does not say whether they go.'
    : undefined;
}

/** A line in which the model left out what it did not care to repeat: some arguments, or a secret's value. */
export function abridgedLine(file: FileLines, changes: Splice[]): Unplaced | undefined {
  for (const change of changes) {
    const removed = removedBy(file, [change]).slice(0, MAX_LINES_COMPARED);
    const leads = removed.filter((line) => line.includes(MASK)).map((line) => line.split(MASK)[0] ?? '');
    const hidesSecret = (line: string): boolean =>
      !line.includes(MASK) &&
      leads.some(
        (lead) => /\w/.test(lead) && line.startsWith(lead) && STAND_IN.test(line.slice(lead.length)),
      );
    const line = change.lines.find(
      (other) => !file.holds(other) && (elidesPartOf(other, removed) || hidesSecret(other)),
    );
    if (line !== undefined)
      return {
        reason: `${quoted([line])} holds a placeholder, and what that stands for is not certain.`,
        near: [change],
      };
  }
  return undefined;
}

/** A section of a document with other text may be its new version, or only its new start. */
function keepsRestOfSection(
  file: FileLines,
  { spans, hasPlaceholders }: Effect,
  intro: string,
): string | undefined {
  const { lines = [], to = 0 } = spans.at(-1) ?? {};
  const isHeading = (line: string): boolean => /^#{1,6} /.test(line);
  const heading = lines.findLast(isHeading);
  const next = file.textFrom(to);
  if (hasPlaceholders || heading === undefined || next === undefined || isHeading(next)) return undefined;
  return file.holds(heading) && !file.holds(lines.at(-1) ?? '') && !asksToAdd(lastSentenceOf(intro))
    ? `it lacks the rest of ${quoted([heading])}, and does not say whether that goes.`
    : undefined;
}

export function damageBy(
  file: FileLines,
  effect: Effect,
  intro: string,
  isProse: boolean,
): Unplaced | undefined {
  const checks = isProse
    ? [commentInPlaceOfCode, keepsRestOfSection]
    : [
        unbalancedBrackets,
        doubledDefinition,
        methodOutsideClass,
        doubledImport,
        commentInPlaceOfCode,
        replacesWhereItAdds,
        dropsSettings,
        brokenJson,
      ];
  for (const check of checks) {
    const reason = check(file, effect, intro);
    if (reason) return { reason, near: effect.changes.slice(0, MAX_PLACES_SHOWN) };
  }
  return undefined;
}
