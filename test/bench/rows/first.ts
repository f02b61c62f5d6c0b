// What a user waits for the first time. Each reading is from a window of its own, in which nothing has been asked yet.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { sectionsOf } from '../../../src-chrome/page/message/block-text';
import { project } from '../../rig/files';
import { sourceFiles } from '../folders';
import { startProbedEditor } from '../host';
import { atMost, faster, inTurns, median, megabytes, ms, none, number, timed, under } from '../measure';
import { floor, plainWalk, repomix } from '../peers';

const WINDOWS = Number(process.env.WINDOWS ?? 3);
const QUESTION = 'why does the parser report the wrong source position for a nested template literal';

const isFile = (file) => fs.lstatSync(file).isFile();

async function packing({ window, client }) {
  let block;
  const pack = () => timed(async () => (block = await client.block({ kind: 'codebase', uri: window.uri() })));
  const first = await pack();
  const later = await pack();
  const files = sectionsOf(block.text).map(({ header }) => header[0].slice('File: '.length));
  const [least] = await inTurns(5, () => timed(() => floor(files)));
  return {
    first,
    later,
    least,
    size: `${number(block.files)} files, ${megabytes(Buffer.byteLength(block.text))}`,
  };
}

function finding({ client }) {
  return timed(async () => {
    const { items, note } = await client.ask('search', { query: `find:${QUESTION}` });
    assert.deepEqual([items.length > 0, note], [true, undefined], 'Every file is searched.');
  });
}

export async function* first({ folders }) {
  const { editor, open } = await startProbedEditor();
  const activations = [];
  async function inNewWindow(folder, measure) {
    // The floor and Repomix find the files in the system's disk cache, so we do too.
    floor(
      plainWalk(folder)
        .map((name) => path.join(folder, name))
        .filter(isFile),
    );
    const opened = await open(folder);
    activations.push({ ...(await opened.probe('activation')), calls: await opened.probe('fileCalls') });
    await opened.probe('stopSpying');
    // A browser asks this as soon as it has connected.
    await opened.client.ask('get_workspace');
    if (process.env.PROFILES) await opened.probe('profile');
    const result = await measure(opened);
    const profile = `${process.env.PROFILES}/${path.basename(folder)}-${measure.name}.cpuprofile`;
    if (process.env.PROFILES) await opened.probe('profile', profile);
    await opened.window.quit();
    return result;
  }

  for (const folder of folders.length > 0 ? folders : [project(sourceFiles(3000))]) {
    const name = folders.length > 0 ? path.basename(folder) : 'sampled';
    const packed = [];
    const found = [];
    for (let round = 0; round < WINDOWS; round++) {
      packed.push(await inNewWindow(folder, packing));
      found.push(await inNewWindow(folder, finding));
    }
    const [firstTime, later, least] = ['first', 'later', 'least'].map((key) =>
      median(packed.map((one) => one[key])),
    );
    const peer = repomix();
    const [theirs] = await inTurns(WINDOWS, () => timed(() => peer.run(folder)));
    yield atMost(`First Full Codebase, ${name} (${packed[0].size})`, firstTime, ['floor', least], 3);
    yield faster(`First Full Codebase, ${name}`, firstTime, [peer.name, theirs], 5);
    yield atMost(`Second Full Codebase, ${name}`, later, ['floor', least], 2.5);
    yield atMost(`First @find:, ${name}`, median(found), ['floor', least], 3);
  }
  yield under('Activation', median(activations.map(({ load, call }) => load + call)), 56, ms);
  yield none('Activation: calls on workspace files', Math.max(...activations.map(({ calls }) => calls)));
  await editor.stop();
}
