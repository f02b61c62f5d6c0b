import { diffLines } from '../../text/line-diff';
import { inOrder, spliced, type Splice } from '../../text/lines';

export const splicesBetween = (before: string[], after: string[]): Splice[] =>
  diffLines(before, after).map(({ from, to, newFrom, newTo }) => ({
    from,
    to,
    lines: after.slice(newFrom, newTo),
  }));

const isSame = (a: Splice, b: Splice): boolean =>
  a.from === b.from && a.to === b.to && a.lines.join('\n') === b.lines.join('\n');

/** The splices in order, a repeated one once. Nothing when two others overlap, or one adds lines at the other's edge. */
export function combined(splices: Splice[]): Splice[] | undefined {
  const result: Splice[] = [];
  for (const splice of inOrder(splices)) {
    const last = result.at(-1);
    if (last && isSame(last, splice)) continue;
    const touches = last?.to === splice.from && (last.from === last.to || splice.from === splice.to);
    if (last && (splice.from < last.to || touches)) return undefined;
    result.push(splice);
  }
  return result;
}

/** Makes the change from `base` to `proposed` in `now`, which is `base` as it has been edited since. */
export function mergeChanges(base: string, proposed: string, now: string): string | undefined {
  const lines = base.split('\n');
  const splices = combined([proposed, now].flatMap((text) => splicesBetween(lines, text.split('\n'))));
  return splices && spliced(lines, splices).join('\n');
}
