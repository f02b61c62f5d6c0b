// Chooses files by patterns such as `src/**/*.py`, `docs/` and `!tests`.
import { CHOICES, hasWildcard, isPatternList } from '../../src-shared/query';
import { escapeRegExp } from '../../src-shared/text';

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

/** One step of a glob. Each `*` but the last ends where what follows it is first found, so `*a*a*a*b` cannot run away. */
function sourceOfStep(step: string): string {
  const [first = '', ...others] = step
    .split(/\*+/)
    .map((part) => part.split('?').map(escapeRegExp).join('[^/]'));
  const starred = others.map(
    (part, at) => (at < others.length - 1 ? `(?:(?!${part})[^/])*` : '[^/]*') + part,
  );
  return first + starred.join('');
}

/**
 * Matches the files that a glob means, or that lie in a folder which it means. The `ignore` package would remember
 * each path that it is asked about, and take ten times as long. Brackets stand for themselves, as in `app/[id]`.
 */
function regExpOf(glob: string): RegExp {
  const anywhere = /\/./.test(glob) ? glob.replace(/^\//, '') : `**/${glob}`;
  const steps = anywhere
    .replace(/(?<=^|\/)(?:\*{2,}\/)+(?=.)/g, '**/')
    .replace(/\/$/, '')
    .split('/');
  const sources = steps.map((step, at) => {
    if (at === steps.length - 1) return sourceOfStep(step);
    return step === '**' ? '(?:[^/]+/)*' : `${sourceOfStep(step)}/`;
  });
  const source = `^${sources.join('')}${glob.endsWith('/') ? '/' : '(?:/|$)'}`;
  // What may start anywhere is found sooner by its letters than by passing each step: `\.py` for `*.py`.
  return new RegExp(source.replace('^(?:[^/]+/)*[^/]*', '').replace('^(?:[^/]+/)*', '(?:^|/)'));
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

  // `./*.py` holds only at the top.
  const anchor = path === slashed ? '' : '/';
  const globs = alternativesOf(path).flatMap((glob) => (glob ? regExpOf(anchor + glob) : []));
  return {
    text,
    path,
    excludes,
    matches: (file) => isSpelledOut(file) || globs.some((glob) => glob.test(file)),
  };
}

/** Tells files that `patterns` choose, and remembers which of the patterns have matched any. */
export class FileChooser {
  readonly patterns: Pattern[];
  /** The patterns that chose no file, to tell the user of. An exclusion that matched nothing is harmless. */
  readonly unmatched: Set<Pattern>;
  private readonly rooted: Set<Pattern>;
  private readonly inclusions: Pattern[];

  /**
   * With several workspace folders, `rootNames` are theirs. A pattern that starts with one speaks of that folder alone.
   * `names` are those of `patterns` that only look like one, as the name of the file `what?.md` does.
   */
  constructor(patterns: string[], rootNames: string[] = [], names: string[] = []) {
    this.patterns = patterns
      .flatMap((text) => (isPatternList(text) && !names.includes(text) ? splitPatterns(text) : text))
      .map((text) => parsePattern(text, names.includes(text)));
    this.inclusions = this.patterns.filter(({ excludes }) => !excludes);
    this.unmatched = new Set(this.inclusions);
    const startsWithRoot = ({ path }: Pattern): boolean => rootNames.includes(path.split('/')[0] ?? '');
    this.rooted = new Set(this.patterns.filter(startsWithRoot));
  }

  /** Exclusions win, except over a later full name: `!tests,tests/util.py` leaves out `tests` but for that file. */
  chooses(file: string, rootName = ''): boolean {
    const path = file.normalize('NFC');
    const pathFor = (pattern: Pattern): string => (this.rooted.has(pattern) ? `${rootName}/${path}` : path);
    let isChosen = false;
    for (const pattern of this.inclusions) {
      // Once the file is in, only a pattern that has matched nothing yet has anything to tell.
      if ((isChosen && !this.unmatched.has(pattern)) || !pattern.matches(pathFor(pattern))) continue;
      isChosen = true;
      this.unmatched.delete(pattern);
    }
    const isLastWord = (pattern: Pattern): boolean =>
      pattern.excludes ? pattern.matches(pathFor(pattern)) : pattern.path === pathFor(pattern);
    return isChosen && !this.patterns.findLast(isLastWord)?.excludes;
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
