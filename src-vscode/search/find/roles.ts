// What a file is for, going by the conventions that most projects share.

export type Role = 'source' | 'test' | 'docs' | 'example' | 'generated' | 'other';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py[xi]?|rb|go|rs|java|kts?|scala|groovy|swift|mm?|c|cc|cpp|cxx|h|hh|hpp|cs|fs|vb|php|p[lm]|lua|exs?|erl|hs|mli?|clj[sc]?|dart|r|jl|zig|nim|sol|elm|sh|bash|zsh|fish|ps1|sql|vim|el|tf|gd|cu|f90)$/i;
const TEST_FOLDER = /(?:^|\/)(?:_*tests?_*|testing|specs?|e2e|__mocks__|fixtures?|testdata|\w+[.-]tests?)\//i;
/** `test_cart.py`, `cart.test.ts`, `cart_spec.rb` and `CartTest.java`; not `contest.py`. */
const TEST_NAME =
  /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py|[^/]*(?:[._-](?:test|spec)s?|[a-z]Tests?|[a-z]Spec)\.\w+)$/;
const DOCS =
  /\.(?:mdx?|markdown|rst|txt|adoc|rdoc|po|pot|\d)$|(?:^|\/)(?:docs?|documentation)\/|(?:^|\/)(?:README|CHANGE|HISTORY|LICEN[SC]E|AUTHORS|NEWS)[A-Z]*$/;
/** Not the `com/example/` of a Java package. */
const EXAMPLE = /^(?:(?!com\/|org\/)[^/]+\/){0,2}(?:examples?|samples?|demos?|bench(?:marks?|es)?)\//i;
const GENERATED =
  /(?:^|\/)(?:_?vendor(?:ed)?|third[_-]?party|generated|__generated__|__snapshots__)\/|[._](?:generated|gen|g|pb|pb2|min|bundle)\.\w+$|\.snap$/i;
const SAYS_GENERATED =
  /@generated|\b(?:auto-?generated|(?:code|file) (?:is |was )?generated\b.*\bdo not edit)/i;
const HEAD_CHARS = 400;

export const isCode = (path: string): boolean => CODE.test(path);

export function roleOf(path: string, text = ''): Role {
  if (GENERATED.test(path)) return 'generated';
  if (TEST_FOLDER.test(path) || TEST_NAME.test(path)) return 'test';
  if (DOCS.test(path) && !/(?:CMakeLists|requirements[^/]*)\.txt$/.test(path)) return 'docs';
  if (EXAMPLE.test(path)) return 'example';
  if (SAYS_GENERATED.test(text.slice(0, HEAD_CHARS))) return 'generated';
  return isCode(path) ? 'source' : 'other';
}

/** `cart` for `test_cart.py`, `cart.spec.ts`, `CartTest.java` and `cart/index.ts`. */
export function subjectOfTest(path: string): string {
  const name = /([^/]*?)(?:\/(?:index|__init__|mod))?\.\w+$/.exec(path)?.[1] ?? '';
  return name.replace(/^test[_-]|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$/, '').toLowerCase();
}
