// Whether a word is a file's name, and whether a block's language fits that file.

/** Each row holds the extensions, and the words after a fence, that may stand for each other. */
const FAMILIES = [
  'js jsx mjs cjs ts tsx mts cts javascript typescript javascriptreact typescriptreact vue svelte astro',
  'html htm xml svg xsl xaml plist csproj props vue svelte astro jsx tsx php erb ejs hbs jinja j2 twig cshtml',
  'css scss sass less vue svelte astro',
  'json jsonc json5 jsonl ipynb js javascript',
  'sh bash zsh fish shell shellscript',
  'c h cc cpp cxx hpp hh c++ m mm cu ino objc',
  'ini cfg conf toml properties env dotenv service',
  'md mdx markdown',
  'py pyi pyx python python3 ipynb',
  'kt kts kotlin gradle groovy',
  'ps1 psm1 powershell',
  'bat cmd batch',
  'yml yaml',
  'rb rake gemspec ruby erb',
  'rs rust',
  'go golang mod',
  'cs csharp c# cshtml razor',
  'ex exs elixir',
  'tf tfvars hcl terraform',
  'pl pm perl',
  'hs haskell',
  'graphql gql',
  'proto protobuf',
  'tex latex bib',
  'mk make makefile',
  ...'java php swift scala dart lua r sql zig nim jl clj erl ml fs sol prisma cmake dockerfile'.split(' '),
  ...'rst adoc txt csv tsv lock nix vim el gd glsl wgsl diff patch pem key'.split(' '),
].map((row) => new Set(row.split(' ')));

const NAME_WITHOUT_EXTENSION =
  /^(?:(?:Docker|Container|Make|Gem|Rake|Proc|Just|Jenkins|Vagrant|Caddy|Brew|Pip)file(?:\.\w+)?|LICENSE|CODEOWNERS|README)$/;
/** `.gitignore`, `.env.local` and `.babelrc`, not `.length`. */
const DOT_FILE =
  /^\.(?:\w*(?:ignore|rc|config|attributes|keep|modules)|env|htaccess|[\w-]+-versions?)(?:\.[\w.]+)?$/;
const LIBRARY = /^(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|angular|ember|alpine)\.js$/i;

const SHELL = /^(?:sh|bash|zsh|fish|shell|shellscript|powershell|pwsh|ps1?|cmd|bat)$/;
const OUTPUT = /^(?:console|terminal|shell-?session|output|stdout|stderr|log|pycon|traceback|mermaid)$/;
const PLAIN = /^(?:|text|txt|plain|plaintext|none|code)$/;

const nameIn = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

const extensionOf = (path: string): string => /.\.([\w+]+)$/.exec(nameIn(path))?.[1]?.toLowerCase() ?? '';

const isKnown = (word: string): boolean => FAMILIES.some((family) => family.has(word));

export const isLanguage = (word: string): boolean =>
  isKnown(word) || SHELL.test(word) || OUTPUT.test(word) || PLAIN.test(word);

/** True of `cart.py`, `Makefile` and `conf/app.custom`; not of `os.path`, `Node.js`, `and/or` or `1.5`. */
export function looksLikeAFile(path: string): boolean {
  const name = nameIn(path);
  if (NAME_WITHOUT_EXTENSION.test(name) || DOT_FILE.test(name)) return true;
  if (name !== path) return /\.\p{L}\w*$/u.test(name);
  return isKnown(extensionOf(name)) && !(LIBRARY.test(name) && /^[A-Z]/.test(name));
}

export const isShell = (language: string): boolean => SHELL.test(language);
export const isOutput = (language: string): boolean => OUTPUT.test(language);
export const isPlain = (language: string): boolean => PLAIN.test(language);

/** `.gitignore` or `requirements.txt`, of which a reply often gives only the new entries. */
export const isListFile = (path: string): boolean =>
  /^(?:\.\w*ignore|\.gitattributes|(?:[\w-]+-)?(?:requirements|constraints)[\w-]*\.(?:txt|in)|CODEOWNERS)$/.test(
    nameIn(path),
  );

/** A text whose lines are sentences, in which `# ...` and `=======` are ordinary. */
export const isProseFile = (path: string): boolean =>
  /^(?:md|mdx|markdown|rst|adoc|txt)$/.test(extensionOf(path)) && !isListFile(path);

/** False for a block of `bash` or `json` under a sentence about `cart.py`. */
export function fitsLanguage(path: string, language: string): boolean {
  if (isOutput(language)) return false;
  const extension = extensionOf(path) || nameIn(path).toLowerCase();
  // JSON is often fenced as JavaScript, and never the other way round.
  if (language === 'json' && extension === 'js') return false;
  if (isPlain(language) || !isKnown(language) || !isKnown(extension)) return true;
  return FAMILIES.some((family) => family.has(language) && family.has(extension));
}
