// What the finders share: helpers for patterns, the syntax that a file's name implies, and the reading of a literal
// at an offset, which may be a string in any kind of quotes, a bare value or an indented block.
import { endOfLine } from '../../src-shared/text';
import type { Secret } from './secret';

export const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'));

/** `a|b|c` for `a b c`, so that a long list can run over several lines. */
export const wordsOf = (list: string): string => list.split(/\s+/).join('|');

/** Some characters near which a secret may stand, such as `ghp_` or `://`, and the way to look there. */
export interface Cue {
  /** At least three characters. */
  text: string;
  /** Then they are compared only loosely, and `find` checks the text itself. */
  ignoresCase?: boolean;
  /** Adds to `found`. It may return the offset before which no other cue need be tried. */
  find: (text: string, at: number, found: Secret[], file: () => FileKind) => number | void;
}

/** Tries a pattern that has the flag `y` at one offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export type Offsets = [start: number, end: number];

/** The last group that matched, of a pattern with the flags `d` and `y`. */
export function spanAt(pattern: RegExp, text: string, at: number): Offsets | undefined {
  return matchAt(pattern, text, at)?.indices?.findLast(Boolean);
}

/** What a file's name says about the values in it. */
export interface FileKind {
  /**
   * `password: tulip` holds a password in `config`, such as YAML, and names a variable in `source`. In `data`, such
   * as JSON, only quoted text is a value, and in `shell` only `=` gives one.
   * Of `unknown` text, such as a terminal's, none of this can be told.
   */
  syntax: 'config' | 'shell' | 'data' | 'source' | 'unknown';
  /** In tests and translations, plain words beside a secret's name are made up or are wording. */
  holdsSampleWords: boolean;
}

const extensions = (list: string): RegExp => new RegExp(`\\.(?:${wordsOf(list)})$`, 'i');

const CONFIG = extensions(
  `ya?ml properties ini cfg conf cnf config env service timer container desktop npmrc sls ovpn dsn cf htaccess`,
);
const SHELL = extensions('sh bash zsh fish bat cmd mk dockerfile');
const SHELL_NAME = /^(?:Dockerfile|Containerfile|Makefile|Procfile)\b|^\.(?:bash|zsh)rc$/;
/** `.env.example` and `.msmtprc`. */
const CONFIG_NAME = /^\.env\b|^\.?\w+rc$|^config$/;
const DATA = extensions(
  'json[c5l]? toml xml plist tf tfvars hcl nomad bicep jsonnet cue nix [cfv][sb]proj props gradle sql',
);
const SOURCE = extensions(
  `[cm]?[jt]sx? vue svelte astro html? s?css less py[iw]? ipynb rb rake php pl pm lua r jl java kts? scala groovy clj
  go rs swift dart zig c cc cpp cxx h hh hpp mm? cs fs vb exs? erl hs ml elm psm?1 proto graphql prisma sol map snap`,
);
/** Real extensions of no known syntax: `app.config.md` is no backup of `app.config`, nor `id_rsa.pub` of a key. */
const OTHER = extensions('mdx? rst adoc log patch diff pub');
const LONGEST_PATH = 4096;
const LAST_ENDING = /[^\p{L}\p{N}][\p{L}\p{N}]*$/u;

/**
 * A name, and what it may be a backup or a template of: `a.conf.old~`, `a.conf.old` and `a.conf`. People and tools
 * add endings of every kind, so any ending is dropped that is no known extension.
 */
export function namesBehind(name: string): string[] {
  const hasExtension = [SOURCE, DATA, CONFIG, SHELL, OTHER].some((known) => known.test(name));
  const endingAt = hasExtension || name.length > LONGEST_PATH ? -1 : name.search(LAST_ENDING);
  return endingAt > 0 ? [name, ...namesBehind(name.slice(0, endingAt))] : [name];
}

