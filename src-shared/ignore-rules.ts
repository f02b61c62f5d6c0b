import ignore, { type Ignore } from 'ignore';
import { escapeRegExp } from './text';

/** Git's tracked files are exempt from this default, since `build` is also a name for source folders. */
export const BUILD_RULE = 'build/';

export const DEFAULT_EXCLUDES = [
  ...['node_modules/', 'venv/', '.venv/', 'dist/', BUILD_RULE, '__pycache__/', '*.log', '.DS_Store'],
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'packages.lock.json', 'go.sum'],
  ...['*.lock', '*.lockb', '*.lockfile', '.terraform.lock.hcl', 'Package.resolved'],
  ...['*.min.js', '*.min.mjs', '*.min.css', '*.js.map', '*.mjs.map', '*.cjs.map', '*.css.map', '*.ts.map'],
];

/** The text of one ignore file, and where it stands relative to the workspace folder. */
export interface RuleFile {
  origin: string;
  text: string;
  /** The file's folder, when that is inside the workspace folder: `web/`. */
  base?: string;
  /** The way down from the file's folder, when that is above the workspace folder: `packages/app/`. */
  descent?: string;
}

export interface Layer extends Required<Omit<RuleFile, 'text'>> {
  matcher: Ignore;
  ignoreCase: boolean;
  empty: boolean;
  nameHint: RegExp;
  pathHint: RegExp;
}

export interface Verdict {
  rule: string;
  origin: string;
}

const longestLiteral = (glob: string): string =>
  glob.split(/[*?/]/).reduce((best, piece) => (piece.length > best.length ? piece : best));

/**
 * `ignore` costs rules times paths. A rule can only match a path that holds its literal letters, so one
 * search for all of those spares most paths the question.
 */
function hintsFor(rules: string[]): Pick<Layer, 'nameHint' | 'pathHint'> {
  const inName: string[] = [];
  const inPath: string[] = [];
  for (const rule of rules) {
    const glob = rule
      .replace(/^!|\/? *$/g, '')
      .replace(/\[\w+\]/g, '?')
      .replace(/[[\\].*/s, (rest) => (rest.includes('/') ? '/*' : '*'));
    const literal = longestLiteral(glob.slice(glob.lastIndexOf('/') + 1));
    (literal ? inName : inPath).push(escapeRegExp(literal || longestLiteral(glob)));
  }
  const anyOf = (literals: string[]): RegExp =>
    new RegExp(literals.length ? literals.join('|') : '(?!)', 'i');
  return { nameHint: anyOf(inName), pathHint: anyOf(inPath) };
}

export function layerOf({ origin, text, base = '', descent = '' }: RuleFile, ignoreCase: boolean): Layer {
  const lines = text.includes('\0') ? [] : text.replace(/^\uFEFF/, '').split(/\r?\n|\r$/);
  const rules = lines
    .filter((line) => /[^ ]/.test(line) && !line.startsWith('#'))
    // `ignore` would trim the carriage return that ends the name of macOS's `Icon` files.
    .map((line) => line.replace(/\r(?= *$)/, '[\r]'));
  const matcher = ignore({ ignoreCase }).add(rules);
  return { origin, base, descent, matcher, ignoreCase, empty: rules.length === 0, ...hintsFor(rules) };
}

const pathIn = (layer: Layer, path: string): string => layer.descent + path.slice(layer.base.length);

/** The rule that ignores `folder + name`, if any. Folders end in a slash, and the first layer to speak wins. */
export function judge(layers: Layer[], folder: string, name: string): Verdict | undefined {
  for (const layer of layers) {
    if (!layer.nameHint.test(name) && !layer.pathHint.test(pathIn(layer, folder + name))) continue;
    const { ignored, unignored, rule } = layer.matcher.test(pathIn(layer, folder + name));
    if (ignored) return { rule: rule?.pattern ?? '', origin: layer.origin };
    if (unignored) return undefined;
  }
  return undefined;
}

function lift(layer: Layer, folders: string[]): Layer {
  const lifts = folders.map((folder) => `!/${folder.replace(/[\\*?[\]]/g, '\\$&')}`);
  return { ...layer, matcher: ignore({ ignoreCase: layer.ignoreCase }).add(layer.matcher).add(lifts) };
}

/**
 * The layers for what is inside `folder`. A layer that ignores the folder has been overruled, by a deeper
 * file or by the user, and `ignore` would go on hiding its contents unless told so.
 */
export function enter(layers: Layer[], folder: string): Layer[] {
  const hides = (layer: Layer): boolean => judge([layer], '', folder) !== undefined;
  if (!layers.some(hides)) return layers;
  return layers.map((layer) => (hides(layer) ? lift(layer, [pathIn(layer, folder)]) : layer));
}

/**
 * The layers from above the workspace folder, for what is inside it. The user may have opened an ignored
 * folder: its rules still hold, but for a catch-all such as the `*` of a home folder's repository.
 */
export function descend(layers: Layer[]): Layer[] {
  const way = ({ descent }: Layer): string[] =>
    Array.from(descent.matchAll(/\//g), ({ index }) => descent.slice(0, index + 1));
  const isIgnored = layers
    .filter((layer) => layer.descent)
    .map((layer) => lift(layer, way(layer).slice(0, -1)).matcher.test(layer.descent))
    .find(({ ignored, unignored }) => ignored || unignored)?.ignored;
  return layers
    .map((layer) => lift(layer, way(layer)))
    .filter(({ matcher, descent }) => !(isIgnored && matcher.ignores(`${descent}any-name`)));
}
