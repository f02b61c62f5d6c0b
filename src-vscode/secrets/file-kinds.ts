import { wordsOf } from './patterns';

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
/** These tell no syntax, yet are a file's own: `app.config.md` is no backup of `app.config`, nor `id_rsa.pub` of a key. */
const OTHER = extensions('mdx? rst adoc log patch diff pub');
const LAST_ENDING = /[^\p{L}\p{N}][\p{L}\p{N}]*$/u;

/**
 * A name, and what it may be a backup or a template of: `a.conf.old~`, `a.conf.old` and `a.conf`. People and tools
 * add endings of every kind, so any ending is dropped that is no known extension.
 */
export function namesBehind(name: string): string[] {
  const hasExtension = [SOURCE, DATA, CONFIG, SHELL, OTHER].some((known) => known.test(name));
  const endingAt = hasExtension ? -1 : name.search(LAST_ENDING);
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
