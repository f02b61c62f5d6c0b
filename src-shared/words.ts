export const count = (n: number, noun: string): string =>
  `${n.toLocaleString('en-US')} ${noun}${n === 1 ? '' : 's'}`;

/** Two significant digits, since more would pass an estimate off as a count. */
export function roughly(tokens: number): string {
  const rounded = Number(tokens.toPrecision(2));
  if (rounded >= 1e6) return `~${rounded / 1e6}M`;
  return rounded >= 1e3 ? `~${rounded / 1e3}k` : `~${Math.round(rounded)}`;
}

export function sizeOf(bytes: number): string {
  if (bytes >= 2 ** 20) return `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
  return bytes >= 1024 ? `${Math.round(bytes / 1024)} KB` : count(bytes, 'byte');
}
