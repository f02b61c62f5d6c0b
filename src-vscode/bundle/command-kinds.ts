// Tells what a shell command is for, which says what the user is doing.

const wordsIn = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Programs that test or build whatever their arguments. */
const CHECKERS = wordsIn(
  `jest vitest mocha ava karma tsc eslint webpack rollup esbuild pytest py.test unittest tox nox mypy pyright
  ruff make gmake cmake ctest ninja meson gcc g++ clang clang++ rustc javac kotlinc mvn mvnw gradle gradlew ant
  sbt msbuild xcodebuild rspec rake rubocop phpunit pest phpstan bats`,
);
/** A project's own: `run-tests.sh`, `build.py`. */
const CHECKING_SCRIPT = /^(?:run[-_]?)?(?:tests?|build)\.\w+$/;
/** These do other things too, so the task decides. */
const TASK_RUNNERS = wordsIn(
  `npm pnpm yarn bun deno node cargo go dotnet swift mix rails composer artisan manage.py flutter dart zig stack
  cabal dune lein bazel just task nx turbo ng vite next playwright cypress docker hatch`,
);
/** `test`, `test:unit`, `--test`. */
const CHECKING_TASK =
  /^(?:--)?(?:t|tests?|nextest|build|compile|check|typecheck|lint|clippy|vet|e2e)(?:[:-].*)?$/;
/** `npm install jest` names a checker and runs none. */
const NOT_TASKS = wordsIn('i install add remove uninstall get new logs');
/** What may stand before the program: `CI=1`, `sudo`, `npx`, `python -m`. */
const WRAPPER =
  /^(?:\w+=.*|-.*|sudo|time|env|npx|bunx|uvx?|poetry|pipenv|pdm|bundle|exec|run|php|py(?:thon[\d.]*)?)$/;
const HISTORY_VERBS = wordsIn('blame annotate log shortlog reflog diff difftool show bisect whatchanged');

interface Command {
  /** Without its folder, and without `.exe`. */
  program: string;
  args: string[];
}

function commandsIn(line: string): Command[] {
  return line.split(/[;&|\n]+/).map((command) => {
    const words = command.trim().split(/\s+/);
    const [path = '', ...args] = words.slice(words.findIndex((word) => !WRAPPER.test(word)));
    const name = path.split(/[\\/]/).at(-1) ?? '';
    return { program: name.replace(/\.(?:exe|cmd|bat)$/i, ''), args };
  });
}

function checks({ program, args }: Command): boolean {
  if (CHECKERS.has(program) || CHECKING_SCRIPT.test(program)) return true;
  if (!TASK_RUNNERS.has(program) || NOT_TASKS.has(args[0] ?? '')) return false;
  return args.some((word) => CHECKING_TASK.test(word) || CHECKERS.has(word));
}

/** `log` in `git -C web --no-pager log`. */
function gitVerb(args: string[]): string | undefined {
  const isOptionValue = (index: number): boolean => args[index - 1]?.toLowerCase() === '-c';
  return args.find((word, index) => !word.startsWith('-') && !isOptionValue(index));
}

const readsHistory = ({ program, args }: Command): boolean =>
  program === 'tig' || (program === 'git' && HISTORY_VERBS.has(gitVerb(args) ?? ''));

export const isTestOrBuild = (line: string): boolean => commandsIn(line).some(checks);

export const isHistory = (line: string): boolean => commandsIn(line).some(readsHistory);
