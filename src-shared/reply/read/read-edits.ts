// Finds the edits in a reply: which blocks are edits, in which form, and for which paths.
import { toLf } from '../../text';
import { namesPatchedFile, readPatch } from './begin-patch';
import { blocksIn, type CodeBlock } from './blocks';
import { CUT_OFF, isBlank, type Edit, type Marked, type Operation } from './edit';
import { fitsLanguage, isOutput, isPlain, isShell, looksLikeAFile } from './file-types';
import { labelIn, pathInComment, pathsInSentence } from './paths';
import { editInProse } from './prose-edits';
import { closesSearch, hunkLinesOf, opensSearch, readSearchReplace } from './search-replace';
import { readUnifiedDiff, startsDiff } from './unified-diff';
import {
  asksForChange,
  asksToRun,
  introduceOldAndNew,
  introducesIllustration,
  lastSentenceOf,
} from './wording';

export interface Reading {
  edits: Edit[];
  isCutOff: boolean;
  quotesUs: boolean;
}

type Naming = Pick<Edit, 'paths' | 'namedBy'>;

const MAX_LINES_ABOVE = 30;
const MAX_INTRO_CHARS = 2000;
const DOUBTFUL_END =
  'Its block holds code fences of its own, so where it ends is not certain, and plain blocks after it were not read. Ask for it in a fence of four backticks.';
