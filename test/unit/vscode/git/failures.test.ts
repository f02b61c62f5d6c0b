import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ignoreFactsAt } from '../../../../src-vscode/git/ignore-facts';
import { runGit } from '../../../../src-vscode/git/run';
import { locate } from '../../../../src-vscode/git/status';
import { committed, git, moodyGit, tempFolder, writeFiles } from '../../../rig/files';

const at = (directory, program = 'git') => ({ program, directory });
const trackedIn = (facts) => String(facts.trackedPaths).split('\0').filter(Boolean);

test('no repository is no failure, and a refusal comes in git’s own words', async () => {
  assert.equal(await locate(at(tempFolder())), undefined);
  const root = writeFiles(committed({ 'a.txt': '' }), { '.git/config': '[broken' });
  await assert.rejects(locate(at(root)), { message: /^bad config line/ });
});

test('git is not started outside a repository, though a link or a stray .git looks like one', async () => {
  const { program, calls } = moodyGit();
  const link = path.join(committed({ 'a.txt': '' }), 'link');
  fs.symlinkSync(tempFolder(), link, 'junction');
  for (const folder of [tempFolder(), link, writeFiles(tempFolder(), { '.git/hooks/pre-commit': '' })]) {
    assert.equal(await locate(at(folder, program)), undefined);
    assert.equal(await ignoreFactsAt(folder, () => program), undefined);
    await assert.rejects(runGit(at(folder, program), 'log'), /not a git repository/);
  }
  assert.equal(calls('\n'), 0);
});

test('a missing git is a failure where there is a repository, until it is there', async () => {
  const absent = path.join(tempFolder(), 'absent');
  const root = committed({ 'a.txt': '' });
  assert.equal(await locate(at(tempFolder(), absent)), undefined);
  await assert.rejects(locate(at(root, absent)), /not found. Install it, or set git.path/);
  assert.match((await ignoreFactsAt(root, () => absent)).failure, /not found/);
  const facts = await ignoreFactsAt(root, () => 'git');
  assert.deepEqual([facts.failure, trackedIn(facts)], [undefined, ['a.txt']]);
});

test('a git that does not answer is stopped, and said to be late', async () => {
  const { program, before } = moodyGit();
  before('sleep 5');
  await assert.rejects(
    runGit({ ...at(committed({ 'a.txt': '' }), program), timeoutMs: 50 }, 'status'),
    /did not answer in/,
  );
});

test('a failure keeps what git said last, and is not remembered', async () => {
  const { program, before } = moodyGit();
  const root = committed({ 'a.txt': '' });
  const factsNow = () => ignoreFactsAt(root, () => program);
  await factsNow();
  git(writeFiles(root, { 'b.txt': '' }), 'add', '.');
  before('echo "fatal: out of luck" >&2; exit 128');
  const failed = await factsNow();
  assert.deepEqual([failed.failure, trackedIn(failed)], ['out of luck', ['a.txt']]);
  assert.equal(await factsNow(), failed);
  before('');
  const mended = await factsNow();
  assert.deepEqual([mended.failure, trackedIn(mended)], [undefined, ['a.txt', 'b.txt']]);
});

test('calls in flight are shared, whether git answers or fails', async () => {
  for (const command of ['', 'exit 1']) {
    const { program, before, calls } = moodyGit();
    const root = committed({ 'a.txt': '' });
    before(command);
    const answers = await Promise.all(Array.from({ length: 8 }, () => ignoreFactsAt(root, () => program)));
    assert.equal(new Set(answers).size, 1);
    // An answer about an index that was written a moment ago is checked once more.
    assert.ok(calls('rev-parse') <= 2);
  }
});
