// What the practice chat answers. Nothing here can read code, so the only file that it ever edits is the sample's.
import type { Section } from '../../src-shared/block/format';
import { scanBlocks, sectionsOf } from '../page/message/block-text';

/** The folder that `npm start` writes, and the bug in its `src/cart.js`. */
export const SAMPLE_NAME = 'context-bridge-sample';
export const SAMPLE_BUG = '    sum += item.price;';

/** How a search lists the one call of its `total`. */
const SAMPLE_CALL = 'src/receipt.js:5:   return [...lines, `Total: $${total(items)}`]';

export interface ScriptedReply {
  words: string;
  diff?: string;
  /** What it asks for below the diff: a sentence, and the line that asks. */
  ask?: { words: string; line: string };
}

const FIX: ScriptedReply = {
  words: 'The total counts each price once, whatever the quantity. Multiply the two:',
  diff: `--- a/src/cart.js
+++ b/src/cart.js
@@ -4,3 +4,3 @@
   for (const item of items) {
-${SAMPLE_BUG}
+    sum += item.price * item.quantity;
   }
`,
  ask: {
    words: 'To be sure that no caller multiplies already, show me where it is used:',
    line: '@text:total(',
  },
};

const FIX_CONFIRMED: ScriptedReply = {
  words: 'No caller does, so the fix stands:',
  diff: FIX.diff,
  ask: { words: 'Then run the test:', line: '@run:npm test' },
};

const PASSED: ScriptedReply = { words: 'The test passes. That was the whole loop.' };
const FAILED: ScriptedReply = { ...FIX_CONFIRMED, words: 'The test fails. Accept this fix first:' };

/** A diff from `/dev/null` is refused where a file has that name, so it cannot replace one of the user's. */
const NEW_NOTE: ScriptedReply = {
  words:
    'A model would now answer about your code. A script cannot, so it leaves your files alone. ' +
    'Here is one new file with which to try the review:',
  diff: `--- /dev/null
+++ b/context-bridge-practice.md
@@ -0,0 +1 @@
+This file came from Context Bridge's practice chat. You can delete it.
`,
};

const ASK_FOR_TREE = { words: 'A model can also ask for more, like this:', line: '@tree:.' };

const NO_CODE: ScriptedReply = { words: 'That message holds no code. Type @ and pick a file.' };
const WRONG_FILE: ScriptedReply = { words: 'The bug is in another file. Type @cart and send that one.' };
const NO_BUG: ScriptedReply = {
  words: 'The faulty line is not in what you sent. If you accepted the fix, that was the whole loop.',
};

const sectionsIn = (text: string): Section[] =>
  scanBlocks(text).flatMap(({ start, end }) => sectionsOf(text.slice(start, end)));

const isFileIn = ({ header }: Section, pathPart: string): boolean =>
  header.some((line) => line.startsWith('File: ') && line.includes(pathPart));

/** `texts` are the message and its attachments. */
export function replyTo(texts: string[]): ScriptedReply {
  const sections = texts.flatMap(sectionsIn);
  const says = (start: string): boolean =>
    sections.some(({ header }) => header.some((line) => line.startsWith(start)));
  if (sections.length === 0) return NO_CODE;
  if (says('Search: text:total(') && sections.some(({ text }) => text.includes(SAMPLE_CALL)))
    return FIX_CONFIRMED;
  const isSampleRun = sections.some(({ header }) => header.some((line) => line.endsWith(`/${SAMPLE_NAME}`)));
  if (says('Command: npm test') && isSampleRun) return says('Result: exit code 0') ? PASSED : FAILED;
  if (!sections.some((section) => isFileIn(section, `/${SAMPLE_NAME}/`))) {
    return says('File: ') ? { ...NEW_NOTE, ask: ASK_FOR_TREE } : NEW_NOTE;
  }
  const carts = sections.filter((section) => isFileIn(section, `/${SAMPLE_NAME}/src/cart.js`));
  if (carts.length === 0) return WRONG_FILE;
  return carts.some(({ text }) => text.split('\n').includes(SAMPLE_BUG)) ? FIX : NO_BUG;
}
