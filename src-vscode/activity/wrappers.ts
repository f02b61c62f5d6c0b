// Finds the command inside words such as `sudo`, `uv run` or `docker exec web`.

/** Words that run the command after them, each with its options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    do: '',
    then: '',
    else: '',
    if: '',
    while: '',
    until: '',
    '{': '',
    xargs: '-n -I -P -L -d',
    sudo: '-u -g',
    doas: '-u',
    env: '-u -C',
    time: '-f -o',
    timeout: '-s -k --signal --kill-after',
    gtimeout: '-s -k',
    nice: '-n',
    ionice: '-c -n',
    nohup: '',
    exec: '',
    stdbuf: '',
    unbuffer: '',
    caffeinate: '',
    winpty: '',
    wsl: '-d -u',
    watch: '-n --interval',
    valgrind: '',
    'xvfb-run': '-s -n',
    'cross-env': '',
    dotenv: '-e -c',
    corepack: '',
    npx: '-p --package',
    pnpx: '',
    bunx: '',
    nyc: '-r --reporter',
    c8: '-r --reporter',
    uvx: '--from --with --python -p',
    'npm exec': '-p --package -w --workspace',
    'pnpm exec': '--filter -F -C --dir',
    'pnpm dlx': '',
    'yarn exec': '',
    'yarn dlx': '',
    'bundle exec': '',
    'uv run': '--group --only-group --extra --with --python -p --project --directory --package --env-file',
    'poetry run': '-C --directory -P --project',
    'pipenv run': '',
    'pipx run': '--spec',
    'pdm run': '',
    'rye run': '',
    'hatch run': '',
    'pixi run': '-e --environment',
    'conda run': '-n --name -p --prefix',
    'mamba run': '-n --name -p --prefix',
    'micromamba run': '-n --name -p --prefix',
    'coverage run': '--source --rcfile',
    'dotenvx run': '-f',
    'doppler run': '-p -c',
    'op run': '--env-file',
    'mise exec': '',
    'nix develop': '',
    python: '-W -X',
    py: '',
    pypy: '',
    php: '-d',
    ruby: '-I -r',
    sh: '',
    bash: '',
    zsh: '',
    pwsh: '-ExecutionPolicy',
    powershell: '-ExecutionPolicy',
    cmd: '',
  }).map(([name, options]) => [name, options.split(' ')]),
);

const ASSIGNMENT = /^(?:\$env:)?\w+=/;
/** `60` and `1.5m` after `timeout`, `/c` after `cmd`. */
const NOT_A_COMMAND = /^(?:-|[\d.]+[smhd]?$|\/[ck]$)/i;
/** `python3.9`, but not `python3`. */
const EXACT_VERSION = /[a-z+]-?\d+\.\d+t?(?:\.exe)?$/;

const CONTAINER_TOOL = /^(?:docker|podman)(?:-compose)?$/;
/** Nearly every other option of a container takes a value, as `--platform linux/amd64` does. */
const CONTAINER_SWITCH =
  /^(?:-[itdTPq]+|--(?:rm|init|tty|interactive|detach|privileged|read-only|build|quiet.*|no-.*|service-ports|remove-orphans)?)$|=/;

export interface Unwrapped {
  inner: string[];
  /** The wrapper's words that can change the result: `DB=pg`, `python3.9`, the container, an option's value. */
  conditions: string[];
}

/** `python` for `.venv\Scripts\python3.12.exe`. */
export function programOf(path: string): string {
  const name = (path.split(/[\\/]/).at(-1) ?? '').replace(/\.(?:exe|cmd|bat)$/i, '');
  return name.replace(/^(python|pypy|pytest|php|gcc|g\+\+|clang|clang\+\+)-?[\d.]+t?$|@[\w.^~]+$/, '$1');
}

export function withoutLeadingOptions(words: string[], takingValue: string[]): string[] {
  let at = 0;
  while (NOT_A_COMMAND.test(words[at] ?? '')) at += takingValue.includes(words[at] ?? '') ? 2 : 1;
  return words.slice(at);
}

/** `docker compose -f dev.yml exec -T web pytest` */
function inContainer(args: string[]): Unwrapped | undefined {
  const takingValue = args.filter((arg) => arg.startsWith('-') && !CONTAINER_SWITCH.test(arg));
  let words = withoutLeadingOptions(args, takingValue);
  if (words[0] === 'compose') words = withoutLeadingOptions(words.slice(1), takingValue);
  if (words[0] !== 'exec' && words[0] !== 'run') return undefined;
  const [container, ...inner] = withoutLeadingOptions(words.slice(1), takingValue);
  return { inner, conditions: [`in ${container}`] };
}

/** Options may come before a wrapper's second word too: `poetry -C api run pytest`. */
function innerWords(args: string[], verb: string | undefined, takingValue: string[]): string[] | undefined {
  const words = withoutLeadingOptions(args, takingValue);
  if (verb === undefined) return words;
  return words[0] === verb ? withoutLeadingOptions(words.slice(1), takingValue) : undefined;
}

/** What follows the wrapper that `words` starts with, if it does. */
export function unwrapped([first = '', ...args]: string[]): Unwrapped | undefined {
  if (ASSIGNMENT.test(first)) return { inner: args, conditions: [first] };
  const program = programOf(first);
  if (CONTAINER_TOOL.test(program)) return inContainer(args);
  for (const [name, takingValue] of WRAPPERS) {
    const [wrapper, verb] = name.split(' ');
    const inner = wrapper === program ? innerWords(args, verb, takingValue) : undefined;
    if (!inner) continue;
    const own = args.slice(0, args.length - inner.length);
    const values = own.filter((_word, at) => takingValue.includes(own[at - 1] ?? ''));
    return { inner, conditions: EXACT_VERSION.test(first) ? [first, ...values] : values };
  }
  return undefined;
}
