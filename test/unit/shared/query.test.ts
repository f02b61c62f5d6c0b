import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseQuery, searchesContents } from '../../../src-shared/query';
import { seeded } from '../../rig/random';

const lines = (path, startLine, endLine) => ({ form: 'lines', path, startLine, endLine });

test('each form of query is read', () => {
  assert.deepEqual(parseQuery('my docs/a b.md'), { form: 'path', path: 'my docs/a b.md' });
  assert.deepEqual(parseQuery('a.ts:10-20'), lines('a.ts', 10, 20));
  assert.deepEqual(parseQuery('a.ts#run'), { form: 'outline', path: 'a.ts', name: 'run' });
  assert.deepEqual(parseQuery('#run'), { form: 'symbol', name: 'run' });
  assert.deepEqual(parseQuery('text:a.ts:10 #b'), { form: 'text', pattern: 'a.ts:10 #b' });
  assert.deepEqual(parseQuery('re:\\d+'), { form: 're', pattern: '\\d+' });
});

test('a half-typed or backward range means the nearest whole one', () => {
  assert.deepEqual(parseQuery('a.ts:'), { form: 'path', path: 'a.ts' });
  assert.deepEqual(parseQuery('a.ts:10-'), lines('a.ts', 10, 10));
  assert.deepEqual(parseQuery('a.ts:20-10'), lines('a.ts', 10, 20));
  assert.deepEqual(parseQuery('a.ts:0'), lines('a.ts', 1, 1));
});

test('paths may be written as compilers and Windows write them', () => {
  assert.deepEqual(parseQuery('./src/a.ts:10:5'), lines('src/a.ts', 10, 10));
  assert.deepEqual(parseQuery('.\\src\\a.ts'), { form: 'path', path: 'src/a.ts' });
  assert.deepEqual(parseQuery('C:\\p\\a.ts:3'), lines('C:/p/a.ts', 3, 3));
});

test('a # in a folder’s name is part of the path', () => {
  assert.deepEqual(parseQuery('C#/Program.cs'), { form: 'path', path: 'C#/Program.cs' });
});

test('any text gives a usable query', () => {
  const pieces = [
    'a',
    '.',
    '/',
    '\\',
    ':',
    '-',
    '#',
    '0',
    '7',
    '9999999999',
    ' ',
    '\n',
    'text:',
    're:',
    '😀',
  ];
  for (let seed = 1; seed <= 5000; seed++) {
    const text = seeded(seed).text(pieces, 8);
    const query = parseQuery(text);
    assert.equal('pattern' in query, searchesContents(text), text);
    if ('path' in query) assert.ok(text.replaceAll('\\', '/').includes(query.path), text);
    if (query.form !== 'lines') continue;
    assert.ok(
      Number.isSafeInteger(query.endLine) && 1 <= query.startLine && query.startLine <= query.endLine,
      text,
    );
  }
});
