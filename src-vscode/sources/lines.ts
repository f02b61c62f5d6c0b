// The lines that a `text:` or `re:` query matches, as a list: `src/tax.py:12: return round_up(amount)`.
import { escapeControls } from '../../src-shared/block/format';
import { BridgeError } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { parseQuery } from '../../src-shared/query';
import { queryLabel, type WithQuery } from '../../src-shared/source-kinds';
import { count, grouped } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { checkedWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { BY_ROLE, MAX_LISTED_LINES } from '../search/by-text';
import { matchingFiles } from '../search/matching-files';
import { roleOf } from '../search/find/roles';
import type { MatchingLine } from '../search/matching-lines';
import type { Masker } from '../secrets/masker';
import { MASK } from '../secrets/secret';
import { relativePrefixOf } from '../workspace/paths';
import { nothingToGive, type Content } from './content';

/** The most that a search gives, which the menu states before the search is run. */
export const MAX_SEARCH_TOKENS = 15_000;
/** What is left of that for the results, beside the block's tags and sentences. */
export const MAX_RESULT_TOKENS = MAX_SEARCH_TOKENS - 1000;
const MAX_LINE_CHARS = 240;
const CHARS_BEFORE_MATCH = 80;

interface Listed {
  path: string;
  line: number;
  text: string;
  rank: number;
}

/** Of a long line, the part around its match. */
function textOf({ text, column }: MatchingLine): string {
  if (text.length <= MAX_LINE_CHARS) return text;
  const start = Math.max(0, column - CHARS_BEFORE_MATCH);
  const end = start + MAX_LINE_CHARS;
  return `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
}

/** Source comes before tests and docs. `notes` receives what went unsearched. */
async function bestLines(
  { query, within }: WithQuery,
  notes: Set<string>,
  job: Job,
): Promise<{ best: Listed[]; lines: number; files: number }> {
  const search = parseQuery(query);
  if ((search.form !== 'text' && search.form !== 're') || !search.pattern) {
    throw new BridgeError('INVALID_REQUEST', '"source.query" must be text: or re: and what to look for.');
  }
  const found = { best: [] as Listed[], lines: 0, files: 0 };
  // A page may have written the query. Plain words that cannot match a part of a mask are safe to try unmasked.
  const masksFirst = search.form === 're' || /[[\]]/.test(query) || MASK.includes(search.pattern);
  const options = { walkOf: checkedWalkOf, masksFirst };
  for await (const file of matchingFiles(search.form, search.pattern, notes, job, options)) {
    const isWanted = within?.some((place) => `${file.path}/`.startsWith(`${place}/`)) ?? true;
    if (!file.folder || !isWanted) continue;
    const path = relativePrefixOf(file.folder) + file.path;
    const rank = BY_ROLE[roleOf(file.path, file.text)];
    for (const match of file.matches.slice(0, MAX_LISTED_LINES)) {
      found.best.push({ path, line: match.line, text: textOf(match), rank });
    }
    found.best = found.best.sort((a, b) => b.rank - a.rank).slice(0, MAX_LISTED_LINES);
    found.lines += file.matches.length;
    found.files++;
  }
  return found;
}

export async function gather(source: WithQuery, job: Job, masker: Masker): Promise<Content> {
  const notes = new Set<string>();
  const { best, lines, files } = await bestLines(source, notes, job);
  const label = masker.text(queryLabel(source));
  if (lines === 0) throw nothingToGive(['No line matches.', ...notes].join(' '));
  const rows: string[] = [];
  let tokens = 0;
  for (const { path, line, text } of best) {
    const row = `${escapeControls(path)}:${line}: ${text}\n`;
    tokens += estimateTokens(row);
    if (tokens > MAX_RESULT_TOKENS) break;
    masker.countEarlier(text.split(MASK).length - 1, path);
    rows.push(row);
  }
  const isCut = rows.length < lines;
  const total = `${count(lines, 'matching line')} in ${count(files, 'file')}`;
  const header = [`Search: ${label}`, isCut ? `${grouped(rows.length)} of ${total}.` : `${total}.`, ...notes];
  const cut = isCut ? count(lines - rows.length, 'more matching line') : undefined;
  const leftOut = [...notes].map((reason): LeftOut => ({ path: label, kind: 'too-many', reason }));
  return { sections: [{ header, language: 'text', text: rows.join(''), isMasked: true, cut }], leftOut };
}
