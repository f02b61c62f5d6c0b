// Reads a command line just well enough to tell which programs it runs.
// `cd api && CI=1 time pytest -x > log` has two commands: `cd api`, and `pytest -x`.

export interface Command {
  /** Without their quotes, from the program on. */
  words: string[];
  /** What comes between it and the next: `&&`, `||`, `|`, `;` or `&`. Empty for the last. */
  joiner: string;
}

/** A redirection, a joiner, or a word with its quotes. A backslash is left alone, for Windows' paths. */
const PART =
  /\d?>>?&[\d-]|(?:\d|&)?(?:>>?|<) *[^\s;&|()]*|(&&|\|\||\|&?|[;&\n])|((?:"[^"]*"|'[^']*'|[^\s;&|()<>])+)/g;
const MAX_CHARS = 4000;
const SHELLS = /^(?:(?:ba|z)?sh|pwsh|powershell|cmd)$/;
const BEFORE_A_LINE = /^(?:-\w*c|-Command|\/c)$/i;
/** What may stand before a program and leaves its exit code as it is, or nearly: `CI=1`, `sudo`, `xargs -n 9`. */
const PREFIX =
  /^(?:\$env:)?\w+=|^(?:do|then|else|if|while|until|\{|exec|sudo|env|time|timeout|xargs|-[0rnP]\d*|\d+)$/;

export function commandsIn(line: string): Command[] {
  const commands: Command[] = [];
  let words: string[] = [];
  const oneLine = line.slice(0, MAX_CHARS).replace(/\\\n/g, ' ').trim();
  for (const [, joiner, word] of oneLine.matchAll(PART)) {
    if (word !== undefined) words.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
    if (joiner === undefined) continue;
    commands.push(...commandsOf(words, joiner.replace('\n', ';').replace('|&', '|')));
    words = [];
  }
  return [...commands, ...commandsOf(words, '')];
}

function commandsOf(all: string[], joiner: string): Command[] {
  const start = all.findIndex((word) => !PREFIX.test(word));
  if (start < 0) return [];
  const words = all.slice(start);
  // `bash -c "npm ci && npm test"` holds a line of its own. `go test ./cmd -c` and `grep zsh -c` do not.
  const shell = words.findIndex((word) => SHELLS.test(programOf(word)) && !word.startsWith('.'));
  const option = words.findIndex((word, at) => at > shell && BEFORE_A_LINE.test(word));
  if (shell < 0 || option < 0 || option === words.length - 1) return [{ words, joiner }];
  const inner = commandsIn(words.slice(option + 1).join(' '));
  return inner.map((command) => ({ ...command, joiner: command.joiner || joiner }));
}

/** `python` for `.venv\Scripts\python3.12.exe`. */
export function programOf(path: string): string {
  const name = (path.split(/[\\/]/).at(-1) ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
  return name.replace(/^(python|pypy|pytest|php|gcc|g\+\+|clang|clang\+\+)-?[\d.]+t?$|@[\w.^~]+$/, '$1');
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
