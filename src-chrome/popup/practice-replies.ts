// What the practice chat answers. Nothing here can read code, so the only file that it ever edits is the sample's.
import type { Section } from '../../src-shared/block/format';
import { scanBlocks, sectionsOf } from '../page/message/block-text';

/** The folder that `npm start` writes, and the bug in its `src/cart.js`. */
export const SAMPLE_NAME = 'context-bridge-sample';
export const SAMPLE_BUG = '    sum += item.price;';

export interface ScriptedReply {
  words: string;
  diff?: string;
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
};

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
  if (sections.length === 0) return NO_CODE;
  if (!sections.some((section) => isFileIn(section, `/${SAMPLE_NAME}/`))) return NEW_NOTE;
  const carts = sections.filter((section) => isFileIn(section, `/${SAMPLE_NAME}/src/cart.js`));
  if (carts.length === 0) return WRONG_FILE;
  return carts.some(({ text }) => text.split('\n').includes(SAMPLE_BUG)) ? FIX : NO_BUG;
}
