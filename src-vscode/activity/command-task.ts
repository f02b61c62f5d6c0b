// Tells whether one command does all that another did, however each was typed.
import { posix } from 'node:path';
import { checks, isChecker, isTaskRunner, isTestRunner, toolOf } from './command-kinds';
import type { Command } from './shell-line';

export interface Task {
  /** `pytest`, `cargo test`, or a script's path. */
  name: string;
  /** `check` is a build or a lint. */
  kind: 'test' | 'check' | 'other';
  args: string[];
  conditions: string[];
  directory?: string;
}

const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn', 'bun']);

// The options of a test or a build, with any value after `=`. One that is not listed must be the same in both runs.
/** How it reports, how fast it runs, and whether it mends what it finds. */
const NEUTRAL =
  /^(?:--|-[vqsxu]+|-[nj]=?(?:\d+|auto)|-j|--(?:verbose|quiet|silent|bail|nocapture|fix|(?:no-)?colou?r.*|(?:tb|reporter|jobs|maxfail|watch)=.*))$/;
/** It checks more. */
const WIDENING = /^(?:-race|-cover|--(?:cov(?:=.*)?|coverage|workspace|all|all-targets))$/;
/** It runs only some of the tests. */
const NARROWING =
  /^(?:--lf|--last-failed|(?:-[ktg]|-run|-Dtest|--(?:grep|tests|testNamePattern|test-name-pattern))=.*)$/;
const DOES_NOTHING = /^(?:-h|--help|--version|--dry-run)$/;

const isOption = (word: string): boolean => word.startsWith('-');
const tidied = (path: string): string => path.replaceAll('\\', '/').replace(/^\.\/(?=.)|(?<=\w)\/$/g, '');

/** The program and its arguments. */
function wordsOf({ program, path, args }: Command): string[] {
  const tool = toolOf(program);
  // A tool is the same wherever it is installed, but `api/main.py` is not `worker/main.py`.
  if (!PACKAGE_MANAGERS.has(tool)) return [isChecker(tool) || isTaskRunner(tool) ? tool : path, ...args];
  const [script = '', ...rest] = /^run(?:-script)?$/.test(args[0] ?? '') ? args.slice(1) : args;
  // `yarn jest` runs jest.
  return isChecker(script) ? [script, ...rest] : ['npm', script === 't' ? 'test' : script, ...rest];
}

/** `-k tax` as `-k=tax`. The word after an unknown option is taken for its value. */
function withValuesJoined(words: string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    const last = joined.at(-1) ?? '';
    const isSwitch =
      (NEUTRAL.test(last) || WIDENING.test(last) || NARROWING.test(last)) && !/^\d+$/.test(word);
    const isValue = isOption(last) && !last.includes('=') && !isSwitch && !isOption(word);
    if (isValue) joined[joined.length - 1] = `${last}=${word}`;
    else joined.push(word);
  }
  return joined;
}

/** The files and folders whose tests are run. Go enters a folder's subfolders only with `/...`. */
function testedPaths(tool: string, operands: string[]): string[] {
  const paths = operands.length > 0 ? operands : ['.'];
  // `test_cart.py::test_tax` and `cart_spec.rb:12` lie within their files.
  if (tool !== 'go') return paths.map((path) => path.replace(/:+/g, '/'));
  return paths.map((path) => (path.endsWith('...') ? posix.dirname(path) : posix.join(path, '*.go')));
}

export function taskOf(command: Command, directory?: string): Task {
  const { conditions } = command;
  const [tool = '', ...words] = wordsOf(command).map(tidied);
  if (!checks(command)) return { name: tool, kind: 'other', args: words, conditions, directory };

  const [verb = ''] = words;
  const isTest = isTestRunner(tool) || (isTaskRunner(tool) && /^(?:--)?test$/.test(verb));
  const hasVerb = isTest && (!isTestRunner(tool) || verb === 'run' || verb === 'discover');
  const args = withValuesJoined(words.slice(hasVerb ? 1 : 0)).filter((word) => !NEUTRAL.test(word));
  const operands = args.filter((word) => !isOption(word) && word !== 'clean');
  return {
    name: isTest ? `${tool} test` : tool,
    kind: isTest ? 'test' : 'check',
    args: [...args.filter(isOption), ...(isTest ? testedPaths(tool, operands) : operands)],
    conditions,
    directory,
  };
}

const isWithin = (path: string, outer: string): boolean =>
  path === outer || path.startsWith(`${outer}/`) || (outer === '.' && !/^(?:\/|\.\.)/.test(path));

/** `pytest tests` covers `pytest tests/test_cart.py -k tax`, but not the other way round. */
function checksAsMuch(later: Task, failed: Task): boolean {
  const added = later.args.filter((word) => isOption(word) && !failed.args.includes(word));
  const dropped = failed.args.filter((word) => isOption(word) && !later.args.includes(word));
  if (!added.every((word) => WIDENING.test(word)) || !dropped.every((word) => NARROWING.test(word)))
    return false;
  const before = failed.args.filter((word) => !isOption(word));
  const after = later.args.filter((word) => !isOption(word));
  if (!before.every((path) => after.some((outer) => isWithin(path, outer)))) return false;
  // A further word may make it another build: `make docs` after `make`.
  return later.kind === 'test' || after.every((outer) => before.some((path) => isWithin(path, outer)));
}

/** The same words, and perhaps an option that was missing: `git push -u origin x` after `git push`. */
function isRetry(later: Task, failed: Task): boolean {
  const kept: string[] = [];
  const added: string[] = [];
  for (const word of later.args) {
    if (word === failed.args[kept.length]) kept.push(word);
    else added.push(word);
  }
  if (kept.length < failed.args.length || added.some((word) => DOES_NOTHING.test(word))) return false;
  return added[0] === undefined || isOption(added[0]);
}

/** Whether the success of `later` shows that `failed` is mended. */
export function covers(later: Task, failed: Task): boolean {
  if (later.name !== failed.name || later.kind !== failed.kind) return false;
  if (later.directory && failed.directory && later.directory !== failed.directory) return false;
  if (!failed.conditions.every((condition) => later.conditions.includes(condition))) return false;
  return failed.kind === 'other' ? isRetry(later, failed) : checksAsMuch(later, failed);
}
