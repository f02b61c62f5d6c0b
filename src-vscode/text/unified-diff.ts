// Writes the changes between two texts in the form that `git apply` reads.
import type { InSteps } from '../pace';
import type { Change } from './line-diff';

const CONTEXT_LINES = 3;
const LINES_BETWEEN_PAUSES = 4096;

/** Each keeps its line end, so a last line that gains or loses one counts as changed. */
export function* linesOf(text: string): InSteps<string[]> {
  const lines: string[] = [];
  let start = 0;
  while (start < text.length) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
    if (lines.length % LINES_BETWEEN_PAUSES === 0) yield;
  }
  return lines;
}

export const quotedPath = (path: string): string => (/[\p{Cc}"\\]/u.test(path) ? JSON.stringify(path) : path);

/** The lines before the first hunk. */
export function patchHead(oldPath: string, path: string, hasHunks: boolean): string {
  const oldName = quotedPath(`a/${oldPath}`);
  const newName = quotedPath(`b/${path}`);
  const names = hasHunks ? `--- ${oldName}\n+++ ${newName}\n` : '';
  if (oldPath === path) return names;
  return `diff --git ${oldName} ${newName}\nrename from ${quotedPath(oldPath)}\nrename to ${quotedPath(path)}\n${names}`;
}

/** Changes that are close enough to share their context, and all the lines that they show. */
export interface Hunk extends Change {
  changes: Change[];
}

/** No line is shown from outside `bounds`, which holds all of `changes`. */
export function hunksOf(changes: Change[], bounds: Change): Hunk[] {
  const hunks: Hunk[] = [];
  for (const change of changes) {
    const above = Math.min(CONTEXT_LINES, change.from - bounds.from);
    const below = Math.min(CONTEXT_LINES, bounds.to - change.to);
    const end = { to: change.to + below, newTo: change.newTo + below };
    const last = hunks.at(-1);
    if (last && change.from - above <= last.to) Object.assign(last, end).changes.push(change);
    else
      hunks.push({ from: change.from - above, newFrom: change.newFrom - above, ...end, changes: [change] });
  }
  return hunks;
}

/** `5,2` for lines 5 and 6. An empty range is named by the line before it. */
const rangeOf = (from: number, to: number): string => `${to > from ? from + 1 : from},${to - from}`;

export function* formatHunks(hunks: Hunk[], before: string[], after: string[]): InSteps<string> {
  let text = '';
  function* write(sign: string, lines: string[], from: number, to: number): InSteps<void> {
    for (let at = from; at < to; at += LINES_BETWEEN_PAUSES) {
      text += sign + lines.slice(at, Math.min(at + LINES_BETWEEN_PAUSES, to)).join(sign);
      yield;
    }
    if (to > from && !lines[to - 1]?.endsWith('\n')) text += '\n\\ No newline at end of file\n';
  }
  for (const hunk of hunks) {
    text += `@@ -${rangeOf(hunk.from, hunk.to)} +${rangeOf(hunk.newFrom, hunk.newTo)} @@\n`;
    let shownTo = hunk.from;
    for (const { from, to, newFrom, newTo } of hunk.changes) {
      yield* write(' ', before, shownTo, from);
      yield* write('-', before, from, to);
      yield* write('+', after, newFrom, newTo);
      shownTo = to;
    }
    yield* write(' ', before, shownTo, hunk.to);
  }
  return text;
}

/**
 * The changes to the lines `from` up to `to`, and where those lines are now. Of a change that runs over an edge,
 * as many new lines fall outside as old ones did, so no more of the file is shown than took the place of these.
 */
export function withinLines(all: Change[], from: number, to: number): { changes: Change[]; bounds: Change } {
  const changes: Change[] = [];
  let newFrom = from;
  for (const change of all) {
    // Lines that were all deleted may come back where they were.
    const refills = from === to && change.from === from && change.to === to;
    if (change.to <= from && !refills) {
      newFrom = from + change.newTo - change.to;
    } else if (change.from < to || refills) {
      const linesAbove = Math.max(from - change.from, 0);
      const start = Math.min(change.newFrom + linesAbove, change.newTo);
      const inside = { from: change.from + linesAbove, to: Math.min(change.to, to) };
      const end = change.to > to ? Math.min(start + inside.to - inside.from, change.newTo) : change.newTo;
      if (linesAbove > 0) newFrom = start;
      changes.push({ ...inside, newFrom: start, newTo: end });
    }
  }
  const growth = changes.reduce((sum, one) => sum + one.newTo - one.newFrom - (one.to - one.from), 0);
  return { changes, bounds: { from, to, newFrom, newTo: newFrom + to - from + growth } };
}
