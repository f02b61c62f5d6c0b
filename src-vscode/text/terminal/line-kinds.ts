// Tells what a line of a test runner's or a compiler's output is.
import { anyOf } from '../../secrets/patterns';

/** A line's start tells its kind, and reading no more keeps every pattern quick. */
const READ_CHARS = 240;

function lineTest(...patterns: RegExp[]): (line: string) => boolean {
  const pattern = anyOf(...patterns);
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
