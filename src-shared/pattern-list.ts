// Tells patterns from names. It is apart from patterns.ts so that the page loads no matcher.

/** `{ts,tsx}` with no braces inside it. `{{name}}` is a name, as is the `[id]` of `app/[id]/page.tsx`. */
export const CHOICES = /\{([^{},]*,[^{}]*)\}/;

export const hasWildcard = (text: string): boolean => /[*?]/.test(text) || CHOICES.test(text);

/** `*.py,!tests` and `src/,!tests`, but not `a,b.txt`. */
export const isPatternList = (text: string): boolean => hasWildcard(text) || /,!|\/,/.test(text);

/** Commas separate patterns, except inside braces. */
export function splitPatterns(list: string): string[] {
  const patterns = [''];
  let depth = 0;
  for (const char of list) {
    if (char === '{') depth++;
    if (char === '}') depth = Math.max(depth - 1, 0);
    if (char === ',' && depth === 0) patterns.push('');
    else patterns[patterns.length - 1] += char;
  }
  return patterns.map((pattern) => pattern.trim()).filter((pattern) => pattern !== '' && pattern !== '!');
}
