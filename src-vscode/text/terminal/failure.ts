// Tells what a line of a test runner's or a compiler's output is.

/** A line's start tells its kind, and reading no more keeps every pattern quick. */
const READ_CHARS = 240;

function lineTest(...patterns: RegExp[]): (line: string) => boolean {
  const pattern = new RegExp(patterns.map(({ source }) => source).join('|'));
  return (line) => pattern.test(line.slice(0, READ_CHARS).trimStart());
}

/** Names a test that failed. Its details follow. */
export const isFailedTest = lineTest(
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
export const isNameAfterReport = lineTest(/^--- FAIL: |^\[ +FAILED +\]/);

/** pytest marks the error, and so tells it from the test's source, which may hold `error: str = call()`. */
export const isMarkedError = lineTest(/^E {2,}\S/);

/** ESLint's `3:7  error  …`, whose file is named in a heading above. */
export const isErrorUnderHeading = lineTest(/^\d+:\d+ +error /);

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

export const isWarning = lineTest(
  /(?:^|[\s[:])(?:WARN(?:ING)?\b|(?:\w*W|w)arning(?:\[\w+\]| [A-Z]+\d+)?:)/,
  /^npm warn /,
);

export const isNotable = (line: string): boolean => isFailedTest(line) || isError(line) || isWarning(line);

/** Tells of a test that passed or is starting, so the details of an earlier one are over. */
export const isOtherTest = lineTest(
  /^(?:[✔✓√] |ok \d|PASS\b|--- PASS: |=== RUN |# Subtest: |\[ +(?:RUN|OK) +\])/,
  /(?: \.\.\. ok| PASSED(?: +\[ *\d+%\])?)$/,
);

/** A stack frame of a runtime or of a dependency. */
export const isForeignFrame = lineTest(
  /^(?:at |❯ |File ")?.*(?:\bnode:[\w/]+:\d|node_modules[\\/].*:\d+:\d+|\(<anonymous>\)|\(index \d+\))/,
  /^File ".*(?:site-packages|dist-packages|[\\/]lib[\\/]python|<frozen )/,
  /^at (?:java|jdk|sun|org\.junit|org\.gradle|System)\./,
  /^(?:\d+: +(?:std|core|__rustc)::|at \/rustc\/)/,
  /^(?:testing|runtime)\.\w+|\/src\/(?:testing|runtime)\/\w+\.go:\d/,
);

/** Says where in the code something happened. */
export const isPlace = lineTest(/^(?:at |❯ |--> |test at ).*:\d+|^File ".+", line \d|^\S+:\d+: |^> +\S/);

/** Gives one side of a comparison: `- "total": 42`, `Received: 41`, ` left: 41`. */
export const isDifference = lineTest(
  /^(?:E +)?[+-] +\S|^(?:[Ee]xpected|Received|[Aa]ctual|left|right|got|want)\b.*:/,
);

/** Sums up a run: `ℹ fail 1`, `Tests: 1 failed, 3 passed`, `Found 2 errors`. */
export const isSummary = lineTest(/^[ℹ#] fail \d|\b\d+ (?:failed|failing|errors?)\b/);

// Finds the lines that say why a command failed, which are seldom its last.

/** pytest prints the whole of a test between its name and its assertion. */
const MAX_LINES_TO_ERROR = 200;
/** The diff of two large objects stands between an assertion and its place. */
const MAX_LINES_TO_DETAIL = 60;
const MAX_FAILURES = 12;
const DETAIL_LINES = 8;
const LEADING_LINES = 3;
const LAST_LINES = 2;

/** Each is a list of indexes. */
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
export function tellingLines(lines: string[]): number[] {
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
