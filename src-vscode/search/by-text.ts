// `@text:words` and `@re:pattern`: definitions first, then uses in source, then tests and docs.
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { Job } from '../pace';
import { uriBelow } from '../workspace/paths';
import { matchingItem } from './by-pattern';
import { nameOnLine } from './find/definitions';
import { isCode, roleOf, type Role } from './find/roles';
import { lineItem, linesOfText } from './line-items';
import type { MatchingLine } from './matching-lines';
import { matchingFiles, type MatchingFile } from './text-matches';

const LINES_PER_FILE = 3;
/** One row is for all the files. */
const MAX_LINES = MAX_RESULTS - 1;
/** Of a file's further lines, none is looked at for a definition. */
const MAX_LINES_JUDGED = 2000;

// A line's score is the sum of these. Each outweighs all below it.
const BY_ROLE: Record<Role, number> = {
  source: 500,
  other: 400,
  example: 300,
  test: 200,
  docs: 100,
  generated: 0,
};
const DEFINES_IT = 60;
const DEFINES_A_LONGER_NAME = 30;
const NOT_A_COMMENT_OR_IMPORT = 10;

interface Hit {
  file: MatchingFile;
  match: MatchingLine;
  score: number;
}

function scoreOfLine({ text, column, length }: MatchingLine, nextLine: string): number {
  const name = nameOnLine(text, nextLine);
  const matchedText = text.slice(column, column + length);
  const nameAt = name ? text.indexOf(name) : -1;
  if (name && nameAt < column + matchedText.length && column < nameAt + name.length) {
    return matchedText.toLowerCase().includes(name.toLowerCase()) ? DEFINES_IT : DEFINES_A_LONGER_NAME;
  }
  return /^\s*(?:\/[/*]|\*|#|import |from |use )/.test(text) ? 0 : NOT_A_COMMENT_OR_IMPORT;
}

/** The best first. Among equals, a file with more matches leads. */
function hitsIn(file: MatchingFile): Hit[] {
  const forFile = BY_ROLE[roleOf(file.path, file.text)] + 1 - 1 / file.lines.length;
  const lines = isCode(file.path) ? linesOfText(file.text) : undefined;
  const hits = file.lines.slice(0, MAX_LINES_JUDGED).map((match) => {
    const forLine = lines ? scoreOfLine(match, lines[match.line] ?? '') : 0;
    return { file, match, score: forFile + forLine };
  });
  return best(hits);
}

const best = (hits: Hit[]): Hit[] => hits.sort((a, b) => b.score - a.score).slice(0, MAX_LINES);

export async function searchByText(form: 'text' | 're', query: string, job: Job): Promise<Found> {
  if (!query)
    return {
      items: [],
      note: form === 'text' ? 'Type the words to look for.' : 'Type a regular expression.',
    };
  const notes = new Set<string>();
  const total = { files: 0, lines: 0, filesInFolders: 0, bytes: 0 };
  let hits: Hit[] = [];
  let ofLastFile: Hit[] = [];
  for await (const file of matchingFiles(form, query, notes, job)) {
    total.files++;
    total.lines += file.lines.length;
    total.filesInFolders += file.folder ? 1 : 0;
    total.bytes += file.folder ? file.text.length : 0;
    ofLastFile = hitsIn(file);
    hits = best([...hits, ...ofLastFile.slice(0, LINES_PER_FILE)]);
  }
  const items: Item[] = [];
  const linesByFile = new Map<MatchingFile, string[]>();
  for (const { file, match, score } of total.files === 1 ? ofLastFile : hits) {
    await job.pause();
    const lines = linesByFile.get(file) ?? linesOfText(file.text);
    linesByFile.set(file, lines);
    items.push(lineItem(uriBelow(file.root, file.path), lines, match, score));
  }
  const sum = `${count(total.lines, 'matching line')} in ${count(total.files, 'file')}`;
  const summary = items.length < total.lines ? [`These are the best ${items.length} of ${sum}.`] : [];
  if (total.filesInFolders > 1) {
    const all = matchingItem(`${form}:${query}`, total.filesInFolders, total.bytes);
    items.push({ ...all, label: 'All matching files' });
  }
  return { items, note: [...summary, ...notes].join(' ') || undefined };
}
