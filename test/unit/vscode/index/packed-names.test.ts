import assert from 'node:assert/strict';
import { test } from 'node:test';
import { packsOf } from '../../../../src-vscode/index/packed-names';
import { seeded } from '../../../rig/random';

let made = 0;
const folderOf = (size) => ({
  path: `Folder${made++}/`,
  names: Array.from({ length: size }, (_, index) => `Name${index}`),
});

const pathsOf = (folders) => folders.flatMap(({ path, names }) => names.map((name) => path + name));

function pathsIn({ text, folderEntries, starts }) {
  const entry = (index) => text.slice(starts[index], starts[index + 1] - 1);
  const paths = [];
  for (let folder = 0; folder + 1 < folderEntries.length; folder++) {
    for (let index = folderEntries[folder] + 1; index < folderEntries[folder + 1]; index++)
      paths.push(entry(folderEntries[folder]) + entry(index));
  }
  return paths;
}

test('packs hold every path in order while folders come, go and change', () => {
  const { int, pick } = seeded(1);
  const fresh = () => folderOf(int(20) ? int(60) : pick([999, 1000, 1001, 2500]));
  let folders = Array.from({ length: 60 }, fresh);
  for (let round = 0; round < 60; round++) {
    const packs = [...packsOf(folders)];
    assert.deepEqual(packs.flatMap(pathsIn), pathsOf(folders), `round ${round}`);
    assert.ok(packs.every((pack) => pathsIn(pack).length <= 1000));
    folders = folders.toSpliced(int(folders.length + 1), int(3), ...Array.from({ length: int(3) }, fresh));
  }
});

test('one new folder costs only the pack that it falls in', () => {
  const folders = Array.from({ length: 500 }, () => folderOf(20));
  const before = new Set(packsOf(folders));
  const after = new Set(packsOf(folders.toSpliced(3, 0, folderOf(20))));
  assert.ok(before.size > 10);
  assert.equal([...before].filter((pack) => !after.has(pack)).length, 1);
});
