// Git's ignore rules. A `RuleList` is one ignore file, and `judge` asks all the files that bear on a path.
//
// The `ignore` package decides whether a rule matches, but compiling one costs some 20 µs, and a monorepo has hundreds
// of thousands. So a rule is compiled only for a path that passes two cheap tests. For the rule `npm*.log`:
// 1. The name's tail, which is its last four characters, must fit `.log`. `app.js` fails here.
// 2. The path must hold the rule's longest plain run. This test serves rules with no tail, such as `*cache*`.
import ignore, { type Ignore } from 'ignore';
import { BoundedMap } from './bounded-map';

/** False for `*`, `?`, `[`, `\`, `]` and `/`, and beyond ASCII, where only `ignore` can compare without case. */
const isPlain = (code: number): boolean =>
  code < 128 && code !== 42 && code !== 63 && (code < 91 || code > 93) && code !== 47;

/** Four characters fit one number. */
const TAIL_CHARS = 4;

/** The `chars` characters before `end`. Bit 0x20 makes `A` equal `a`, and `@` a backtick, which the later tests settle. */
function tailOf(text: string, end: number, chars: number): number {
  let tail = 0;
  for (let place = 0; place < chars; place++)
    tail |= ((text.charCodeAt(end - 1 - place) | 0x20) & 0xff) << (8 * place);
  return tail;
}

/** Where a rule starts in the text, and what a name must end with for it to match. */
const FIELDS = { start: 0, tailMask: 1, tail: 2 };
const FIELD_COUNT = 3;

/** Adds the fields of the line from `start` to `lineEnd`, unless it is blank. */
function addRule(table: number[], text: string, start: number, lineEnd: number): void {
  let end = text[lineEnd - 1] === '\r' ? lineEnd - 1 : lineEnd;
  while (text[end - 1] === ' ') end--;
  if (end <= start) return;
  if (text[end - 1] === '/') end--;
  // `*.py[cod]` ends in `.py` and one more character, which spares each `.py` file the later tests.
  const endsInChoice = text[end - 1] === ']' && /^[^[\\]*\[[\w.-]+\]$/.test(text.slice(start, end));
  if (endsInChoice) end = text.lastIndexOf('[', end);
  const most = Math.min(TAIL_CHARS, end - (text[start] === '!' ? start + 1 : start));
  let chars = 0;
  while (chars < most && isPlain(text.charCodeAt(end - 1 - chars))) chars++;
  const mask = chars === TAIL_CHARS ? -1 : (1 << (8 * chars)) - 1;
  const shift = endsInChoice ? 8 : 0;
  table.push(start, mask << shift, tailOf(text, end, chars) << shift);
}

/** The longest run of plain characters that any match holds: `.min.js` for `lib/*.min.js`, `.py` for `*.py[cod]`. */
function longestLiteral(glob: string): string {
  // `[a-p]` and `[._]` are one character. From an escape or any other bracket onwards, nothing is sure.
  const sure = glob.replace(/\[[\w.-]+\]/g, '?').replace(/[[\\].*/s, '');
  const runs = sure.toLowerCase().split(/[*?/ ]|[^ -~]/);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** `ignore` remembers each path that it has judged, so a matcher is dropped after this many. */
const PATHS_PER_MATCHER = 500;

/** One line of an ignore file. */
class Rule {
  readonly isException: boolean;
  private readonly glob: string;
  private readonly literal: string;
  /** `*.log` matches a name at any depth, and `web/*.log` a path. */
  private readonly isForNames: boolean;
  private matcher?: Ignore;
  private pathsJudged = 0;

  constructor(
    readonly line: string,
    private readonly ignoreCase: boolean,
  ) {
    this.isException = line.startsWith('!');
    // The name of macOS's `Icon` files ends in a carriage return, which `ignore` trims unless it is in brackets.
    this.glob = line.slice(this.isException ? 1 : 0).replace(/\r(?= *$)/, '[\r]');
    this.literal = longestLiteral(this.glob);
    this.isForNames = !/\/(?! *$)/.test(this.glob);
  }

  matches(folder: string, name: string): boolean {
    const path = this.isForNames ? name : folder + name;
    if (!path.toLowerCase().includes(this.literal)) return false;
    this.pathsJudged++;
    if (this.pathsJudged % PATHS_PER_MATCHER === 0) this.matcher = undefined;
    // `ignore` also hides all that lies in an ignored folder. Asked about an exception, it judges the path alone.
    this.matcher ??= ignore({ ignoreCase: this.ignoreCase }).add([`!${this.glob}`]);
    return this.matcher.test(path).unignored;
  }
}

const MAX_KEPT_RULES = 20_000;
/** A monorepo's ignore files repeat each other, so `node_modules/` is compiled once for all of them. */
const keptRules = new BoundedMap<Rule>(MAX_KEPT_RULES);

function ruleFor(line: string, ignoreCase: boolean): Rule {
  const key = `${Number(ignoreCase)}${line}`;
  let rule = keptRules.get(key);
  if (!rule) {
    rule = new Rule(line, ignoreCase);
    keptRules.set(key, rule, 1);
  }
  return rule;
}

export class RuleList {
  private readonly text: string;
  private readonly table: Int32Array;
  /** By their place in `table`. */
  private readonly rules = new Map<number, Rule>();

  /** A binary file holds no rules. */
  constructor(
    fileText: string,
    private readonly ignoreCase: boolean,
  ) {
    const text = fileText.includes('\0') ? '' : `${fileText.replace(/^\uFEFF/, '')}\n`;
    const table: number[] = [];
    for (let start = 0; start < text.length;) {
      const end = text.indexOf('\n', start);
      if (text[start] !== '#') addRule(table, text, start, end);
      start = end + 1;
    }
    this.text = text;
    this.table = new Int32Array(table);
  }

  get isEmpty(): boolean {
    return this.table.length === 0;
  }

  /** The rule that decides `folder + name`, whatever holds for the folders above. A folder's name ends in a slash. */
  lastMatch(folder: string, name: string): Rule | undefined {
    const { table } = this;
    const length = name.endsWith('/') ? name.length - 1 : name.length;
    const tail = tailOf(name, length, Math.min(TAIL_CHARS, length));
    for (let at = table.length - FIELD_COUNT; at >= 0; at -= FIELD_COUNT) {
      if ((tail & table[at + FIELDS.tailMask]!) !== table[at + FIELDS.tail]) continue;
      const rule = this.ruleAt(at);
      if (rule.matches(folder, name)) return rule;
    }
    return undefined;
  }

  private ruleAt(at: number): Rule {
    let rule = this.rules.get(at);
    if (!rule) {
      const start = this.table[at + FIELDS.start]!;
      const line = this.text.slice(start, this.text.indexOf('\n', start)).replace(/\r$/, '');
      rule = ruleFor(line, this.ignoreCase);
      this.rules.set(at, rule);
    }
    return rule;
  }
}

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
