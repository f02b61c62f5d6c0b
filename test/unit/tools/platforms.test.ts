import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { hasDisplay, mustAsk, placesOnPath } from '../../rig/system/platform';
import { splitForPlatform } from '../../tools/left-out.mjs';
import { browserPlaces, editorCommand, editorPlaces } from '../../tools/start/installed';

const WINDOWS = {
  platform: 'win32',
  env: {
    PATH: 'C:\\Windows;"D:\\R&D tools\\bin";;.',
    LOCALAPPDATA: 'C:\\Users\\a b\\AppData\\Local',
    ProgramFiles: 'C:\\Program Files',
    'ProgramFiles(x86)': 'C:\\Program Files (x86)',
  },
};
const MAC = { platform: 'darwin', env: { PATH: '/usr/bin', HOME: '/Users/a' } };
const linux = (env = {}) => ({ platform: 'linux', env: { PATH: '/usr/bin', ...env } });

const firstOf = (places, ...installed) => places.find((place) => installed.includes(place));

describe('finding installed programs', () => {
  test('the PATH’s quotes are dropped, and so are its relative entries', () => {
    assert.deepEqual(placesOnPath(['a.exe'], WINDOWS), ['C:\\Windows\\a.exe', 'D:\\R&D tools\\bin\\a.exe']);
    assert.deepEqual(placesOnPath(['a'], linux({ PATH: ':bin:/bin' })), ['/bin/a']);
  });

  test('Chrome comes before Edge, and either will do', () => {
    for (const [system, chrome, edge] of [
      [
        WINDOWS,
        'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
        'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
      ],
      [
        MAC,
        '/Users/a/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
        '/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
      ],
      [linux(), '/usr/bin/google-chrome-stable', '/usr/bin/microsoft-edge'],
    ] as const) {
      assert.equal(firstOf(browserPlaces(system), edge, chrome), chrome);
      assert.equal(firstOf(browserPlaces(system), edge), edge);
    }
  });

  test('VS Code is found where its installer puts it, and on the PATH', () => {
    for (const [system, place] of [
      [WINDOWS, 'C:\\Users\\a b\\AppData\\Local\\Programs\\Microsoft VS Code\\bin\\code.cmd'],
      [WINDOWS, 'C:\\Program Files\\Microsoft VS Code\\bin\\code.cmd'],
      [WINDOWS, 'D:\\R&D tools\\bin\\code.cmd'],
      [MAC, '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'],
      [linux(), '/usr/bin/codium'],
    ] as const) {
      assert.ok(editorPlaces(system).includes(place), place);
    }
  });

  test('a `code` that would reach the user’s own VS Code is passed over', () => {
    assert.deepEqual(editorPlaces(linux({ WSL_DISTRO_NAME: 'Ubuntu' })), []);
    assert.deepEqual(editorPlaces(linux({ PATH: '/home/a/.vscode-server/bin/1f/bin/remote-cli' })), []);
  });

  test('on Windows the program that code.cmd names is run in its place', () => {
    const commandIn = (text) => editorCommand('D:\\R&D 100%\\bin\\code.cmd', () => text, WINDOWS);
    for (const version of ['', '0f1e2d3c4b\\']) {
      const script = `${version}resources\\app\\out\\cli.js`;
      assert.deepEqual(commandIn(`@echo off\r\n"%~dp0..\\Code - Insiders.exe" "%~dp0..\\${script}" %*\r\n`), {
        program: 'D:\\R&D 100%\\Code - Insiders.exe',
        args: [`D:\\R&D 100%\\${script}`],
        env: { ELECTRON_RUN_AS_NODE: '1' },
      });
    }
    assert.equal(commandIn('@call other.cmd %*'), undefined);
  });
});

test('Linux names its display, and macOS and Windows have one except over SSH or in CI', () => {
  assert.deepEqual([{}, { DISPLAY: ':0' }, { WAYLAND_DISPLAY: 'w' }].map(linux).map(hasDisplay), [
    false,
    true,
    true,
  ]);
  for (const platform of ['darwin', 'win32']) {
    const answers = [{}, { SSH_CONNECTION: 'a' }, { CI: 'true' }].map((env) => hasDisplay({ platform, env }));
    assert.deepEqual(answers, [true, false, false]);
  }
});

test('a system package needs a yes in a terminal, but not in CI or with no terminal', () => {
  assert.deepEqual([mustAsk({}, true), mustAsk({ CI: 'false' }, true)], [true, true]);
  assert.deepEqual([mustAsk({ CI: '1' }, true), mustAsk({}, false)], [false, false]);
});

describe('npm test', () => {
  const POSSIBLE = ['test\\unit\\a.test.ts', 'test\\release\\manifests.test.ts'];
  const IMPOSSIBLE = ['test\\release\\editor.test.ts', 'test\\e2e\\page\\b.test.ts'];
  const ALL = [...POSSIBLE, ...IMPOSSIBLE];

  test('runs what it can on Windows, and says what it left out, why, and where to run it', () => {
    const { files, note, fails } = splitForPlatform(ALL, 'win32', {});
    assert.deepEqual([files, fails], [POSSIBLE, false]);
    assert.match(note, /2 of 4 test files, in test\/release and test\/e2e[^]*code-server[^]*WSL/);
  });

  test('fails for what it left out in CI, or when that is everything', () => {
    assert.equal(splitForPlatform(ALL, 'win32', { CI: 'true' }).fails, true);
    assert.equal(splitForPlatform(IMPOSSIBLE, 'win32', {}).fails, true);
    assert.deepEqual(splitForPlatform(POSSIBLE, 'win32', { CI: 'true' }), { files: POSSIBLE });
  });

  test('leaves nothing out on Linux and macOS', () => {
    for (const platform of ['linux', 'darwin'])
      assert.deepEqual(splitForPlatform(ALL, platform, {}), { files: ALL });
  });
});
