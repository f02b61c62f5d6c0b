import { RuleList, type Rule } from './rule-list';

/** Git's tracked files are exempt from this default, since `build` is also a name for source folders. */
export const BUILD_RULE = 'build/';

const DEPENDENCY_FOLDERS = ['node_modules/', 'venv/', '.venv/'];
const GENERATED = ['dist/', BUILD_RULE, '__pycache__/', '*.log', '.DS_Store'];
const LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'packages.lock.json',
  'go.sum',
  '*.lock',
  '*.lockb',
  '*.lockfile',
  '.terraform.lock.hcl',
  'Package.resolved',
];
const MINIFIED = ['*.min.js', '*.min.mjs', '*.min.css'];
const SOURCE_MAPS = ['*.js.map', '*.mjs.map', '*.cjs.map', '*.css.map', '*.ts.map'];

export const DEFAULT_EXCLUDES = [
  ...DEPENDENCY_FOLDERS,
  ...GENERATED,
  ...LOCKFILES,
  ...MINIFIED,
  ...SOURCE_MAPS,
];

/** The text of one ignore file, and where it stands relative to the workspace folder. */
export interface RuleFile {
  /** Names the file for the user: `web/.gitignore`. */
  origin: string;
  /** `exclude` is `.git/info/exclude` or the user's global ignore file. */
  kind: 'gitignore' | 'exclude' | 'setting' | 'defaults';
  text: string;
  /** The file's folder, when that is inside the workspace folder: `web/`. */
  base?: string;
  /** The way down from the file's folder, when that is above the workspace folder: `packages/app/`. */
  descent?: string;
}

/** Which spellings of a name a rule matches. */
export interface Spelling {
  ignoreCase: boolean;
  /** macOS may list `é` as an `e` and an accent, where a rule has one character. Git joins them before it matches. */
  composesNames: boolean;
}

/** One ignore file, ready to match paths. In a list of layers, the one that takes precedence comes first. */
export interface Layer extends Required<Omit<RuleFile, 'text'>>, Pick<Spelling, 'composesNames'> {
  rules: RuleList;
}

/** The rule that ignores an entry, and the file that holds the rule. */
export interface Verdict extends Pick<RuleFile, 'origin' | 'kind'> {
  rule: string;
}

/** No character below U+0300 joins with another, and most names hold no others. */
const MAY_COMPOSE = /[\u0300-\uffff]/;

const spelled = ({ composesNames }: Pick<Spelling, 'composesNames'>, path: string): string =>
  composesNames && MAY_COMPOSE.test(path) ? path.normalize('NFC') : path;

export function layerOf(file: RuleFile, { ignoreCase, composesNames }: Spelling): Layer {
  const { origin, kind, text, base = '' } = file;
  const descent = spelled({ composesNames }, file.descent ?? '');
  return { origin, kind, base, descent, composesNames, rules: new RuleList(text, ignoreCase) };
}

/**
 * The rule that ignores `folder + name`, if any. A folder's name ends in a slash. The first layer with a
 * matching rule decides, so `!keep.log` in `web/.gitignore` wins over `*.log` in the root's. What holds for the
 * folders above plays no part, so the other rules still apply in an ignored folder that is picked by name.
 */
export function judge(layers: Layer[], folder: string, name: string): Verdict | undefined {
  for (const layer of layers) {
    // `web/src/` is `src/` to `web/.gitignore`.
    const inLayer = layer.descent + spelled(layer, folder.slice(layer.base.length));
    const rule = layer.rules.lastMatch(inLayer, spelled(layer, name));
    if (rule)
      return rule.isException ? undefined : { rule: rule.line, origin: layer.origin, kind: layer.kind };
  }
  return undefined;
}

/** The rule of a layer from above that matches the workspace folder itself. */
function ruleForWorkspaceFolder({ rules, descent }: Layer): Rule | undefined {
  const nameStart = descent.lastIndexOf('/', descent.length - 2) + 1;
  return descent ? rules.lastMatch(descent.slice(0, nameStart), descent.slice(nameStart)) : undefined;
}

/**
 * The layers from above the workspace folder, for what is inside it. The user may have opened an ignored
 * folder, such as `vendor/`. Rules like `*.tmp` still hold there. A layer that would hide every file is
 * dropped, or the `*` of a home folder's repository would leave each project empty.
 */
export function descend(layers: Layer[]): Layer[] {
  const deciding = layers.map(ruleForWorkspaceFolder).find((rule) => rule !== undefined);
  if (!deciding || deciding.isException) return layers;
  return layers.filter((layer) => !judge([layer], layer.base, 'any-name'));
}
