// Chooses the lines of a command's output that fit a size, and marks each place where something is left out.
// First come the kinds of line, then the search for why a command failed, and then the excerpts.
import { count } from '../../../src-shared/text';

export interface OutputLine {
  text: string;
  /** How many more characters it had. */
  overflow: number;
  /** How many lines are missing just before it. */
  gap: number;
  /** Our own words about something that is missing, such as `the screens of a full-screen program`. */
  missing?: string;
  /** Not to be shown: it could be the rest of a secret whose start is missing. */
  isUnsafe?: boolean;
}

export interface Size {
  lines: number;
  chars: number;
  /** A longer line is shortened to this. */
  lineChars: number;
}

/** Gives a range of `text` with its secrets masked. It sees the whole, since half a secret is not recognised. */
export type Show = (text: string, range: [start: number, end: number]) => string;

export interface OutputExcerpt {
  text: string;
  /** What is missing, such as `120 lines` and `the end of 1 long line`. */
  missing: string[];
  lacksLines: boolean;
}

/** A line's start tells its kind, and reading no more keeps every pattern quick. */
const READ_CHARS = 240;

function lineTest(...patterns: RegExp[]): (line: string) => boolean {
  const pattern = new RegExp(patterns.map(({ source }) => source).join('|'));
  return (line) => pattern.test(line.slice(0, READ_CHARS).trimStart());
}

