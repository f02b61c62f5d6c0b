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
const LOADED_TOGETHER = ['test/e2e/page/', 'test/apps/'].map(path.normalize);
const IDLE_TEST = path.normalize('test/e2e/connection/unattended.test.ts');
/** The tests are compiled to CommonJS. `--import tsx` would also start a loader thread, 0.25 s for each file. */
const TYPESCRIPT = ['--require', 'tsx/cjs'];

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function node(...nodeArgs) {
  const child = spawn(process.execPath, nodeArgs, { stdio: 'inherit' });
  // The child has programs of its own to stop, so it is told and waited for. On Windows the console tells it,
  // and `kill` would end it at once.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => process.platform === 'win32' || child.kill(signal));
  }
  const [status] = await once(child, 'exit');
  if (status !== 0) process.exit(status ?? 1);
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

/** Node gives each file a process of its own, so one entry stands for all the tests that work in a chat page. */
function withPageTestsTogether(files) {
  const pageTests = files.filter((file) => LOADED_TOGETHER.some((folder) => file.startsWith(folder)));
  if (pageTests.length === 0) return files;
  process.env.PAGE_TEST_FILES = JSON.stringify(pageTests);
  return [...files.filter((file) => !pageTests.includes(file)), 'test/tools/page-tests.ts'];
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

  // One real program runs at a time. The unit tests use the core that the idle one leaves free.
  const first = files.filter((file) => file.startsWith(UNIT_TESTS) || file === IDLE_TEST);
  const rest = withPageTestsTogether(files.filter((file) => !first.includes(file)));
  if (first.length > 0) await node(...TYPESCRIPT, ...flags, '--test-concurrency=2', ...first);
  if (rest.length > 0) await node(...TYPESCRIPT, ...flags, '--test-concurrency=1', ...rest);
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
