// The entry of `npm test`, `npm start` and the other scripts. It is plain JavaScript since it runs before any install.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { needsPrograms, splitForPlatform } from './left-out.mjs';

const USAGE = `Usage: npm test -- [file or folder]… [options]
  --name <words>  only the tests with these words in their name
  --rest          only the tests that a plain npm test leaves out
  --reverse       each file's tests from last to first
  --shuffle       each file's tests in a random order
  --seed <n>      the order of an earlier --shuffle`;
const SCRIPTS = {
  start: 'test/tools/start/main.ts',
  bench: 'test/bench/main.ts',
  'bench-find': 'test/bench/find/main.ts',
  screenshots: 'test/tools/screenshots.ts',
  'app-screenshots': 'test/apps/screenshots.ts',
};
const ALL_TESTS = ['test/unit', 'test/release', 'test/e2e'];
/** What a plain `npm test` runs, within five minutes. */
const QUICK_TESTS = ['test/unit', 'test/release', 'test/e2e/loop.test.ts'];
const UNIT_TESTS = path.normalize('test/unit/');
/** Node gives each file a process of its own. Each of these groups gets one, so that it opens its windows once. */
const LOADED_TOGETHER = {
  page: ['test/e2e/page/', 'test/e2e/finding/', 'test/e2e/loop.', 'test/apps/'],
  reviewing: ['test/e2e/editor/apply', 'test/e2e/editor/propose.', 'test/e2e/editor/changes.'],
  asking: ['test/e2e/asking/'],
  lasting: ['test/e2e/lasting/'],
  'odd-files': ['test/e2e/editor/blocks.', 'test/e2e/connection/socket.'],
};
/** Its tests wait for Chrome's and our own timeouts, two minutes in all, so it runs beside the others. */
const IDLE_TEST = path.normalize('test/e2e/connection/unattended.test.ts');
/** The tests are compiled to CommonJS. `--import tsx` would also start a loader thread, 0.25 s for each file. */
const TYPESCRIPT = ['--require', 'tsx/cjs'];

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Gives the exit status. With `holdsOutput`, nothing is printed until then. */
async function statusOf(nodeArgs, holdsOutput = false) {
  const stdio = ['inherit', holdsOutput ? 'pipe' : 'inherit', 'inherit'];
  const child = spawn(process.execPath, nodeArgs, { stdio });
  // The child has programs of its own to stop, so it is told and waited for. On Windows the console tells it,
  // and `kill` would end it at once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  const [[status], output = []] = await Promise.all([once(child, 'exit'), child.stdout?.toArray()]);
  for (const chunk of output) process.stdout.write(chunk);
  return status ?? 1;
}

async function node(...nodeArgs) {
  const status = await statusOf(nodeArgs);
  if (status !== 0) process.exit(status);
}

