import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitIntoParts } from '../../../../src-chrome/page/message/parts';
import { shareAmongSlices } from '../../../../src-chrome/worker/session-store';
import { formatBlock, formatSection } from '../../../../src-shared/block/format';
import { BoundedMap } from '../../../../src-shared/bounded-map';
import { checkStoredBlock } from '../../../../src-vscode/bridge/check-params';

test('a bounded map drops what was set longest ago, and is not emptied by one value that cannot fit', () => {
  const map = new BoundedMap(10);
  for (const key of ['a', 'b', 'a', 'c']) map.set(key, key, 4);
  assert.deepEqual([...map.values()], ['a', 'c']);
  map.set('huge', 'huge', 11);
  assert.deepEqual([...map.values()], ['a', 'c']);
  map.set('d', 'd', 10);
  assert.deepEqual([...map.values()], ['d']);
});

test('a file counts with the part that ends it, and the folder with the last part', async () => {
  const files = { 'a (1).txt': 100, 'b\t.txt': 100, 'long.txt': 1500, 'z.txt': 900 };
  const sections = Object.entries(files).map(([name, size]) =>
    formatSection({ header: [`File: /p/${name}`], language: 'text', text: 'File: /p/a\n'.repeat(size / 11) }),
  );
  const slices = (
    await splitIntoParts([{ text: formatBlock('FileContents', 'id', sections), metadata: {} }], 1200)
  ).flat();
  const held = Object.keys(files).map((path) => ({ path, digest: path }));
  const group = { kind: 'folder', uri: 'file:///p' } as const;
  const whole = { roots: [{ root: 'file:///p', prefix: '/p/', files: held }], group, madeAt: 1 };
  const shares = shareAmongSlices(whole, slices);
  assert.deepEqual(
    shares.map(({ roots, group }) => [roots[0].files.map(({ path }) => path), group]),
    [
      [['a (1).txt', 'b\t.txt'], undefined],
      [[], undefined],
      [['long.txt'], undefined],
      [['z.txt'], group],
    ],
  );
});

test('a restored record cannot name a file above its root', () => {
  const holding = (path) => ({
    madeAt: 1,
    roots: [{ root: 'file:///p', prefix: '', files: [{ path, digest: 'd' }] }],
  });
  assert.equal(checkStoredBlock(holding('a..b/c')).roots[0].files[0].path, 'a..b/c');
  for (const path of ['../a', 'a/../../b', 'a\\..\\..\\b'])
    assert.throws(() => checkStoredBlock(holding(path)), /inside its root/);
});
