// Reads the blocks that have no marks of an edit. One may be code for a file, or no edit at all. Two may make one edit,
// as after `Replace this:` and `with:`, or `Find this:` and `add this after it:`.
import { isBlank, wordsIn } from '../../text/lines';
import type { CodeBlock } from './code-blocks';
import { labelled, type Code, type Edit, type Marked, type Naming } from './edit-forms';
import {
  fitsLanguage,
  isOutput,
  isPlain,
  isProseFile,
  isShell,
  labelIn,
  looksLikeAFile,
  pathInComment,
  pathsInSentence,
} from './file-names';
import { hunkLinesOf } from './search-replace';
import {
  asksForChange,
  asksToAdd,
  asksToRun,
  introducesIllustration,
  lastSentenceOf,
  says,
  withoutNames,
} from './sentences';

const MAX_INTRO_CHARS = 2000;
/** A prompt, a stack trace or a drawn tree of folders. */
const LIKE_A_TERMINAL = /^(?:\$ \S|>>> |Traceback \(most recent|[│├└]\s?[─ ])/;
/** `#!/bin/sh` and `build() {` are not typed at a prompt. */
const LIKE_A_SCRIPT = /^(?:#!|(?:function )?[\w-]+\(\) ?\{$)/;

/** A block's lines, without a first one that names the file. */
function codeOf({ lines, prose }: CodeBlock): Code & { path?: string } {
  const intro = prose.join('\n').slice(-MAX_INTRO_CHARS);
  const [first = ''] = lines;
  const path = pathInComment(first);
  return path ? { lines: lines.slice(1), path, pathComment: first, intro } : { lines, intro };
}

/** One block for each file, where a block that starts with `// src/a.ts` goes on with `// src/b.ts`. */
export function cutAtPathComments(block: CodeBlock): CodeBlock[] {
  const { lines, language } = block;
  const [first = ''] = lines;
  const firstPath = pathInComment(first);
  // In a document or a list of files, a line that names a file is part of the text.
  if (!firstPath || block.path || isPlain(language) || isProseFile(firstPath)) return [block];
  const startsFile = (line: string, at: number): boolean =>
    isBlank(lines[at - 1] ?? '') && line.startsWith(first.slice(0, 2)) && pathInComment(line) !== undefined;
  const starts = lines.flatMap((line, at) => (startsFile(line, at) ? [at] : []));
  return starts.map((start, nth) => ({
    ...block,
    lines: lines.slice(start, starts[nth + 1]),
    end: nth === starts.length - 1 ? block.end : 'closed',
  }));
}

function isCommand({ language }: CodeBlock, lines: string[], sentence: string, paths: string[]): boolean {
  if (!isShell(language) && !isPlain(language)) return false;
  const isScript = LIKE_A_SCRIPT.test(lines[0] ?? '');
  if (lines.some((line) => LIKE_A_TERMINAL.test(line))) return true;
  if (asksToRun(sentence) && !isScript) return true;
  return isShell(language) && (paths.length === 0 || !(asksForChange(sentence) || isScript));
}

/** Nothing for a command, its output or an illustration. `previous` is the block before it. */
export function plainEdit(block: CodeBlock, above: Naming, previous?: CodeBlock): Edit | undefined {
  const { language } = block;
  const { path, ...code } = codeOf(block);
  const sentence = lastSentenceOf(code.intro);
  const ownPath = block.path ?? path;
  const naming = ownPath ? labelled(ownPath) : above;
  const paths = naming.paths.filter((other) => fitsLanguage(other, language));
  const isLabelled = naming.namedBy === 'label' && paths.length > 0;
  const isRightUnderLabel = isLabelled && (!!ownPath || labelIn(sentence) !== undefined);

  if (isOutput(language) || introducesIllustration(sentence)) return undefined;
  if (!isRightUnderLabel && (isCommand(block, code.lines, sentence, paths) || code.lines.every(isBlank)))
    return undefined;
  // Where the fence names another file, a first line `# a.txt` is that file's own comment or heading.
  const isOwnText = !!block.path && !!path && !block.path.endsWith(path) && !path.endsWith(block.path);
  return {
    operation: { form: 'code', code: isOwnText ? { lines: block.lines, intro: code.intro } : code },
    paths,
    namedBy: paths.length > 0 ? naming.namedBy : 'earlier',
    isForRenamed: naming.isForRenamed,
    follows: previous?.language === language ? codeOf(previous).lines : undefined,
  };
}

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

/** `first` and `second` are the prose above each of two blocks. Nothing when it does not make them a pair. */
function roleOf(first: string[], second: string[]): Role | undefined {
  const lead = withoutNames(lastSentenceOf(first.join('\n')));
  const between = second.join('\n').trim();
  const link = withoutNames(between.slice(0, 200));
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

/** Whether `next` has two thirds of the words of `old`. A fix with fewer is for another place than the quoted one. */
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
