// Chooses the word after a fence, without opening the file in the editor.

/** An entry of `contributes.languages` in an extension's manifest. */
export interface Language {
  id: string;
  extensions?: string[];
  filenames?: string[];
  /** A regular expression, such as one for a `#!` line. */
  firstLine?: string;
}

export type LanguageOf = (path: string, text: string) => string;

/** A remote extension host cannot see the grammars that run on the user's side, so the common ones are here. */
const COMMON_EXTENSIONS: Record<string, string[]> = {
  c: ['.c'],
  cpp: ['.cpp', '.cc', '.h', '.hpp'],
  csharp: ['.cs'],
  css: ['.css'],
  dart: ['.dart'],
  go: ['.go'],
  html: ['.html'],
  ini: ['.ini'],
  java: ['.java'],
  javascript: ['.js', '.mjs', '.cjs'],
  javascriptreact: ['.jsx'],
  json: ['.json'],
  less: ['.less'],
  lua: ['.lua'],
  markdown: ['.md'],
  php: ['.php'],
  python: ['.py'],
  r: ['.r'],
  ruby: ['.rb'],
  rust: ['.rs'],
  scss: ['.scss'],
  shellscript: ['.sh'],
  sql: ['.sql'],
  swift: ['.swift'],
  typescript: ['.ts', '.mts', '.cts'],
  typescriptreact: ['.tsx'],
  xml: ['.xml'],
  yaml: ['.yaml', '.yml'],
};

const FIRST_LINE_CHARS = 1000;

/** Language ids by how a path ends, in lower case: `.py`, or `/makefile` for a whole name. */
type Endings = Map<string, string>;

/** Any installed extension's manifest ends up here, however it is written. */
const lowerStrings = (value: unknown): string[] =>
  [value].flat().flatMap((entry) => (typeof entry === 'string' ? entry.toLowerCase() : []));

function endingsOfLanguages(languages: Language[]): Endings {
  const endings: Endings = new Map();
  for (const { id, filenames, extensions } of languages) {
    for (const name of lowerStrings(filenames)) endings.set(`/${name}`, id);
    for (const ending of lowerStrings(extensions)) endings.set(ending, id);
  }
  return endings;
}

/** Reads `Jenkinsfile` and `*.tpl`, with or without a leading `**` and slash. Other globs match no name. */
function endingsOfAssociations(associations: Record<string, unknown>): Endings {
  const endings: Endings = new Map();
  for (const [glob, id] of Object.entries(associations)) {
    const name = glob.toLowerCase().replace(/^\*\*\//, '');
    if (typeof id === 'string') endings.set(name.startsWith('*') ? name.slice(1) : `/${name}`, id);
  }
  return endings;
}

/** The longest ending wins: the whole name, then `.blade.php`, then `.php`. */
function lookUp(endings: Endings, name: string): string | undefined {
  if (endings.size === 0) return undefined;
  let id = endings.get(`/${name}`);
  for (let start = 0; !id && start < name.length; start++) id = endings.get(name.slice(start));
  return id;
}

function firstLinePatterns(languages: Language[]): { id: string; pattern: RegExp }[] {
  return languages.flatMap(({ id, firstLine }) => {
    try {
      return firstLine ? { id, pattern: new RegExp(firstLine) } : [];
    } catch {
      return [];
    }
  });
}

/** VS Code's own order: the user's `files.associations`, the file's name, its first line. Of equals, the last wins. */
export function languageTable(contributed: Language[], associations: Record<string, unknown>): LanguageOf {
  const common = Object.entries(COMMON_EXTENSIONS).map(([id, extensions]) => ({ id, extensions }));
  const associated = endingsOfAssociations(associations);
  const known = endingsOfLanguages([...common, ...contributed]);
  const firstLines = firstLinePatterns(contributed);
  return (path, text) => {
    const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
    const id = lookUp(associated, name) ?? lookUp(known, name);
    if (id) return id;
    const [firstLine = ''] = text.slice(0, FIRST_LINE_CHARS).split('\n', 1);
    return firstLines.findLast(({ pattern }) => pattern.test(firstLine))?.id ?? 'plaintext';
  };
}
