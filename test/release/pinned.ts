// The files in v1/ record what version 0.1.0 showed to other programs, and those in v2/ what 0.2.0 added. Each was
// recorded from that version's build. Users and their programs rely on them, so they are never edited to suit the
// code. A later release may add to what they hold, and take nothing away.
//
// In a fixture:
//   an object         may gain fields
//   a list            has exactly these entries, in this order
//   {"$including"}    a list that has these entries among others, in any order
//   "{{number}}"      any number
//   {{root}}, {{uri}} the project's path and its URI
//   {{id}}, {{time}}  a block's id, and an ISO time
//   {{text}}          some text within one line, such as wording or an age
//   {{lines}}         some text of any number of lines, such as words for the model
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';

const WILDCARDS = {
  '{{id}}': '[\\w-]{1,64}',
  '{{time}}': '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z',
  '{{text}}': '[^\\n]+',
  '{{lines}}': '[^]+',
};

/** Released results which were wrong, each with its fixtures and the right one. */
const CORRECTIONS = [
  // Two selections on one line had one id.
  ['v1/', 'cart.py::snippet::2-2"', 'cart.py::snippet::2-2::12-15"'],
  ['v1/', 'tax.py::snippet::3-3"', 'tax.py::snippet::3-3::1-7"'],
  // A block claimed to have all the changes, and then listed some that it might lack.
  ['v2/blocks/changes.txt', /^This is all that has changed.*/m, 'Some of what you were given {{text}}'],
  // A patch did not say which text it is for.
  ['v2/blocks/changes-as-diff.txt', '```diff', 'The patch starts from block {{id}}.\n```diff'],
];

/** The text of a fixture such as `v1/ids.json`, without the line end that closes the file. */
export function pinnedText(name, root = '') {
  let text = fs.readFileSync(path.join(__dirname, name), 'utf8');
  for (const [fixtures, wrong, right] of CORRECTIONS) {
    if (name.startsWith(fixtures)) text = text.replace(wrong, right);
  }
  return text.replace(/\n$/, '').replaceAll('{{root}}', root).replaceAll('{{uri}}', pathToFileURL(root).href);
}

export const pinnedJson = (name, root = '') => JSON.parse(pinnedText(name, root));

/** Each entry of the fixture of this name in both releases, as `[release, entry's name, entry]`. */
export function pinnedEntries(name, root = '') {
  return ['v1', 'v2'].flatMap((release) =>
    Object.entries(pinnedJson(`${release}/${name}`, root)).map((entry) => [release, ...entry]),
  );
}

function matchesText(actual, pinned) {
  const pattern = pinned
    .split(/(\{\{\w+\}\})/)
    .map((run) => WILDCARDS[run] ?? run.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('');
  return new RegExp(`^${pattern}$`).test(actual);
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

const holds = (actual, pinned) => isDeepStrictEqual(asPinned(actual, pinned), pinned);

/** `actual` without its additions, and with wildcards where they match. It equals `pinned` when all is well. */
function asPinned(actual, pinned) {
  if (pinned === '{{number}}') return typeof actual === 'number' ? pinned : { notANumber: actual };
  if (typeof pinned === 'string' && typeof actual === 'string') {
    return matchesText(actual, pinned) ? pinned : actual;
  }
  if (Array.isArray(actual) && Array.isArray(pinned)) {
    return actual.map((entry, index) => asPinned(entry, pinned[index]));
  }
  if (Array.isArray(actual) && pinned?.$including) {
    const missing = pinned.$including.filter((wanted) => !actual.some((entry) => holds(entry, wanted)));
    return missing.length === 0 ? pinned : { missing, from: actual };
  }
  if (isObject(actual) && isObject(pinned)) {
    return Object.fromEntries(Object.keys(pinned).map((key) => [key, asPinned(actual[key], pinned[key])]));
  }
  return actual;
}

/** Asserts that all that is pinned is still there. */
export function assertPinned(actual, pinned) {
  assert.notEqual(pinned, undefined, 'The fixture has no such entry.');
  assert.deepEqual(asPinned(actual, pinned), pinned);
}
