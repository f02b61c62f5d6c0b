import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../rig/files';
import { assertPinned, pinnedJson } from './pinned';

const readJson = (name) => JSON.parse(fs.readFileSync(path.join(ROOT, name), 'utf8'));
const { commands, keybindings, menus, configuration } = readJson('package.json').contributes;

for (const release of ['v1', 'v2']) {
  const pinned = pinnedJson(`${release}/contributions.json`);

  test(`${release}: the commands keep their ids and titles`, () => assertPinned(commands, pinned.commands));

  test(`${release}: the commands keep their keys`, () => assertPinned(keybindings, pinned.keybindings));

  test(`${release}: the commands stay in their menus`, () => assertPinned(menus, pinned.menus));

  test(`${release}: the settings keep their types, defaults, ranges, choices and scopes`, () => {
    const declared = [configuration].flat().flatMap(({ properties }) => Object.entries<object>(properties));
    // A setting that names no scope has that of the window.
    const settings = declared.map(([name, schema]) => [name, { scope: 'window', ...schema }]);
    assertPinned(Object.fromEntries(settings), pinnedJson(`${release}/settings.json`));
  });
}

test('v2: the browser extension runs on every site that it listed', () => {
  const matches = readJson('dist/chrome/manifest.json').content_scripts.flatMap((script) => script.matches);
  assertPinned(matches, pinnedJson('v2/sites.json'));
});
