import assert from 'node:assert/strict';
import { copiesOf, sourceFiles } from '../folders';
import { atMost, inTurns, median, megabytes, timed, under } from '../measure';
import { plainWalk } from '../peers';
import { seededTree } from '../trees';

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
