// `@imports:cart.ts`, and `@related:cart.ts`, which adds its tests.
import * as vscode from 'vscode';
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import type { Job } from '../pace';
import { isServable } from '../workspace/access';
import { activeFile } from '../workspace/editors';
import { itemOf, sourceAt } from '../workspace/item-of';
import { placeOf, relativePath, uriBelow, type Place } from '../workspace/paths';
import { searchByPath } from './by-path';
import { searchableText } from './by-reference';
import { askServer } from './by-symbol';
import { importsIn, type Import } from './find/imports';
import { isCode, subjectOfTest } from './find/roles';
import type { PathLookup, WordIndex } from './find/word-index';
import { wordsOf } from './folder-words';

const MAX_ASKED_OF_SERVER = 60;
const MAX_TESTS = 5;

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

interface Imported extends Place {
  isByText: boolean;
}

/** A language server is asked first. What it finds outside the workspace is a library, and is not looked for by text. */
async function importedBy(importer: Place, text: string, lookup: PathLookup): Promise<Imported[]> {
  const { folder, path } = importer;
  const uri = uriBelow(folder.uri, path);
  async function resolve(one: Import, index: number): Promise<Imported[]> {
    const isAsked = index < MAX_ASKED_OF_SERVER && !one.isGuess;
    const spots = isAsked
      ? await askServer('Definition', { uri, position: positionAt(text, one.offset) })
      : [];
    const elsewhere = spots.filter((spot) => spot.uri.path !== uri.path);
    if (elsewhere.length > 0)
      return elsewhere
        .flatMap((spot) => placeOf(spot.uri) ?? [])
        .map((place) => ({ ...place, isByText: false }));
    return lookup.resolver.resolve(path, one.path).map((found) => ({ folder, path: found, isByText: true }));
  }
  return (await Promise.all(importsIn(text).map(resolve))).flat();
}

/** The tests of `cart.py`: each `test_cart.py` that imports it, or else each of that name, or else any that imports it. */
async function testsOf(path: string, index: WordIndex, lookup: PathLookup, job: Job): Promise<string[]> {
  const subject = subjectOfTest(path);
  const tests: { path: string; isNamesake: boolean; imports: boolean }[] = [];
  for (const entry of index.entries.filter(
    (one) => one.role === 'test' && one.path !== path && isCode(one.path),
  )) {
    await job.pause('Looking for tests');
    const written = entry.imports.split('\n').filter(Boolean);
    const imported = written.flatMap((one) => lookup.resolver.resolve(entry.path, one));
    const imports = imported.includes(path);
    // It tests a `cart.py` in another folder.
    const isOfAnother = !imports && imported.some((file) => subjectOfTest(file) === subject);
    tests.push({
      path: entry.path,
      isNamesake: subjectOfTest(entry.path) === subject && !isOfAnother,
      imports,
    });
  }
  const choices = [
    tests.filter((one) => one.isNamesake && one.imports),
    tests.filter((one) => one.isNamesake),
    tests.filter((one) => one.imports),
  ];
  return (choices.find((some) => some.length > 0) ?? []).slice(0, MAX_TESTS).map((one) => one.path);
}

export async function searchImports(typed: string, withTests: boolean, job: Job): Promise<Found> {
  const uri = await fileMeantBy(typed, job);
  const place = uri && (await isServable(uri)) ? placeOf(uri) : undefined;
  if (!uri || !place) return { items: [], note: 'Type the name of a file in the workspace.' };
  const words = wordsOf(place.folder);
  await words.update(job);
  const lookup = await job.run(words.index.lookup());
  const text = await searchableText(place, job);
  if (text === undefined)
    return {
      items: [],
      note: `${relativePath(uri)} is not searched: it is too large, binary or holds credentials.`,
    };
  const imported = await importedBy(place, text, lookup);
  const byId = new Map<string, Item>();
  function add({ folder, path }: Place, detail: string): void {
    const item = itemOf(sourceAt(folder, path), { detail, score: MAX_RESULTS - byId.size });
    if (!byId.has(item.content_source_id)) byId.set(item.content_source_id, item);
  }
  for (const test of withTests ? await testsOf(place.path, words.index, lookup, job) : [])
    add({ ...place, path: test }, 'its test');
  let isByText = imported.length === 0;
  for (const one of imported.sort((a, b) => Number(a.isByText) - Number(b.isByText))) {
    // The index has no ignored file, and no credential file.
    const theirs = wordsOf(one.folder);
    if (theirs !== words) await theirs.update(job);
    if (!theirs.index.has(one.path)) continue;
    const before = byId.size;
    add(one, one.isByText ? 'imported, by text' : 'imported');
    isByText ||= one.isByText && byId.size > before;
  }
  const name = relativePath(uri);
  const subject =
    byId.size > 0
      ? `${withTests ? 'Tests and imports' : 'Imports'} of ${name}.`
      : `No ${withTests ? 'test or ' : ''}import of ${name} was found in the workspace.`;
  const how = isByText ? ' Found by text, where no language server answered.' : '';
  const cut = byId.size > MAX_RESULTS ? ` These are the first ${MAX_RESULTS} of ${byId.size}.` : '';
  return { items: [...byId.values()].slice(0, MAX_RESULTS), note: subject + how + cut };
}
