// File names as a reply writes them: whether a word is one, whether a block's language fits that file, and how to
// find one in a heading, a comment, a sentence or a fence's first line. It goes by where a path stands, and by no other word.
import { isPlain } from '../../../src-shared/requests';
import { hasText } from '../../text/lines';
import type { Naming } from './edit-forms';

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
  'ps1 psm1 powershell pwsh',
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

/** Commands as they were typed, with what they printed. */
export const isOutput = (language: string): boolean =>
  /^(?:console|terminal|shell-?session|output|stdout|stderr|log|pycon|traceback|mermaid)$/.test(language);

/** A reply may write a path with either kind of slash. */
export const lastNameOf = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);

const extensionOf = (path: string): string => /.\.([\w+]+)$/.exec(lastNameOf(path))?.[1]?.toLowerCase() ?? '';

const isKnown = (word: string): boolean => FAMILIES.some((family) => family.has(word));

const isLanguage = (word: string): boolean => isKnown(word) || isOutput(word) || isPlain(word);

/** True of `cart.py`, `Makefile` and `conf/app.custom`; not of `os.path`, `Node.js`, `and/or` or `1.5`. */
export function looksLikeAFile(path: string): boolean {
  const name = lastNameOf(path);
  if (NAME_WITHOUT_EXTENSION.test(name) || DOT_FILE.test(name)) return true;
  if (name !== path) return /\.[a-z]\w*$/i.test(name);
  return isKnown(extensionOf(name)) && !(LIBRARY.test(name) && /^[A-Z]/.test(name));
}

/** `.gitignore` or `requirements.txt`, of which a reply often gives only the new entries. */
export const isListFile = (path: string): boolean =>
  /^(?:\.\w*ignore|\.gitattributes|(?:[\w-]+-)?(?:requirements|constraints)[\w-]*\.(?:txt|in)|CODEOWNERS)$/.test(
    lastNameOf(path),
  );

/** A text whose lines are sentences, in which `# ...` and `=======` are ordinary. */
export const isProseFile = (path: string): boolean =>
  /^(?:md|mdx|markdown|rst|adoc|txt)$/.test(extensionOf(path)) && !isListFile(path);

/** False for a block of `bash` or `json` under a sentence about `cart.py`. */
export function fitsLanguage(path: string, language: string): boolean {
  const extension = extensionOf(path) || lastNameOf(path).toLowerCase();
  // JSON is often fenced as JavaScript, and never the other way round.
  if (language === 'json' && extension === 'js') return false;
  if (isPlain(language) || !isKnown(language) || !isKnown(extension)) return true;
  return FAMILIES.some((family) => family.has(language) && family.has(extension));
}