/** Names a test that failed. Its details follow. */
const isFailedTest = lineTest(
  /^[✖✕×✗✘] (?!failing tests:|\d+ problems?)/, // node --test, ava: ✖ adds tax
  /^not ok \d/, // TAP
  /^● (?!Console)/, // jest: ● cart › adds tax
  /^FAIL(?::| +\S+ [>[]) ?/, // unittest: FAIL: test_tax; vitest: FAIL cart.test.ts > adds tax
  /^ERROR: \w+ \(/, // unittest
  /^_+ .*[^_ ].* _+$/, // pytest: ____ test_tax ____
  /^---- .+ stdout ----$/, // cargo
  /^--- FAIL: /, // go
  /^\[ +FAILED +\] .+ \(\d+ ms\)$/, // GoogleTest
  /^\d+\) \S/, // mocha, rspec, PHPUnit, Playwright: 1) adds tax
  /^Failed \S+ \[/, // dotnet: Failed Cart.AddsTax [3 ms]
  /^\S+ > .+ FAILED$/, // Gradle
  /<<< (?:FAILURE|ERROR)!$/, // Maven
);

/** Such a name comes after what its test reported: `go test -v` and GoogleTest. */
const isNameAfterReport = lineTest(/^--- FAIL: |^\[ +FAILED +\]/);

/** pytest marks the error, and so tells it from the test's source, which may hold `error: str = call()`. */
const isMarkedError = lineTest(/^E {2,}\S/);

/** ESLint's `3:7  error  …`, whose file is named in a heading above. */
const isErrorUnderHeading = lineTest(/^\d+:\d+ +error /);

const statesError = lineTest(
  /^(?:Uncaught |Caused by: )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/, // TypeError: x is not a function
  /(?:^|[:)\]-] )(?:fatal )?error(?:\[\w+\]| [A-Z]+\d+)?:/, // a.c:3:1: error: …; error[E0308]: …; - error TS2322: …
  /^Exception in thread |^Unhandled [Ee]xception\b/, // Java, .NET
  /^\S+:\d+:in [`'].*': /, // Ruby: app.rb:3:in 'total': undefined method
  /^npm (?:error|ERR!) code (?!ELIFECYCLE)E/, // npm's own, and not that of a script: npm error code ERESOLVE
  /^\S+:\d+: Failure$/, // GoogleTest
  /^(?:\[?ERROR\b|FATAL\b|fatal:|panic:|Error Message:|Failure\/Error:)/,
  /^thread .+ panicked at /, // Rust
  /^expect\(|^Failed asserting /, // jest, PHPUnit
  /^\S+\.go:\d+(?::\d+)?: /, // cart_test.go:12: got 41
);

/** States an error, or an assertion that did not hold. */
export const isError = (line: string): boolean =>
  statesError(line) || isMarkedError(line) || isErrorUnderHeading(line);

const isWarning = lineTest(
  /(?:^|[\s[:])(?:WARN(?:ING)?\b|(?:\w*W|w)arning(?:\[\w+\]| [A-Z]+\d+)?:)/,
  /^npm warn /,
);

export const isNotable = (line: string): boolean => isFailedTest(line) || isError(line) || isWarning(line);

/** Tells of a test that passed or is starting, so the details of an earlier one are over. */
const isOtherTest = lineTest(
  /^(?:[✔✓√] |ok \d|PASS\b|--- PASS: |=== RUN |# Subtest: |\[ +(?:RUN|OK) +\])/,
  /(?: \.\.\. ok| PASSED(?: +\[ *\d+%\])?)$/,
);

/** A stack frame of a runtime or of a dependency. */
const isForeignFrame = lineTest(
  /^(?:at |❯ |File ")?.*(?:\bnode:[\w/]+:\d|node_modules[\\/].*:\d+:\d+|\(<anonymous>\)|\(index \d+\))/,
  /^File ".*(?:site-packages|dist-packages|[\\/]lib[\\/]python|<frozen )/,
  /^at (?:java|jdk|sun|org\.junit|org\.gradle|System)\./,
  /^(?:\d+: +(?:std|core|__rustc)::|at \/rustc\/)/,
  /^(?:testing|runtime)\.\w+|\/src\/(?:testing|runtime)\/\w+\.go:\d/,
);

/** Says where in the code something happened. */
const isPlace = lineTest(/^(?:at |❯ |--> |test at ).*:\d+|^File ".+", line \d|^\S+:\d+: |^> +\S/);

/** Gives one side of a comparison: `- "total": 42`, `Received: 41`, ` left: 41`. */
const isDifference = lineTest(
  /^(?:E +)?[+-] +\S|^(?:[Ee]xpected|Received|[Aa]ctual|left|right|got|want)\b.*:/,
);

/** Sums up a run: `ℹ fail 1`, `Tests: 1 failed, 3 passed`, `Found 2 errors`. */
const isSummary = lineTest(/^[ℹ#] fail \d|\b\d+ (?:failed|failing|errors?)\b/);

/** pytest prints the whole of a test between its name and its assertion. */
const MAX_LINES_TO_ERROR = 200;
/** The diff of two large objects stands between an assertion and its place. */
const MAX_LINES_TO_DETAIL = 60;
const MAX_FAILURES = 12;
const DETAIL_LINES = 8;
const LEADING_LINES = 3;
const LAST_LINES = 2;

/** The lines that tell of one failure, by their indexes. */
interface FailureLines {
  /** The test's name and its error. */
  core: number[];
  /** The values that differed, and the place. */
  details: number[];
}

export const indexesFrom = (start: number, end: number): number[] =>
  Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);

/** Python's exception may have any name, such as `User.DoesNotExist`. It is the first line after the frames. */
function endsOfTracebacks(lines: string[]): Set<number> {
  const ends = new Set<number>();
  let tracebackIndent: number | undefined;
  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    if (line.startsWith('Traceback (most recent call last)', indent)) {
      tracebackIndent = indent;
    } else if (tracebackIndent !== undefined && indent >= 0 && indent <= tracebackIndent) {
      ends.add(index);
      tracebackIndent = undefined;
    }
  }
  return ends;
}

/** A test runner's or a compiler's output. The lines that say why it failed are seldom its last. */
class Report {
  private readonly exceptions: Set<number>;

  constructor(private readonly lines: string[]) {
    this.exceptions = endsOfTracebacks(lines);
  }

  at(index: number): string {
    return this.lines[index] ?? '';
  }

  hasErrorAt(index: number): boolean {
    return this.exceptions.has(index) || isError(this.at(index));
  }

  /** The line that names an error's file, if that is another. */
  headingOf(error: number): number[] {
    if (!isErrorUnderHeading(this.at(error))) return [];
    const heading = this.lines.slice(0, error).findLastIndex((line) => /^\S/.test(line));
    return heading < 0 ? [] : [heading];
  }

  isUseful(index: number): boolean {
    const line = this.at(index);
    return /[\p{L}\d]/u.test(line) && !isForeignFrame(line) && !isOtherTest(line);
  }

  /** The useful lines next to `index`, nearest first, as far as they are about the same test. */
  beside(index: number, step: 1 | -1, reach: number): number[] {
    const found: number[] = [];
    for (let at = index + step; Math.abs(at - index) <= reach; at += step) {
      const line = this.lines[at];
      if (line === undefined || isFailedTest(line) || isOtherTest(line)) break;
      if (this.isUseful(at)) found.push(at);
    }
    return found;
  }

  errorAt(error: number): FailureLines {
    const after = this.beside(error, 1, MAX_LINES_TO_DETAIL);
    const before = this.beside(error, -1, MAX_LINES_TO_DETAIL);
    const place = [...before.slice(0, LEADING_LINES), ...after].filter((at) => isPlace(this.at(at)));
    const differences = after.filter((at) => isDifference(this.at(at)));
    return {
      // The message itself often comes on the next line, as after Rust's `panicked at`.
      core: [error, ...this.headingOf(error), ...after.slice(0, 1)],
      details: [
        ...differences.slice(0, DETAIL_LINES),
        ...place.slice(0, 2),
        ...after.slice(1, DETAIL_LINES),
        ...before.slice(0, LEADING_LINES),
      ],
    };
  }

  /** Nothing when no error stands with the name, as in a list of results. */
  testAt(name: number): FailureLines | undefined {
    const after = this.beside(name, 1, MAX_LINES_TO_ERROR);
    const before = isNameAfterReport(this.at(name)) ? this.beside(name, -1, MAX_LINES_TO_DETAIL) : [];
    const near = [...before, ...after];
    const error = near.find((at) => isMarkedError(this.at(at))) ?? near.find((at) => this.hasErrorAt(at));
    if (error === undefined) return undefined;
    const { core, details } = this.errorAt(error);
    return { core: [name, ...core], details };
  }

  /** Each once, although some runners print a failure again in their summary. */
  failures(starts: number[], read: (start: number) => FailureLines | undefined): FailureLines[] {
    const found = new Map<string, FailureLines>();
    for (const start of starts) {
      if (found.size === MAX_FAILURES) break;
      const failure = found.has(this.at(start).trim()) ? undefined : read(start);
      if (failure) found.set(this.at(start).trim(), failure);
    }
    return [...found.values()];
  }
}

/** Indexes of `lines`, the most telling first. Stack frames of other people's code are not among them. */
function tellingLines(lines: string[]): number[] {
  const report = new Report(lines);
  const all = indexesFrom(0, lines.length);
  const names = all.filter((at) => isFailedTest(report.at(at)));
  const errors = all.filter((at) => report.hasErrorAt(at));
  const tests = report.failures(names, (at) => report.testAt(at));
  const bareTests = report.failures(names, (at) => ({
    core: [at],
    details: report.beside(at, 1, 2 * DETAIL_LINES),
  }));
  // A compiler's first error causes the others, and a program's last is the one that ended it.
  const otherErrors = report.failures([...errors.slice(0, 1), ...errors.slice(-1), ...errors], (at) =>
    report.errorAt(at),
  );
  const [first, ...others] = tests.length > 0 ? tests : [...bareTests.slice(0, 2), ...otherErrors];
  const end = all.slice(-MAX_LINES_TO_ERROR).filter((at) => report.isUseful(at));
  const summary = end.filter((at) => isSummary(report.at(at))).slice(-1);

  return [
    ...(first?.core ?? []),
    ...(others[0]?.core ?? []),
    ...summary,
    ...(tests.length > 0 ? [] : end.slice(-LAST_LINES)),
    ...(first?.details ?? []),
    ...others.flatMap(({ core }) => core),
    ...others.flatMap(({ details }) => details),
    ...bareTests.flatMap(({ core }) => core),
    ...(tests.length > 0 ? [] : end.reverse()),
  ];
}

const MARK_CHARS = '[2 lines left out]'.length;
const FIRST_LINES = 3;
const MAX_NOTABLE_LINES = 20;

/** Takes lines in the order of `wanted` until the size is reached. All of them, if they fit. */
function choose(lines: OutputLine[], size: Size, wanted: () => number[]): Set<number> {
  const costOf = ({ text }: OutputLine): number => Math.min(text.length, size.lineChars) + 1;
  const fits = lines.length <= size.lines && lines.reduce((sum, line) => sum + costOf(line), 0) <= size.chars;
  const chosen = new Set<number>();
  let chars = 0;
  for (const index of fits ? lines.keys() : wanted()) {
    const line = lines[index];
    if (!line || line.isUnsafe || chosen.has(index)) continue;
    chars += costOf(line);
    if (chosen.size === size.lines || chars > size.chars) break;
    chosen.add(index);
  }
  return chosen;
}

/** Adds lines such as a lone `}`, where they take less room than the mark that would stand for them. */
function fillSmallGaps(lines: OutputLine[], chosen: Set<number>): void {
  for (const index of [...chosen]) {
    const length = [1, 2].find((size) => chosen.has(index + size + 1) || index + size + 1 === lines.length);
    const gap = lines.slice(index + 1, index + 1 + (length ?? 0));
    const chars = gap.reduce((sum, { text }) => sum + text.length, 0);
    if (chars > MARK_CHARS || gap.some((line) => line.isUnsafe)) continue;
    for (const offset of gap.keys()) chosen.add(index + 1 + offset);
  }
}

/** Not between the two halves of an emoji. */
const shownLength = (text: string, max: number): number =>
  text.length <= max ? text.length : max - Number(/[\ud800-\udbff]/.test(text.charAt(max - 1)));

export function excerptOf(
  lines: OutputLine[],
  size: Size,
  wanted: () => number[],
  show: Show,
): OutputExcerpt {
  const chosen = choose(lines, size, wanted);
  fillSmallGaps(lines, chosen);
  const whole = lines.map(({ text }) => text).join('\n');
  const shown: string[] = [];
  const notes = new Set<string>();
  let range: [start: number, end: number] | undefined;
  let offset = 0;
  let gap = 0;
  let missingLines = 0;
  let longLines = 0;

  function closeRange(mark = ''): void {
    if (range) shown.push(show(whole, range) + mark);
    range = undefined;
  }
  function closeGap(): void {
    if (gap === 0) return;
    closeRange();
    shown.push(`[${count(gap, 'line')} left out]`);
    missingLines += gap;
    gap = 0;
  }

  for (const [index, line] of lines.entries()) {
    gap += line.gap;
    if (line.missing) notes.add(line.missing);
    if (chosen.has(index)) {
      closeGap();
      const length = shownLength(line.text, size.lineChars);
      range = [range?.[0] ?? offset, offset + length];
      const rest = line.text.length + line.overflow - length;
      if (rest > 0) {
        closeRange(` [${count(rest, 'more character')} left out]`);
        longLines++;
      }
    } else {
      gap++;
    }
    offset += line.text.length + 1;
  }
  closeGap();
  closeRange();

  const missing = [...notes];
  if (missingLines > 0) missing.push(count(missingLines, 'line'));
  if (longLines > 0) missing.push(`the end of ${count(longLines, 'long line')}`);
  return { text: shown.join('\n'), missing, lacksLines: missingLines > 0 };
}

const textsOf = (lines: OutputLine[]): string[] => lines.map(({ text }) => text);

/** The lines that say why a command failed, or its end if none does. */
export function failureExcerpt(lines: OutputLine[], size: Size, show: Show): OutputExcerpt {
  const wanted = (): number[] => {
    const telling = tellingLines(textsOf(lines));
    return telling.length > 0 ? telling : indexesFrom(0, lines.length).reverse();
  };
  return excerptOf(lines, size, wanted, show);
}

/** The end of a command's output, with any trouble that came before it. */
export function endExcerpt(lines: OutputLine[], size: Size, hasFailed: boolean, show: Show): OutputExcerpt {
  const wanted = (): number[] => {
    const texts = textsOf(lines);
    const all = indexesFrom(0, lines.length);
    const fromEnd = all.toReversed();
    const share = Math.floor(size.lines / 6);
    const notable = all.filter((index) => lines[index]?.missing ?? isNotable(texts[index] ?? ''));
    return [
      ...fromEnd.slice(0, 1),
      ...(hasFailed ? tellingLines(texts).slice(0, share) : []),
      ...fromEnd.slice(0, FIRST_LINES),
      ...notable.slice(0, Math.min(share, MAX_NOTABLE_LINES)),
      ...all.slice(0, FIRST_LINES),
      ...fromEnd,
    ];
  };
  return excerptOf(lines, size, wanted, show);
}
