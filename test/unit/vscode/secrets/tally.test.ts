import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SecretTally } from '../../../../src-vscode/secrets/secret';

function tallyOf(...secrets: [value: string, path?: string][]) {
  const tally = new SecretTally('Activity');
  for (const [value, path] of secrets) tally.add(value, 'token', path);
  return tally.entries.map(({ path, count }) => `${path}: ${count}`);
}

test('a secret that is quoted three times counts once, and two secrets twice', () => {
  assert.deepEqual(tallyOf(['a'], ['a'], ['a']), ['Activity: 1']);
  assert.deepEqual(tallyOf(['a'], ['b'], ['a']), ['Activity: 2']);
});

test('each place in a file counts, and a message that repeats its secret adds nothing', () => {
  assert.deepEqual(tallyOf(['a'], ['a', 'x.ts'], ['a', 'x.ts'], ['a', 'y.ts'], ['a']), [
    'x.ts: 2',
    'y.ts: 1',
  ]);
});
