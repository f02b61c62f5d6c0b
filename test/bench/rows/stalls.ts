// Work that is large in one way or another. Each result is checked, since giving up would not stall the host either.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fenceFor } from '../../../src-shared/block/format';
import { MASK } from '../../../src-vscode/secrets/secret';
import { committed, git, project, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { eventually } from '../../rig/wait';
import { atMost, inTurns, ms, number, timed } from '../measure';

const DIAGNOSTICS = 20_000;
const TABS = 300;
const SUBMODULES = 200;
const FILE_BYTES = 30e6;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const countIn = (text, pattern) => text.match(pattern)?.length ?? 0;

/** As `watch`, and also gives what the work did. */
async function watched({ watch }, kind, work) {
  let result;
  const { time } = await watch(kind, async () => (result = await work()));
  return { time, result };
}

/** The bundle by each of its three routes. `time` is that of the key's. */
async function bundles(host, kind) {
  const copied = await watched(host, kind, () => host.probe('run', 'ctxbridge.assembleContext'));
  const activity = await watched(host, kind, () => host.client.block({ kind: 'activity' }));
  await host.watch(kind, () => host.probe('run', 'ctxbridge.showContextJson'));
  const { state } = JSON.parse(await host.probe('activeText'));
  await host.probe('run', 'workbench.action.closeActiveEditor');
  return { time: copied.time, state, markdowns: [await host.probe('clipboard'), activity.result.text] };
}

async function diagnosticsIn(host, folder, files) {
  const { client, probe } = host;
  const amount = `${number(DIAGNOSTICS)} diagnostics`;
  const half = DIAGNOSTICS / 2;
  await host.watch(`hearing of ${amount}`, () =>
    probe('diagnose', JSON.stringify({ folder, files, each: DIAGNOSTICS / files })),
  );
  const { time, state, markdowns } = await bundles(host, `a bundle with ${amount} and ${TABS} tabs`);
  // Symbols are asked of the window, which may still be drawing thousands of diagnostics.
  const missing = state.unavailable.filter((part) => part !== 'symbols');
  assert.deepEqual(missing, []);
  assert.deepEqual(state.diagnosticTotals, { errors: half, warnings: half });
  assert.equal(state.openTabs.length, TABS);
  for (const markdown of markdowns) {
    assert.ok(markdown.includes(`## Errors (${half})`) && markdown.includes(`… ${TABS - 15} more`));
    assert.ok(markdown.includes(`now ${number(half)} errors, ${number(half)} warnings`));
  }
  const { result } = await watched(host, `@problems with ${amount}`, () =>
    client.block({ kind: 'problems' }),
  );
  assert.deepEqual([result.files, countIn(result.text, /^\d+:1 (error|warning)/gm)], [files, DIAGNOSTICS]);
  await probe('diagnose', JSON.stringify({ folder, files: 0 }));
  return { work: `A bundle with ${TABS} tabs, and ${amount} in ${number(files)} files`, ours: ms(time) };
}

async function* diagnosticsAndTabs(host) {
  const { client, probe } = host;
  const folder = project(Object.fromEntries(times(DIAGNOSTICS, (n) => [`${n}.txt`, 'text\n'])));
  await host.show(folder);
  await probe('openTabs', JSON.stringify({ folder, files: TABS }));
  await eventually(async () => assert.equal((await client.ask('get_workspace')).openFiles.length, TABS));
  await host.watch(`the menu and a search with ${TABS} tabs`, async () => {
    assert.equal((await client.ask('get_workspace')).openFiles.length, TABS);
    assert.equal((await client.search('299.txt'))[0].label, '299.txt');
  });
  for (const files of [2, 2000, DIAGNOSTICS]) yield await diagnosticsIn(host, folder, files);
  await probe('run', 'workbench.action.closeAllEditors');
}

/** The password's name is out of the patch's view, so only the whole earlier version tells what to mask. */
const settingsWith = (lastLine) =>
  `- name: DB_PASSWORD\n  value: tulip-lantern\n- name: MODE\n  value: live\n# ${lastLine}\n`;

/** Each has a changed file, since git names no other submodule in a status. */
function withSubmodules() {
  const library = committed({ 'env.yaml': settingsWith('old') });
  const folder = committed({ 'README.md': '' });
  const names = times(SUBMODULES, (n) => `lib${n}`);
  for (const name of names) fs.cpSync(library, path.join(folder, name), { recursive: true });
  const entries = names.map((name) => `[submodule "${name}"]\npath = ${name}\nurl = ./${name}\n`);
  writeFiles(folder, { '.gitmodules': entries.join('') });
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'Add the libraries');
  const changed = names.map((name) => [`${name}/env.yaml`, settingsWith(`in ${name}`)]);
  return writeFiles(folder, Object.fromEntries(changed));
}

