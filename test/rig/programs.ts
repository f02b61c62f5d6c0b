import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { isatty } from 'node:tty';
import { chromium as playwright } from 'playwright-core';
import { CACHE, ROOT } from './files';
import { mustAsk, placesOnPath, stopTree } from './system/platform';

const CODE_SERVER_VERSION = process.env.CODE_SERVER_VERSION ?? '4.114';
export const IS_ROOT = process.getuid?.() === 0;

/** Never a `.cmd`, which Windows runs only through a shell. */
export const onPath = (...names) =>
  placesOnPath(names.map((name) => (process.platform === 'win32' ? `${name}.exe` : name))).find(
    fs.existsSync,
  );

export function attempt(program, ...args) {
  console.error(`> ${program} ${args.join(' ')}`);
  try {
    execFileSync(program, args, {
      stdio: ['ignore', 2, 2],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
    return true;
  } catch {
    return false;
  }
}

export function missing(advice): never {
  console.error(advice);
  process.exit(1);
}

/** The shell reads the answer, since Node's own synchronous read of a terminal can fail with EAGAIN. */
function agrees(question) {
  process.stderr.write(`${question} [y/N] `);
  const { stdout } = spawnSync('sh', ['-c', 'read -r answer; echo "$answer"'], {
    stdio: ['inherit', 'pipe', 2],
  });
  return /^y(es)?$/i.test(String(stdout).trim());
}

export function aptInstall(name) {
  if (!IS_ROOT || !onPath('apt-get')) return false;
  if (!mustAsk(process.env, isatty(0)))
    console.error(`Installing the system package ${name}, which is missing.`);
  else if (!agrees(`The system package ${name} is missing. Install it with apt-get?`)) return false;
  return attempt('apt-get', 'update', '-qq') && attempt('apt-get', 'install', '-y', '-qq', name);
}

export function codeServer() {
  if (process.platform === 'win32') {
    missing('This needs code-server, which has no release for Windows. Run it in WSL.');
  }
  const found =
    process.env.CODE_SERVER ?? (process.env.CODE_SERVER_VERSION ? undefined : onPath('code-server'));
  const prefix = path.join(CACHE, `code-server-${CODE_SERVER_VERSION}`);
  const cached = path.join(prefix, 'bin/code-server');
  if (found || fs.existsSync(cached)) return found ?? cached;
  console.error(`Fetching code-server ${CODE_SERVER_VERSION} (VS Code in a browser) into ${CACHE}, once.`);
  fs.mkdirSync(CACHE, { recursive: true });
  // conda refuses the folder that an interrupted run has left.
  fs.rmSync(prefix, { recursive: true, force: true });
  const conda = onPath('micromamba', 'mamba', 'conda');
  const spec = `code-server=${CODE_SERVER_VERSION}`;
  if (
    conda &&
    attempt(conda, 'create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec)
  )
    return cached;

  const system = `${process.platform === 'darwin' ? 'macos' : process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const release = `code-server-${CODE_SERVER_VERSION}.0-${system}`;
  const url = `https://github.com/coder/code-server/releases/download/v${CODE_SERVER_VERSION}.0/${release}.tar.gz`;
  const archive = `${prefix}.tar.gz`;
  if (!attempt('curl', '-fL', '-o', archive, url) || !attempt('tar', '-xzf', archive, '-C', CACHE)) {
    missing(
      'code-server could not be fetched. Install it (https://coder.com/docs/code-server/install), or set CODE_SERVER to its path.',
    );
  }
  fs.rmSync(archive);
  fs.rmSync(prefix, { recursive: true, force: true });
  fs.renameSync(path.join(CACHE, release), prefix);
  return cached;
}

/** For the tests branded Chrome will not do, since it ignores --load-extension. */
export function chromium() {
  const find = () =>
    process.env.CHROMIUM ??
    onPath('chromium', 'chromium-browser') ??
    [playwright.executablePath()].find(fs.existsSync);
  if (!find()) aptInstall('chromium');
  if (!find()) {
    console.error('Fetching Chromium into Playwright’s cache, once.');
    const installer = path.join(ROOT, 'node_modules/playwright-core/cli.js');
    attempt(process.execPath, installer, 'install', '--no-shell', 'chromium');
  }
  return find() ?? missing('Chromium could not be fetched. Install it, or set CHROMIUM to its path.');
}

/** Starts a program, which ends with `stop` or with this process, and so do the programs that it has started. */
export function launch(program, args, env = process.env) {
  // This gives it a process group of its own. On Windows it would give it a console window.
  const detached = process.platform !== 'win32';
  const child = spawn(program, args, { env, detached, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => (output = (output + data).slice(-20_000)));
  const kill = () => {
    // Windows soon gives the id of an ended process to another. A group keeps its id while it has a member.
    if (detached || child.exitCode === null) stopTree(child.pid);
  };
  process.prependListener('exit', kill);
  return {
    exited,
    output: () => output,
    async stop() {
      kill();
      process.off('exit', kill);
      await exited;
    },
  };
}

const cleanups = [];
let isLeaving = false;

/** For what must have ended before the throwaway folders can be removed. */
export const beforeLeaving = (cleanup) => cleanups.push(cleanup);

/** Only the first call counts: Ctrl+C arrives from each program above this one, and cleaning up fails what was under way. */
export function leave(status, message?) {
  if (isLeaving) return;
  isLeaving = true;
  if (message) console.error(message);
  if (cleanups.length === 0) process.exit(status);
  void Promise.allSettled(cleanups.map((cleanup) => cleanup())).then(() => process.exit(status));
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => leave(130));
