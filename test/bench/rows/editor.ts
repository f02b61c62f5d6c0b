import assert from 'node:assert/strict';
import path from 'node:path';
import { sectionsOf } from '../../../src-chrome/page/message/block-text';
import { project } from '../../rig/files';
import { copiesOf, sourceFiles } from '../folders';
import { atMost, faster, inTurns, median, megabytes, ms, none, number, timed, under } from '../measure';
import { floor, plainWalk, repomix } from '../peers';
import { seededTree } from '../trees';

export async function* activation({ window, client, probe }) {
  const calls = await probe('fileCalls');
  await client.search('a');
  assert.ok((await probe('fileCalls')) > calls, 'The probe sees the file calls of a search.');
  await window.command('Developer: Show Running Extensions');
  const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', {
    hasText: 'Context Bridge',
  });
  const time = Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
  await window.command('View: Close Editor');
  const { load, call } = await probe('activation');
  yield under('Activation: loading our code and calling it', load + call, 50, ms);
  yield { work: 'Activation as VS Code reports it', ours: ms(time) };
  yield none('Activation: calls on workspace files', calls);
}

async function* codebaseOf({ show, client, watch, probe }, folder, name) {
  const peer = repomix();
  const source = { kind: 'codebase', uri: await show(folder) };
  let block;
  const ours = async () =>
    (await watch('Full Codebase', async () => (block = await client.block(source)))).time;
  await probe('forget');
  const first = await ours();
  const second = await ours();
  const files = sectionsOf(block.text).map(({ header }) => header[0].slice('File: '.length));
  const [time, least] = await inTurns(9, ours, () => timed(() => floor(files)));
  const [theirs] = await inTurns(3, () => timed(() => peer.run(folder)));
  const size = `${number(block.files)} files, ${megabytes(Buffer.byteLength(block.text))}`;
  yield atMost(`Full Codebase, ${name}, ${size}, again`, time, ['floor', least], 2);
  yield faster(`Full Codebase, ${name}, again`, time, [peer.name, theirs], 5);
  yield { work: `Full Codebase, ${name}, first time and second`, ours: `${ms(first)}, ${ms(second)}` };
}

export async function* codebase(host, { folder }) {
  yield* codebaseOf(host, project(sourceFiles(3000)), 'sampled');
  if (folder) yield* codebaseOf(host, folder, path.basename(folder));
}

async function coldSearch({ client, probe, watch }) {
  await probe('forget');
  const before = await probe('retained');
  const { time } = await watch('first search', async () => assert.ok((await client.search('user')).length));
  return { time, memory: (await probe('retained')) - before };
}

export async function* cold(host) {
  const tree = seededTree(100_000);
  await host.show(tree);
  const [time, theirs] = await inTurns(
    5,
    async () => (await coldSearch(host)).time,
    () => timed(() => plainWalk(tree)),
  );
  yield atMost('First search, 100,000 files', time, ['plain walk', theirs], 1);
}

async function largeBlock({ client, probe, watch }, uri) {
  const before = await probe('retained');
  const { time, peak } = await watch('blocks of 3 and 30 MB', () => client.block({ kind: 'codebase', uri }));
  return { time, memory: peak - before };
}

export async function* scale(host) {
  async function medians(folder, measure) {
    const uri = await host.show(folder);
    const runs = [await measure(host, uri), await measure(host, uri), await measure(host, uri)];
    return { time: median(runs.map((run) => run.time)), memory: median(runs.map((run) => run.memory)) };
  }
  const few = await medians(seededTree(10_000), coldSearch);
  const many = await medians(seededTree(100_000), coldSearch);
  yield atMost('Ten times the files: first search', many.time, ['10,000 files', few.time], 12);
  yield atMost('Ten times the files: index', many.memory, ['10,000 files', few.memory], 12, megabytes);
  yield under('Index of 100,000 files', many.memory, 60e6, megabytes);

  const files = sourceFiles(1400);
  const small = await medians(copiesOf(files, 1), largeBlock);
  const large = await medians(copiesOf(files, 10), largeBlock);
  yield atMost('Ten times the bytes: a 30 MB block', large.time, ['3 MB', small.time], 12);
  yield atMost('Ten times the bytes: peak memory', large.memory, ['3 MB', small.memory], 12, megabytes);
}