/** A prompt, a stack trace or a drawn tree of folders. */
const LIKE_A_TERMINAL = /^(?:\$ \S|>>> |Traceback \(most recent|[│├└]\s?[─ ])/;

const labelled = (path: string): Naming => ({ paths: [path], namedBy: 'label' });
const isHeading = (line: string): boolean => /^(?:#{1,6} |(?:\d+\. )?\*\*[^*]+\*\*:?$)/.test(line);

/** The nearest line above a block that names any file. A label holds through the sentences under it. */
function namingIn(prose: string[]): Naming | undefined {
  let mentioned: string[] = [];
  const nearest = prose
    .filter((line) => !isBlank(line))
    .slice(-MAX_LINES_ABOVE)
    .reverse();
  for (const line of nearest) {
    const label = labelIn(line);
    const isListed = /^\s*[-*+] /.test(line) && line !== nearest[0];
    if (label && !isListed) {
      const isContradicted =
        mentioned.some(looksLikeAFile) && !mentioned.some((path) => label.endsWith(path));
      return isContradicted ? { paths: [...mentioned, label], namedBy: 'sentence' } : labelled(label);
    }
    if (!mentioned.some(looksLikeAFile)) mentioned = [...mentioned, ...pathsInSentence(line)];
    if (isHeading(line)) break;
  }
  return mentioned.length > 0 ? { paths: mentioned, namedBy: 'sentence' } : undefined;
}

/** Nothing for code with no marks. */
function markedIn({ lines, language, path }: CodeBlock): Marked[] | undefined {
  const firstMark = lines.findIndex(
    (line) => opensSearch(line) || closesSearch(line) || namesPatchedFile(line),
  );
  const start = lines.findIndex((line) => !isBlank(line) && !pathInComment(line));
  const isDiff =
    startsDiff(lines, start) ||
    /^(?:@@ |@@$|Index: )/.test(lines[start] ?? '') ||
    (/^(?:u?diff|patch)/.test(language) && firstMark < 0);
  if (isDiff && !/\.(?:diff|patch)$/.test(path ?? '')) return readUnifiedDiff(lines);
  if (firstMark < 0) return undefined;
  return namesPatchedFile(lines[firstMark] ?? '') ? readPatch(lines) : readSearchReplace(lines);
}

/** A block's lines, without a first one that names the file. */
function codeOf({ lines }: CodeBlock): { lines: string[]; path?: string; pathComment?: string } {
  const [first = ''] = lines;
  const commented = pathInComment(first);
  if (commented) return { lines: lines.slice(1), path: commented, pathComment: first };
  return { lines };
}

/** Nothing for a command, its output or an illustration. */
function plainEdit(block: CodeBlock, above: Naming): Edit | undefined {
  const { language } = block;
  const { lines, path, pathComment } = codeOf(block);
  const intro = block.prose.join('\n').slice(-MAX_INTRO_CHARS);
  const sentence = lastSentenceOf(intro);
  const ownPath = block.path ?? path;
  const naming = ownPath ? labelled(ownPath) : above;
  const paths = naming.paths.filter((other) => fitsLanguage(other, language));
  const isLabelled = naming.namedBy === 'label' && paths.length > 0;
  const isRightUnderLabel = isLabelled && (!!ownPath || labelIn(sentence) !== undefined);

  if (isOutput(language) || introducesIllustration(sentence)) return undefined;
  if (!isRightUnderLabel) {
    const mayBeCommand = isShell(language) || isPlain(language);
    if (mayBeCommand && lines.some((line) => LIKE_A_TERMINAL.test(line))) return undefined;
    if (mayBeCommand && asksToRun(sentence) && !lines[0]?.startsWith('#!')) return undefined;
    if (isShell(language) && (paths.length === 0 || !(asksForChange(sentence) || lines[0]?.startsWith('#!'))))
      return undefined;
    if (lines.every(isBlank)) return undefined;
  }
  // `# a.txt` may be the first line of `.gitignore`, or a heading, when the fence names another file.
  const isOwnText = !!block.path && !!path && !block.path.endsWith(path) && !path.endsWith(block.path);
  const code = isOwnText ? { lines: block.lines, intro } : { lines, pathComment, intro };
  return { operation: { form: 'code', code }, paths, namedBy: paths.length > 0 ? naming.namedBy : 'earlier' };
}

/** `Replace this:` one block, `with:` the next. */
function replacementIn(block: CodeBlock, next: CodeBlock | undefined): Marked | undefined {
  if (!next || next.end !== 'closed' || isShell(block.language) || isOutput(block.language)) return undefined;
  if (!introduceOldAndNew(block.prose.join('\n'), next.prose.join('\n').trim()) || markedIn(next))
    return undefined;
  const [old, replacement] = [codeOf(block), codeOf(next)];
  const hunk = { lines: hunkLinesOf(old.lines, replacement.lines), mayBePartOfLine: true };
  return { operation: { form: 'hunk', hunk }, path: block.path ?? old.path };
}

/** What a block that did not end well was for is refused. */
function spoiled(edits: Edit[], { end }: CodeBlock): Edit[] {
  const last = edits.at(-1);
  if (end === 'closed' || !last) return edits;
  const operation: Operation = { form: 'broken', reason: end === 'cut off' ? CUT_OFF : DOUBTFUL_END };
  return [...edits.slice(0, -1), { ...last, operation }];
}

/** `rest` is called between blocks. */
export async function readEdits(reply: string, rest: () => Promise<void>): Promise<Reading> {
  const { blocks, lastProse, quotesUs } = await blocksIn(toLf(reply).split('\n'), rest);
  const found: Edit[][] = [];
  const addProse = (prose: string[]): number => found.push(prose.flatMap((line) => editInProse(line) ?? []));
  /** The paths of the last edit, which the next under the same heading may be for too. */
  let earlier: string[] = [];
  let areFencesSound = true;
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as CodeBlock;
    await rest();
    addProse(block.prose);
    if (block.prose.some((line) => line.startsWith('#'))) earlier = [];
    const named = namingIn(block.prose);
    const namesAFile = named?.namedBy === 'label' || named?.paths.some(looksLikeAFile);
    const above: Naming =
      named && namesAFile ? named : { paths: [...(named?.paths ?? []), ...earlier], namedBy: 'earlier' };
    let marked = markedIn(block);
    const replacement = marked ? undefined : replacementIn(block, blocks[at + 1]);
    if (replacement) {
      marked = [replacement];
      at++;
    }
    const edits = marked
      ? marked.map(({ operation, path = block.path }) => ({ operation, ...(path ? labelled(path) : above) }))
      : [areFencesSound ? plainEdit(block, above) : undefined].filter((edit) => edit !== undefined);
    found.push(spoiled(edits, block));
    earlier = edits.at(-1)?.paths ?? above.paths;
    earlier = earlier.filter(looksLikeAFile).slice(0, 8);
    areFencesSound &&= block.end !== 'doubtful';
  }
  addProse(lastProse);
  const edits = found.flat();
  const last = edits.at(-1)?.operation;
  const isCutOff = blocks.at(-1)?.end === 'cut off' || (last?.form === 'broken' && last.reason === CUT_OFF);
  return { edits, isCutOff, quotesUs };
}
