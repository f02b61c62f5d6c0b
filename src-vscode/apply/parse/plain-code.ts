// Blocks with no marks of an edit: code for a file, or no edit at all.
import { isBlank } from '../../text/lines';
import type { CodeBlock } from './blocks';
import type { Code, Edit } from './edit';
import { fitsLanguage, isOutput, isPlain, isProseFile, isShell } from './file-types';
import { labelled, type Naming } from './naming';
import { labelIn, pathInComment } from './paths';
import { asksForChange, asksToRun, introducesIllustration, lastSentenceOf } from './wording';

const MAX_INTRO_CHARS = 2000;
/** A prompt, a stack trace or a drawn tree of folders. */
const LIKE_A_TERMINAL = /^(?:\$ \S|>>> |Traceback \(most recent|[│├└]\s?[─ ])/;
/** `#!/bin/sh` and `build() {` are not typed at a prompt. */
const LIKE_A_SCRIPT = /^(?:#!|(?:function )?[\w-]+\(\) ?\{$)/;

/** A block's lines, without a first one that names the file. */
export function codeOf({ lines, prose }: CodeBlock): Code & { path?: string } {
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
  // In a document or a list of files, such a line is text.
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
  // `# a.txt` may be the first line of `.gitignore`, or a heading, when the fence names another file.
  const isOwnText = !!block.path && !!path && !block.path.endsWith(path) && !path.endsWith(block.path);
  return {
    operation: { form: 'code', code: isOwnText ? { lines: block.lines, intro: code.intro } : code },
    paths,
    namedBy: paths.length > 0 ? naming.namedBy : 'earlier',
    isForRenamed: naming.isForRenamed,
    follows: previous?.language === language ? codeOf(previous).lines : undefined,
  };
}
