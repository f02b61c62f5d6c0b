// A model that believes every block is sent a long, random task. After each follow-up, each file that it has is as on
// the disk, or that block has said why not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sectionsOf } from '../../../src-chrome/page/message/block-text';
import { writeFiles } from '../../rig/files';
import { seeded } from '../../rig/random';
import { editOf } from '../scenes/edits';
import { lasting, root, sendPicks, sinceSays, textOf, trim } from '../scenes/lasting';
import { send } from '../scenes/long-task';
import { modelOf } from '../scenes/model';

const NAMES = ['cart', 'tax', 'fees'].map((name) => `src/${name}.txt`);
const SEEDS = (process.env.SEEDS ?? '32').split(',').map(Number);
const fenced = (text) => text.replace(/\n?$/, '\n');

for (const seed of SEEDS) {
  test(`a model’s copy equals the disk, or the block says why not (seed ${seed})`, async (t) => {
    const { int, pick } = seeded(seed);
    const scene = await lasting(t);
    const model = modelOf(root);
    /** Lines that the model was shown after its copy of their file, which it takes to be newer. */
    const glimpsed = new Map();
    const versions = new Map(NAMES.map((name) => [name, [textOf(name)]]));
    /** Sent before the record was dropped, and not since. */
    let forgotten = new Set();
    /** What the model's last reply makes of a file. */
    let proposed;
    let count = 0;

    function read(text) {
      model.read(text);
      for (const { header } of sectionsOf(text)) {
        const name = NAMES.find((one) => header.some((line) => line.startsWith(`File: ${root}/${one}`)));
        glimpsed.delete(name);
        forgotten.delete(name);
      }
    }

    function editLine(name) {
      const lines = textOf(name).split('\n');
      const at = int(35);
      const edited = lines.toSpliced(at, int(2), `edit ${++count}`).join('\n');
      writeFiles(root, { [name]: pick([edited, edited, edited.trimEnd()]) });
      versions.get(name).push(textOf(name));
      return at + 1;
    }

    async function review(name) {
      const line = pick(textOf(name).match(/^.* on line [2-4]\d$/gm));
      const text = `by reply ${++count}`;
      proposed = { name, before: model.files()[name], line, text };
      await scene.review(editOf(name, line, text));
    }

    const ACTIONS = {
      edit: editLine,
      revert: (name) => writeFiles(root, { [name]: pick(versions.get(name)) }),
      async 'snippet, then revert'(name) {
        const before = textOf(name);
        const line = editLine(name);
        glimpsed.set(name, sectionsOf(await sendPicks(scene.chat, `${name}:${line}-${line + 1}`))[0].text);
        if (int(3) > 0) writeFiles(root, { [name]: before });
      },
      async 'trimmed block'(name) {
        const before = textOf(name);
        editLine(name);
        await scene.chat.pick(name);
        await trim(scene.chat, /^.* on line 39\n/m);
        await send(scene.chat);
        glimpsed.set(name, `edit ${count}\n`);
        if (int(2) > 0) writeFiles(root, { [name]: before });
      },
      async accept(name) {
        await review(name);
        await scene.accept();
      },
      async 'accept and restart'(name) {
        await ACTIONS.accept(name);
        await scene.restartVsCode();
      },
      async 'accept and undo'(name) {
        await ACTIONS.accept(name);
        if (int(2) > 0) await followUp();
        await scene.undo();
      },
      'restart VS Code': () => scene.restartVsCode(),
      'restart the browser': () => scene.restartBrowser(),
      async 'fill the store'(name) {
        await sinceSays(scene.chat);
        await scene.fillStore(100);
        const other = await scene.open(`c/other-${++count}`);
        await sendPicks(other, name);
        await sinceSays(other);
        await scene.browser.inExtension(() => chrome.storage.local.remove('filler'));
        forgotten = new Set(NAMES);
        read(await sendPicks(await scene.open(), name));
        editLine(name);
      },
    };

    async function followUp(story = '') {
      const isNew = !(await sinceSays(scene.chat)).startsWith('Nothing has changed');
      const text = isNew ? await sendPicks(scene.chat, 'since') : '';
      if (text.includes('exactly as those edits left it')) {
        const { name, before, line, text: edited } = proposed;
        model.read(
          `<Reply>\nFile: ${root}/${name}\n\`\`\`text\n${before.replace(line, edited)}\`\`\`\n</Reply>`,
        );
      }
      read(text);
      assert.equal(isNew && forgotten.size > 0 && !text.includes('no longer on record'), false, text);
      for (const name of NAMES.filter((one) => !forgotten.has(one))) {
        assert.equal(model.files()[name], fenced(textOf(name)), `${name} after ${story}\n${text}`);
        assert.ok(fenced(textOf(name)).includes(glimpsed.get(name) ?? ''), `lines of ${name} after ${story}`);
      }
      glimpsed.clear();
      if (forgotten.size > 0) read(await sendPicks(scene.chat, 'src/'));
    }

    read(await sendPicks(scene.chat, 'src/'));
    const common = ['edit', 'edit', 'revert', 'snippet, then revert', 'trimmed block'];
    const deck = [...Object.keys(ACTIONS), ...common];
    while (deck.length > 0) {
      const actions = [pick(common), ...deck.splice(int(deck.length), 1)];
      for (const action of actions) await ACTIONS[action](pick(NAMES));
      await followUp(actions.join(', '));
    }
  });
}
