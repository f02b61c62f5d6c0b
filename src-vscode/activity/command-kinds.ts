// Tells what shell commands say of the user's work: which ones test, build or read history, and which has failed.
import { commandsIn, programOf, type Command } from './shell-line';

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
/** These run the command or the script that they are given. */
const WRAPPERS = wordsIn(
  `sudo doas env time timeout gtimeout nice ionice nohup stdbuf unbuffer caffeinate winpty wsl xargs xvfb-run valgrind
  sh bash zsh pwsh powershell python py pypy php ruby ts-node cross-env dotenv dotenvx doppler op corepack npx pnpx bunx
  nyc c8 coverage uv uvx poetry pipx pipenv rye pixi conda mamba micromamba bundle nix`,
);
const CONTAINER_TOOL = /^(?:docker|podman)(?:-compose)?$/;
/** These do other things too, so the task decides. */
const TASK_RUNNERS = wordsIn(
  `npm pnpm yarn bun deno node tsx cargo go dotnet swift mix rails composer artisan sail manage.py setup.py django
  django-admin flutter dart zig stack cabal dune lein bazel bazelisk just task mise nx turbo lerna ng vite next
  nuxt astro react-scripts playwright cypress hardhat forge dbt hatch pdm`,
);
/** `test`, `test:unit`, `unit-test`, `web:build`. */
const CHECKING_TASK =
  /^t$|(?:^|[:_-])(?:tests?|nextest|unit|e2e|coverage|build|compile|(?:type)?check|verify|lint|clippy|vet)(?:$|[:_-])/;
/** Options, numbers, variables, and the words before a task: `npm run test`, `cargo +nightly test`. */
const LEAD_IN =
  /^[-+]|^\w+=|^(?:[\d.]+[smhd]?|run(?:-script|-many)?|exec|dlx|watch|affected|workspaces?|foreach|compose|buildx|develop)$/;
/** The word after one of these may be its value: `web` in `pnpm --filter web test` and in `yarn workspace web test`. */
const TAKES_VALUE = /^(?:-(?!m$)[^=]+|workspace)$/;
/** `npm -g install jest` names a checker and runs none. */
const NOT_TASKS = wordsIn('i install add remove uninstall update upgrade ls list get new view info why');
const HISTORY_VERBS = wordsIn('blame annotate log shortlog reflog diff difftool show bisect whatchanged');

/** One name for a tool: `gcc` for `arm-none-eabi-gcc`, `mvn` for `./mvnw`, `jest` for `bin/jest.js`. */
const toolOf = (path: string): string =>
  programOf(path)
    .toLowerCase()
    .replace(/^.+-(?=(?:gcc|g\+\+|make)$)|\.[cm]?js$/, '')
    .replace(/^(mvn|gradle)w$/, '$1');

function isCheckingScript(path: string): boolean {
  // The shell has a `test` of its own.
  if (path === 'test') return false;
  return CHECKING_SCRIPT.test(programOf(path)) || (IN_TEST_FOLDER.test(path) && !ABSOLUTE.test(path));
}

function hasOnlyChores(args: string[]): boolean {
  const goals = args.filter((arg, at) => !/^-|=/.test(arg) && !GOAL_OPTIONS.has(args[at - 1] ?? ''));
  return goals.length > 0 && goals.every((goal) => CHORE.test(goal));
}

/**
 * Passes wrappers and their options up to the word that says what runs. Only that counts, and not what it is given:
 * `sudo -u app npm run test` checks, and `npm run dev -- --mode test` does not.
 */
function checks({ words }: Command): boolean {
  if (words.includes('--version') || words.includes('--help')) return false;
  let runner = '';
  for (const [at, word] of words.entries()) {
    const tool = toolOf(word);
    if (TASK_RUNNERS.has(runner) && (word === '--test' || CHECKING_TASK.test(word))) return true;
    if (GOAL_BUILDERS.has(tool)) return !hasOnlyChores(words.slice(at + 1));
    if (CHECKERS.has(tool)) return true;
    if (NOT_TASKS.has(word)) return false;
    // A container's name may be anything, such as `test-db`.
    const isInContainer = CONTAINER_TOOL.test(runner) && words.some((one) => one === 'run' || one === 'exec');
    const isPathOfScript = /\/.*\.\w+$/.test(word);
    const mayBeName = isInContainer && !isPathOfScript;
    if (WRAPPERS.has(tool) || TASK_RUNNERS.has(tool) || CONTAINER_TOOL.test(tool)) runner = tool;
    else if (mayBeName || LEAD_IN.test(word)) continue;
    else if (isCheckingScript(word)) return true;
    else if (!TAKES_VALUE.test(words[at - 1] ?? '')) return false;
  }
  return false;
}

/** Without its wrappers: `grep a` for `sudo -u app grep a`, and for `docker exec web grep a`. */
function unwrapped({ words }: Command): string[] {
  const start = words.findIndex((word, at) => {
    const [tool, before = ''] = [toolOf(word), words[at - 1]];
    if (WRAPPERS.has(tool) || CONTAINER_TOOL.test(tool) || LEAD_IN.test(word)) return false;
    const mayBeValue = TAKES_VALUE.test(before) || (before === 'exec' && CONTAINER_TOOL.test(words[0] ?? ''));
    return !mayBeValue || tool === 'git' || QUESTIONS.has(tool);
  });
  return words.slice(Math.max(start, 0));
}

/** `log` in `git -C web --no-pager log`. Empty for another program. */
function gitVerb(command: Command): string {
  const [path = '', ...args] = unwrapped(command);
  if (programOf(path) !== 'git') return '';
  return args.find((arg, at) => !arg.startsWith('-') && args[at - 1]?.toLowerCase() !== '-c') ?? '';
}

const readsHistory = (command: Command): boolean =>
  command.words[0] === 'tig' || HISTORY_VERBS.has(gitVerb(command));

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

function isQuestion(command: Command): boolean {
  const [path = '', option] = unwrapped(command);
  if (path === 'command') return option?.toLowerCase() === '-v';
  // `./test` and `uv run test` are the project's own.
  if (programOf(path) === 'test') return command.words[0] === 'test';
  return QUESTIONS.has(programOf(path)) || GIT_QUESTIONS.has(gitVerb(command));
}

/** The commands that the exit code can have come from: `b` and `d` in `a; b && c | d`. */
function decidingCommands(commands: Command[]): Command[] {
  const start = commands.slice(0, -1).findLastIndex(({ joiner }) => joiner !== '&&' && joiner !== '|') + 1;
  const chain = commands.slice(start).filter(({ joiner }) => joiner !== '|');
  const main = chain.filter(({ words }) => !INCIDENTAL.has(words[0] ?? ''));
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
