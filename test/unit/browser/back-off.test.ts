import assert from 'node:assert/strict';
import { test } from 'node:test';
import { examine, setbackAfter } from '../../../src-chrome/worker/windows';

const NOW = 5000;
// Each try is what its steps give in turn: a probe, a handshake, and a probe again.
const CLOSED = ['closed'];
const FROZEN = ['frozen'];
const MUTE = ['answered', 'mute', 'answered'];
const REFUSED = ['answered', 'foreign', 'answered'];

/** What the port counts as after these tries, and for how many seconds it is left alone. */
async function after(...tries) {
  let setback;
  for (const [...steps] of tries) {
    const nextStep = async () => steps.shift();
    setback = setbackAfter(await examine(nextStep, nextStep), setback, NOW);
  }
  return setback && [setback.kind, (setback.retryAt - NOW) / 1000];
}

test('a frozen window is tried again at once, wherever in the handshake it froze', async () => {
  assert.deepEqual(await after(FROZEN), ['frozen', 0]);
  assert.deepEqual(await after(['answered', 'mute', 'frozen']), ['frozen', 0]);
  assert.deepEqual(await after(['answered', 'foreign', 'frozen']), ['frozen', 0]);
  assert.deepEqual(await after(...Array(12).fill(FROZEN)), ['frozen', 0]);
});

test('however long the silence, it is no refusal, and the pause stays short', async () => {
  assert.deepEqual(await after(...Array(1000).fill(FROZEN)), ['frozen', 20]);
});

test('a window that thaws just after the handshake was given up is tried again at once', async () => {
  assert.deepEqual(await after(MUTE), ['mute', 0]);
  assert.deepEqual(await after(...Array(20).fill(FROZEN), MUTE), ['mute', 0]);
});

test('a server that keeps answering HTTP and ignoring the handshake is left alone for longer', async () => {
  assert.deepEqual(await after(MUTE, MUTE), ['mute', 60]);
  assert.deepEqual(await after(MUTE, MUTE, MUTE), ['mute', 600]);
  assert.deepEqual(await after(...Array(20).fill(MUTE)), ['mute', 600]);
});

test('a refusal is left alone for ten minutes, from the first', async () => {
  assert.deepEqual(await after(REFUSED), ['foreign', 600]);
  assert.deepEqual(await after(FROZEN, REFUSED), ['foreign', 600]);
});

test('a port that closes is forgotten, even in mid-handshake', async () => {
  assert.equal(await after(REFUSED, CLOSED), undefined);
  assert.equal(await after(['answered', 'foreign', 'closed']), undefined);
  assert.deepEqual(await after(MUTE, MUTE, CLOSED, MUTE), ['mute', 0]);
});

test('a window that answers at last is forgiven its silence', async () => {
  assert.equal(await after(MUTE, MUTE, ['answered', 'window']), undefined);
});
