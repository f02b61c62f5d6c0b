// Checks on what a block would do, wherever it was placed: that it loses no code, and leaves the file sound. Each check
// gives a reason to refuse the block, or nothing.
import { MASK } from '../../secrets/secret';
import { isClassHeader, isMethodHeader, keySetBy, nameDefinedBy } from '../../text/definitions';
import {
  bracketsLeftOpen,
  hasText,
  indentOf,
  isComment,
  isImport,
  isTrivial,
  withoutStrings,
  wordsIn,
} from '../../text/lines';
import { asksOnlyToAdd, asksToAdd, lastSentenceOf, saysRemoval, saysWholeFile } from '../parse/sentences';
import type { FileLines } from '../place/file-lines';
import { elidesPartOf, mayMeanOldCode } from '../place/placeholders';
import { quoted, spliced, type Splice, type Unplaced } from '../place/splices';

/** What a placed block would do to its file. */
export interface Effect {
  /** Each of the block's segments, with the span of the file that it stands for. */
  spans: Splice[];
  /** The same, narrowed to the lines that differ. */
  changes: Splice[];
  isWhole: boolean;
  hasPlaceholders: boolean;
}

const MAX_IMPORT_LINES = 200;
const MAX_PLACES_SHOWN = 5;
const MAX_LINES_COMPARED = 200;
/** `********`, `<your key>` and `REDACTED` after the name of a secret. */
const STAND_IN = /\*{3}|x{4}|\.{3}|…|<[\w -]+>|redacted|\byour|existing|unchanged|change_?me/i;

const removedBy = (file: FileLines, splices: Splice[]): string[] =>
  splices.flatMap(({ from, to }) => file.lines.slice(from, to));

const addedBy = (splices: Splice[]): string[] => splices.flatMap(({ lines }) => lines);

/** Counted with and without what strings and comments hold, since neither count is right for all code. */
function unbalancedBrackets(file: FileLines, { changes }: Effect): string | undefined {
  const [removed, added] = [removedBy(file, changes), addedBy(changes)];
  const differs = (a: string[], b: string[]): boolean => bracketsLeftOpen(a) !== bracketsLeftOpen(b);
  const isUnbalanced =
    differs(removed, added) &&
    differs(withoutStrings(removed), withoutStrings(added)) &&
    bracketsLeftOpen(spliced(file.lines, changes)) !== 0;
  return isUnbalanced
    ? 'it would leave the file’s brackets unbalanced, so it is cut off or its place is not certain.'
    : undefined;
}

function isJson(lines: string[]): boolean {
  if (!/^[{[]/.test(lines[0] ?? '')) return false;
  try {
    JSON.parse(lines.join('\n'));
    return true;
  } catch {
    return false;
  }
}

function brokenJson(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  return !isWhole && isJson(file.lines) && !isJson(spliced(file.lines, changes))
    ? 'the file would no longer be valid JSON. It needs more of the file’s lines around it.'
    : undefined;
}

/** A class, or a function of the top level, that the file has and would have once more. */
function doubledDefinition(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const added = addedBy(changes);
  const removed = new Set(
    changes.flatMap((change) => file.definitionsWithin(change)).map(({ name }) => name),
  );
  const doubled = added.find((line) => {
    const indent = indentOf(line);
    const name =
      (indent === '' && /[{:(]$/.test(line)) || isClassHeader(line) ? nameDefinedBy(line) : undefined;
    if (name === undefined || removed.has(name)) return false;
    const namesakes = file.definitionsOf(name);
    const isStrayMethod = namesakes.some(
      (own) => own.indent !== indent && (own.header === line || isMethodHeader(line)),
    );
    return isStrayMethod || namesakes.filter((own) => own.indent === indent).length === 1;
  });
  return isWhole || doubled === undefined
    ? undefined
    : `${quoted([doubled])} would be in the file twice, so its place is not certain.`;
}

/** A method that the reply writes with no indentation, below its imports, would land outside its class. */
function methodOutsideClass(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const isMethod = (line: string): boolean =>
    isMethodHeader(line) && /^[\w$]+$/.test(nameDefinedBy(line) ?? '');
  const stray = isWhole ? undefined : addedBy(changes).find(isMethod);
  if (stray === undefined || file.definitions.some(({ line }) => isMethod(file.at(line)))) return undefined;
  return file.definitions.some(({ header }) => isClassHeader(header))
    ? `${quoted([stray])} would stand outside its class. It needs lines of the file around it.`
    : undefined;
}

/** The names that JavaScript's `import … from` binds more than once. */
function namesImportedTwice(lines: string[]): string[] {
  const head = lines.slice(0, MAX_IMPORT_LINES).join('\n');
  const names = [...head.matchAll(/^import ([\w$\s,{}*]{1,2000}) from ['"]/gm)].flatMap(([, bound = '']) =>
    bound.split(',').flatMap((one) => /([\w$]+)[\s}]*$/.exec(one)?.[1] ?? []),
  );
  return names.filter((name, at) => names.indexOf(name) < at);
}

function doubledImport(file: FileLines, { changes, isWhole }: Effect): string | undefined {
  const added = addedBy(changes).filter(isImport);
  if (isWhole || added.length === 0) return undefined;
  return namesImportedTwice(spliced(file.lines, changes)).length > namesImportedTwice(file.lines).length
    ? `${quoted(added)} would import a name twice, so which import it replaces is not certain.`
    : undefined;
}

const isCode = (line: string): boolean => !isTrivial(line) && !isComment(line) && line.trim() !== 'pass';

/** A comment where several lines of code were may be a placeholder in words that we do not know. */
function commentInPlaceOfCode(file: FileLines, { changes }: Effect): string | undefined {
  for (const change of changes) {
    const added = change.lines.filter(hasText);
    const comments = added.filter((line) => isComment(line) && !file.holds(line));
    const codeLinesBefore = removedBy(file, [change]).filter(isCode).length;
    const codeLinesAfter = added.filter(isCode).length;
    if (codeLinesBefore <= codeLinesAfter) continue;
    const isAlone = codeLinesAfter === 0 && comments.length <= 2 && codeLinesBefore > comments.length;
    const comment = isAlone ? comments[0] : comments.find(mayMeanOldCode);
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

/** A CSS rule or an object with only a few of its keys may be all of the new one, or just the keys that change. */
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

/** A document's section with a new first paragraph may be meant to replace the old one's rest, or to keep it. */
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
