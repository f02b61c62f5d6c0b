// Code that has no place, put where the user says. `project` reads each file as the review shows it, so that the code
// joins the edits that are there. Nothing here writes.
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import {
  depthOf,
  hasText,
  hasWords,
  indentOf,
  isBlank,
  isCloser,
  joinLines,
  withoutBlankEnds,
  type Span,
} from '../../text/lines';
import { oldLinesOf, type Hunk } from '../parse/edit-forms';
import { findLines, type FileLines } from '../place/file-lines';
import { findHunk } from '../place/find-hunk';
import { mask, withSecrets, type ReplacedSecrets } from '../place/masks';
import { splicesAt } from '../place/one-hunk';
import { neighbourOf } from '../place/placeholders';
import { restyler } from '../place/restyle';
import { inOrder, insertion, spliced, splicesBetween, type Splice } from '../place/splices';
import { asDeepAs } from '../suggest/additions';
import { likestSpans } from '../suggest/likeness';
import { Outline } from '../suggest/outline';
import { suggest, type FileKind } from '../suggest/suggest';
import { kindOf } from './plan-file';
import { OpenFiles, type LooseCode, type OpenFile, type Project, type ProjectFile } from './project';
import { eachOnce } from './which-file';

const MOST_PLACES = 5;
const MOST_FILES = 3;
const MOST_SPANS = 3;

/** A file's real text with the code in it. */
export interface Placed {
  file: ProjectFile;
  after: string;
  /** The first line that changes, from 0. */
  line: number;
  replacesSecrets?: ReplacedSecrets;
}

/** One row of Place. */
interface LikelyPlace extends Placed {
  /** Such as `Replace lines 12-18` or `After line 30`. */
  label: string;
  /** The file's line there, which tells the place at a glance. */
  detail: string;
}

