// A workspace that is being worked in: files are saved and staged, and searches come after pauses.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { git, project } from '../../rig/files';
import { until } from '../../rig/wait';
import { sourceFiles } from '../folders';
import { atMost, faster, inTurns, megabytes, ms, number, timed, under } from '../measure';
import { fzf, plainWalk, ripgrep, untrackedByGit } from '../peers';
import { manyIgnoreFiles, realTree, seededTree } from '../trees';

const PAUSE_MS = 11_000;
/** The watcher has reported by then. */
const WATCHER_MS = 500;

/** From one letter to a whole long path, made from the paths themselves so that they suit any tree. */
function queriesFor(paths) {
  const files = paths.filter((file) => /^[\w./-]+$/.test(file) && /\/[\w-]{8,}\.\w+$/.test(file));
  const long = files.filter((file) => file.length >= 70);
  const samples = [0.2, 0.5, 0.8].map((share) => long[Math.floor(share * long.length)] ?? files[0]);
  const derived = samples.flatMap((file) => {
    const { name, base, dir } = path.posix.parse(file);
    return [
      name.replace(/(?<=.)[aeiou_-]/g, '').slice(0, 6),
      base,
      `${path.posix.basename(dir)}/${name}`,
      file,
    ];
  });
  return ['e', 'us', 'test', 'user', 'index', 'usrctl', 'src/auth/token', 'zzz', ...derived];
}

async function* searchIn({ show, client, watch, probe }, tree, name) {
  const paths = plainWalk(tree);
  const peer = fzf(paths);
  const uri = await show(tree);
  let drawn;
  await watch('file tree', async () => (drawn = await client.block({ kind: 'tree', uri })));
  assert.equal(drawn.text.match(/── /g).length, paths.length, 'We and the peers see the same paths.');
  const ours = async (query) => (await watch('search', () => client.search(query))).time;
  const beside = (query, rounds, before) =>
    inTurns(
      rounds,
      async () => (await before(), ours(query)),
      () => timed(() => peer.run(query)),
    );
  await ours('warm');
  const results = [];
  for (const query of queriesFor(paths)) results.push([query, ...(await beside(query, 7, () => {}))]);
  results.sort(([, a, theirA], [, b, theirB]) => theirA / a - theirB / b);
  const row = (work, [time, theirs]) => faster(`Search of ${name}, ${work}`, time, [peer.name, theirs], 3);
  yield row(`the worst of ${results.length} queries`, results[0].slice(1));
  const [usual, ...usualTimes] = results[results.length >> 1];
  yield row('the median query', usualTimes);

  const folder = path.join(tree, path.dirname(paths.findLast((file) => !file.endsWith('/'))));
  const [saved, temporary] = ['saved.txt', 'saved.tmp~'].map((file) => path.join(folder, file));
  /** As many editors do it, which changes the folder too. */
  async function save() {
    fs.writeFileSync(temporary, 'Saved.\n');
    fs.renameSync(temporary, saved);
    await setTimeout(WATCHER_MS);
  }
  try {
    yield row('after a save', await beside(usual, 7, save));
    yield row('after a pause', await beside(usual, 3, () => setTimeout(PAUSE_MS)));
    await probe('blindWatcher', 'true');
    await setTimeout(PAUSE_MS / 2);
    fs.renameSync(saved, path.join(folder, 'unwatched-wanderer.txt'));
    const isFound = async () => (await client.search('unwatched-wander')).length > 0;
    await setTimeout(WATCHER_MS);
    assert.ok(!(await isFound()), 'The watcher misses the change.');
    yield under(
      `Search of ${name}, until a missed change shows`,
      await timed(() => until(isFound)),
      2000,
      ms,
    );
  } finally {
    await probe('blindWatcher', '');
    for (const file of [saved, path.join(folder, 'unwatched-wanderer.txt')]) fs.rmSync(file, { force: true });
  }
}

export async function* search(host, { names }) {
  yield* searchIn(host, seededTree(100_000), '100,000 generated paths');
  if (names) yield* searchIn(host, realTree(names, 100_000), '100,000 real paths');
}

