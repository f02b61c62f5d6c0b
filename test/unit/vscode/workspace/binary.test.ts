import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { isDecodedBinary, isPlainlyBinary } from '../../../../src-vscode/workspace/disk';
import { seeded } from '../../../rig/random';

const hex = (digits) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

/** Whether the bytes are left out, should VS Code decode them in this encoding. */
const isBinary = (bytes, encoding) =>
  isPlainlyBinary(bytes) || isDecodedBinary(new TextDecoder(encoding).decode(bytes));

const TEXTS = [
  'const price = "5 €"; // “naïve” 😀\n\tdone();\n',
  '// В этом файле хранятся пользовательские настройки\r\n',
  '// これは日本語のコメントです\nclass A {}\n',
  // In UTF-16, each of these puts two zero bytes in a row.
  'a一\n一Ā a',
  'hi',
  '',
];

test('UTF-16 is text in either byte order, for all its zero bytes', () => {
  for (const text of TEXTS) {
    const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
    assert.ok(!isBinary(bytes, 'utf-16le'), text);
    assert.ok(!isBinary(bytes.swap16(), 'utf-16be'), text);
  }
});

test('a log full of terminal colours is text', () => {
  assert.ok(!isBinary(Buffer.from('\x1b[31mé\x1b[0m\n'.repeat(50), 'latin1'), 'windows-1252'));
});

test('a legacy file is text though it is decoded wrongly, or ends as DOS ended files', () => {
  assert.ok(!isBinary(Buffer.from('\x81ber M\x81ller\r\n\x1a', 'latin1'), 'utf-8'));
  assert.ok(!isBinary(hex('93 fa 96 7b'), 'utf-8'));
});

test('images, archives, programs and tables of numbers are binary', () => {
  const program = Buffer.alloc(65536);
  const file = fs.openSync(process.execPath, 'r');
  fs.readSync(file, program);
  fs.closeSync(file);
  const binaries = {
    png: hex(
      '89504e470d0a1a0a 0000000d49484452 00000001000000010806000000 1f15c489 0000000049454e44ae426082',
    ),
    zip: hex(`504b0506 ${'00'.repeat(18)}`),
    gzip: zlib.gzipSync(TEXTS.join('')),
    program,
    shorts: Buffer.from(Uint16Array.from({ length: 500 }, (_, n) => n % 40).buffer),
    zeros: Buffer.alloc(64),
    nulSeparated: Buffer.from('src/a.ts\0src/bc.ts\0README.md\0'),
  };
  for (const [name, bytes] of Object.entries(binaries)) {
    for (const encoding of ['utf-8', 'windows-1252', 'shift_jis']) assert.ok(isBinary(bytes, encoding), name);
  }
});

test('random bytes are binary, with or without a zero among them', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const least = seed % 2;
    const bytes = Buffer.from(
      Uint8Array.from({ length: 200 + random.int(2000) }, () => least + random.int(256 - least)),
    );
    for (const encoding of ['utf-8', 'windows-1252']) assert.ok(isBinary(bytes, encoding), `seed ${seed}`);
  }
});
