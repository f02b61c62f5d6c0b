/** A string, a comment or a brace. Strings are matched so that `"src/**"` and `"http://a"` start no comment. */
const TOKEN = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\/|[{}]/g;

/** Whether the object that `key` has in a settings file holds a comment. */
export function hasCommentIn(settings: string, key: string): boolean {
  let previous = '';
  let depth = 0;
  for (const [token] of settings.matchAll(TOKEN)) {
    if (token.startsWith('/')) {
      if (depth > 0) return true;
      continue;
    }
    if (token === '{' && (depth > 0 || previous === `"${key}"`)) depth++;
    if (token === '}' && depth > 0) depth--;
    previous = token;
  }
  return false;
}
