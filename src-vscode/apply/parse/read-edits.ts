// Finds the edits in a reply: which form each block has, and for which paths. No file is looked at yet.
import type { UnusedBlock } from '../../../src-shared/protocol';
import { asksIn, isPlain } from '../../../src-shared/requests';
import type { Job } from '../../pace';
import { hasText, isBlank, toLf } from '../../text/lines';
import { blocksIn, type CodeBlock } from './code-blocks';
import { namesPatchedFile, readPatch, readUnifiedDiff, startsDiff } from './diffs';
import {
  CUT_OFF,
  labelled,
  startOf,
  type Code,
  type Edit,
  type Marked,
  type Naming,
  type Operation,
} from './edit-forms';
import {
  fitsLanguage,
  isOutput,
  isProseFile,
  labelsInComment,
  looksLikeAFile,
  Namer,
  pathInComment,
  withoutMarkup,
} from './file-names';
import { isMarker, readSearchReplace } from './search-replace';

export interface ParsedReply {
  edits: Edit[];
  /** The blocks that are no edit whatever the files hold, such as a terminal's output. */
  others: (UnusedBlock & { lines: string[] })[];
  /** The commands that each block holds, by its line. The block may yet turn out to be an edit to a script. */
  commands: Map<number, string[]>;
  isCutOff: boolean;
  /** It repeats a block that we sent. */
  quotesUs: boolean;
}

const MAX_LINE_CHARS = 600;
const DOUBTFUL_END =
  'Its block holds code fences of its own, so where it ends is not certain. Ask for it in a fence of four backticks.';
/** Some models start with their reasoning, whose drafts are not their answer. */
const REASONING = /^\s*<(think|thinking)>[^]*?(?:<\/\1>|$)/;
const DELETES = /^Delete (?:`([^`]+)`|(\S+?))\.?$/;
const RENAMES = /^Rename (?:`([^`]+)`|(\S+)) to (?:`([^`]+)`|(\S+?))\.?$/;

/** A line that is exactly "Delete `path`" or "Rename `a` to `b`". In a list, or with no backticks, it is a guess. */
function editInProse(line: string): Edit[] {
  if (line.length > MAX_LINE_CHARS || !/Delete|Rename/.test(line)) return [];
  const text = withoutMarkup(line);
  const paths = (DELETES.exec(text) ?? RENAMES.exec(text))?.slice(1).filter(Boolean) ?? [];
  const [path, to] = paths;
  if (path === undefined || !paths.every((own) => looksLikeAFile(own) || /\w\/\w/.test(own))) return [];
  const isGuess = text !== line.trim() || !paths.every((own) => text.includes(`\`${own}\``));
  const operation: Operation =
    to === undefined ? { form: 'delete', isGuess } : { form: 'rename', to, isGuess };
  return [{ operation, paths: [path], namedBy: 'sentence' }];
}

/** In a fence of the file's own language, a `+` before an indented line or right below a `-` line. In a document those are a list. */
const isUnmarkedDiff = (lines: string[], language: string): boolean =>
  !isProseFile(`a.${language}`) &&
  lines.some(
    (line, at) =>
      /^\+(?: {2}|\t)/.test(line) || (/^\+(?!\+)/.test(line) && /^-(?!-)/.test(lines[at - 1] ?? '')),
  );

/** The edits of a block in a form with marks: a diff or SEARCH/REPLACE. Nothing for plain code. */
function markedIn({ lines, language, path }: CodeBlock): Marked[] | undefined {
  const firstMark = lines.findIndex((line) => isMarker(line) || namesPatchedFile(line));
  const start = lines.findIndex((line) => !isBlank(line) && !pathInComment(line));
  const isDiff =
    startsDiff(lines, start) ||
    /^(?:@@ |@@$|Index: )/.test(lines[start] ?? '') ||
    (/^(?:u?diff|patch)/.test(language) && firstMark < 0);
  if (isDiff && !/\.(?:diff|patch)$/.test(path ?? '')) return readUnifiedDiff(lines);
  if (firstMark < 0 && isUnmarkedDiff(lines, language))
    return readUnifiedDiff(lines).map((one) => ({ ...one, operation: { ...one.operation, isGuess: true } }));
  if (firstMark < 0) return undefined;
  return namesPatchedFile(lines[firstMark] ?? '') ? readPatch(lines) : readSearchReplace(lines);
}

