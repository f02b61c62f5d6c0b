// The user's installed VS Code, with the packaged extension in a throwaway profile.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { VSIX } from '../../rig/code-server';
import { tempFolder, writeFiles } from '../../rig/files';
import { launch } from '../../rig/programs';
import { stopTree } from '../../rig/system/platform';
import { until } from '../../rig/wait';
import { editorCommand, editorPlaces, type Command } from './installed';

const QUIT_MS = 5000;

export function findDesktop(): Command | undefined {
  const read = (file) => fs.readFileSync(file, 'utf8');
  const places = editorPlaces(process).filter((place) => fs.existsSync(place));
  return places.map((place) => editorCommand(place, read, process)).find(Boolean);
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** `code` starts the editor apart from itself. The editor keeps its process id in the profile while it runs. */
async function quit(profile) {
  const lock = path.join(profile, 'code.lock');
  const pid = fs.existsSync(lock) ? Number(fs.readFileSync(lock, 'utf8')) : 0;
  if (!(pid > 0) || !isRunning(pid)) return;
  if (process.platform === 'win32') stopTree(pid);
  else process.kill(pid, 'SIGTERM');
  await until(() => !isRunning(pid), QUIT_MS).catch(() => process.kill(pid, 'SIGKILL'));
}

export function openDesktop({ program, args, env }: Command, folder, settings) {
  // macOS allows the socket in the profile a path of 103 characters, so the name is short.
  const profile = writeFiles(tempFolder('vs'), { 'User/settings.json': JSON.stringify(settings) });
  const inProfile = [...args, '--user-data-dir', profile, '--extensions-dir', tempFolder('extensions')];
  // In VS Code's own terminal, these would lead the command to the window that is open.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VSCODE_'));
  const childEnv = { ...Object.fromEntries(inherited), ...env };

  const install = spawnSync(program, [...inProfile, '--install-extension', VSIX], { env: childEnv });
  if (install.status !== 0) {
    const reason = install.error?.message ?? `${install.stdout}${install.stderr}`.trim();
    throw new Error(
      `${program} did not install the extension, which needs VS Code 1.93 or later:\n${reason}`,
    );
  }
  const window = launch(program, [...inProfile, '--new-window', '--wait', folder], childEnv);
  return {
    closed: window.exited.then(([status]) => {
      if (status) throw new Error(`${program} ended with status ${status}:\n${window.output().trim()}`);
    }),
    async stop() {
      await quit(profile);
      await window.stop();
    },
  };
}
