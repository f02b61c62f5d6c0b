// An exact edit is literal, but for a placeholder among its new lines, which stands for some of its old ones.
import { isRefusal } from '../../../src-shared/errors';
import { depthOf, hasText, isCode, isComment, withoutRemark } from '../../text/lines';
import { newLinesOf, oldLinesOf, type Hunk, type HunkLine } from '../parse/edit-forms';
import { FileLines } from '../place/file-lines';
import { abridgedLine, likenessToPlaceholder } from '../place/placeholders';
import { quoted, shiftedBy, type Splice, type Unplaced } from '../place/splices';
import { suggest, type FileKind } from '../suggest/suggest';

/** Each run of lines that go or come, with the line that stays below it. */
function changesIn(lines: HunkLine[]): { removed: string[]; added: string[]; next?: string }[] {
  const changes: ReturnType<typeof changesIn> = [];
  for (const { sign, text } of lines.filter((line) => hasText(line.text))) {
    const last = changes.at(-1);
    const open = last?.next === undefined ? last : undefined;
    if (sign === ' ' && open) open.next = text;
    if (sign === ' ') continue;
    if (!open) changes.push({ removed: [], added: [] });
    changes.at(-1)?.[sign === '-' ? 'removed' : 'added'].push(text);
  }
  return changes;
}

/** `// ... and so we retry` goes on with a sentence, and `// ... validation ...` does not. */
function isPlainly(line: string, removesCode: boolean): boolean {
  if (/^\W*(?:\.{3}|…) *\p{Ll}\S*(?: \S+){4,}[^.…)/>]$/u.test(line) && !/existing|rest of/.test(line))
    return false;
  const likeness = likenessToPlaceholder(line);
  return removesCode ? !!likeness : likeness === 'worded' && /\.{3}|…|rest of/i.test(line);
}

/**
 * In any language: a function's last lines give way to one comment. Where that is all that the edit does, it is meant,
 * since as a placeholder it would change nothing.
 */
function commentForCode(changes: ReturnType<typeof changesIn>): string | undefined {
  const change = changes.find(({ removed, added, next = '' }) => {
    const [comment = '', before = ''] = [added.at(-1), added.at(-2)];
    const endsBlock = isComment(comment) && !isComment(before) && depthOf(next) < depthOf(comment);
    const isCommentedOut = removed.some((line) => comment.includes(line.trim()));
    const [oldCode, newCode] = [removed.filter(isCode).length, added.filter(isCode).length];
    const isSentence = /\w\.$/.test(comment) && comment.trim().split(' ').length > 6;
    return (
      endsBlock && !isCommentedOut && !isSentence && oldCode > newCode && (newCode > 0 || changes.length > 1)
    );
  });
  return change?.added.at(-1);
}

/** The lines that go on with a longer comment, as in a licence or a documentation block. */
const continuationsIn = (lines: string[]): Set<string> =>
  new Set(
    lines.filter(
      (line, at) =>
        isComment(lines[at - 1] ?? '') && isComment(line) && (/^\s*\*/.test(line) || !/\.{3}|…/.test(line)),
    ),
  );

/** The new lines are suggested as plain code for the old ones. Nothing for a hunk with no placeholder. */
export async function fillPlaceholders(
  file: FileLines,
  { lines }: Hunk,
  start: number,
  kind: FileKind,
): Promise<Splice[] | Unplaced | undefined> {
  const changes = changesIn(lines);
  const continuations = continuationsIn(newLinesOf(lines));
  // Python's `...` is code where the edit only puts a remark after the file's own.
  const added = changes.flatMap(({ removed, added: some }) =>
    some.filter(
      (line) =>
        !file.holds(line) &&
        !continuations.has(line) &&
        (removed.length > 1 || removed[0] !== withoutRemark(line)),
    ),
  );
  const old = { from: start, to: start + oldLinesOf(lines).length };
  const abridged = kind.isProse ? undefined : abridgedLine(file, [{ ...old, lines: added }]);
  if (abridged) return { reason: abridged, near: [old] };

  const removesCode = changes.some(({ removed }) => removed.some(isCode));
  const placeholder =
    added.find((line) => isPlainly(line, removesCode)) ??
    (kind.isProse ? undefined : commentForCode(changes));
  if (placeholder === undefined || !added.includes(placeholder)) return undefined;
  const own = await FileLines.of(file.lines.slice(old.from, old.to), kind.job);
  const code = newLinesOf(lines).map((line) =>
    line === placeholder ? line.replace(/\S.*/, '// ...') : line,
  );
  const filled = await suggest(own, { lines: code, language: '' }, kind);
  // Where the placeholder would undo the whole edit, as in replacing a body by `...`, it may be meant as written.
  if (!isRefusal(filled) && filled.splices.length > 0) return shiftedBy(start, filled.splices);
  const reason = `its new text holds the placeholder ${quoted([placeholder])}, and what that stands for is not certain.`;
  return { reason, near: [old] };
}
