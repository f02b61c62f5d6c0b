import { shorten } from './wording';

const MAX_CHARS = 200;

/** Inline code, between more backticks than any run inside it. */
export function code(text: string): string {
  const line = shorten(text, MAX_CHARS);
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longest + 1);
  return longest > 0 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}
