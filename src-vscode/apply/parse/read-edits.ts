// Finds the edits in a reply: which blocks are edits, in which form, and for which paths. No file is looked at yet.
import type { Job } from '../../pace';
import { hasText, isBlank, toLf } from '../../text/lines';
import { blocksIn, type CodeBlock } from './code-blocks';
import { namesPatchedFile, readPatch, readUnifiedDiff, startsDiff } from './diffs';
import { CUT_OFF, labelled, type Edit, type Marked, type Naming, type Operation } from './edit-forms';
import { labelIn, looksLikeAFile, pathInComment, pathsInSentence } from './file-names';
import { cutAtPathComments, pairedEdit, plainEdit } from './plain-code';
import { isMarker, readSearchReplace } from './search-replace';
import { asksToSaveAbove, editInProse, introducesAlternative } from './sentences';

export interface ParsedReply {
  edits: Edit[];
  isCutOff: boolean;
  /** It repeats a block that we sent. */
  quotesUs: boolean;
}

const MAX_LINES_ABOVE = 30;
const MAX_EARLIER_PATHS = 8;
const DOUBTFUL_END =
  'Its block holds code fences of its own, so where it ends is not certain, and plain blocks after it were not read. Ask for it in a fence of four backticks.';
/** Some models start with their reasoning, whose drafts are not their answer. */
const REASONING = /^\s*<(think|thinking)>[^]*?(?:<\/\1>|$)/;

