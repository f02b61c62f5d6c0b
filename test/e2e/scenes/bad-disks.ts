// Folders in which writing fails. Make them before the scene that removes its files, so that they are undone first.
// Root ignores permissions, so as root they are a small tmpfs and an immutable folder.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';

const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

export function extensionHostsOf({ home }) {
  const read = (pid, name) => {
    try {
      return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  return fs
    .readdirSync('/proc')
    .filter((pid) => read(pid, 'cmdline').includes('--type=extensionHost'))
    .filter((pid) => read(pid, 'environ').split('\0').includes(`HOME=${home}`));
}

export const ROOM = 256 * 1024;

/**
 * A folder with room for `ROOM` bytes: a small disk, where one can be mounted. Elsewhere the editor may write no file
 * of more than half that, from the call of `limit` on.
 */
export function smallDisk(t, folder, editor) {
  fs.mkdirSync(folder);
  if (succeeds('mount', '-t', 'tmpfs', '-o', `size=${ROOM}`, 'tmpfs', folder)) {
    t.after(() => execFileSync('umount', ['--lazy', folder]));
    return { limit: () => undefined };
  }
  function limitTo(bytes) {
    for (const pid of extensionHostsOf(editor)) execFileSync('prlimit', ['--pid', pid, `--fsize=${bytes}:`]);
  }
  t.after(() => limitTo('unlimited'));
  return { limit: () => limitTo(ROOM / 2) };
}

/** `lock` stops names from being added to the folder or taken from it, and says whether that is possible here. */
export function lockableFolder(t, folder) {
  // No mode binds root.
  const setLocked = (isLocked) =>
    process.getuid() === 0
      ? succeeds('chattr', isLocked ? '+i' : '-i', folder)
      : succeeds('chmod', isLocked ? '555' : '755', folder);
  t.after(() => setLocked(false));
  return { lock: () => setLocked(true), unlock: () => setLocked(false) };
}
