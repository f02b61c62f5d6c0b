// Reads a command line just well enough to tell which programs it runs.
import { programOf, unwrapped } from './wrappers';

export interface Command {
  /** Without its folder, its version or `.exe`, and without wrappers such as `sudo` or `uv run`. */
  program: string;
  /** The program as it was typed. */
  path: string;
  args: string[];
  /** What else can change its result: `DB=pg`, `python3.9`, `<input.txt`, a container. */
  conditions: string[];
  /** What comes between it and the next: `&&`, `||`, `|`, `;` or `&`. Empty for the last. */
  joiner: string;
}

/** A redirection, a joiner, or a word with its quotes. A backslash is left alone, for Windows' paths. */
const PART =
  /(\d?>>?&[\d-]|(?:\d|&)?(?:>>?|<) *[^\s;&|()]*)|(&&|\|\||\|&?|[;&\n])|((?:"[^"]*"|'[^']*'|[^\s;&|()<>])+)/g;
const MAX_CHARS = 4000;
const SHELLS = /^(?:(?:ba|z)?sh|pwsh|powershell|cmd)$/;

function commandsOf(words: string[], joiner: string, conditions: string[]): Command[] {
  const [first = '', ...args] = words;
  const program = programOf(first);
  const wrapper = unwrapped(words);
  if (!wrapper?.inner.length) return first ? [{ program, path: first, args, conditions, joiner }] : [];
  const all = [...conditions, ...wrapper.conditions];
  // `bash -c "npm ci && npm test"` holds a line of its own.
  const isLine = SHELLS.test(program) && args.some((arg) => /^(?:-\w*c|-Command|\/c)$/i.test(arg));
  if (!isLine) return commandsOf(wrapper.inner, joiner, all);
  return commandsIn(wrapper.inner.join(' ')).map((command) => ({
    ...command,
    conditions: [...all, ...command.conditions],
    joiner: command.joiner || joiner,
  }));
}

export function commandsIn(line: string): Command[] {
  const commands: Command[] = [];
  let words: string[] = [];
  let inputs: string[] = [];
  const oneLine = line.slice(0, MAX_CHARS).replace(/\\\n/g, ' ').trim();
  for (const [, redirection, joiner, word] of oneLine.matchAll(PART)) {
    if (redirection?.startsWith('<')) inputs.push(redirection.replaceAll(' ', ''));
    if (word !== undefined) words.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
    if (joiner === undefined) continue;
    commands.push(...commandsOf(words, joiner.replace('\n', ';').replace('|&', '|'), inputs));
    words = [];
    inputs = [];
  }
  return [...commands, ...commandsOf(words, '', inputs)];
}

const POWERSHELL = /\b(?:pwsh|powershell)\b/i;
const OTHER_SHELL = /\b(?:bash|gitbash|zsh|fish|sh|nu|wsl)\b/i;

/**
 * VS Code's script for PowerShell reports `[int]!$?`, which is 1 for every failure and for Ctrl+C.
 * `names` say what the terminal runs, the most reliable first. Some may name the command that is running.
 */
export function hidesExitCodes(names: (string | undefined)[]): boolean {
  const programs = names.map((name = '') => programOf(name));
  return POWERSHELL.test(programs.find((name) => POWERSHELL.test(name) || OTHER_SHELL.test(name)) ?? '');
}
