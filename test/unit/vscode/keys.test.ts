import assert from 'node:assert/strict';
import { test } from 'node:test';
import { contributes } from '../../../package.json';

const { keybindings } = contributes;

test('each command with a key has one that is no chord, since Cursor takes Ctrl+K for itself', () => {
  for (const { command } of keybindings) {
    const single = keybindings.filter(
      (other) => other.command === command && !/ /.test(other.key + other.mac),
    );
    assert.ok(single.length > 0, command);
  }
});

test('no key is Ctrl+Alt and a letter, which types that letter’s AltGr character on Windows', () => {
  for (const { key } of keybindings) assert.ok(!(key.includes('ctrl') && key.includes('alt')), key);
});

test('no key is taken everywhere, since an extension’s keys outrank VS Code’s own', () => {
  for (const { key, when } of keybindings) assert.ok(when, key);
});

test('Ctrl+Shift+A is left to a notification, since VS Code presses its main button with that key', () => {
  const { when } = keybindings.find(({ key }) => key === 'ctrl+shift+a');
  assert.match(when, /!notificationFocus/);
});
