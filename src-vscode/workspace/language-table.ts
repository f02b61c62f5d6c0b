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

/** Language ids by a file's whole name, and by how its name ends. Both are in lower case. */
interface Names {
  whole: Map<string, string>;
  endings: Map<string, string>;
}

/** Any installed extension's manifest ends up here, however it is written. */
const lowerStrings = (value: unknown): string[] =>
  [value].flat().flatMap((entry) => (typeof entry === 'string' ? entry.toLowerCase() : []));

function namesOfLanguages(languages: Language[]): Names {
  const names: Names = { whole: new Map(), endings: new Map() };
  for (const { id, filenames, extensions } of languages) {
    for (const name of lowerStrings(filenames)) names.whole.set(name, id);
    for (const ending of lowerStrings(extensions)) names.endings.set(ending, id);
  }
  return names;
}

/** Reads `Jenkinsfile` and `*.tpl`, with or without a leading `**` and slash. Other globs match no name. */
function namesOfAssociations(associations: Record<string, unknown>): Names {
  const names: Names = { whole: new Map(), endings: new Map() };
  for (const [glob, id] of Object.entries(associations)) {
    if (typeof id !== 'string') continue;
    const name = glob.toLowerCase().replace(/^\*\*\//, '');
    if (name.startsWith('*')) names.endings.set(name.slice(1), id);
    else names.whole.set(name, id);
  }
  return names;
}

/** The whole name wins, and then the longest ending: `.blade.php` over `.php`. */
function lookUp({ whole, endings }: Names, name: string): string | undefined {
  let id = whole.get(name);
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
  const associated = namesOfAssociations(associations);
  const known = namesOfLanguages([...common, ...contributed]);
  const firstLines = firstLinePatterns(contributed);
  return (path, text) => {
    const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
    const id = lookUp(associated, name) ?? lookUp(known, name);
    if (id) return id;
    const [firstLine = ''] = text.slice(0, FIRST_LINE_CHARS).split('\n', 1);
    return firstLines.findLast(({ pattern }) => pattern.test(firstLine))?.id ?? 'plaintext';
  };
}