function parse(args) {
  const options = {
    name: { type: 'string' },
    rest: { type: 'boolean' },
    reverse: { type: 'boolean' },
    shuffle: { type: 'boolean' },
    seed: { type: 'string' },
  };
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

/** Undefined when the order is not to be shuffled. */
function seedOf({ shuffle, seed, reverse }) {
  if (!shuffle && seed === undefined) return undefined;
  if (reverse) fail(`Choose --reverse or --shuffle, not both.\n${USAGE}`);
  if (seed === undefined) return Math.floor(Math.random() * 100_000);
  return /^\d+$/.test(seed) ? Number(seed) : fail(`The seed must be a whole number.\n${USAGE}`);
}

function testFilesIn(place) {
  if (!fs.existsSync(place)) fail(`There is no file or folder ${place}.\n${USAGE}`);
  const files = fs.statSync(place).isDirectory()
    ? fs.readdirSync(place, { recursive: true }).map((name) => path.join(place, name))
    : [place];
  const tests = files.filter((file) => file.endsWith('.test.ts'));
  if (tests.length === 0) fail(`No test file is in ${place}.`);
  return tests.map((file) => path.relative('.', file));
}

function filesWithName(name, files) {
  const finder = [...TYPESCRIPT, 'test/tools/find-tests.ts', name, ...files];
  const stdio = ['ignore', 'pipe', 'inherit'];
  const { status, stdout } = spawnSync(process.execPath, finder, { stdio, encoding: 'utf8' });
  if (status !== 0) fail('The test files could not be loaded.');
  const printed = stdout.split('\n');
  const matching = files.filter((file) => printed.includes(file));
  if (matching.length === 0) fail(`No test has "${name}" in its name.`);
  return matching;
}

/** Puts one entry file, written into `dist`, in the place of each group's files. */
function withGroupsJoined(files) {
  let entries = files;
  for (const [group, starts] of Object.entries(LOADED_TOGETHER)) {
    const members = files.filter((file) => starts.some((start) => file.startsWith(path.normalize(start))));
    if (members.length < 2) continue;
    const entry = path.join('dist', `${group}-tests.cjs`);
    const loads = members.map((file) => `require(${JSON.stringify(path.resolve(file))});\n`);
    fs.writeFileSync(entry, loads.join(''));
    entries = [...entries.filter((file) => !members.includes(file)), entry];
  }
  return entries;
}

function chooseFiles({ values, positionals }, defaultPlaces) {
  const places = positionals.length > 0 ? positionals : defaultPlaces;
  const leftOut = values.rest ? QUICK_TESTS.flatMap(testFilesIn) : [];
  return [...new Set(places.flatMap(testFilesIn))].filter((file) => !leftOut.includes(file));
}

async function runTests(request, defaultPlaces) {
  const { name, reverse } = request.values;
  const seed = seedOf(request.values);
  let chosen = chooseFiles(request, defaultPlaces);

  await node('build.mjs');
  if (name !== undefined) chosen = filesWithName(name, chosen);
  const { files, note, fails } = splitForPlatform(chosen, process.platform, process.env);
  if (note) process.on('exit', () => console.error(`\n${note}`));
  if (fails) process.exitCode = 1;

  const flags = ['--test', '--test-reporter=spec', '--test-timeout=1200000'];
  if (files.some(needsPrograms)) {
    await node('build.mjs', '--package');
    const install =
      "const programs = require('./test/rig/programs.ts'); programs.codeServer(); programs.chromium();";
    await node(...TYPESCRIPT, '--eval', install);
  }
  if (name !== undefined || reverse || seed !== undefined) {
    process.env.TEST_CHOICE = JSON.stringify({ name, reverse, seed });
    flags.push('--require', './test/tools/choose-tests.ts');
  }
  if (seed !== undefined) process.on('exit', () => console.log(`To repeat this order, add --seed ${seed}`));

  const unit = files.filter((file) => file.startsWith(UNIT_TESTS));
  if (unit.length > 0) await node(...TYPESCRIPT, ...flags, '--test-concurrency=2', ...unit);

  const inTurn = [...TYPESCRIPT, ...flags, '--test-concurrency=1'];
  const busy = withGroupsJoined(files.filter((file) => !unit.includes(file) && file !== IDLE_TEST));
  const runs = [];
  if (busy.length > 0) runs.push(statusOf([...inTurn, ...busy]));
  if (files.includes(IDLE_TEST)) runs.push(statusOf([...inTurn, IDLE_TEST], busy.length > 0));
  if ((await Promise.all(runs)).some((status) => status !== 0)) process.exitCode = 1;
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  fail(
    `This needs Node 20.19 or later, and you have ${process.versions.node}. Get it from https://nodejs.org.`,
  );
}

const [task, ...args] = process.argv.slice(2);
process.chdir(path.resolve(import.meta.dirname, '../..'));

if (task === 'test') {
  const request = parse(args);
  const { name, rest } = request.values;
  await runTests(request, name !== undefined || rest ? ALL_TESTS : QUICK_TESTS);
} else if (task === 'all') {
  await runTests(parse(args), ALL_TESTS);
} else if (task === 'unit') {
  await runTests(parse(args), ['test/unit']);
} else if (task === 'apps') {
  await runTests(parse(args), ['test/apps']);
} else if (task === 'windows') {
  await node('build.mjs');
  await node(...TYPESCRIPT, 'test/tools/windows/main.ts', ...args);
} else {
  await node('build.mjs', '--package');
  await node(...TYPESCRIPT, SCRIPTS[task], ...args);
}
