import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium as playwright } from 'playwright-core';
import { CACHE, ROOT } from './files';

const CODE_SERVER_VERSION = process.env.CODE_SERVER_VERSION ?? '4.114';
export const IS_ROOT = process.getuid?.() === 0;

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const suffix = process.platform === 'win32' ? '.cmd' : '';
  return names
    .flatMap((name) => folders.map((folder) => path.join(folder, name + suffix)))
    .find(fs.existsSync);
}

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

export const aptInstall = (name) =>
  IS_ROOT &&
  onPath('apt-get') &&
  attempt('apt-get', 'update', '-qq') &&
  attempt('apt-get', 'install', '-y', '-qq', name);

export function codeServer() {
  const found =
    process.env.CODE_SERVER ?? (process.env.CODE_SERVER_VERSION ? undefined : onPath('code-server'));
  const prefix = path.join(CACHE, `code-server-${CODE_SERVER_VERSION}`);
  const cached = path.join(prefix, 'bin/code-server');
  if (found || fs.existsSync(cached)) return found ?? cached;
  fs.mkdirSync(CACHE, { recursive: true });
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
      'Install code-server (https://coder.com/docs/code-server/install), or set CODE_SERVER to its path.',
    );
  }
  fs.rmSync(archive);
  fs.rmSync(prefix, { recursive: true, force: true });
  fs.renameSync(path.join(CACHE, release), prefix);
  return cached;
}

/** Branded Chrome will not do, since it ignores --load-extension. */
export function chromium() {
  const find = () =>
    process.env.CHROMIUM ??
    onPath('chromium', 'chromium-browser') ??
    [playwright.executablePath()].find(fs.existsSync);
  if (!find()) aptInstall('chromium');
  if (!find())
    attempt(
      process.execPath,
      path.join(ROOT, 'node_modules/playwright-core/cli.js'),
      'install',
      '--no-shell',
      'chromium',
    );
  return find() ?? missing('Install Chromium, or set CHROMIUM to its path.');
}

/** Starts a program in a process group of its own, which ends with `stop` or with this process. */
export function launch(program, args, env = process.env) {
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => (output = (output + data).slice(-20_000)));
  const kill = () => {
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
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

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
