import { escapeRegExp } from '../../src-shared/text';

/** An entry of `contributes.languages` in an extension's manifest. */
export interface Language {
  id: string;
  extensions?: string[];
  filenames?: string[];
  filenamePatterns?: string[];
  firstLine?: string;
}

const GLOB_PARTS: Record<string, string> = {
  '**/': '(?:.*/)?',
  '**': '.*',
  '*': '[^/]*',
  '?': '[^/]',
  '{': '(?:',
  '}': ')',
  '[': '[',
  '[!': '[^',
  ']': ']',
};

function compile(source: string, flags?: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch {
    return /(?!)/;
  }
}

/** As in VS Code, a glob with a slash is matched against the whole path, and the longest, then last, glob wins. */
function globMatcher(
  globs: [glob: string, id: string][],
): (path: string, name: string) => string | undefined {
  const rules = globs
    .toReversed()
    .sort((a, b) => b[0].length - a[0].length)
    .map(([glob, id]) => {
      const source = glob
        .replace(/\*\*\/?|\[!|./g, (part) => GLOB_PARTS[part] ?? escapeRegExp(part))
        .replace(/(?<=\(\?:[^)]*),/g, '|');
      return { id, whole: glob.includes('/'), pattern: compile(`^(?:${source})$`, 'i') };
    });
  return (path, name) => rules.find(({ whole, pattern }) => pattern.test(whole ? path : name))?.id;
}

/** VS Code's own order: the user's associations, whole names, patterns, the longest extension, the first line. */
export function languageTable(
  languages: Language[],
  associations: Record<string, string>,
): (path: string, text: string) => string {
  const pairs = (key: 'extensions' | 'filenames' | 'filenamePatterns'): [string, string][] =>
    languages.flatMap((language) =>
      // Any installed extension's manifest ends up here, however it is written.
      [language[key]]
        .flat()
        .filter((value) => typeof value === 'string')
        .map((value): [string, string] => [value.toLowerCase(), language.id]),
    );
  const associated = globMatcher(Object.entries(associations).filter(([, id]) => typeof id === 'string'));
  const patterned = globMatcher(pairs('filenamePatterns'));
  const names = new Map(pairs('filenames'));
  const extensions = new Map(pairs('extensions'));
  const firstLines = languages.flatMap(({ id, firstLine }) =>
    firstLine ? [{ id, pattern: compile(firstLine) }] : [],
  );
  return (path, text) => {
    const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
    let id = associated(path, name) ?? names.get(name) ?? patterned(path, name);
    for (let at = 0; !id && at < name.length; at++) id = extensions.get(name.slice(at));
    if (id) return id;
    const [line = ''] = text.slice(0, 1000).split('\n', 1);
    return firstLines.findLast(({ pattern }) => pattern.test(line))?.id ?? 'plaintext';
  };
}

/** A remote extension host cannot see the grammars that run on the user's side, so the common ones are here. */
export const COMMON_LANGUAGES: Language[] = [
  ...'c cpp css dart go html ini java json less lua php r scss sql swift xml yaml'
    .split(' ')
    .map((id) => [id, id]),
  ...['typescript ts mts cts', 'typescriptreact tsx', 'javascript js mjs cjs', 'javascriptreact jsx'].map(
    (row) => row.split(' '),
  ),
  ...[
    'python py',
    'rust rs',
    'ruby rb',
    'csharp cs',
    'cpp h hpp cc',
    'markdown md',
    'yaml yml',
    'shellscript sh',
  ].map((row) => row.split(' ')),
].map(([id = '', ...extensions]) => ({ id, extensions: extensions.map((extension) => `.${extension}`) }));
