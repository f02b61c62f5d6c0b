import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { ROOT, tempFolder, writeFiles } from './files';
import { privateRange } from './network/ports';
import { codeServer, launch } from './programs';
import { until } from './wait';

export const VSIX = path.join(ROOT, 'dist/context-bridge.vsix');

/** Nothing that reaches for the network or covers the window. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.useModal': 'off',
  'workbench.enableExperiments': false,
  'chat.disableAIFeatures': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
  'files.autoSave': 'off',
  'editor.cursorBlinking': 'solid',
  'workbench.reduceMotion': 'on',
};

/** The packaged extension in a code-server with a throwaway profile. */
export async function startCodeServer({
  settings = {},
  trusted = true,
  password = '',
  env = {},
  prepare = undefined,
}) {
  const home = tempFolder('home');
  const program = codeServer();
  const extensions = path.join(home, 'extensions');
  const profile = ['--user-data-dir', path.join(home, 'data'), '--extensions-dir', extensions];
  const childEnv = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => !/^(XDG_|VSCODE_|NODE_|npm_|HASHED_PASSWORD$|PORT$)/.test(name),
      ),
    ),
    // Its launcher runs whichever `node` comes first, and needs the one that it came with.
    PATH: path.dirname(program) + path.delimiter + process.env.PATH,
    HOME: home,
    // A terminal's shell outlives the server, and would write its history while the home is being removed.
    HISTFILE: '',
    EXTENSIONS_GALLERY: '{}',
    PASSWORD: password,
    ...env,
  };
  const firstSettings = { ...QUIET_SETTINGS, ...settings };
  let current;
  /** The text of the user's settings once these changes are added to the earlier ones. */
  function settingsWith(changes) {
    current = { ...current, ...changes };
    return JSON.stringify(current);
  }
  /** Puts back the settings that the server started with. Only a window that opens later reads them. */
  function resetSettings() {
    current = firstSettings;
    writeFiles(home, { 'data/User/settings.json': JSON.stringify(current) });
  }
  resetSettings();
  // The launcher splits its arguments at spaces, which the checkout's path may hold.
  const cwd = path.dirname(VSIX);
  const more = prepare ? [prepare()] : [];
  const installs = [path.basename(VSIX), ...more].flatMap((file) => ['--install-extension', file]);
  execFileSync(program, [...profile, ...installs], { cwd, env: childEnv, stdio: 'pipe' });

  const address = `127.0.0.1:${await privateRange()}`;
  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'];
  if (trusted) flags.push('--disable-workspace-trust');
  const server = launch(
    program,
    [...profile, ...flags, '--bind-addr', address, '--auth', password ? 'password' : 'none'],
    childEnv,
  );
  const url = `http://${address}`;
  await until(() => fetch(`${url}/healthz`), 60_000).catch(() => {
    throw new Error(`code-server did not start:\n${server.output()}`);
  });
  const urlOf = (target) =>
    target
      ? `${url}/?${target.endsWith('.code-workspace') ? 'workspace' : 'folder'}=${encodeURIComponent(target)}`
      : `${url}/?ew=true`;
  return { url, urlOf, home, extensions, settingsWith, resetSettings, stop: server.stop };
}