export async function* submodules(host) {
  const folder = withSubmodules();
  await host.show(folder);
  const diff = await watched(host, `@diff with ${SUBMODULES} submodules`, () =>
    host.client.block({ kind: 'diff' }),
  );
  const peer = () => assert.equal(countIn(git(folder, 'diff', '--submodule=diff'), /^\+# in/gm), SUBMODULES);
  const [peerTime] = await inTurns(3, () => timed(peer));
  assert.equal(countIn(diff.result.text, /^\+# in lib\d+$/gm), SUBMODULES);
  assert.equal(countIn(diff.result.text, /^ +value: \[masked\]$/gm), SUBMODULES);
  const work = `The first @diff with ${SUBMODULES} changed submodules`;
  yield atMost(work, diff.time, ['git diff --submodule=diff', peerTime], 3);

  const { time, state, markdowns } = await bundles(host, `a bundle with ${SUBMODULES} submodules`);
  assert.deepEqual(state.unavailable, []);
  assert.equal(state.gitStatus.totals.modified, SUBMODULES);
  assert.deepEqual(
    state.otherRepositories.map(({ totals }) => totals.modified),
    times(SUBMODULES, () => 1),
  );
  for (const markdown of markdowns) assert.match(markdown, new RegExp(`^… ${SUBMODULES - 3} more$`, 'm'));
  yield { work: `A bundle with ${SUBMODULES} changed submodules`, ours: ms(time) };
}

const CODE = 'export const total = (cart) => cart.items.reduce((sum, { price }) => sum + price, 0);\n';
/** What is repeated to fill the file. */
const FILLINGS = {
  code: CODE,
  'with CRLF': CODE.replace('\n', '\r\n'),
  'not ASCII': `${CODE}// 合計 für alle 🙂\n`,
  'in one line': CODE.replace('\n', ' '),
  'a patch': `@@ -1,9 +1,9 @@\n${` ${CODE}`.repeat(8)}-${CODE}+${CODE}`,
  'full of backticks': '`` ``` ` ````\n',
};

/** No chat takes such a file, so it may stall the host. It must still arrive whole. */
async function largeFile(host, name, filling, isEdited = false) {
  const text = `${filling.repeat(FILE_BYTES / Buffer.byteLength(filling))} ${TOKEN}\n`;
  const folder = project({ 'large.txt': text });
  const uri = `${await host.show(folder)}/large.txt`;
  if (isEdited) await host.probe('edit', JSON.stringify({ uri, firstLine: 'unsaved\n' }));
  let result;
  const time = await timed(async () => (result = await host.client.block({ kind: 'file', uri })));
  const given = (isEdited ? 'unsaved\n' : '') + text.replaceAll('\r', '').replace(TOKEN, MASK);
  const fence = fenceFor(given);
  assert.ok(result.text.endsWith(`\n${fence}plaintext\n${given}${fence}\n</FileContents>`));
  if (isEdited) await host.probe('run', 'workbench.action.revertAndCloseActiveEditor');
  return { work: `One file of 30 MB, ${name}`, ours: ms(time) };
}

async function* largeFiles(host) {
  for (const [name, filling] of Object.entries(FILLINGS)) yield await largeFile(host, name, filling);
  yield await largeFile(host, 'unsaved in the editor', FILLINGS['not ASCII'], true);
}

export async function* stalls(host) {
  for (const rows of [diagnosticsAndTabs, largeFiles]) yield* rows(host);
}
