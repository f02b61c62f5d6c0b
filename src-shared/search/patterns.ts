// Chooses files by patterns such as `src/**/*.py`, `docs/` and `!tests`.
import ignore from 'ignore';

export interface Pattern {
  /** As it was written. */
  text: string;
  /** Without its `!`, and with forward slashes. */
  path: string;
  excludes: boolean;
  matches: (path: string) => boolean;
}

const MAX_ALTERNATIVES = 64;
const WILDCARD = /[*?[{]/;

/** `*.{ts,tsx}` gives `*.ts` and `*.tsx`. */
function alternativesOf(glob: string): string[] {
  let globs = [glob];
  for (;;) {
    const next = globs.flatMap((one) => {
      const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/s.exec(one) ?? [];
      return choices?.split(',').map((choice) => `${before}${choice}${after}`) ?? one;
    });
    if (next.length > MAX_ALTERNATIVES || next.every((one, at) => one === globs[at])) return globs;
    globs = next;
  }
}

/**
 * Wildcards work as in `.gitignore`, so `*.py` and `!tests` hold at any depth. A plain `README.md` is the one at
 * the top alone. A name that is spelled out matches even if it looks like a wildcard, as `app/[id]/page.tsx` does.
 */
export function parsePattern(text: string): Pattern {
  const excludes = text.startsWith('!');
  const slashed = (excludes ? text.slice(1) : text).replaceAll('\\', '/').normalize('NFC');
  const path = slashed.replace(/^(\.?\/)+/, '').replace(/^\.$/, '');
  const asFolder = path === '' || path.endsWith('/') ? path : `${path}/`;
  const isSpelledOut = (file: string): boolean =>
    slashed !== '' && (file === path || file.startsWith(asFolder));
  if (!excludes && !WILDCARD.test(path)) return { text, path, excludes, matches: isSpelledOut };

  const anchor = path === slashed ? '' : '/';
  const rules = alternativesOf(path).map((glob) => anchor + glob.replace(/^[!#]/, '\\$&'));
  const matcher = ignore({ ignoreCase: false, allowRelativePaths: true }).add(rules);
  return { text, path, excludes, matches: (file) => isSpelledOut(file) || matcher.ignores(file) };
}

/** Tells files that `patterns` choose, and remembers which of the patterns have matched any. */
export class FileChooser {
  readonly patterns: Pattern[];
  private readonly used = new Set<Pattern>();

  constructor(patterns: string[]) {
    this.patterns = patterns.map(parsePattern);
  }

  /** Exclusions win, except over a file that a later pattern names in full. `spellings` are all of one file. */
  chooses(...spellings: string[]): boolean {
    const paths = spellings.map((path) => path.normalize('NFC'));
    const matching = this.patterns.filter(({ matches }) => paths.some(matches));
    for (const pattern of matching) this.used.add(pattern);
    const afterExclusions = matching.slice(matching.findLastIndex(({ excludes }) => excludes) + 1);
    if (afterExclusions.length === matching.length) return matching.length > 0;
    return afterExclusions.some(({ path }) => paths.includes(path));
  }

  /** An exclusion that has nothing to exclude loses nobody a file, so it is not among them. */
  get unmatched(): Pattern[] {
    return this.patterns.filter((pattern) => !pattern.excludes && !this.used.has(pattern));
  }
}
