import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catalogsOf } from '../../../src-shared/search/packed-names';
import { seeded } from '../../rig/random';

let made = 0;
const shelfOf = (size) => ({
  path: `Folder${made++}/`,
  names: Array.from({ length: size }, (_, index) => `Name${index}`),
});

const pathsOf = (shelves) => shelves.flatMap(({ path, names }) => names.map((name) => path + name));

function pathsIn({ text, folders, starts }) {
  const entry = (index) => text.slice(starts[index], starts[index + 1] - 1);
  const paths = [];
  for (let shelf = 0; shelf + 1 < folders.length; shelf++) {
    for (let index = folders[shelf] + 1; index < folders[shelf + 1]; index++)
      paths.push(entry(folders[shelf]) + entry(index));
  }
  return paths;
}

test('catalogs hold every path in order while folders come, go and change', () => {
  const { int, pick } = seeded(1);
  const fresh = () => shelfOf(int(20) ? int(60) : pick([999, 1000, 1001, 2500]));
  let shelves = Array.from({ length: 60 }, fresh);
  for (let round = 0; round < 60; round++) {
    const catalogs = [...catalogsOf(shelves)];
    assert.deepEqual(catalogs.flatMap(pathsIn), pathsOf(shelves), `round ${round}`);
    assert.ok(catalogs.every((catalog) => pathsIn(catalog).length <= 1000));
    shelves = shelves.toSpliced(int(shelves.length + 1), int(3), ...Array.from({ length: int(3) }, fresh));
  }
});

test('one new folder costs only the catalog that it falls in', () => {
  const shelves = Array.from({ length: 500 }, () => shelfOf(20));
  const before = new Set(catalogsOf(shelves));
  const after = new Set(catalogsOf(shelves.toSpliced(3, 0, shelfOf(20))));
  assert.ok(before.size > 10);
  assert.equal([...before].filter((catalog) => !after.has(catalog)).length, 1);
});
