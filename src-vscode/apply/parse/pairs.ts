// Two blocks that make one edit: `Replace this:` and `with:`, or `Find this:` and `add this after it:`.
import { isBlank } from '../../text/lines';
import type { CodeBlock } from './blocks';
import { wordsIn, type Marked } from './edit';
import { isOutput, isShell, looksLikeAFile } from './file-types';
import { pathsInSentence } from './paths';
import { codeOf } from './plain-code';
import { hunkLinesOf } from './search-replace';
import { asksToAdd, lastSentenceOf, says, wordsOf } from './wording';

/** What the second block is to the first. `maybe new` when the words alone do not make that sure. */
type Role = 'new' | 'maybe new' | 'old' | 'after' | 'before';

const INTRODUCES_OLD = says(
  /\b(?:replace|change|find|search|locate|swap|instead of|before|old|current|original|from|th(?:is|ese) lines?|vorher|ersetze\w*|antes|reemplaza|substitua|avant|remplace\w*)\b|将|把|修改前|原代码|修正前|変更前|было|замени/i,
);
const INTRODUCES_NEW = says(
  /^\W*(?:and |then )?(?:(?:replace|change|swap|update) (?:(?:it|that|this|them) )?|(?:it|that|this|they) should (?=be|read))?(?:with|to|by|into|use|after|new|becomes?|be|read|replace|updated|fixed|corrected|nachher|durch|por|después|depois|par|après)(?: (?:this|these|the following|code|version|lines?|it|instead))*(?:\s*\([^()]*\))?\W*$|^(?:改为|改成|修改为|替换为|修改后|修正後|変更後|стало|на)[:：\s]*$/i,
);
const ADDS_BESIDE =
  /^\W*(?:and |then )?(?:add|insert|put)\b[\w ]{0,40}\b(after|below|before|above)(?: (?:it|them|that(?: line)?))?\W*$/i;

const PROBLEM_HEADING = /^\W*(?:the )?(?:problem|issue|bug|(?:root )?cause)\W*$/i;
const OFFERS_FIX = says(/\b(?:fix|solution|correct|guard|should be|instead)/i);

function roleOf(first: string[], second: string[]): Role | undefined {
  const lead = wordsOf(lastSentenceOf(first.join('\n')));
  const between = second.join('\n').trim();
  const link = wordsOf(between.slice(0, 200));
  // `After this line:` one block, `add:` the next.
  const isBareAdd = /^\W*(?:add|insert)(?: this| these| the following)?(?: lines?)?\W*$/i.test(link);
  const side = isBareAdd
    ? /\b(after|below|before|above)(?: \w+){0,2}\W*$/i.exec(lead)
    : ADDS_BESIDE.exec(link);
  if (side) return /after|below/i.test(side[1] ?? '') ? 'after' : 'before';
  if (/^(?:instead of|rather than)(?: this)?\W*$/i.test(link)) return 'old';
  if (INTRODUCES_OLD(lead) && INTRODUCES_NEW(link)) return 'new';
  const showsProblem = INTRODUCES_OLD(lead) || first.some((line) => PROBLEM_HEADING.test(line.slice(0, 80)));
  const last = lastSentenceOf(between);
  const isAboutSameCode = !asksToAdd(last) && !pathsInSentence(between).some(looksLikeAFile);
  return showsProblem && OFFERS_FIX(last) && isAboutSameCode ? 'maybe new' : undefined;
}

/** A fix that has few of the quoted words is for another place. */
function keepsMostWords(old: string[], next: string[]): boolean {
  const kept = new Set(next.flatMap(wordsIn));
  const words = old.flatMap(wordsIn);
  return words.filter((word) => kept.has(word)).length * 3 >= words.length * 2;
}

export function pairedEdit(block: CodeBlock, next: CodeBlock): Marked | undefined {
  if (next.end !== 'closed' || isShell(block.language) || isOutput(block.language)) return undefined;
  const role = roleOf(block.prose, next.prose);
  if (!role) return undefined;
  const [first, second] = [codeOf(block), codeOf(next)];
  const [old, code] = role === 'old' ? [second, first] : [first, second];
  if (role === 'maybe new' && (old.lines.every(isBlank) || !keepsMostWords(old.lines, code.lines)))
    return undefined;
  const path = block.path ?? first.path;
  if (role === 'after' || role === 'before') {
    const both = role === 'after' ? [...old.lines, ...code.lines] : [...code.lines, ...old.lines];
    return { operation: { form: 'hunk', hunk: { lines: hunkLinesOf(old.lines, both) } }, path };
  }
  const hunk = { lines: hunkLinesOf(old.lines, code.lines), mayBePartOfLine: true, asCode: code };
  return { operation: { form: 'hunk', hunk }, path };
}
