// Chooses files by patterns such as `src/**/*.py`, `docs/` and `!tests`.
import ignore from 'ignore';
import { CHOICES, hasWildcard, isPatternList } from '../../src-shared/query';

export interface Pattern {
  /** As it was written. */
  text: string;
  /** Without its `!`, and with forward slashes. */
  path: string;
  excludes: boolean;
  matches: (path: string) => boolean;
}

const MAX_ALTERNATIVES = 64;

/** `*.{ts,tsx}` gives `*.ts` and `*.tsx`. */
function alternativesOf(glob: string): string[] {
  let globs = [glob];
  while (globs.some((one) => CHOICES.test(one))) {
    const next = globs.flatMap((one) => {
      const choices = CHOICES.exec(one)?.[1]?.split(',');
      return choices?.map((choice) => one.replace(CHOICES, () => choice)) ?? one;
    });
    if (next.length > MAX_ALTERNATIVES) break;
    globs = [...new Set(next)];
  }
  return globs;
}

/** Wildcards work as in `.gitignore`, so `*.py` and `!tests` hold at any depth. A plain `README.md` is the one at the top. */
function parsePattern(text: string, isName: boolean): Pattern {
  const excludes = text.startsWith('!');
  const slashed = (excludes ? text.slice(1) : text).replaceAll('\\', '/').normalize('NFC');
  const path = slashed.replace(/^(\.?\/)+/, '').replace(/^\.$/, '');
  const asFolder = path === '' || path.endsWith('/') ? path : `${path}/`;
  const isSpelledOut = (file: string): boolean =>
    slashed !== '' && (file === path || file.startsWith(asFolder));
  if (!excludes && (isName || !hasWildcard(path))) return { text, path, excludes, matches: isSpelledOut };

  // `./*.py` holds only at the top. Brackets stand for themselves, as in `app/[id]/*.tsx`.
  const anchor = path === slashed ? '' : '/';
  const rules = alternativesOf(path).map((glob) => anchor + glob.replace(/^[!#]|[[\]]/g, '\\$&'));
  const matcher = ignore({ ignoreCase: false, allowRelativePaths: true }).add(rules);
  return { text, path, excludes, matches: (file) => isSpelledOut(file) || matcher.ignores(file) };
}

/** Tells files that `patterns` choose, and remembers which of the patterns have matched any. */
export class FileChooser {
  readonly patterns: Pattern[];
  private readonly rooted: Set<Pattern>;
  private readonly used = new Set<Pattern>();

  /**
   * With several workspace folders, `rootNames` are theirs. A pattern that starts with one speaks of that folder alone.
   * `names` are those of `patterns` that only look like one, as the name of the file `what?.md` does.
   */
  constructor(patterns: string[], rootNames: string[] = [], names: string[] = []) {
    this.patterns = patterns
      .flatMap((text) => (isPatternList(text) && !names.includes(text) ? splitPatterns(text) : text))
      .map((text) => parsePattern(text, names.includes(text)));
    const startsWithRoot = ({ path }: Pattern): boolean => rootNames.includes(path.split('/')[0] ?? '');
    this.rooted = new Set(this.patterns.filter(startsWithRoot));
  }

  /** Exclusions win, except over a later full name: `!tests,tests/util.py` leaves out `tests` but for that file. */
  chooses(file: string, rootName = ''): boolean {
    const path = file.normalize('NFC');
    const pathFor = (pattern: Pattern): string => (this.rooted.has(pattern) ? `${rootName}/${path}` : path);
    const matching = this.patterns.filter((pattern) => pattern.matches(pathFor(pattern)));
    for (const pattern of matching) this.used.add(pattern);
    const afterExclusions = matching.slice(matching.findLastIndex(({ excludes }) => excludes) + 1);
    if (afterExclusions.length === matching.length) return matching.length > 0;
    return afterExclusions.some((pattern) => pattern.path === pathFor(pattern));
  }

  /** The patterns that chose no file, to tell the user of. An exclusion that matched nothing is harmless. */
  get unmatched(): Pattern[] {
    return this.patterns.filter((pattern) => !pattern.excludes && !this.used.has(pattern));
  }
}

/** Commas separate patterns, except inside braces. */
export function splitPatterns(list: string): string[] {
  const patterns = [''];
  let depth = 0;
  for (const char of list) {
    if (char === '{') depth++;
    if (char === '}') depth = Math.max(depth - 1, 0);
    if (char === ',' && depth === 0) patterns.push('');
    else patterns[patterns.length - 1] += char;
  }
  return patterns.map((pattern) => pattern.trim()).filter((pattern) => pattern !== '' && pattern !== '!');
}
