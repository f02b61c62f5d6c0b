// Finds the edits in a reply: which blocks are edits, in which form, and for which paths.
import { toLf } from '../../../src-shared/text';
import { Job } from '../../pace';
import { isBlank } from '../../text/lines';
import { namesPatchedFile, readPatch } from './begin-patch';
import { blocksIn, type CodeBlock } from './blocks';
import { CUT_OFF, type Edit, type Marked, type Operation } from './edit';
import { labelled, Namer } from './naming';
import { pairedEdit } from './pairs';
import { pathInComment } from './paths';
import { cutAtPathComments, plainEdit } from './plain-code';
import { editInProse } from './prose-edits';
import { closesSearch, opensSearch, readSearchReplace } from './search-replace';
import { readUnifiedDiff, startsDiff } from './unified-diff';
import { introducesAlternative } from './wording';

export interface Reading {
  edits: Edit[];
  isCutOff: boolean;
  quotesUs: boolean;
}

const DOUBTFUL_END =
  'Its block holds code fences of its own, so where it ends is not certain, and plain blocks after it were not read. Ask for it in a fence of four backticks.';
/** Some models start with their reasoning, whose drafts are not their answer. */
const REASONING = /^\s*<(think|thinking)>[^]*?(?:<\/\1>|$)/;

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

/** What a block that did not end well was for is refused. */
function spoiled(edits: Edit[], { end }: CodeBlock): Edit[] {
  const last = edits.at(-1);
  if (end === 'closed' || !last) return edits;
  const operation: Operation = { form: 'broken', reason: end === 'cut off' ? CUT_OFF : DOUBTFUL_END };
  return [...edits.slice(0, -1), { ...last, operation }];
}

const editsInProse = (prose: string[]): Edit[] => prose.flatMap((line) => editInProse(line) ?? []);

/** `rest` is called between blocks. */
export async function readEdits(reply: string, job: Job): Promise<Reading> {
  const lines = toLf(reply).replace(REASONING, '').split('\n');
  const { blocks, lastProse, quotesUs } = await blocksIn(lines, job);
  const found: Edit[][] = [];
  const namer = new Namer();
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
    const edits = marked
      ? marked.map(({ operation, path = block.path }) => ({ operation, ...(path ? labelled(path) : naming) }))
      : cutAtPathComments(block).flatMap(
          (part) => (areFencesSound && plainEdit(part, naming, previous)) || [],
        );
    const isAlternative = hasEdits && block.prose.some(introducesAlternative);
    found.push(
      editsInProse(block.prose),
      spoiled(edits, block).map((edit) => ({ ...edit, isAlternative })),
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
