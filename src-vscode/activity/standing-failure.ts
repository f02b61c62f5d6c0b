// Picks the failure that the user is still facing, if there is one.
import { posix } from 'node:path';
import { isQuestion, isTestOrBuild } from './command-kinds';
import { covers, taskOf, type Task } from './command-task';
import { commandsIn, type Command } from './shell-line';

export interface CommandRun {
  commandLine: string;
  /** The path of its directory, with forward slashes. */
  directory?: string;
  exitCode?: number;
  startedAt?: number;
  endedAt?: number;
  output?: { lines(): { text: string }[] };
}

/** Ctrl+C, a pager that was quit, Ctrl+Z on macOS and on Linux, and Ctrl+C on Windows, signed or not. */
const STOPPED_BY_USER = new Set([130, 141, 146, 148, 0xc000013a, 0xc000013a | 0]);
/** Steps that lead up to the command that matters, or follow it. */
const INCIDENTAL = new Set('cd pushd echo printf clear cls export source . true sleep'.split(' '));
/** The end of a loop or a block, which does not say what ran in it. */
const BLOCK_ENDS = new Set(['done', 'fi', 'esac', '}']);
/** A question's "no", and what `xargs` makes of that. */
const ANSWERS = new Set([1, 123]);
const NO_SUCH_COMMAND = 127;
/** `bash: cd: nosuch: No such file or directory` */
const CD_FAILED = /^(?:\S+: )?(?:cd|pushd):/;

/** The commands that the exit code can have come from: `b` and `d` in `a; b && c | d`. */
function decidingCommands(commands: Command[]): Command[] {
  const start = commands.slice(0, -1).findLastIndex(({ joiner }) => joiner !== '&&' && joiner !== '|') + 1;
  const chain = commands.slice(start).filter(({ joiner }) => joiner !== '|');
  const main = chain.filter(({ program }) => !INCIDENTAL.has(program));
  return main.length > 0 ? main : chain;
}

function tasksOf(run: CommandRun): Task[] {
  const commands = commandsIn(run.commandLine);
  const deciding = decidingCommands(commands);
  if (deciding.some(({ program }) => BLOCK_ENDS.has(program))) return [];
  const tasks: Task[] = [];
  let { directory } = run;
  for (const command of commands) {
    if (deciding.includes(command)) tasks.push(taskOf(command, directory));
    if (command.program === 'cd' && directory) directory = posix.resolve(directory, command.args[0] ?? '');
  }
  return tasks;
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
    run.commandLine === failed.commandLine && run.directory === failed.directory;
  const finished = later.filter((run) => !STOPPED_BY_USER.has(run.exitCode ?? 0));
  if ([...finished, ...restarted].some(isRepeat)) return true;
  const passed = later.filter((run) => run.exitCode === 0);
  // A slip such as `gti status`. From `npm test`, this code means that something is not installed.
  const isMistyped = failed.exitCode === NO_SUCH_COMMAND && !isTestOrBuild(failed.commandLine);
  if (isMistyped && passed.length > 0) return true;
  const others = [...passed, ...restarted].flatMap(tasksOf);
  const tasks = tasksOf(failed);
  return tasks.length > 0 && tasks.every((task) => others.some((other) => covers(other, task)));
}

/** The latest failure that came after `since` or was the last command, unless the same has passed or runs again. */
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
