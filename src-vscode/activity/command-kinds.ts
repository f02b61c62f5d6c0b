// Tells what shell commands say of the user's work: which ones test, build or read history, and which has failed.
import { commandsIn, programOf, withoutLeadingOptions, type Command } from './shell-line';

const wordsIn = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Programs that test, build or lint whatever their arguments. All three count as checking. */
const CHECKERS = wordsIn(
  `jest vitest mocha ava jasmine tap karma pytest py.test unittest nose2 tox nox ctest rspec phpunit pest bats
  cucumber behave invoke-pester
  tsc vue-tsc svelte-check eslint oxlint stylelint biome webpack rollup esbuild mypy pyright ruff flake8 pylint
  cmake meson cc c++ cl gcc g++ clang clang++ rustc javac kotlinc msbuild xcodebuild rubocop phpstan
  golangci-lint gotestsum`,
);
/** These build unless each goal that they are given is a chore. */
const GOAL_BUILDERS = wordsIn('make gmake ninja mvn gradle ant sbt rake');
/** `clean`, `spring-boot:run`, `db:migrate`. */
const CHORE = /(?:^|:)(?:(?:dist)?clean|run|bootRun|dev|serve|start|help|init|tasks|migrate)$/;
/** The word after one of these is its value, and no goal: `make -C lib`. */
const GOAL_OPTIONS = wordsIn('-C -f -j -p -pl -P');
/** A project's own script: `run-tests.sh`, `build.py`, `a.test.js`, `test_a.py`, `a_spec.rb`, `unit_tests`. */
const CHECKING_SCRIPT =
  /^(?:(?:run)?(?:tests?|build|check)|run[-_](?:build|check)|tests?[-_][\w-]+|.+[._-](?:tests?|spec))(?:\.\w+)?$/;
const IN_TEST_FOLDER = /(?:^|[\\/])(?:tests?|__tests__|spec)[\\/].*\.\w+$/;
/** In an absolute path, a `test` folder may lie above the project: `/home/me/test/main.py`. */
const ABSOLUTE = /^(?:[\\/~$]|\w:)/;
/** These run the script that they are given. */
const SCRIPT_RUNNERS = wordsIn('node tsx ts-node bun deno');
const NODE_OPTIONS = '-r --require --import --loader --env-file -e --eval -p'.split(' ');
/** These do other things too, so the task decides. */
const TASK_RUNNERS = wordsIn(
  `npm pnpm yarn bun deno node tsx cargo go dotnet swift mix rails composer artisan sail manage.py setup.py django
  django-admin flutter dart zig stack cabal dune lein bazel bazelisk just task mise nx turbo lerna ng vite next
  nuxt astro react-scripts playwright cypress hardhat forge dbt docker hatch uv poetry pdm`,
);
/** `test`, `test:unit`, `unit-test`, `web:build`. */
const CHECKING_TASK =
  /^t$|(?:^|[:_-])(?:tests?|nextest|unit|e2e|coverage|build|compile|(?:type)?check|verify|lint|clippy|vet)(?:$|[:_-])/;
/** Words that come before the task: `npm run test`, `dotnet watch test`, `cargo +nightly test`. */
const LEAD_IN =
  /^(?:run(?:-script|-many)?|task|exec|watch|affected|workspaces?|foreach|compose|buildx|\+.+)$/;
/** `npm -g install jest` names a checker and runs none. */
const NOT_TASKS = wordsIn('i install add remove uninstall update upgrade ls list get new view info why');
const HISTORY_VERBS = wordsIn('blame annotate log shortlog reflog diff difftool show bisect whatchanged');

/** One name for a tool: `gcc` for `arm-none-eabi-gcc`, `mvn` for `mvnw`, `msbuild` for `MSBuild`. */
const toolOf = (program: string): string =>
  program
    .toLowerCase()
    .replace(/^.+-(?=(?:gcc|g\+\+|make)$)/, '')
    .replace(/^(mvn|gradle)w$/, '$1');

const isChecker = (tool: string): boolean => CHECKERS.has(tool) || GOAL_BUILDERS.has(tool);

function isCheckingScript(path: string): boolean {
  // The shell has a `test` of its own.
  if (path === 'test') return false;
  return CHECKING_SCRIPT.test(programOf(path)) || (IN_TEST_FOLDER.test(path) && !ABSOLUTE.test(path));
}

function hasOnlyChores(args: string[]): boolean {
  const goals = args.filter((arg, at) => !/^-|=/.test(arg) && !GOAL_OPTIONS.has(args[at - 1] ?? ''));
  return goals.length > 0 && goals.every((goal) => CHORE.test(goal));
}

/** Only the task counts, and not what it is given: `docker compose logs test` checks nothing. */
function hasCheckingTask(args: string[]): boolean {
  for (const [at, word] of args.entries()) {
    if (word === '--test') return true;
    if (word === '--' || NOT_TASKS.has(word)) return false;
    if (word.startsWith('-') || LEAD_IN.test(word)) continue;
    if (CHECKING_TASK.test(word) || isChecker(word)) return true;
    // `web` in `pnpm --filter web test` and in `yarn workspace web test`.
    const mayBeValue = /^(?:-[^=]+|workspace)$/.test(args[at - 1] ?? '');
    if (!mayBeValue) return false;
  }
  return false;
}

