import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ignoreFactsAt } from '../../../../src-vscode/git/ignore-facts';
import { askAhead, locate, runGit, type Call } from '../../../../src-vscode/git/run';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { committed, git, moodyGit, tempFolder, writeFiles } from '../../../rig/files';

const at = (directory, program = 'git') => ({ program, directory });
const trackedIn = (facts) => String(facts.trackedPaths).split('\0').filter(Boolean);

test('no repository is no failure, and a refusal comes in git’s own words', async () => {
  assert.equal(locate(tempFolder()), undefined);
  const root = writeFiles(committed({ 'a.txt': '' }), { '.git/config': '[broken' });
  await assert.rejects(runGit(at(root), 'status'), { message: /^bad config line/ });
});

test('git is not started outside a repository, though a link or a stray .git looks like one', async () => {
  const { program, calls } = moodyGit();
  const link = path.join(committed({ 'a.txt': '' }), 'link');
  fs.symlinkSync(tempFolder(), link, 'junction');
  for (const folder of [tempFolder(), link, writeFiles(tempFolder(), { '.git/hooks/pre-commit': '' })]) {
    assert.equal(locate(folder), undefined);
    assert.equal(await ignoreFactsAt(folder, () => program), undefined);
    await assert.rejects(runGit(at(folder, program), 'log'), /not a git repository/);
  }
  assert.equal(calls('\n'), 0);
});

test('a missing git is a failure where there is a repository, until it is there', async () => {
  const absent = path.join(tempFolder(), 'absent');
  const root = committed({ 'a.txt': '' });
  assert.equal(await ignoreFactsAt(tempFolder(), () => absent), undefined);
  await assert.rejects(runGit(at(root, absent), 'status'), /not found. Install it, or set git.path/);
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
    assert.ok(calls('ls-files') <= 2);
  }
});

test('a folder, a worktree and a submodule are located as git locates them', () => {
  const root = committed({ 'app/a.txt': '' });
  const worktree = path.join(tempFolder(), 'tree');
  git(root, 'worktree', 'add', worktree);
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', committed({ 'b.txt': '' }), 'lib');
  for (const folder of [root, path.join(root, 'app'), path.join(worktree, 'app'), path.join(root, 'lib')]) {
    const { top, gitFolder } = locate(folder);
    const told = git(folder, 'rev-parse', '--show-toplevel', '--absolute-git-dir').trim().split('\n');
    assert.deepEqual(
      [top, gitFolder],
      told.map((line) => path.resolve(line)),
    );
  }
});

test('calls that are made ahead give each its own bytes or failure, whatever their words', async () => {
  const { program, before } = moodyGit();
  const textOf = (n) => `it's $HOME \`pwd\` %s \\ "é" ${n}\n`;
  const root = committed(
    Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, textOf(n)])),
    "it's $a b",
  );
  const calls = Array.from({ length: 40 }, (_, n): Call => {
    const place = { ...at(root, program), answers: new Map() };
    if (n === 20) return [place, 'show', 'nowhere'];
    return n % 2 ? [place, 'show', `HEAD:${n}`] : [{ ...place, input: textOf(n) }, 'stripspace'];
  });
  await askAhead(calls, UNWATCHED);
  before('echo "fatal: asked again" >&2; exit 128');
  for (const [n, call] of calls.entries()) {
    if (n === 20) await assert.rejects(runGit(...call), /unknown revision/);
    else assert.equal(String(await runGit(...call)), textOf(n));
  }
});

test('calls that were answered before a failing one are not made again', async () => {
  const { program, calls: logged } = moodyGit();
  const root = committed({ a: 'a' });
  const calls = Array.from({ length: 40 }, (_, n): Call => {
    return [{ ...at(root, program), answers: new Map() }, 'show', n === 5 ? 'nowhere' : 'HEAD:a'];
  });
  await askAhead(calls, UNWATCHED);
  assert.equal(logged('HEAD:a'), 39);
});
