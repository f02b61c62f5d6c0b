import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fenceFor } from '../../../../src-shared/block/format';
import { toLf } from '../../../../src-shared/text';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { findSecrets, maskSecrets } from '../../../../src-vscode/secrets/finders/find';
import { secretsInSteps } from '../../../../src-vscode/secrets/in-steps';
import { decodeInSteps, fenceInSteps, toLfInSteps } from '../../../../src-vscode/text/long-text';
import { seeded } from '../../../rig/random';
import { TOKEN } from '../../../rig/token';

/** Steps this small end at every place in the texts. */
async function forEveryCut(pieces, check) {
  for (let seed = 1; seed <= 200; seed++) {
    const text = seeded(seed).text(pieces, 30);
    for (const size of [1, 2, 3, 5, 8]) await check(text, size, JSON.stringify({ text, size }));
  }
}

test('a step may end inside a CRLF', () =>
  forEveryCut(['\r\n', '\r', '\n', 'a'], async (text, size, label) => {
    assert.equal(await UNWATCHED.run(toLfInSteps(text, size)), toLf(text), label);
  }));

test('a step may end inside a character', () =>
  forEveryCut(['\r\n', '\r', '\n', 'a', 'é', '字', '🙂', '\uFEFF'], async (text, size, label) => {
    assert.equal(await UNWATCHED.run(decodeInSteps(Buffer.from(text), size)), toLf(text), label);
  }));

test('a run of backticks may lie across any number of steps', () =>
  forEveryCut(['`', '``', '````', 'a', '\n'], async (text, size, label) => {
    assert.equal(await UNWATCHED.run(fenceInSteps(text, size)), fenceFor(text), label);
  }));

const SIZE = 100_000;
const stepsOf = (text, origin = {}, range = [0, text.length]) => [
  ...secretsInSteps(text, range, origin, SIZE),
];
const maskedBy = (steps, text) =>
  steps.map(({ secrets, range }) => maskSecrets(text, secrets, ...range)).join('');

function assertAsInOneStep(text, secretCount) {
  const steps = stepsOf(text);
  const whole = findSecrets(text);
  assert.equal(whole.length, secretCount);
  assert.ok(steps.length > 1);
  assert.deepEqual(
    steps.flatMap(({ secrets }) => secrets),
    whole,
  );
  assert.ok(maskedBy(steps, text) === maskSecrets(text, whole));
}

test('a secret in a long line is masked once, wherever a step ends in it', () => {
  const secret = `password = "h7Gq2xLp9vTz" ${TOKEN}`;
  for (let before = 0; before <= secret.length; before += 3) {
    assertAsInOneStep(`${' '.repeat(SIZE - before)}${secret}${' '.repeat(4 * SIZE)}`, 2);
  }
});

test('a secret that is longer than a step can see is masked to its end', () => {
  assertAsInOneStep(`a ${TOKEN}${'aB3'.repeat(3 * SIZE)} b ${TOKEN} c`, 2);
});

test('a range that starts far inside a secret is masked', () => {
  const text = `${TOKEN}${'aB3'.repeat(3 * SIZE)} b`;
  const steps = stepsOf(text, {}, [8 * SIZE, text.length]);
  assert.equal(maskedBy(steps, text), maskSecrets(text, findSecrets(text)));
});

test('lines are masked as in one step, though one of them quotes a hunk', () => {
  const lines = `const title = '@@ -1 +1 @@';\n${'let a = 1;\n'.repeat(900)}const key = '${TOKEN}';\n`;
  assertAsInOneStep(lines.repeat(50), 50);
});

const FILLER = ' let a = 1;\n'.repeat((2 * SIZE) / 10);

test('far down a hunk, a value is still read beside its name in each version', () => {
  const change = ' <key>password</key>\n-<string>h7Gq2xLp9vTz</string>\n+<string>k2Vb8mQw4rYs</string>\n';
  assertAsInOneStep(`@@ -1 +1 @@\n${FILLER}${change}${FILLER}${change}`, 4);
});

test('once a hunk has ended, a line that starts with a backslash is searched again', () => {
  const line = `\\ ${TOKEN}\n`;
  assertAsInOneStep(`@@ -1 +1 @@\n${FILLER}Done.\n${FILLER}${line}`, 1);
});

test('far below the first hunk, the middle of a key is still known by its width', () => {
  const middle = `+${'Qx7Zk2Lm'.repeat(8)}\n`.repeat(2);
  assertAsInOneStep(`@@ -1 +1 @@\nDone.\n${FILLER}${middle}`, 2);
});

test('far down the patch of a YAML file, base64 is still a secret', () => {
  assertAsInOneStep(`diff --git a/a.yml b/a.yml\n@@ -1 +1 @@\n${FILLER}+  db: ${btoa('hunter2')}\n`, 1);
});

test('a credential file, and a patch with a Kubernetes Secret, are read whole', () => {
  assert.equal(stepsOf(FILLER, { credentialFile: '/p/.env' }).length, 1);
  assert.equal(stepsOf(`@@ -0,0 +1 @@\n+kind: Secret\n${FILLER}`).length, 1);
});

test('the values of a Kubernetes Secret are masked however far above its kind they stand', () => {
  const values = `  a: ${'SDRzSUFB'.repeat(8)}\n`.repeat(SIZE / 25);
  const text = `apiVersion: v1\ndata:\n${values}kind: Secret\n`;
  assert.ok(!maskedBy(stepsOf(text), text).includes('SDRz'));
});

test('a program that only speaks of a Kubernetes Secret is still read in steps', () => {
  assert.ok(stepsOf(`@@ -1 +1 @@\n+const wanted = { kind: 'Secret', name };\n${FILLER}`).length > 1);
});
