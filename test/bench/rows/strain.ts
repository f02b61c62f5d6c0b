import assert from 'node:assert/strict';
import { git, project, writeFiles } from '../../rig/files';
import { floodOf } from '../../rig/flood';
import { eventually } from '../../rig/wait';
import { megabytes } from '../measure';

async function terminalFlood({ window, client, probe }) {
  await window.focusTerminal();
  const before = await probe('retained');
  await window.page.keyboard.type(`node ${project({ 'flood.js': floodOf(100) })}/flood.js\n`);
  await eventually(
    async () => assert.match((await client.block({ kind: 'terminal' })).text, /row 10000\n/),
    300_000,
  );
  const kept = (await probe('retained')) - before;
  await window.command('Terminal: Kill All Terminals');
  return { work: 'Memory kept after a terminal prints 100 MB', ours: megabytes(kept) };
}

async function branchSwitches({ show, client, probe }) {
  const folder = project({});
  git(folder, 'init');
  for (const branch of ['left', 'right']) {
    git(folder, 'switch', '--orphan', branch);
    writeFiles(
      folder,
      Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`${n % 100}/${branch}${n}`, ''])),
    );
    git(folder, 'add', '.');
    git(folder, 'commit', '-qm', branch);
  }
  await show(folder);
  const retained = [];
  for (let round = 0; round < 12; round++) {
    const branch = round % 2 ? 'right' : 'left';
    git(folder, 'switch', '-q', branch);
    await eventually(async () =>
      assert.equal((await client.search(`${branch}9999`))[0]?.label, `${branch}9999`),
    );
    retained.push(await probe('retained'));
  }
  return {
    work: 'Memory kept after 10 more switches of 10,000 files',
    ours: megabytes(retained[11] - retained[1]),
  };
}

export async function* strain(host) {
  for (const measure of [terminalFlood, branchSwitches]) yield await measure(host);
}