/** A cursor or a selection. Lines and columns count from 0. */
export interface Selection {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

async function placed(
  file: ProjectFile,
  open: OpenFile | undefined,
  splices: Splice[],
  project: Project,
): Promise<Placed | Refusal> {
  const before = open?.masked ?? mask('', []);
  const text = joinLines(
    spliced(open?.lines.lines ?? [], splices),
    before.text === '' || before.text.endsWith('\n'),
  );
  const { secretsIn } = project;
  const real = secretsIn ? await withSecrets(before, text, (own) => secretsIn(own, file)) : { after: text };
  return isRefusal(real) ? real : { ...real, file, line: inOrder(splices)[0]?.from ?? 0 };
}

/** The indentation for new lines above line `at`: that of the next, or of the one before where the next ends a block. */
function indentAt({ lines }: FileLines, at: number): string {
  const [above = '', below = ''] = [neighbourOf(lines, at, -1), neighbourOf(lines, at - 1, 1)];
  if (/[{([:]\s*$/.test(above) && depthOf(below) <= depthOf(above)) {
    return indentOf(above) + (indentOf(lines.find((line) => /^\s+\S/.test(line)) ?? '') || '    ');
  }
  const isAfterBlank = isBlank(lines[at - 1] ?? '');
  return indentOf(depthOf(below) < depthOf(above) && (isCloser(below) || !isAfterBlank) ? above : below);
}

/** A selection gives way to the code. At a cursor it goes on lines of its own: above that line if the cursor is at its start. */
function atSelection(file: FileLines, real: string[], code: string[], { start, end }: Selection): Splice {
  const first = real[start.line] ?? '';
  const head = first.slice(0, start.character);
  if (start.line === end.line && start.character === end.character) {
    if (isBlank(first) && first !== '')
      return { from: start.line, to: start.line + 1, lines: asDeepAs(file, first, code) };
    const at = Math.min(start.line + Number(hasText(head)), file.lines.length);
    return { from: at, to: at, lines: asDeepAs(file, indentAt(file, at), code) };
  }
  // Whole lines are selected up to the start of the next.
  const lastLine = end.character === 0 ? end.line - 1 : end.line;
  const tail = end.character === 0 ? '' : (real[end.line] ?? '').slice(end.character);
  const span = { from: start.line, to: Math.min(lastLine + 1, file.lines.length) };
  const fitted = asDeepAs(file, real.slice(span.from, span.to).find(hasText) ?? '', code).join('\n');
  const text = (hasText(head) ? head + fitted.trimStart() : fitted) + tail.trimEnd();
  return { ...span, lines: text === '' ? [] : text.split('\n') };
}

/** The code is indented to fit. */
export async function placeByHand(
  code: LooseCode,
  file: ProjectFile,
  where: 'whole file' | 'new file' | Selection,
  project: Project,
): Promise<Placed | Refusal> {
  const lines = withoutBlankEnds(code.lines);
  if (where === 'new file') return placed(file, undefined, [{ from: 0, to: 0, lines }], project);
  const open = await new OpenFiles(project).open(file);
  if (isRefusal(open)) return open;
  const own = open.lines;
  const splices =
    where === 'whole file'
      ? splicesBetween(own.lines, lines.map(restyler(own, [], lines)))
      : [atSelection(own, open.text.split('\n'), lines, where)];
  return placed(file, open, splices, project);
}

const everywhere = (file: FileLines): Span => ({ from: 0, to: file.lines.length });

const replacing = (file: FileLines, { from, to }: Span, lines: string[]): Splice[] => [
  { from, to, lines: asDeepAs(file, file.lines.slice(from, to).find(hasText) ?? '', lines) },
];

/** Each of its matches, or else the lines that are most like those which it misquotes. */
function placesForHunk(file: FileLines, written: Hunk, lines: string[]): Splice[][] {
  const { hunk, starts } = findHunk(file, written);
  if (starts.length > 0) return starts.slice(0, 2 * MOST_SPANS).map((start) => splicesAt(file, hunk, start));
  const old = withoutBlankEnds(oldLinesOf(hunk.lines));
  return likestSpans(file, old.length > 0 ? old : lines, everywhere(file), MOST_SPANS).map((span) => {
    // Line for line, the file keeps its own version of those that the edit does not change.
    const isLineForLine = span.to - span.from === oldLinesOf(hunk.lines).length;
    return isLineForLine ? splicesAt(file, hunk, span.from) : replacing(file, span, withoutBlankEnds(lines));
  });
}

/** Our own readings first. Then at the quoted lines, at the likest ones, and last at the end of the file. */
async function placesForCode(
  file: FileLines,
  written: string[],
  follows: string[],
  kind: FileKind,
): Promise<Splice[][]> {
  const lines = withoutBlankEnds(written);
  const spansOf = (some: string[]): Span[] =>
    (some.some(hasWords) ? findLines(file, some).starts : [])
      .slice(0, MOST_SPANS)
      .map((from) => ({ from, to: from + some.length }));
  // A block that only repeats the file is most likely there to be removed.
  const removals = spansOf(lines).map(({ from, to }) => [
    { from: from > 0 && isBlank(file.at(from - 1)) && isBlank(file.at(to)) ? from - 1 : from, to, lines: [] },
  ]);
  if (removals.length > 0) return removals;

  const outline = await Outline.of(file, kind.job);
  const gap = lines.length > 1 ? [''] : [];
  function after({ from, to }: Span): Splice[] {
    const start = file.lines.slice(from, to).findIndex(hasText) + from;
    const end = Math.max(to, outline.lastLineOf(start) + 1);
    return [
      insertion(end, [...(isBlank(file.at(end)) ? gap : []), ...asDeepAs(file, file.at(start), lines)]),
    ];
  }
  const own = await suggest(file, { lines, language: '', follows }, kind);
  const besideQuote = spansOf(withoutBlankEnds(follows)).flatMap((span) => [
    replacing(file, span, lines),
    after(span),
  ]);
  const besideLike = likestSpans(file, lines, everywhere(file), 2).flatMap((span) => [
    after(span),
    replacing(file, span, lines),
  ]);
  const atEnd = insertion(file.lines.length, [
    ...(file.lines.length > 0 ? gap : []),
    ...asDeepAs(file, '', lines),
  ]);
  const readings = isRefusal(own) ? (own.readings ?? []) : [own.splices];
  return [...readings, ...[...besideQuote, ...besideLike].slice(0, MOST_SPANS), [atEnd]];
}

function labelOf(splices: Splice[]): string {
  const [from = 0, to = 0] = [splices[0]?.from, splices.at(-1)?.to];
  const lines = to - from > 1 ? `lines ${from + 1}-${to}` : `line ${from + 1}`;
  if (splices.length > 1) return `Change ${lines}`;
  if (from === to) return from === 0 ? 'Add at the top' : `Add after line ${from}`;
  return `${splices[0]?.lines.length === 0 ? 'Remove' : 'Replace'} ${lines}`;
}

/** The likeliest first. */
export async function likeliestPlaces(code: LooseCode, project: Project): Promise<LikelyPlace[]> {
  const files = new OpenFiles(project);
  const candidates = eachOnce(code.files).slice(0, MOST_FILES);
  const ranked: { place: LikelyPlace; rank: number }[] = [];
  for (const file of candidates) {
    const open = await files.open(file);
    if (isRefusal(open)) continue;
    const readings = code.hunk
      ? placesForHunk(open.lines, code.hunk, code.lines)
      : await placesForCode(open.lines, code.lines, code.follows ?? [], kindOf(file, project));
    const seen = new Set([open.text]);
    for (const reading of readings) {
      const splices = splicesBetween(open.lines.lines, spliced(open.lines.lines, reading));
      const one = await placed(file, open, splices, project);
      if (isRefusal(one) || seen.has(one.after)) continue;
      seen.add(one.after);
      const { from = 0, to = 0 } = splices[0] ?? {};
      const detail =
        (from < to ? neighbourOf(open.lines.lines, from - 1, 1) : neighbourOf(open.lines.lines, from, -1)) ??
        '';
      ranked.push({ place: { ...one, label: labelOf(splices), detail: detail.trim() }, rank: seen.size });
    }
  }
  // Each file's best place comes before any file's second best.
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_PLACES)
    .map(({ place }) => place);
}
