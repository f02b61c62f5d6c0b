// Small questions about lists, which placing an edit asks all the time.

/** The one value of a list. Nothing when it is empty or has several. */
export const theOnly = <Value>(values: Value[]): Value | undefined =>
  values.length === 1 ? values[0] : undefined;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, at) => from + at);

/** In a list whose later values all pass, the index of the first that does. Its length when none does. */
export function firstIndex<Value>(sorted: Value[], passes: (value: Value) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(sorted[middle] as Value)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The numbers from `least` through `most`, of a sorted list. */
export const within = (sorted: number[], least: number, most: number): number[] =>
  sorted.slice(
    firstIndex(sorted, (value) => value >= least),
    firstIndex(sorted, (value) => value > most),
  );

export function addTo<Value>(groups: Map<string, Value[]>, key: string, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** A sum over some lines that costs the same for a long span as for a short one. */
export class Sums {
  private readonly above = [0];

  constructor(values: number[] = []) {
    for (const value of values) this.add(value);
  }

  add(value: number): void {
    this.above.push((this.above.at(-1) ?? 0) + value);
  }

  between(from: number, to: number): number {
    return (this.above[to] ?? 0) - (this.above[from] ?? 0);
  }
}