const MAX_LINE_CHARS = 600;
/** What no path in a reply holds. Brackets and parentheses stay, for `app/(shop)/[id]/page.tsx`. */
const NOT_IN_A_PATH = /[`"<>|*?=;{}\t]|:\/\/|\(\)|, |: /;
const SIGN_OF_A_PATH = /[./\\]|[Ff]ile|[Pp]ath|[A-Z]{4}/;
/** `File:`, `Archivo:` or `新建文件：`. `C:` starts a path. */
const WORDS_AND_COLON = /^\p{L}[\p{L}\d ]{1,30}(?::\s+|:(?=`)|：\s*)/u;
/** After these words anything is a path, even `bin/run`. */
const FILE_LABEL = /^(?:\w+ )?(?:file\s?(?:name|path)?|path)\s*:/i;
/** What may be a word before a path, and no part of it: `Update ` in `Update src/a.ts`, `修改` in `修改src/a.ts`. */
const FIRST_WORD = /^(?:[^/\\ ]+ (?=[^ ]+$)|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+(?=\w))/u;
/** The `(updated)` of `cart.py (updated)`, and the `:10-20` of `cart.py:10-20`. */
const AFTER_PATH = /(?:\s+\([^()]*\)|:\d+(?:-\d+)?)$/;
const COMMENT = /^(?:\/\/+|#+|--(?!-)|;+|%|\/\*+|<!--|\{\/\*|REM\b|')\s*(.*?)\s*(?:\*\/\}?|-->)?$/;

const mayBePath = (text: string): boolean =>
  /[\p{L}\d]/u.test(text) && !NOT_IN_A_PATH.test(text) && !/[/\\.]$/.test(text);

/** Markdown writes `__init__.py` as `\_\_init\_\_.py`. A path from Windows has backslashes before letters too. */
const unescaped = (text: string): string =>
  /\\[\p{L}\d]/u.test(text) ? text : text.replace(/\\([_[\]()])/g, '$1');

/** A line without its marks of a heading, a list, emphasis and links, and without a leading emoji. */
export function withoutMarkup(line: string): string {
  return line
    .trim()
    .replace(/^(?:#{1,6}\s+|>\s*|[-*+]\s+)+/, '')
    .replaceAll('**', '')
    .replace(/^\*(.+)\*(:?)$/, '$1$2')
    .replace(/^(?:(?:Step )?\d{1,3}[.):]\s+|[\p{Extended_Pictographic}\uFE0F]+\s*)+/u, '')
    .replace(/\[([^[\]]+)\]\([^()\s]+\)(?![/\\])/g, '$1');
}

/** `Monthly Reports/by region.sql` may be a path, and `Changes to src/a.sql` and `Update a.sql` are sentences. */
function isPathWithSpaces(text: string): boolean {
  const [firstStep = ''] = text.split(/[/\\]/);
  return firstStep !== text && firstStep.split(' ').length <= 2 && !/\.\w+\s/.test(text);
}

/**
 * The path of a line that holds nothing else, such as `### 1. **src/a.ts** (new)` or `File: /srv/a b.py`. With no
 * quotes, `My docs/a.md` cannot be told from `Update docs/a.md`, so it gives both that and `docs/a.md`.
 */
function labelsIn(line: string): string[] {
  if (line.length > MAX_LINE_CHARS || !SIGN_OF_A_PATH.test(line)) return [];
  const plain = withoutMarkup(line).replace(/\s*[:：]$/, '');
  const rest = plain.replace(FILE_LABEL, '').trim().replace(WORDS_AND_COLON, '').replace(AFTER_PATH, '');
  const quoted = /^(?:`([^`]+)`|"([^"]+)")$/.exec(rest);
  const path = unescaped(quoted?.[1] ?? quoted?.[2] ?? rest).replace(AFTER_PATH, '');
  if (!mayBePath(path)) return [];
  if (FILE_LABEL.test(plain)) return [path];
  const isPath = path.includes(' ')
    ? (quoted || isPathWithSpaces(path)) && looksLikeAFile(path)
    : looksLikeAFile(path) || (/^[!-~]*[/\\][!-~]*$/.test(path) && !WORDS_AND_COLON.test(plain));
  return isPath ? [...new Set([path, quoted ? path : path.replace(FIRST_WORD, '')])] : [];
}

export const labelIn = (line: string): string | undefined => labelsIn(line)[0];

/** As `labelsIn`, for a comment such as `// src/a.ts` or `<!-- File: index.html -->`. */
export function labelsInComment(line: string): string[] {
  if (line.length > MAX_LINE_CHARS || line.startsWith('#!')) return [];
  const text = COMMENT.exec(line.trim())?.[1] ?? (FILE_LABEL.test(line) ? line : '');
  // `#include <a.h>` and `# frozen/thawed` name no file.
  return labelsIn(text).filter((path) => looksLikeAFile(path) || FILE_LABEL.test(text));
}

export const pathInComment = (line: string): string | undefined => labelsInComment(line)[0];

/** The words of a sentence that may be paths. In backticks a path may hold spaces, or have an unusual ending. */
export function pathsInSentence(sentence: string): string[] {
  const pieces = withoutMarkup(sentence.slice(-MAX_LINE_CHARS)).split('`');
  const paths = pieces.flatMap((piece, at) => {
    if (at % 2 === 1) {
      const whole = piece.replace(AFTER_PATH, '');
      const isPath = whole.includes(' ') ? /^[A-Z]|^\S+ [^ /]+\//.test(whole) : /[./\\]|file$/.test(whole);
      return isPath ? [whole] : [];
    }
    // Chinese, Japanese and Korean put their words right against a path.
    return piece
      .split(/[\s，。：、（）]+/)
      .map((word) => word.replace(FIRST_WORD, '').replace(/(?<=\.\w{1,12})\P{ASCII}[^/]*$/u, ''))
      .map((word) => word.replace(/^[("'“‘@]+|(?:[)"'”’.,:;!?]|['’]s){1,9}$/g, ''))
      .map((word) => unescaped(word).replace(AFTER_PATH, ''))
      .filter(looksLikeAFile);
  });
  return [...new Set(paths.filter(mayBePath))];
}

/** What follows an opening fence: `python`, `ts src/a.ts`, `ts:src/a.ts`, `ts title="a.ts"`, `12:15:src/a.ts`. */
export function readInfo(info: string): { language: string; path?: string } {
  const text = info.trim().slice(0, MAX_LINE_CHARS);
  const [, word = '', rest = ''] = /^([\w+#-]*)(?:[\s:]+|(?=\{)|$)(.*)$/.exec(text) ?? [];
  const isPathAlone = !word || /^[a-z]:[\\/]/i.test(text) || /^[A-Z]\w+file$/.test(text);
  if (isPathAlone) return { language: '', path: labelIn(text) };
  const language = word.toLowerCase();
  const named =
    /\b(?:title|file(?:name|path)?|path|name)=(?:"([^"]+)"|'([^']+)'|(.+?)(?= \w+=|\s*[{}]|$))/.exec(rest);
  if (named) return { language, path: named[1] ?? named[2] ?? named[3] };
  const words = rest.replace(/^\d+:/, '').split(' ');
  // A page may show a second name for the language, or a button's word, beside the path.
  const path = labelIn(words.filter((other) => !isLanguage(other.toLowerCase())).join(' '));
  return { language, path: path ?? words.find((other) => looksLikeAFile(other) && mayBePath(other)) };
}

const MAX_LINES_ABOVE = 30;
const MAX_EARLIER_PATHS = 8;

const isHeading = (line: string): boolean => /^(?:#{1,6} |(?:\d+\. )?\*\*[^*]+\*\*:?$)/.test(line);

/**
 * The paths in the nearest line above a block that has any. A label also counts where sentences come between, unless
 * those name other files.
 */
function namingAbove(prose: string[]): Naming {
  let mentioned: string[] = [];
  let isNear = true;
  const nearest = prose.filter(hasText).slice(-MAX_LINES_ABOVE).reverse();
  for (const [distance, line] of nearest.entries()) {
    const labels = labelsIn(line);
    const isListed = /^\s*[-*+] /.test(line) && distance > 0;
    if (labels.length > 0 && !isListed) {
      const isContradicted =
        mentioned.some(looksLikeAFile) && !mentioned.some((path) => labels[0]?.endsWith(path));
      return isContradicted
        ? { paths: [...mentioned, ...labels], namedBy: 'sentence' }
        : { paths: labels, namedBy: 'label' };
    }
    if (!mentioned.some(looksLikeAFile)) {
      mentioned = [...mentioned, ...pathsInSentence(line)];
      isNear = distance === 0 || isHeading(line);
    }
    if (isHeading(line)) break;
  }
  return { paths: mentioned, namedBy: isNear ? 'sentence' : 'earlier' };
}

/** Goes through a reply's prose in order, since a heading or an earlier edit may name the file of later blocks. */
export class Namer {
  /** The paths of the last edit under the same heading. */
  private earlier: string[] = [];
  /** The headings that the next block stands under, outermost first. */
  private headings: { level: number; paths: string[] }[] = [];

  namingBelow(prose: string[]): Naming {
    for (const line of prose) {
      const level = /^#{1,6}(?= )/.exec(line)?.[0].length;
      if (level === undefined) continue;
      const outer = this.headings.filter((heading) => heading.level < level);
      this.headings = [...outer, { level, paths: pathsInSentence(line).filter(looksLikeAFile) }];
      this.earlier = [];
    }
    const named = namingAbove(prose);
    if (named.namedBy === 'label' || named.paths.some(looksLikeAFile)) return named;
    const headed = this.headings.findLast(({ paths }) => paths.length > 0);
    if (headed && this.earlier.length === 0) return { paths: headed.paths, namedBy: 'sentence' };
    return { paths: [...named.paths, ...this.earlier], namedBy: 'earlier' };
  }

  remember(paths: string[]): void {
    this.earlier = paths.filter(looksLikeAFile).slice(0, MAX_EARLIER_PATHS);
  }
}