const TEST = /(?:^|[/_.-])(?:tests?|specs?|testing|fixtures?|mocks?|examples?)(?:[/_.-]|$)|[a-z]Tests?[./]/;
const TRANSLATION = new RegExp(
  [
    String.raw`(?:^|/)(?:_?locales?|i18n|l10n|lang|languages?|translations?)[/.]`,
    String.raw`(?:^|/)(?:messages|strings|labels)(?:[_.-][\w-]+)?\.(?:properties|xml|json)$`,
    String.raw`(?:^|[/._])(?:en|de|fr|es|pt|nl|pl|ru|ja|ko|zh|sv|tr|uk|cs)(?:[_-][a-z]{2,4})?\.(?:json|ya?ml|properties|[jt]s)$`,
    String.raw`\.(?:pot?|resx|arb|strings|xliff?|xlf|ftl)$`,
  ].join('|'),
  'i',
);

function syntaxOf(name: string): FileKind['syntax'] {
  if (SOURCE.test(name)) return 'source';
  if (DATA.test(name)) return 'data';
  if (SHELL.test(name) || SHELL_NAME.test(name)) return 'shell';
  return CONFIG.test(name) || CONFIG_NAME.test(name) ? 'config' : 'unknown';
}

/** `path` has forward slashes. Text from no file has none. */
export function fileKindOf(path = ''): FileKind {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const syntax =
    namesBehind(name)
      .map(syntaxOf)
      .findLast((one) => one !== 'unknown') ?? 'unknown';
  const isSampleCode = syntax === 'source' && TEST.test(path);
  return { syntax, holdsSampleWords: isSampleCode || TRANSLATION.test(path) };
}

/**
 * What may stand before a string that is a value: `String::from(`, `SecretStr(`, `Field(default=`, and YAML's
 * `&anchor `.
 */
const WRAPPER = String.raw`(?:(?:new )?[\w:.[\]]{0,30}(?:from|Some|Secret\w{0,9}|byte|[sS]tring|of)\(|Field\((?:default=)?|(?:&\w{1,40}|!!str|!unsafe) )?`;
/** As in `b"…"`, `u8"…"` and `@"…"`. */
const PREFIX = '(?:[bfruBRLNE@$]{1,2}|u8)?';
const STRINGS = [
  String.raw`"""\n?([^"\n]{1,1024})\n?"""`,
  String.raw`'''\n?([^'\n]{1,1024})\n?'''`,
  // A here document of one line.
  String.raw`<<[-~]?[A-Z]{2,20}\n[ \t]{0,80}(\S{1,1024})\n[ \t]{0,80}[A-Z]{2,20}\b`,
  String.raw`"((?:[^"\\\n]|\\.|""){1,1024})"`,
  String.raw`'((?:[^'\\\n]|\\.|''){1,1024})'`,
  String.raw`'([^'\n]{1,1024})'`,
  String.raw`\x60([^\x60\n]{1,1024})\x60`,
  // Inside another string.
  String.raw`\\"([^"\\\n]{1,1024})\\"`,
  String.raw`&quot;([^&\n]{1,1024})&quot;`,
];
const QUOTED = new RegExp(`${WRAPPER}${PREFIX}(?:${STRINGS.join('|')})`, 'dy');

export const quotedAt = (text: string, at: number): Offsets | undefined => spanAt(QUOTED, text, at);

