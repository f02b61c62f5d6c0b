import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { MAX_FOUND_FILES } from '../../../src-shared/query';
import { project } from '../../rig/files';
import { until } from '../../rig/wait';
import { copiesOf, sourceFiles } from '../folders';
import { atMost, inTurns, median, megabytes, ms, timed, under } from '../measure';

const SENTENCE = 'why does the parser report the wrong source position for a nested template literal';

async function measure({ show, client, watch, probe }, root, report) {
  const uri = await show(root);
  const ask = async (text) => {
    let found;
    const { time } = await watch(
      '@find:',
      async () => (found = await client.ask('search', { query: `find:${text}` })),
    );
    assert.deepEqual(
      [found.items.length, found.note],
      [MAX_FOUND_FILES, undefined],
      'Every file is searched.',
    );
    return time;
  };
  const firsts = [];
  let bytes;
  for (let round = 0; round < 3; round++) {
    await probe('forget');
    const before = await probe('retained');
    firsts.push(await ask(SENTENCE));
    // The whole index is made after the first answer, and the second waits for it.
    await ask(SENTENCE);
    bytes = (await probe('retained')) - before;
  }
  const [sentence, long] = await inTurns(
    15,
    () => ask(SENTENCE),
    () => ask(report),
  );
  return { uri, ask, first: median(firsts), bytes, sentence, long };
}

export async function* find(host) {
  const files = sourceFiles(3000);
  const pages = Object.keys(files).filter((name) => name.endsWith('.md'));
  const report = pages
    .map((name) => files[name].toString().slice(0, 1000))
    .join('\n')
    .slice(0, 8000);
  const root = copiesOf(files, 1);
  const small = await measure(host, root, report);
  const [afterSave] = await inTurns(5, async () => {
    fs.appendFileSync(path.join(root, 'copy-0', pages[0]), 'More.\n');
    await setTimeout(500);
    return small.ask(SENTENCE);
  });
  // Like the first answer, it starts with no file read.
  const [packing] = await inTurns(5, async () => {
    await host.probe('forget');
    return timed(() => host.client.block({ kind: 'codebase', uri: small.uri }));
  });
  yield atMost('@find:, first answer, 3,000 files', small.first, ['first Full Codebase', packing], 3);
  yield under('@find:, a sentence', small.sentence, 30, ms);
  yield under('@find:, 8,000 characters', small.long, 100, ms);
  yield { work: '@find:, a sentence just after a save', ours: ms(afterSave) };
  yield under('@find:, memory', small.bytes, 30e6, megabytes);

  const large = await measure(host, copiesOf(files, 10), report);
  for (const [what, key] of [
    ['first answer', 'first'],
    ['a sentence', 'sentence'],
    ['8,000 characters', 'long'],
  ]) {
    yield atMost(`Ten times the files: @find:, ${what}`, large[key], ['3,000 files', small[key]], 12);
  }
  yield atMost(
    'Ten times the files: @find:, memory',
    large.bytes,
    ['3,000 files', small.bytes],
    12,
    megabytes,
  );
}

/** Files in which no word comes twice, so that 70 MB of them fill the index. */
export async function* fullIndex({ show, client, watch }) {
  const word = (number) =>
    Array.from({ length: 4 }, (_, at) => 'bcdfghjklmnpqrtvwxzaiou'[Math.floor(number / 23 ** at) % 23]).join(
      '',
    );
  const text = Array.from({ length: 200_000 }, (_, number) => word(number) + (number % 16 ? ' ' : '\n')).join(
    '',
  );
  const notes = Array.from({ length: 70 }, (_, number) => [`a/${number}.md`, text]);
  await show(project({ ...Object.fromEntries(notes), 'z.py': 'def quokka():\n    pass\n' }));

  // A first question is answered without the index.
  await client.search('find:quokka');
  const id = 'to-cancel';
  client.send({ id, method: 'search', params: { query: 'find:quokka' } });
  await until(() => client.others.some(({ params }) => params?.id === id && /^Indexed/.test(params.message)));
  client.send({ method: 'cancel', params: { id } });
  assert.equal(
    (await until(() => client.others.find((message) => message.id === id))).error.code,
    'CANCELLED',
  );

  let found;
  const { time } = await watch(
    '@find: past its limit',
    async () => (found = await client.ask('search', { query: 'find:quokka' })),
  );
  assert.equal(found.items[0].path, 'z.py');
  assert.match(found.note, /^The index is full, so \d+ of 71 files were searched: source first, up to a\//);
  yield { work: '@find:, filling the index after a cancellation', ours: ms(time) };
}