/** Of each kind: endings, folders, names, and exclusions. */
const PATTERNS =
  `**/*.py !**/test/** *.{ts,tsx} packages/auth/**/*.go **/api/**/*.java *Controller* **/config/*.json
  packages/*/src/*.css **/*-form*.js *.md !*.test.ts packages/cart/ **/model/**/*.go *_handler.* **/user*/** !legacy
  !**/cache/** *.svg packages/b*/**/*.js !*.snap`.split(/\s+/);

export async function* patterns({ show, client, watch, probe }) {
  await show(seededTree(100_000));
  async function ask(count) {
    const work = async () => assert.equal((await client.search(PATTERNS.slice(0, count).join())).length, 1);
    return (await watch('patterns', work)).time;
  }
  await client.search('packages/none/*');
  const before = await probe('retained');
  const [twenty, two] = await inTurns(
    5,
    () => ask(20),
    () => ask(2),
  );
  yield atMost('20 patterns over 100,000 paths', twenty, ['2 patterns', two], 3);
  // Two readings of an idle host differ by up to a megabyte or so.
  yield under('20 patterns: memory kept', Math.max(0, (await probe('retained')) - before), 2e6, megabytes);
}

export async function* ignoreFiles({ show, client, watch, probe }, { rules }) {
  const root = manyIgnoreFiles(1500, 250, rules);
  const uri = await show(root);
  const ours = async () => {
    const work = async () => assert.ok((await client.search('user')).length);
    return (await watch('search among ignore files', work)).time;
  };
  const theirs = () => timed(() => untrackedByGit(root));
  const [first, git1] = await inTurns(5, async () => (await probe('forget'), ours()), theirs);
  yield atMost('First search, 1,500 ignore files of 250 rules', first, ['git ls-files', git1], 5);

  const listed = untrackedByGit(root);
  const drawn = await client.block({ kind: 'tree', uri });
  const folders = new Set(['packages', ...listed.map((file) => path.dirname(file))]);
  assert.equal(drawn.text.match(/── /g).length, listed.length + folders.size, 'We list what git does.');
  const add = async () => git(root, 'add', listed.pop());
  const [next, git2] = await inTurns(5, async () => (await add(), ours()), theirs);
  yield atMost('The next search there, after one git add', next, ['git ls-files', git2], 2);
}

async function* textIn({ show, client, watch }, folder, name) {
  const peer = ripgrep();
  await show(folder);
  const find = async (query) => {
    let found;
    const { time } = await watch('@text:', async () => (found = await client.ask('search', { query })));
    return { ...found, time };
  };
  const ours = async (words) => {
    const { items, time } = await find(`text:${words}`);
    assert.deepEqual(items, []);
    return time;
  };
  let round = 0;
  const first = await ours('nowhere to be seen');
  const [time, theirs] = await inTurns(
    15,
    () => ours(`nowhere to be seen ${round++}`),
    () => timed(() => peer.run(`nowhere to be seen ${round}`, folder)),
  );
  yield atMost(`@text: with no hit, ${name}, again`, time, [peer.name, theirs], 1);
  yield { work: `@text: with no hit, ${name}, first time`, ours: ms(first) };

  const linesIn = ({ items, note = '' }) =>
    Number(
      /of ([\d,]+) matching lines/.exec(note)?.[1].replaceAll(',', '') ??
        items.filter(({ uri }) => uri).length,
    );
  const [plain, padded] = [await find('re:TODO'), await find('re:.*TODO')];
  assert.ok(linesIn(plain) > 0, 'The project has a TODO.');
  yield {
    work: `@re:.*TODO, ${name}`,
    ours: `${number(linesIn(padded))} lines in ${ms(padded.time)}`,
    peer: `@re:TODO ${number(linesIn(plain))} lines`,
    target: 'every hit',
    met: linesIn(padded) === linesIn(plain),
  };
}

export async function* text(host, { folder }) {
  yield* textIn(host, project(sourceFiles(3000)), '3,000 sampled files');
  if (folder) yield* textIn(host, folder, path.basename(folder));
}
