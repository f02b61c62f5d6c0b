import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../rig/files';
import { assertPinned, pinnedJson } from './pinned';

const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const { commands, keybindings, menus, configuration } = manifest.contributes;
const pinned = pinnedJson('contributions.json');

test('the commands keep their ids and titles', () => assertPinned(commands, pinned.commands));

test('the commands keep their keys', () => assertPinned(keybindings, pinned.keybindings));

test('the commands stay in their menus', () => assertPinned(menus, pinned.menus));

test('the settings keep their types, defaults, ranges, choices and scopes', () => {
  const declared = [configuration].flat().flatMap(({ properties }) => Object.entries<object>(properties));
  // A setting that names no scope has that of the window.
  const settings = declared.map(([name, schema]) => [name, { scope: 'window', ...schema }]);
  assertPinned(Object.fromEntries(settings), pinnedJson('settings.json'));
});
