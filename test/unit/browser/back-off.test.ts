import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setbackAfter } from '../../../src-chrome/worker/windows';

const NOW = 5000;
const FROZEN = { probe: 'silent' };
const MUTE = { handshake: 'silent', probe: 'answered' };
const REFUSED = { handshake: 'refused', probe: 'answered' };

/** What the port counts as after these tries, and for how many seconds it is left alone. */
function after(...tries) {
  const setback = tries.reduce((earlier, failed) => setbackAfter(failed, earlier, NOW), undefined);
  return setback && [setback.kind, (setback.retryAt - NOW) / 1000];
}

test('a frozen window is tried again at once, wherever in the handshake it froze', () => {
  assert.deepEqual(after(FROZEN), ['frozen', 0]);
  assert.deepEqual(after({ handshake: 'silent', probe: 'silent' }), ['frozen', 0]);
  assert.deepEqual(after({ handshake: 'refused', probe: 'silent' }), ['frozen', 0]);
  assert.deepEqual(after(...Array(12).fill(FROZEN)), ['frozen', 0]);
});

test('however long the silence, it is no refusal, and the pause stays short', () => {
  assert.deepEqual(after(...Array(1000).fill(FROZEN)), ['frozen', 20]);
});

test('a window that thaws just after the handshake was given up is tried again at once', () => {
  assert.deepEqual(after(MUTE), ['mute', 0]);
  assert.deepEqual(after(...Array(20).fill(FROZEN), MUTE), ['mute', 0]);
});

test('a server that keeps answering HTTP and ignoring the handshake is left alone for longer', () => {
  assert.deepEqual(after(MUTE, MUTE), ['mute', 60]);
  assert.deepEqual(after(MUTE, MUTE, MUTE), ['mute', 600]);
  assert.deepEqual(after(...Array(20).fill(MUTE)), ['mute', 600]);
});

test('a refusal is left alone for ten minutes, from the first', () => {
  assert.deepEqual(after(REFUSED), ['foreign', 600]);
  assert.deepEqual(after(FROZEN, REFUSED), ['foreign', 600]);
});

test('a port that closes is forgotten, even in mid-handshake', () => {
  assert.equal(after(REFUSED, { probe: 'closed' }), undefined);
  assert.equal(after({ handshake: 'refused', probe: 'closed' }), undefined);
  assert.deepEqual(after(MUTE, MUTE, { probe: 'closed' }, MUTE), ['mute', 0]);
});