const isHeading = (line: string): boolean => /^(?:#{1,6} |(?:\d+\. )?\*\*[^*]+\*\*:?$)/.test(line);

/**
 * The paths in the nearest line above a block that has any. A label also counts where sentences come between, unless
 * those name other files.
 */
function namingAbove(prose: string[]): Naming | undefined {
  let mentioned: string[] = [];
  const nearest = prose.filter(hasText).slice(-MAX_LINES_ABOVE).reverse();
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

/** `Save this as half.py.`, right below the block. */
function namingBelow(prose: string[]): Naming | undefined {
  const line = prose.find(hasText) ?? '';
  const [path] = asksToSaveAbove(line) ? pathsInSentence(line).filter(looksLikeAFile) : [];
  return path === undefined ? undefined : labelled(path);
}

/**
 * After `Rename a.js to a.ts and add types:` the block is for the renamed file. After `Rename a.js to b.js and
 * create a.js:` it is for a new one.
 */
function namingInRename(line: string): Naming | undefined {
  const { operation, paths: [oldPath = ''] = [] } = editInProse(line) ?? {};
  if (operation?.form !== 'rename' || pathsInSentence(line).filter(looksLikeAFile).length !== 2)
    return undefined;
  const isNamedAgain = pathsInSentence(
    line.slice(line.lastIndexOf(operation.to) + operation.to.length).replace(/^`/, ''),
  ).includes(oldPath);
  return { ...labelled(oldPath), isForRenamed: !isNamedAgain };
}

/** Goes through a reply's prose in order, since a heading or an earlier edit may name the file of later blocks. */
class Namer {
  /** The paths of the last edit under the same heading. */
  private earlier: string[] = [];
  /** The headings that the next block stands under, outermost first. */
  private headings: { level: number; paths: string[] }[] = [];

  namingBetween(above: string[], below: string[]): Naming {
    for (const line of above) this.noteHeading(line);
    const renaming = namingInRename(above.findLast(hasText) ?? '');
    if (renaming) return renaming;
    const named = namingAbove(above);
    if (named && (named.namedBy === 'label' || named.paths.some(looksLikeAFile))) return named;
    const words = named?.paths ?? [];
    const headed = this.headings.findLast(({ paths }) => paths.length > 0)?.paths;
    if (headed && this.earlier.length === 0) return { paths: headed, namedBy: 'sentence' };
    return namingBelow(below) ?? { paths: [...words, ...this.earlier], namedBy: 'earlier' };
  }

  remember(paths: string[]): void {
    this.earlier = paths.filter(looksLikeAFile).slice(0, MAX_EARLIER_PATHS);
  }

  private noteHeading(line: string): void {
    const level = /^#{1,6}(?= )/.exec(line)?.[0].length;
    if (level === undefined) return;
    const outer = this.headings.filter((heading) => heading.level < level);
    this.headings = [...outer, { level, paths: pathsInSentence(line).filter(looksLikeAFile) }];
    this.earlier = [];
  }
}

/** The edits of a block in a form with marks: a diff or SEARCH/REPLACE. Nothing for plain code. */
function markedIn({ lines, language, path }: CodeBlock): Marked[] | undefined {
  const firstMark = lines.findIndex((line) => isMarker(line) || namesPatchedFile(line));
  const start = lines.findIndex((line) => !isBlank(line) && !pathInComment(line));
  const isDiff =
    startsDiff(lines, start) ||
    /^(?:@@ |@@$|Index: )/.test(lines[start] ?? '') ||
    (/^(?:u?diff|patch)/.test(language) && firstMark < 0);
  if (isDiff && !/\.(?:diff|patch)$/.test(path ?? '')) return readUnifiedDiff(lines);
  if (firstMark < 0) return undefined;
  return namesPatchedFile(lines[firstMark] ?? '') ? readPatch(lines) : readSearchReplace(lines);
}

/** Refuses the last edit of a block that is cut off, or whose end is in doubt. */
function withBadEndRefused(edits: Edit[], { end }: CodeBlock): Edit[] {
  const last = edits.at(-1);
  if (end === 'closed' || !last) return edits;
  const operation: Operation = { form: 'broken', reason: end === 'cut off' ? CUT_OFF : DOUBTFUL_END };
  return [...edits.slice(0, -1), { ...last, operation }];
}

const editsInProse = (prose: string[]): Edit[] => prose.flatMap((line) => editInProse(line) ?? []);

export async function readEdits(reply: string, job: Job): Promise<ParsedReply> {
  const lines = toLf(reply).replace(REASONING, '').split('\n');
  const { blocks, lastProse, quotesUs } = await blocksIn(lines, job);
  const found: Edit[][] = [];
  const namer = new Namer();
  // After a block whose end is in doubt, what looks like plain code may be prose.
  let areFencesSound = true;
  let hasEdits = false;
  for (let at = 0; at < blocks.length; at++) {
    await job.pause();
    const block = blocks[at] as CodeBlock;
    const [previous, next] = [blocks[at - 1], blocks[at + 1]];
    const naming = namer.namingBetween(block.prose, next?.prose ?? lastProse);
    let marked = markedIn(block);
    const paired = !marked && next && !markedIn(next) && pairedEdit(block, next);
    if (paired) {
      marked = [paired];
      at++;
    }
    let edits: Edit[] = [];
    if (marked) {
      edits = marked.map(({ operation, path = block.path }) => ({
        operation,
        ...(path ? labelled(path) : naming),
      }));
    } else if (areFencesSound) {
      edits = cutAtPathComments(block).flatMap((part) => plainEdit(part, naming, previous) ?? []);
    }
    const isAlternative = hasEdits && block.prose.some(introducesAlternative);
    found.push(
      editsInProse(block.prose),
      withBadEndRefused(edits, block).map((edit) => ({ ...edit, isAlternative })),
    );
    hasEdits ||= edits.length > 0;
    namer.remember(edits.at(-1)?.paths ?? naming.paths);
    areFencesSound &&= block.end !== 'doubtful';
  }
  const edits = [...found.flat(), ...editsInProse(lastProse)];
  const last = edits.at(-1)?.operation;
  const isCutOff = blocks.at(-1)?.end === 'cut off' || (last?.form === 'broken' && last.reason === CUT_OFF);
  return { edits, isCutOff, quotesUs };
}
