// Reads a command line just well enough to tell which programs it runs.
// `cd api && CI=1 uv run pytest -x > log` has two commands: `cd api`, and `pytest -x`.

export interface Command {
  /** Without its folder, its version or `.exe`, and without wrappers such as `sudo` or `uv run`. */
  program: string;
  /** The program as it was typed. */
  path: string;
  args: string[];
  /** What comes between it and the next: `&&`, `||`, `|`, `;` or `&`. Empty for the last. */
  joiner: string;
}

/** A redirection, a joiner, or a word with its quotes. A backslash is left alone, for Windows' paths. */
const PART =
  /\d?>>?&[\d-]|(?:\d|&)?(?:>>?|<) *[^\s;&|()]*|(&&|\|\||\|&?|[;&\n])|((?:"[^"]*"|'[^']*'|[^\s;&|()<>])+)/g;
const MAX_CHARS = 4000;
const SHELLS = /^(?:(?:ba|z)?sh|pwsh|powershell|cmd)$/;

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

function commandsOf(words: string[], joiner: string): Command[] {
  const [first = '', ...args] = words;
  const program = programOf(first);
  const inner = wrappedWords(first, args);
  if (inner.length === 0) return first ? [{ program, path: first, args, joiner }] : [];
  // `bash -c "npm ci && npm test"` holds a line of its own.
  const isLine = SHELLS.test(program) && args.some((arg) => /^(?:-\w*c|-Command|\/c)$/i.test(arg));
  if (!isLine) return commandsOf(inner, joiner);
  return commandsIn(inner.join(' ')).map((command) => ({ ...command, joiner: command.joiner || joiner }));
}

/** `python` for `.venv\Scripts\python3.12.exe`. */
export function programOf(path: string): string {
  const name = (path.split(/[\\/]/).at(-1) ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
  return name.replace(/^(python|pypy|pytest|php|gcc|g\+\+|clang|clang\+\+)-?[\d.]+t?$|@[\w.^~]+$/, '$1');
}

/** Words that run the command after them. */
const PLAIN_WRAPPERS = `do, then, else, if, while, until, {, exec, sh, bash, zsh, cmd, py, pypy,
  nohup, stdbuf, unbuffer, caffeinate, winpty, valgrind, cross-env, corepack, pnpx, bunx,
  pnpm dlx, yarn exec, yarn dlx, bundle exec, pipenv run, pdm run, rye run, hatch run, mise exec, nix develop`;

/** These do too, and have options whose values come before the command: `sudo -u app make`. */
const VALUE_OPTIONS: Record<string, string> = {
  xargs: '-n -I -P -L -d',
  sudo: '-u -g',
  doas: '-u',
  env: '-u -C',
  time: '-f -o',
  timeout: '-s -k --signal --kill-after',
  gtimeout: '-s -k',
  nice: '-n',
  ionice: '-c -n',
  wsl: '-d -u',
  watch: '-n --interval',
  'xvfb-run': '-s -n',
  dotenv: '-e -c',
  npx: '-p --package',
  nyc: '-r --reporter',
  c8: '-r --reporter',
  uvx: '--from --with --python -p',
  'npm exec': '-p --package -w --workspace',
  'pnpm exec': '--filter -F -C --dir',
  'uv run': '--group --only-group --extra --with --python -p --project --directory --package --env-file',
  'poetry run': '-C --directory -P --project',
  'pipx run': '--spec',
  'pixi run': '-e --environment',
  'conda run': '-n --name -p --prefix',
  'mamba run': '-n --name -p --prefix',
  'micromamba run': '-n --name -p --prefix',
  'coverage run': '--source --rcfile',
  'dotenvx run': '-f',
  'doppler run': '-p -c',
  'op run': '--env-file',
  python: '-W -X',
  php: '-d',
  ruby: '-I -r',
  pwsh: '-ExecutionPolicy',
  powershell: '-ExecutionPolicy',
};

const WRAPPERS = [...PLAIN_WRAPPERS.split(/,\s+/), ...Object.keys(VALUE_OPTIONS)];

const ASSIGNMENT = /^(?:\$env:)?\w+=/;
/** `60` and `1.5m` after `timeout`, `/c` after `cmd`. */
const NOT_A_COMMAND = /^(?:-|[\d.]+[smhd]?$|\/[ck]$)/i;

const CONTAINER_TOOL = /^(?:docker|podman)(?:-compose)?$/;
/** Nearly every other option of a container takes a value, as `--platform linux/amd64` does. */
const CONTAINER_SWITCH =
  /^(?:-[itdTPq]+|--(?:rm|init|tty|interactive|detach|privileged|read-only|build|quiet.*|no-.*|service-ports|remove-orphans)?)$|=/;

/** The command inside a wrapper: `pytest -x` for `uv run pytest -x`. Empty when `first` is no wrapper. */
function wrappedWords(first: string, args: string[]): string[] {
  if (ASSIGNMENT.test(first)) return args;
  const program = programOf(first);
  if (CONTAINER_TOOL.test(program)) return wordsInContainer(args);
  for (const name of WRAPPERS) {
    const [wrapper, verb] = name.split(' ');
    if (wrapper !== program) continue;
    const takingValue = VALUE_OPTIONS[name]?.split(' ') ?? [];
    // Options may come before a wrapper's second word too: `poetry -C api run pytest`.
    const words = withoutLeadingOptions(args, takingValue);
    if (verb === undefined) return words;
    if (words[0] === verb) return withoutLeadingOptions(words.slice(1), takingValue);
  }
  return [];
}

/** `pytest` for `docker compose -f dev.yml exec -T web pytest`. */
function wordsInContainer(args: string[]): string[] {
  const takingValue = args.filter((arg) => arg.startsWith('-') && !CONTAINER_SWITCH.test(arg));
  let words = withoutLeadingOptions(args, takingValue);
  if (words[0] === 'compose') words = withoutLeadingOptions(words.slice(1), takingValue);
  if (words[0] !== 'exec' && words[0] !== 'run') return [];
  const [, ...afterContainer] = withoutLeadingOptions(words.slice(1), takingValue);
  return afterContainer;
}

export function withoutLeadingOptions(words: string[], takingValue: string[]): string[] {
  let at = 0;
  while (NOT_A_COMMAND.test(words[at] ?? '')) at += takingValue.includes(words[at] ?? '') ? 2 : 1;
  return words.slice(at);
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