/** YAML's tags and aliases, and the start of a string, a list or a block. */
const STARTS_NO_VALUE = /[\s"'`[{|>\\]|[*!&][a-zA-Z_!][\w-]{0,80}(?:\s|$)|# /y;
const ANCHOR = /&\w{1,40} |!!str |!unsafe /y;
/** Up to a comment, a line's continuation, or the next `NAME=` of a Dockerfile or a command. */
const REST_OF_LINE = /(\S[^\n]{0,1023}?)(?<![ \t])(?=[ \t]+(?:[#;](?: |$)|#[a-z]|\\$|&&|\w+=)|[ \t]*$)/dmy;
/** Up to what ends a value in a flow mapping, a connection string or a quoted line. */
const ONE_WORD = /([^\s"`]{1,256}?)(?=[,;}\])'\\]*(?:[\s"`]|$)|[;,&][\w ]{1,30}=|\)\]|&amp;)/dy;
/** `read(file)`, `config.db`, `list[0]`, `self->key` and `a<b>`, not `Tr0ub(4dor`. */
const EXPRESSION = /^[&*!]?[a-z_$@][\w$]*(?:(?:\??\.|->|::)[a-z_$][\w$]*)*(?:!?[([<]|(?<=\.\w+)$)/i;

/** `Autumn1999!x` at the end of a line is code in no language, so it stands in a comment or a long string. */
const NO_EXPRESSION = /(?=\S{0,63}\d)([a-z\d][\w-]{2,31}[!@#][\w!@#%&*-]{1,31}|[a-z]{3,30}\d{2,6}[!@#])$/dimy;

const LONG_NUMBER = /(\d{6,64})(?=[\s,}]|$)/dy;

/**
 * A value without quotes. It `reaches` over the line in `password: blue horse`, and over a word in `{pw: a, id:
 * 1}`.
 */
export function bareAt(
  text: string,
  at: number,
  file: FileKind,
  reaches: 'line' | 'word',
): Offsets | undefined {
  if (file.syntax === 'source') return spanAt(NO_EXPRESSION, text, at);
  if (file.syntax === 'data') return spanAt(NO_EXPRESSION, text, at) ?? spanAt(LONG_NUMBER, text, at);
  const start = at + (matchAt(ANCHOR, text, at)?.[0].length ?? 0);
  if (matchAt(STARTS_NO_VALUE, text, start)) return undefined;
  const span = spanAt(reaches === 'line' ? REST_OF_LINE : ONE_WORD, text, start);
  if (!span) return undefined;
  const value = text.slice(...span);
  const mayBeCode = file.syntax !== 'config' || /^[a-z].*(?:[)\]>][,;]?|[([,])$/.test(value);
  return mayBeCode && EXPRESSION.test(value) ? undefined : span;
}

const DOUBLE_QUOTED = String.raw`\\?"((?:[^"\\\n]|\\[^"]|\\"(?=\w)){1,4096})\\?"`;
const SINGLE_QUOTED = String.raw`'([^'\n]{1,4096})'`;
/** `hunter2`, not `read(file)`: a word that runs into an opening bracket is code. */
const BARE = String.raw`([^\s"'\x60\\;&|<>()[\]{}]{1,4096})(?=[\s"'\x60\\;&|)]|$)`;
/** A pattern for one word of a shell command. The group that matches is the word without its quotes. */
export const SHELL_WORD = `(?:${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${BARE})`;

const INDENT = /[ \t]{0,200}(?:- )?/y;

/** The column at which a line's text starts. The dash of a list counts as indentation. */
export function indentAt(text: string, lineStart: number): number {
  return matchAt(INDENT, text, lineStart)?.[0].length ?? 0;
}

/** The lines after the one that holds `at`, for as long as they are indented further than it. */
export function linesBelow(text: string, at: number): Offsets[] {
  const indent = indentAt(text, text.lastIndexOf('\n', at) + 1);
  const lines: Offsets[] = [];
  let lineStart = endOfLine(text, at) + 1;
  while (lineStart < text.length) {
    const start = lineStart + indentAt(text, lineStart);
    const end = endOfLine(text, start);
    if (start < end) {
      if (start - lineStart <= indent) break;
      lines.push([start, end]);
    }
    lineStart = end + 1;
  }
  return lines;
}

/** After these, YAML's value is the indented lines below. */
export const STARTS_BLOCK = /(?<=: {1,40})[|>][+-]?[ \t]{0,40}$/my;

export function blockAt(text: string, at: number, file: FileKind): Offsets[] | undefined {
  const isBlock = file.syntax !== 'source' && matchAt(STARTS_BLOCK, text, at);
  return isBlock ? linesBelow(text, at) : undefined;
}