/** Where a comment that names the file would stand: first, or below a line that has to be first. */
const placeOfPathIn = ([first = '']: string[]): number => Number(/^(?:#!|<\?\w)/.test(first));

/** Some models put backslashes before the fences inside a document. */
const withFencesUnescaped = (line: string): string =>
  line.replace(/^(\s*)(?:\\`){3}|^(\s*)\\`{3}/, '$1$2```');

/** `12 | ` before each line, as a file is shown in some tools. */
function withoutNumbers(lines: string[]): string[] {
  const numbers = lines.filter(hasText).map((line) => Number(/^\s*(\d+) ?\|/.exec(line)?.[1]));
  const areNumbered = numbers.every((number, at) => number > (numbers[at - 1] ?? 0));
  return areNumbered ? lines.map((line) => line.replace(/^\s*\d+ ?\| ?/, '')) : lines;
}

/** One run of lines for each file, where a block that starts with `// src/a.ts` goes on with `// src/b.ts`. */
function cutAtPathComments({ lines, language, path }: CodeBlock): string[][] {
  const [first = ''] = lines;
  const [firstPath] = labelsInComment(first);
  // In a document or a list of files, a line that names a file is part of the text.
  if (!firstPath || path || isPlain(language) || isProseFile(firstPath)) return [lines];
  const startsFile = (line: string, at: number): boolean =>
    isBlank(lines[at - 1] ?? '') && line.startsWith(first.slice(0, 2)) && labelsInComment(line).length > 0;
  const starts = lines.flatMap((line, at) => (startsFile(line, at) ? [at] : []));
  return starts.map((start, nth) => lines.slice(start, starts[nth + 1]));
}

/** The words that look like code's: in backticks, after a dot, or with a capital or `_`. `Cart.java` names no class. */
const namesIn = (sentence = ''): string[] =>
  sentence
    .slice(-MAX_LINE_CHARS)
    .match(/(?<![\w/])(?:(?<=[`.])|(?=\w*[A-Z_]))\w+(?!\w|\.(?:java|kt|cs|php|[jt]sx?|swift)\b)/g) ?? [];

/** Of a block with no marks. Whether it is an edit, only its file can show. `follows` is the block before it. */
function plainEdits(block: CodeBlock, above: Naming, follows?: string[]): Edit[] {
  const { language, path } = block;
  const names = namesIn(block.prose.findLast(hasText));
  return cutAtPathComments(block).map((written) => {
    const lines = withoutNumbers(written).map(withFencesUnescaped);
    const at = placeOfPathIn(lines);
    const text = lines[at] ?? '';
    // Where the fence names another file, a first line `# a.txt` is that file's own comment or heading.
    const commented = labelsInComment(text).filter(
      (own) => !path || path.endsWith(own) || own.endsWith(path),
    );
    const code: Code =
      commented.length > 0
        ? { lines: lines.toSpliced(at, 1), language, follows, names, pathComment: { text, at } }
        : { lines, language, follows, names };
    let naming = path ? labelled(path) : above;
    if (!path && commented.length > 0) naming = { paths: commented, namedBy: 'label' };
    const paths = naming.paths.filter((other) => fitsLanguage(other, language));
    return {
      operation: { form: 'code', code },
      paths,
      namedBy: paths.length > 0 ? naming.namedBy : 'earlier',
    };
  });
}

/** Refuses the last edit of a block that is cut off, or whose end is in doubt. */
function withBadEndRefused(edits: Edit[], { end }: CodeBlock): Edit[] {
  const last = edits.at(-1);
  if (end === 'closed' || !last) return edits;
  const lines = last.operation.form === 'code' ? last.operation.code.lines : undefined;
  const operation: Operation = { form: 'broken', reason: end === 'cut off' ? CUT_OFF : DOUBTFUL_END, lines };
  return edits.with(-1, { ...last, operation });
}

export async function readEdits(reply: string, job: Job): Promise<ParsedReply> {
  const text = toLf(reply);
  const reasoning = REASONING.exec(text)?.[0] ?? '';
  const drafts = await blocksIn(reasoning.split('\n'), job);
  // The answer keeps its line numbers.
  const answer = reasoning.replace(/[^\n]+/g, '') + text.slice(reasoning.length);
  const { blocks, lastProse } = await blocksIn(answer.split('\n'), job);
  const edits: Edit[] = [];
  const others: (CodeBlock & { isRequest?: true })[] = [...drafts.blocks];
  const commands = new Map<number, string[]>();
  const namer = new Namer();
  // After a block whose end is in doubt, what looks like plain code may be prose.
  let areFencesSound = true;
  let follows: string[] | undefined;
  for (const block of blocks) {
    await job.pause();
    for (const edit of block.prose.flatMap(editInProse)) edits.push(edit);
    const naming = namer.namingBelow(block.prose);
    const asks = asksIn(block.isOurs || block.end !== 'closed' ? [] : block.lines, block.language);
    commands.set(block.line, asks.commands);
    // A `CLAUDE.md` may be the one line `@AGENTS.md`.
    const isDocument = isProseFile(block.path ?? (naming.namedBy === 'label' ? (naming.paths[0] ?? '') : ''));
    if (asks.isOnlyRequests && !isDocument) {
      others.push({ ...block, isRequest: true });
      continue;
    }
    const marked = block.isOurs ? [] : markedIn(block);
    let found = (marked ?? []).map(({ operation, path = block.path }): Edit => ({
      operation,
      ...(path ? labelled(path) : naming),
    }));
    if (!marked && areFencesSound && !isOutput(block.language)) found = plainEdits(block, naming, follows);
    const last = found.at(-1);
    follows = last?.operation.form === 'code' ? last.operation.code.lines : undefined;

    if (!last) others.push(block);
    const origin = { line: block.line, start: startOf(block.lines) };
    for (const edit of withBadEndRefused(found, block))
      edits.push({ ...edit, operation: { ...edit.operation, block: origin } });
    namer.remember(last?.paths.length ? last.paths : naming.paths);
    areFencesSound &&= block.end !== 'doubtful';
  }
  const last = edits.at(-1)?.operation;
  return {
    edits: edits.concat(lastProse.flatMap(editInProse)),
    others: others.map(({ line, lines, isRequest }) => ({ line, start: startOf(lines), lines, isRequest })),
    commands,
    isCutOff: blocks.at(-1)?.end === 'cut off' || (last?.form === 'broken' && last.reason === CUT_OFF),
    quotesUs: blocks.some(({ isOurs }) => isOurs),
  };
}
