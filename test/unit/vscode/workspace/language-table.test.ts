import assert from 'node:assert/strict';
import { test } from 'node:test';
import { languageTable } from '../../../../src-vscode/workspace/language-table';

const LANGUAGES = [
  { id: 'makefile', filenames: ['Makefile'] },
  { id: 'jsonc', filenames: ['tsconfig.json'] },
  { id: 'blade', extensions: ['.blade.php'] },
  { id: 'pipeline', extensions: ['-ci.yml'] },
  { id: 'python', firstLine: '^#!.*\\bpython' },
];

function check(expected, associations = {}, more = []) {
  const languageOf = languageTable([...LANGUAGES, ...more], associations);
  for (const [path, id] of Object.entries(expected)) assert.equal(languageOf(`/p/${path}`, ''), id, path);
}

test('a whole name beats an extension, and the longest extension wins', () => {
  check({ 'a.TSX': 'typescriptreact', makefile: 'makefile', 'a.json': 'json', 'a.ts/b': 'plaintext' });
  check({ 'tsconfig.json': 'jsonc' });
  check({ 'a.b.blade.php': 'blade', 'a.php': 'php', 'web-ci.yml': 'pipeline' });
});

test('the first line speaks only when the name does not', () => {
  const languageOf = languageTable(LANGUAGES, {});
  assert.equal(languageOf('/p/run', '#!/usr/bin/env python\n'), 'python');
  assert.equal(languageOf('/p/run.sh', '#!/usr/bin/env python\n'), 'shellscript');
  assert.equal(languageOf('/p/run', '\n#!/usr/bin/env python\n'), 'plaintext');
});

test('the plain names and endings of files.associations come first', () => {
  check(
    { Makefile: 'text', 'a.h': 'c', 'a.inc': 'php' },
    { Makefile: 'text', '*.h': 'c', '**/*.inc': 'php' },
  );
  check({ 'a.c,v': 'rcs', 'a.rb': 'ruby' }, { '*,v': 'rcs' });
});

test('of two equal claims, the later wins', () => {
  const claim = (id) => ({ id, extensions: ['.x'], filenames: ['a.y'] });
  check({ 'a.x': 'second', 'a.y': 'second' }, {}, [claim('first'), claim('second')]);
});

test('a faulty manifest or association spoils nothing else', () => {
  const faulty = [{ id: 'a', extensions: '.a', filenames: [null], firstLine: '(' }];
  check({ 'b.ts': 'typescript', b: 'plaintext' }, { '*.{ts': 'x', '*.ts': null }, faulty);
});
