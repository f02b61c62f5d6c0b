/** One line of the table. A row without `met` has no target. */
export interface Row {
  work: string;
  ours: string;
  peer?: string;
  ratio?: string;
  target?: string;
  met?: boolean;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const ms = (value) => `${value.toFixed(value < 1 ? 2 : value < 20 ? 1 : 0)} ms`;
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
export const kilobytes = (bytes) => `${(bytes / 1e3).toFixed(1)} KB`;
export const number = (value) => value.toLocaleString('en-US');

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of what each measurement gives. They take turns, so that a busy moment falls on all alike. */
export async function inTurns(rounds, ...measurements) {
  const results = measurements.map(() => []);
  while (rounds-- > 0) {
    for (const [index, measure] of measurements.entries()) results[index].push(await measure());
  }
  return results.map(median);
}

export const under = (work, value, limit, unit): Row => ({
  work,
  ours: unit(value),
  target: `under ${unit(limit).replace(/\.0+ /, ' ')}`,
  met: value < limit,
});

export const atMost = (work, ours, [name, theirs], times, unit = ms): Row => ({
  work,
  ours: unit(ours),
  peer: `${name} ${unit(theirs)}`,
  ratio: `${(ours / theirs).toFixed(2)}×`,
  target: `at most ${times}×`,
  met: ours <= times * theirs,
});

export const faster = (work, ours, [name, theirs], times): Row => ({
  work,
  ours: ms(ours),
  peer: `${name} ${ms(theirs)}`,
  ratio: `${(theirs / ours).toFixed(1)}× faster`,
  target: `${times}× faster`,
  met: ours * times <= theirs,
});

export const none = (work, count): Row => ({ work, ours: String(count), target: 'none', met: count === 0 });

/** As Markdown, so that it can go into the docs as it is. */
export function table(rows: Row[]) {
  const lines = [
    ['Work', 'Ours', 'Beside', 'Ratio', 'Target', 'Result'],
    ...rows.map(({ work, ours, peer = '', ratio = '', target = '', met }) => {
      return [work, ours, peer, ratio, target, met === undefined ? '' : met ? 'met' : 'not met'];
    }),
  ];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  return lines
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
