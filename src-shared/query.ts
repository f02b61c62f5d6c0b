// The forms of a query, which is the text after the `@`.

export type Query =
  // src/cart
  | { form: 'path'; path: string }
  // cart.py:10-20
  | { form: 'lines'; path: string; startLine: number; endLine: number }
  // cart.py#total
  | { form: 'outline'; path: string; name: string }
  // #total
  | { form: 'symbol'; name: string }
  // text:some words, re:some.*pattern
  | { form: 'text' | 're'; pattern: string }
  // src/**/*.py,!tests
  | { form: 'patterns'; patterns: string }
  // diff:main, find:some words, refs:total
  | { form: NamedForm; words: string };

export const FIND = 'find:';
export const MAX_QUESTION_CHARS = 8192;
/** How many files `@find:` lists. */
export const MAX_FOUND_FILES = 10;

const NAMED_FORMS = ['diff', 'commit', 'set', 'find', 'tree', 'refs', 'imports', 'related'] as const;
type NamedForm = (typeof NAMED_FORMS)[number];

export const namedFormOf = (query: string): NamedForm | undefined =>
  NAMED_FORMS.find((form) => query.startsWith(`${form}:`));

/** Such a query is any text, spaces included. */
export const searchesContents = (query: string): boolean => /^(text|re|commit|find):/.test(query);

/** True for `text:a`, `set:`, `#total`, `*.py` and `a.py:10`, and false for what may be prose: `ann?`, `12:30`. */
export const hasQuerySyntax = (query: string): boolean =>
  searchesContents(query) || namedFormOf(query) !== undefined || /^#|\*|\.\w+(:\d|#)/.test(query);

/** `{ts,tsx}` with no braces inside it. `{{name}}` is a name, as is the `[id]` of `app/[id]/page.tsx`. */
export const CHOICES = /\{([^{},]*,[^{}]*)\}/;

export const hasWildcard = (text: string): boolean => /[*?]/.test(text) || CHOICES.test(text);

/** `*.py,!tests` and `src/,!tests`, but not `a,b.txt`. */
export const isPatternList = (text: string): boolean => hasWildcard(text) || /,!|\/,/.test(text);

/** `.\src\cart.py` gives `src/cart.py`. */
const cleanPath = (path: string): string => path.replaceAll('\\', '/').replace(/^(\.\/)+/, '');

/**
 * A file and its lines, whole or half typed: `a.py:10-20`, `a.py:10-` and `a.py:`. The column of a compiler's
 * `a.py:10:5` is passed over. It does not match `C:\a.py`.
 */
const FILE_AND_LINES = /^(.+?):(\d{0,9})(?:-(\d{0,9})|:\d*)?$/s;

/** `20-10` means the same as `10-20`, and line 0 means line 1. */
export function lineRange(first: string, last: string): { startLine: number; endLine: number } {
  const lines = [first, last].map((line) => Math.max(1, Number(line)));
  return { startLine: Math.min(...lines), endLine: Math.max(...lines) };
}

/**
 * Reads the text after the `@`. A half-typed form means the nearest whole one, so that the list does not empty
 * between two keys: `a.py:` is still the path `a.py`.
 */
export function parseQuery(query: string): Query {
  if (query.startsWith('text:')) return { form: 'text', pattern: query.slice('text:'.length) };
  if (query.startsWith('re:')) return { form: 're', pattern: query.slice('re:'.length) };
  const form = namedFormOf(query);
  if (form) return { form, words: query.slice(`${form}:`.length) };
  if (isPatternList(query)) return { form: 'patterns', patterns: query };
  if (query.startsWith('#')) return { form: 'symbol', name: query.slice(1) };
  const [, file, first, last] = FILE_AND_LINES.exec(query) ?? [];
  if (file && first) return { form: 'lines', path: cleanPath(file), ...lineRange(first, last || first) };
  const hash = query.lastIndexOf('#');
  // In `c#/main.cs` the # belongs to a folder's name.
  const namesSymbol = hash > 0 && !/[/\\]/.test(query.slice(hash));
  if (namesSymbol) {
    return { form: 'outline', path: cleanPath(query.slice(0, hash)), name: query.slice(hash + 1) };
  }
  return { form: 'path', path: cleanPath(file ?? query) };
}
