// What differs between systems. A decision takes the system as data, so that each can be tested on any other.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { isCi } from './ci.mjs';

export interface System {
  platform: string;
  env: Record<string, string | undefined>;
}

export const pathsOf = ({ platform }: System) => (platform === 'win32' ? path.win32 : path.posix);

/** Where the PATH would have these files, with every place of the first name before any of the second. */
export function placesOnPath(names: string[], system: System = process): string[] {
  const { delimiter, isAbsolute, join } = pathsOf(system);
  // Windows allows quotes around an entry. A relative one would find a program in the project that is open.
  const folders = (system.env.PATH ?? '')
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((entry) => isAbsolute(entry));
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

/** Whether the user is asked before a system package is installed. */
export const mustAsk = (env: System['env'], hasTerminal: boolean): boolean => hasTerminal && !isCi(env);

export function hasDisplay({ platform, env }: System): boolean {
  if (platform === 'win32' || platform === 'darwin') return !env.SSH_CONNECTION && !isCi(env);
  return !!(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Ends a process and those that it has started. Except on Windows, it must lead a process group. */
export function stopTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill.exe', ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
