import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fence, listEdits, searchReplace } from '../e2e/scenes/edits';
import { filesFor } from '../e2e/scenes/lifetime';
import { eventually } from '../rig/wait';
import { NAMES, openApp, root } from './scene';

/** Each file before and after. Some pages turn the tabs of the first into spaces. */
const CHANGES = {
  'edited/sum.go': [
    'func Sum(all []int) (sum int) {\n\tfor _, n := range all {\n\t\tsum -= n\n\t}\n\treturn\n}\n',
    'func Sum(all []int) (sum int) {\n\tfor _, n := range all {\n\t\tif n > 0 {\n\t\t\tsum += n\n\t\t}\n\t}\n\treturn\n}\n',
  ],
  'edited/__init__.py': ['NAME = "a"\r\nLEVEL = 1\r\n', 'NAME = "a"\r\nLEVEL = "<b>&amp; $& 请看"\r\n'],
  'edited/list.js': ['const list = [\n  1,\n\n  2,\n];\n', 'const list = [\n  1,\n\n  3,\n];\n'],
  'edited/info.ts': ['export const info = 1;\n', 'export const info = 2;\n'],
};

/** The path stands in a heading, on the first line in the fence, in a diff's header, and in the info string. */
const REPLY = [
  '### edited/sum.go',
  fence(
    'go',
    searchReplace(
      '\tfor _, n := range all {\n\t\tsum -= n',
      '\tfor _, n := range all {\n\t\tif n > 0 {\n\t\t\tsum += n\n\t\t}',
    ),
  ),
  'Next, the level.',
  fence('python', `# edited/__init__.py\n${searchReplace('LEVEL = 1', 'LEVEL = "<b>&amp; $& 请看"')}`),
  'Then the list.',
  fence('diff', '--- a/edited/list.js\n+++ b/edited/list.js\n@@ ... @@\n   1,\n \n-  2,\n+  3,\n ];'),
  'And last:',
  fence('ts:edited/info.ts', searchReplace('export const info = 1;', 'export const info = 2;')),
  'That is all.',
].join('\n\n');

const textsAt = (side) =>
  Object.fromEntries(Object.entries(CHANGES).map(([name, both]) => [name, both[side]]));
const onDisk = () =>
  Object.fromEntries(
    Object.keys(CHANGES).map((name) => [name, fs.readFileSync(path.join(root, name), 'utf8')]),
  );

for (const name of NAMES) {
  describe(name, () => {
    test('@apply brings a reply’s edits to the files byte for byte', async (t) => {
      const { app, chat, code } = await openApp(t, name);
      filesFor(t, root, textsAt(0));
      app.model.replyWith(REPLY);
      await chat.type('fix these');
      await chat.send();
      await chat.replied('That is all.');

      await chat.type('thanks, ');
      await listEdits(chat);
      await chat.shows('.row[aria-selected="true"]', 'Review in VS Code (project)4 files, +6 −4');
      await chat.press('Enter');
      await chat.toast('Review the edits in VS Code');
      assert.equal((await chat.text()).trimEnd(), 'thanks,');
      await code.page.locator('.monaco-diff-editor').first().waitFor();
      assert.deepEqual(onDisk(), textsAt(0));
      await code.command('Accept All Proposed Edits');
      await eventually(() => assert.deepEqual(onDisk(), textsAt(1)));
      assert.equal(app.model.requests.at(-1).texts[0].trim(), 'fix these');
      await code.notification('Applied the edits to 4 files');
      await code.clearNotifications();
      await code.discardTabs();
    });
  });
}
