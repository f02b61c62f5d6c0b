// The project that `npm start` opens when it is given none. The practice chat's script knows its one bug.
import { SAMPLE_BUG } from '../../../src-chrome/popup/practice-replies';

export const SAMPLE_FILES = {
  'README.md': `# A small shop

This folder is removed when \`npm start\` ends, so change what you like.

## The bug

Three teas at $4 and one mug at $9 should cost $21, but the receipt says $13. \`npm test\` shows it.
`,
  'package.json': `{
  "name": "small-shop",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  'src/cart.js': `/** What the customer pays. Each item has a price and a quantity. */
export function total(items) {
  let sum = 0;
  for (const item of items) {
${SAMPLE_BUG}
  }
  return sum;
}
`,
  'src/receipt.js': `import { total } from './cart.js';

export function receipt(items) {
  const lines = items.map((item) => \`\${item.quantity} x \${item.name} at $\${item.price}\`);
  return [...lines, \`Total: $\${total(items)}\`].join('\\n');
}
`,
  'test/receipt.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receipt } from '../src/receipt.js';

test('three teas and a mug cost $21', () => {
  const items = [
    { name: 'tea', price: 4, quantity: 3 },
    { name: 'mug', price: 9, quantity: 1 },
  ];
  assert.equal(receipt(items).split('\\n').at(-1), 'Total: $21');
});
`,
};