function checks({ program, path, args }: Command): boolean {
  if (args.includes('--version') || args.includes('--help')) return false;
  const tool = toolOf(program);
  if (GOAL_BUILDERS.has(tool)) return !hasOnlyChores(args);
  if (isChecker(tool) || isCheckingScript(path)) return true;
  if (SCRIPT_RUNNERS.has(tool)) {
    const [script = ''] = withoutLeadingOptions(args, NODE_OPTIONS).filter((word) => word !== 'run');
    // `node node_modules/jest/bin/jest.js`
    if (isCheckingScript(script) || isChecker(programOf(script).replace(/\.[cm]?js$/, ''))) return true;
  }
  return TASK_RUNNERS.has(tool) && hasCheckingTask(args);
}

/** `log` in `git -C web --no-pager log`. */
const gitVerb = (args: string[]): string => withoutLeadingOptions(args, ['-c', '-C'])[0] ?? '';

const readsHistory = ({ program, args }: Command): boolean =>
  program === 'tig' || (program === 'git' && HISTORY_VERBS.has(gitVerb(args)));

export const isTestOrBuild = (line: string): boolean => commandsIn(line).some(checks);

export const isHistory = (line: string): boolean => commandsIn(line).some(readsHistory);

interface CommandRun {
  commandLine: string;
  cwd?: { path: string };
  exitCode?: number;
  startedAt?: number;
  endedAt?: number;
  output?: { lines(): { text: string }[] };
}

/** Ctrl+C, a pager that was quit, Ctrl+Z on macOS and on Linux, and Ctrl+C on Windows, signed or not. */
const STOPPED_BY_USER = new Set([130, 141, 146, 148, 0xc000013a, 0xc000013a | 0]);
const NO_SUCH_COMMAND = 127;
/** Their exit code 1 is an answer: no match, the files differ, no such program. */
const QUESTIONS = wordsIn(
  `grep egrep fgrep zgrep ggrep rg ag ack findstr pgrep pkill pidof lsof diff colordiff cmp test [ [[ which where
  whereis type hash printenv`,
);
const GIT_QUESTIONS = wordsIn('grep diff diff-index diff-files check-ignore merge-base');
/** The exit codes that say "no": a question's own, and what `xargs` makes of that. */
const ANSWERS = new Set([1, 123]);
/** Steps that lead up to the command that matters, or follow it. */
const INCIDENTAL = wordsIn('cd pushd echo printf clear cls export source . true sleep');
/** `bash: cd: nosuch: No such file or directory` */
const CD_FAILED = /^(?:\S+: )?(?:cd|pushd):/;

function isQuestion({ program, path, args }: Command): boolean {
  if (program === 'git') return GIT_QUESTIONS.has(gitVerb(args));
  if (program === 'command') return args[0]?.toLowerCase() === '-v';
  // `./test` is the project's own program.
  return QUESTIONS.has(program) && !(program === 'test' && path !== program);
}

/** The commands that the exit code can have come from: `b` and `d` in `a; b && c | d`. */
function decidingCommands(commands: Command[]): Command[] {
  const start = commands.slice(0, -1).findLastIndex(({ joiner }) => joiner !== '&&' && joiner !== '|') + 1;
  const chain = commands.slice(start).filter(({ joiner }) => joiner !== '|');
  const main = chain.filter(({ program }) => !INCIDENTAL.has(program));
  return main.length > 0 ? main : chain;
}

function isFailure({ commandLine, exitCode, output }: CommandRun): boolean {
  if (!exitCode || STOPPED_BY_USER.has(exitCode)) return false;
  const deciding = decidingCommands(commandsIn(commandLine));
  if (!ANSWERS.has(exitCode) || deciding.length === 0 || !deciding.every(isQuestion)) return true;
  // `cd nosuch && grep a b` exits with 1 too.
  return CD_FAILED.test(output?.lines()[0]?.text ?? '');
}

/** `later` are the runs that have ended since, and `restarted` those that have begun since and still run. */
function isOver(failed: CommandRun, later: CommandRun[], restarted: CommandRun[]): boolean {
  const isRepeat = (run: CommandRun): boolean =>
    run.commandLine === failed.commandLine && run.cwd?.path === failed.cwd?.path;
  const finished = later.filter((run) => !STOPPED_BY_USER.has(run.exitCode ?? 0));
  if ([...finished, ...restarted].some(isRepeat)) return true;
  // A slip such as `gti status`. From `npm test`, this code means that something is not installed.
  const isMistyped = failed.exitCode === NO_SUCH_COMMAND && !isTestOrBuild(failed.commandLine);
  return isMistyped && later.some((run) => run.exitCode === 0);
}

/** The latest failure that came after `since` or was the last command, unless its line was run again. */
export function standingFailure<Run extends CommandRun>(runs: Run[], since: number): Run | undefined {
  const running = runs.filter((run) => run.endedAt === undefined);
  const ended = runs.filter((run) => run.exitCode !== undefined);
  ended.sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0));
  return ended.findLast((run, index) => {
    const { endedAt = 0 } = run;
    const later = ended.slice(index + 1);
    const restarted = running.filter(({ startedAt = endedAt }) => startedAt >= endedAt);
    const isRecent = endedAt >= since || later.length === 0;
    return isRecent && isFailure(run) && !isOver(run, later, restarted);
  });
}
