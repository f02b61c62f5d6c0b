import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mayLabelFile, namesFile } from '../../../src-chrome/composers/attach';

const NAME = 'payment-gateway-client-py-5f0c.txt';

test('a name is known whole, without its extension, and shortened in the middle or at the end', () => {
  const shown = [
    `Remove ${NAME}`,
    'payment-gateway-client-py-5f0c',
    'payment-ga…y-5f0c.txt',
    'payment-gate...',
  ];
  for (const text of shown) assert.ok(namesFile(text, NAME), text);
});

test('other words that end in dots are not the name', () => {
  for (const text of ['Uploading…', 'pa…', '…', 'payment-ga…other.txt', ''])
    assert.ok(!namesFile(text, NAME), text);
});

test('a file’s icon may have no words, a count or a size, and any other words may be a refusal', () => {
  for (const text of ['', '×', '1 file', 'TXT 2.5 KB']) assert.ok(mayLabelFile(text, NAME), text);
  for (const text of ['Images only', '不支持的文件']) assert.ok(!mayLabelFile(text, NAME), text);
});
