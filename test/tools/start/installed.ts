// Where the user's browser and VS Code may be installed, best first.
import { pathsOf, placesOnPath, type System } from '../../rig/system/platform';

/** A program to run with no shell, with the arguments and variables that it needs before ours. */
export interface Command {
  program: string;
  args: string[];
  env: Record<string, string>;
}

const EDITOR_COMMANDS = ['code', 'code-insiders', 'codium'];

/** Each of `names` in each of the `folders` that the system has. */
function placesIn(folders: (string | undefined)[], names: string[], system: System): string[] {
  const { join } = pathsOf(system);
  return names.flatMap((name) => folders.flatMap((folder) => (folder ? join(folder, name) : [])));
}

const macFolders = ({ env }: System) => ['/Applications', env.HOME && `${env.HOME}/Applications`];

export function browserPlaces(system: System): string[] {
  const { platform, env } = system;
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA, env.ProgramFiles, env['ProgramFiles(x86)']];
    const names = [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
      'Chromium/Application/chrome.exe',
    ];
    return placesIn(folders, names, system);
  }
  if (platform === 'darwin') {
    const names = ['Google Chrome', 'Microsoft Edge', 'Chromium'].map(
      (app) => `${app}.app/Contents/MacOS/${app}`,
    );
    return placesIn(macFolders(system), names, system);
  }
  const branded = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'microsoft-edge-stable'];
  return placesOnPath([...branded, 'chromium', 'chromium-browser'], system);
}

export function editorPlaces(system: System): string[] {
  const { platform, env } = system;
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA && `${env.LOCALAPPDATA}/Programs`, env.ProgramFiles];
    const onPath = placesOnPath(
      EDITOR_COMMANDS.map((name) => `${name}.cmd`),
      system,
    );
    return [...placesIn(folders, ['Microsoft VS Code/bin/code.cmd'], system), ...onPath];
  }
  // In WSL and in a remote window's terminal, `code` passes its orders to the user's own VS Code, which would
  // ignore the throwaway profile and keep the extension.
  if (env.WSL_DISTRO_NAME) return [];
  const onPath = placesOnPath(EDITOR_COMMANDS, system).filter((place) => !place.includes('/remote-cli/'));
  if (platform !== 'darwin') return onPath;
  const inApp = 'Visual Studio Code.app/Contents/Resources/app/bin/code';
  return [...placesIn(macFolders(system), [inApp], system), ...onPath];
}

/**
 * Windows runs `code.cmd` only through a shell, which would act on the `&` or `%` in a folder's name. So we run
 * what it runs: `"%~dp0..\Code.exe" "%~dp0..\resources\app\out\cli.js"`, whose folders vary by version.
 * Undefined for a `.cmd` that does something else.
 */
export function editorCommand(
  place: string,
  read: (file: string) => string,
  system: System,
): Command | undefined {
  if (system.platform !== 'win32') return { program: place, args: [], env: {} };
  const [, program, script] = /"%~dp0([^"]+\.exe)" +"%~dp0([^"]+cli\.js)"/i.exec(read(place)) ?? [];
  if (!program) return undefined;
  const beside = (name: string) => pathsOf(system).join(place, '..', name);
  return { program: beside(program), args: [beside(script)], env: { ELECTRON_RUN_AS_NODE: '1' } };
}
