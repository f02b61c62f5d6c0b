// `@imports:cart.ts`, and `@related:cart.ts`, which adds its tests.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { isRefusal } from '../../src-shared/errors';
import { MAX_RESULTS, type Found } from '../../src-shared/protocol';
import { FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { isServable } from '../workspace/access';
import { activeFile } from '../workspace/editors';
import { itemOf, sourceAt } from '../workspace/item-of';
import { placeOf, relativePath, uriBelow, type Place } from '../workspace/paths';
import { nothingFound, searchByPath } from './by-path';
import { searchableText } from './by-reference';
import { askServer } from './by-symbol';
import { ImportResolver, importsIn, moduleOf, type Import } from './find/imports';
import { isCode, subjectOfTest } from './find/roles';
import type { WordIndex } from './find/word-index';
import { termOfName } from './find/words';
import { wordsOf } from './folder-words';

const MAX_ASKED_OF_SERVER = 60;
const MAX_TESTS = 5;
const MAX_CHARS_FOR_IMPORTS = 64 * 1024;

/** The best match for what is typed, or the active file. */
async function fileMeantBy(typed: string, job: Job): Promise<vscode.Uri | undefined> {
  if (!typed) return activeFile();
  if (/^\w[\w+-]+:\//.test(typed)) return vscode.Uri.parse(typed);
  const { items } = await searchByPath(typed, job);
  const best = items.find(({ source }) => source.kind === 'file');
  return best?.uri === undefined ? undefined : vscode.Uri.parse(best.uri);
}

function positionAt(text: string, offset: number): vscode.Position {
  const before = text.slice(0, offset).split('\n');
  return new vscode.Position(before.length - 1, before.at(-1)?.length ?? 0);
}

interface Neighbour extends Place {
  relation: 'its test' | 'imported' | 'imported, by text';
}

const isByText = ({ relation }: Neighbour): boolean => relation === 'imported, by text';

/** A language server is asked first. What it finds outside the workspace is a library, and is not looked for by text. */
async function importedBy(importer: Place, text: string, resolver: ImportResolver): Promise<Neighbour[]> {
  const { folder, path } = importer;
  const uri = uriBelow(folder.uri, path);
  async function resolve(one: Import, index: number): Promise<Neighbour[]> {
    const isAsked = index < MAX_ASKED_OF_SERVER && !one.isGuess;
    const spots = isAsked
      ? await askServer('Definition', { uri, position: positionAt(text, one.offset) })
      : [];
    const elsewhere = spots.filter((spot) => spot.uri.path !== uri.path);
    const places = elsewhere.flatMap((spot) => placeOf(spot.uri) ?? []);
    if (elsewhere.length > 0) return places.map((place) => ({ ...place, relation: 'imported' }));
    return resolver
      .resolve(path, one.path)
      .map((found) => ({ folder, path: found, relation: 'imported, by text' }));
  }
  const imported = (await Promise.all(importsIn(text).map(resolve))).flat();
  return imported.sort((a, b) => Number(isByText(a)) - Number(isByText(b)));
}

/** The tests of `cart.py`: each `test_cart.py` that imports it, or else each of that name, or else any that imports it. */
async function testsOf(
  { folder, path }: Place,
  index: WordIndex,
  resolver: ImportResolver,
  job: Job,
): Promise<Neighbour[]> {
  const subject = subjectOfTest(path);
  const namesakes: string[] = [];
  const importers: string[] = [];
  // Only a test that has the file's name, or in Go that of its folder, is read. A top `index.js` has none.
  const name = path.endsWith('.go') ? dirname(path) : moduleOf(path);
  const mentioning = new Set(
    (await job.run(index.filesWith([[termOfName(name)]]))).map(({ entry }) => entry),
  );
  const files = new FolderFiles(folder.uri);
  for (const test of index.entries) {
    if (test.role !== 'test' || test.path === path || !isCode(test.path)) continue;
    await job.pause('Looking for tests');
    const isNamesake = subjectOfTest(test.path) === subject;
    const file = isNamesake || !name || mentioning.has(test) ? await files.read(test.path) : undefined;
    if (!file || isRefusal(file)) continue;
    const written = importsIn(file.text.slice(0, MAX_CHARS_FOR_IMPORTS));
    const imported = written.flatMap((one) => resolver.resolve(test.path, one.path));
    const imports = imported.includes(path);
    // It tests a `cart.py` in another folder.
    const isOfAnother = !imports && imported.some((file) => subjectOfTest(file) === subject);
    if (imports) importers.push(test.path);
    if (isNamesake && !isOfAnother) namesakes.push(test.path);
  }
  const choices = [namesakes.filter((test) => importers.includes(test)), namesakes, importers];
  const tests = choices.find((some) => some.length > 0) ?? [];
  return tests.slice(0, MAX_TESTS).map((test) => ({ folder, path: test, relation: 'its test' }));
}

export async function searchImports(typed: string, withTests: boolean, job: Job): Promise<Found> {
  const uri = await fileMeantBy(typed, job);
  const place = uri && (await isServable(uri)) ? placeOf(uri) : undefined;
  if (!uri || !place) return nothingFound('Type the name of a file in the workspace.');
  const index = await wordsOf(place.folder).update(job);
  const resolver = new ImportResolver();
  for (const { path } of index.entries) {
    await job.pause('Listing files');
    resolver.add(path);
  }
  const text = await searchableText(place, job);
  const name = relativePath(uri);
  if (text === undefined)
    return nothingFound(`${name} is not searched: it is too large, binary or holds credentials.`);
  const imported = await importedBy(place, text, resolver);
  const tests = withTests ? await testsOf(place, index, resolver, job) : [];
  const found: Neighbour[] = [];
  for (const one of [...tests, ...imported]) {
    // The index has no ignored file, and no credential file.
    const theirs = one.folder.index === place.folder.index ? index : await wordsOf(one.folder).update(job);
    const isRepeat = found.some(({ folder, path }) => folder.index === one.folder.index && path === one.path);
    if (theirs.get(one.path) && !isRepeat) found.push(one);
  }
  const items = found
    .slice(0, MAX_RESULTS)
    .map(({ folder, path, relation }, at) =>
      itemOf(sourceAt(folder, path), { detail: relation, score: MAX_RESULTS - at }),
    );
  let note =
    found.length > 0
      ? `${withTests ? 'Tests and imports' : 'Imports'} of ${name}.`
      : `No ${withTests ? 'test or ' : ''}import of ${name} was found in the workspace.`;
  if (imported.length === 0 || found.some(isByText))
    note += ' Found by text, where no language server answered.';
  if (found.length > MAX_RESULTS) note += ` These are the first ${MAX_RESULTS} of ${found.length}.`;
  return { items, note };
}
