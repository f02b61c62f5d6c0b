import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { estimateTokens, tokensForBytes } from '../../../src-shared/tokens';
import { seeded } from '../../rig/random';

/** Each text with its count by o200k. */
const SOURCE: Record<string, [string, number]> = {
  TypeScript: [
    'export function totalPrice(items: Item[], taxRate = 0.2): number {\n  const net = items.reduce((sum, item) => sum + item.price * item.count, 0);\n  return Math.round(net * (1 + taxRate));\n}\n',
    54,
  ],
  Python: [
    'def read_rows(path):\n    """Yield the rows that are not blank."""\n    with open(path, encoding="utf-8") as lines:\n        for line in lines:\n            if line.strip():\n                yield line.split(",")\n',
    46,
  ],
  C: [
    'static size_t count_bits(const uint8_t *buf, size_t len)\n{\n\tsize_t n = 0;\n\twhile (len--)\n\t\tn += table[*buf++ & 0xff];\n\treturn n;\n}\n',
    44,
  ],
  JSON: [
    '{\n  "name": "shop",\n  "version": "2.14.0",\n  "private": true,\n  "ports": [8080, 8443],\n  "scripts": { "start": "node server.js" }\n}\n',
    52,
  ],
  Markdown: [
    '## Getting started\n\nInstall the package, then open a folder. The first run builds an index, which takes a few seconds.\n\n- Press `Enter` to choose a file.\n',
    36,
  ],
};
const OTHER: Record<string, [string, number]> = {
  Chinese: ['这个函数读取配置文件，如果文件不存在，就返回默认设置并记录一条警告。', 19],
  Japanese: ['この関数は設定ファイルを読み込み、見つからない場合は既定の値を返します。', 25],
  Russian: ['Эта функция читает файл настроек и возвращает значения по умолчанию, если его нет.', 21],
  emoji: ['🎉🚀✅🔥🐛📦👍😀🔒🌍', 16],
  base64: [createHash('shake256', { outputLength: 600 }).update('text').digest('base64'), 555],
};

function assertWithin(share: number, texts: Record<string, [string, number]>): void {
  for (const [name, [text, tokens]] of Object.entries(texts)) {
    const estimate = estimateTokens(text);
    assert.ok(Math.abs(estimate - tokens) <= share * tokens, `${name}: ${estimate} for ${tokens}`);
  }
}

test('source code is estimated within 15%', () => assertWithin(0.15, SOURCE));

test('other scripts, emoji and base64 are estimated within 30%', () => assertWithin(0.3, OTHER));

test('only nothing has no tokens', () => {
  assert.deepEqual(
    ['', ' ', '\n'].map((text) => estimateTokens(text)),
    [0, 1, 1],
  );
  assert.deepEqual([0, 1].map(tokensForBytes), [0, 1]);
});

test('a size alone gives about the same answer for source code', () => {
  const text = Object.values(SOURCE)
    .map(([source]) => source)
    .join('');
  assert.ok(Math.abs(tokensForBytes(text.length) / estimateTokens(text) - 1) < 0.3);
});

test('an estimate is a whole number that never falls as text is added', () => {
  const random = seeded(1);
  const pieces = [
    'word',
    'Name',
    'ID',
    '42',
    ' ',
    '\t',
    '\n',
    '();',
    '--',
    'é',
    'я',
    '字',
    '🎉',
    '\ud800',
    '\0',
  ];
  for (let round = 0; round < 1000; round++) {
    const text = random.text(pieces, 20);
    assert.ok(Number.isInteger(estimateTokens(text)));
    assert.ok(estimateTokens(text + random.pick(pieces)) >= estimateTokens(text));
  }
});
