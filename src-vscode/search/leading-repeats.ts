// `.*TODO` matches the same lines as `TODO`, and takes the square of a line's length to fail.

/** An escape, a class in brackets, or one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]|./gs;

/** `a|b(c|d)` gives `a` and `b(c|d)`. */
function alternativesOf(pattern: string): string[] {
  const alternatives = [''];
  let depth = 0;
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === '(') depth++;
    if (token === ')') depth--;
    if (token === '|' && depth === 0) alternatives.push('');
    else alternatives[alternatives.length - 1] += token;
  }
  return alternatives;
}

/** `.*`, `.+?` or `(.*)`, with more to follow that is no repeat of it. */
const LEADING_REPEAT = /^(?:\.([*+])\??|\((?:\?:)?\.([*+])\??\))(?=[^*+?{])/;

function withoutLeadingRepeat(alternative: string): string {
  const [repeat, bare, grouped] = LEADING_REPEAT.exec(alternative) ?? [];
  if (!repeat) return alternative;
  const rest = withoutLeadingRepeat(alternative.slice(repeat.length));
  return (bare ?? grouped) === '+' ? `.${rest}` : rest;
}

/** A pattern that matches the same lines. One that refers back to a group stays as it is. */
export const withoutLeadingRepeats = (pattern: string): string =>
  /\\[1-9]/.test(pattern) ? pattern : alternativesOf(pattern).map(withoutLeadingRepeat).join('|');
