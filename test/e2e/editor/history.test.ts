import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { committed, git, moodyGit, project, writeFiles } from '../../rig/files';
import { TOKEN } from '../../rig/token';
import { clientFor, editorFor, shared, thisFile } from '../scenes/lifetime';
import { headersOf, numbered } from '../scenes/model';

/** The workspace is a folder inside the repository. */
const top = project({ 'app/.keep': '' });
const root = path.join(top, 'app');

const moody = moodyGit();

const sharedClient = shared(async () => {
  const editor = await editorFor(thisFile, { settings: { 'git.enabled': false, 'git.path': moody.program } });
  return clientFor(thisFile, await editor.open(root));
});

/** Git orders commits by their seconds, so each gets one of its own. */
let committedAt = Math.floor(Date.now() / 1000) - 3600;

function commit(message, files = {}) {
  process.env.GIT_COMMITTER_DATE = `${++committedAt} +0000`;
  writeFiles(root, files);
  git(top, 'add', '--force', '--all');
  git(top, 'commit', '--allow-empty', '-m', message);
  delete process.env.GIT_COMMITTER_DATE;
  return git(top, 'rev-parse', 'HEAD').trim();
}

async function emptyRepository() {
  for (const folder of [top, root]) {
    const names = fs.readdirSync(folder).filter((name) => name !== 'app');
    for (const name of names) fs.rmSync(path.join(folder, name), { recursive: true });
  }
  git(top, 'init');
  return sharedClient();
}

/** A branch of two commits, while main has gone on. */
async function onBranch() {
  const client = await emptyRepository();
  const first = commit('Start', {
    'cart.txt': numbered('cart'),
    'old.txt': 'old\n',
    '.env': 'COLOUR=aubergine\n',
    '../above.txt': '1\n',
  });
  git(top, 'tag', '-a', 'v1', '-m', 'One');
  git(top, 'checkout', '-b', 'feature/tax');
  fs.rmSync(path.join(root, 'old.txt'));
  fs.rmSync(path.join(root, '.env'));
  const tax = commit(`Add tax [to] the cart\n\nRounds half up. Tried with ${TOKEN}`, {
    'cart.txt': numbered('cart').replace('line 20\n', 'line twenty\n'),
    'tax.py': `token = "${TOKEN}"\n`,
    'yarn.lock': 'locked\n',
    '../above.txt': 'not for the chat\n',
  });
  commit('Work above the workspace', { '../above.txt': 'not for the chat either\n' });
  git(top, 'checkout', 'main');
  commit('Only on main', { 'main.txt': 'main\n' });
  git(top, 'checkout', 'feature/tax');
  return { client, first, tax };
}

const labels = (items) => items.map(({ label }) => label);
const reasons = ({ leftOut }) => leftOut.map(({ path, kind }) => `${path} ${kind}`).sort();

function assertNothingPrivate(text) {
  for (const words of [TOKEN, 'aubergine', 'not for the chat', 'locked'])
    assert.ok(!text.includes(words), words);
}

describe('a branch', () => {
  test('runs from the merge base to the working tree, with its subjects and the exclusions of any diff', async () => {
    const { client } = await onBranch();
    writeFiles(root, { 'tax.py': `token = "${TOKEN}"\nrate = 2\n`, 'draft.txt': 'draft\n' });
    const [item] = await client.search('diff:main');
    const block = await client.block(item.source);
    assert.deepEqual(item.source, { kind: 'diff', base: 'main', folder: pathToFileURL(root).href });
    assert.deepEqual(headersOf(block.text, root), [
      'cart.txt (since main)',
      'old.txt (since main)',
      'tax.py (since main)',
      'draft.txt (untracked)',
    ]);
    assert.match(block.text, /^Branch feature\/tax .*\n.*\n```text\n\w{7} Add tax \[to\] the cart\n```/m);
    assert.match(block.text, /^\+rate = 2$/m);
    assert.deepEqual(reasons(block), ['.env credentials', 'yarn.lock ignored']);
    assertNothingPrivate(block.text);

    const withFiles = await client.block({ ...item.source, withFiles: true });
    assert.deepEqual(headersOf(withFiles.text, root).slice(4), ['cart.txt', 'tax.py']);
    assert.match(withFiles.text, /^cart has this on line 1$/m);
    assertNothingPrivate(withFiles.text);
  });

  test('completes from branches and tags, the default branch first', async () => {
    const { client, first } = await onBranch();
    git(top, 'branch', 'staged');
    git(top, 'branch', 'v1');
    const all = await client.search('diff:');
    assert.deepEqual(labels(all).slice(0, 2), ['Git Diff (since main)', 'Git Diff (staged)']);
    assert.deepEqual(
      all
        .slice(2)
        .map(({ source, detail }) => `${source.base} ${detail}`)
        .sort(),
      ['feature/tax current branch', 'heads/v1 branch', 'staged branch', 'v1 tag'],
    );
    const bases = async (query) => (await client.search(query)).map(({ source }) => source.base);
    assert.deepEqual(await bases('diff:tax'), ['feature/tax']);
    assert.deepEqual(await bases('diff:staged'), [undefined, 'staged']);
    for (const typed of ['HEAD~1', first.slice(0, 9)])
      assert.deepEqual(await bases(`diff:${typed}`), [typed]);
    git(top, 'update-ref', 'refs/remotes/origin/stable', first);
    git(top, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
    assert.equal((await bases('diff:'))[0], 'origin/stable');
  });

  test('starts from the later of a local branch and its copy on a remote', async () => {
    const { client, first } = await onBranch();
    const since = async (base) => {
      const { text } = await client.block({ kind: 'diff', base });
      return { text, paths: headersOf(text, root).map((header) => header.split(' ')[0]) };
    };
    async function assertOnlyOurs() {
      const { text, paths } = await since('main');
      assert.deepEqual(paths, ['cart.txt', 'old.txt', 'tax.py']);
      assert.doesNotMatch(text, /Only on main/);
    }
    const theirs = git(top, 'rev-parse', 'main').trim();
    git(top, 'rebase', 'main');
    git(top, 'branch', '--force', 'main', first);
    for (const remote of ['origin', 'upstream', 'company']) git(top, 'remote', 'add', remote, top);
    for (const copy of ['refs/remotes/origin/main', 'refs/remotes/upstream/main']) {
      git(top, 'update-ref', copy, theirs);
      await assertOnlyOurs();
      git(top, 'update-ref', copy, first);
    }
    git(top, 'update-ref', 'refs/remotes/company/trunk', theirs);
    git(top, 'branch', '--set-upstream-to=company/trunk', 'main');
    await assertOnlyOurs();

    // The local branch is the later one.
    git(top, 'update-ref', 'refs/heads/main', theirs);
    git(top, 'update-ref', 'refs/remotes/company/trunk', first);
    await assertOnlyOurs();

    // A tag, a remote branch and a branch that merely tracks main's copy are taken as they are.
    git(top, 'update-ref', 'refs/remotes/origin/main', theirs);
    git(top, 'branch', 'older', first);
    git(top, 'branch', '--set-upstream-to=origin/main', 'older');
    for (const base of ['v1', 'upstream/main', 'older'])
      assert.ok((await since(base)).paths.includes('main.txt'), base);

    git(top, 'checkout', 'main');
    git(top, 'update-ref', 'refs/remotes/origin/main', 'feature/tax');
    writeFiles(root, { 'main.txt': 'edited\n' });
    assert.deepEqual((await since('main')).paths, ['main.txt']);
  });

  test('is not looked for in a submodule, whose uncommitted changes still count', async () => {
    const client = await emptyRepository();
    const library = committed({ 'lib.txt': 'one\n' });
    git(top, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'app/lib');
    commit('Start');
    git(top, 'tag', 'only-outside');
    writeFiles(root, { 'lib/lib.txt': 'two\n' });
    const block = await client.block({ kind: 'diff', base: 'only-outside' });
    assert.deepEqual([headersOf(block.text, root), block.leftOut], [['lib/lib.txt (unstaged)'], []]);
  });

  test('of a project leaves out a repository inside it, and needs the project to be open', async () => {
    const { client } = await onBranch();
    fs.renameSync(committed({ 'lib.txt': 'one\n' }), path.join(root, 'lib'));
    writeFiles(root, { 'lib/lib.txt': 'two\n' });
    const [{ source }] = await client.search('diff:main');
    assert.doesNotMatch((await client.block(source)).text, /lib\.txt/);
    assert.match((await client.block({ kind: 'diff', base: 'main' })).text, /lib\.txt/);
    const folder = pathToFileURL(top).href;
    for (const outside of [
      { ...source, folder },
      { kind: 'commit', hash: 'HEAD', folder },
    ])
      await assert.rejects(client.block(outside), { message: /project is not open/ });
  });

  test('staged is what would be committed', async () => {
    const { client } = await onBranch();
    await assert.rejects(client.block({ kind: 'diff', staged: true }), { message: /^Nothing is staged/ });
    writeFiles(root, { 'tax.py': 'rate = "staged"\n' });
    git(top, 'add', '.');
    writeFiles(root, { 'tax.py': 'rate = "later"\n', 'draft.txt': 'draft\n' });
    const { text } = await client.block((await client.search('diff:staged'))[0].source);
    assert.deepEqual(headersOf(text, root), ['tax.py (staged)']);
    assert.match(text, /^-token = "\[masked\]"\n\+rate = "staged"$/m);
  });
});

describe('a range', () => {
  test('is what git diff gives for it, without the working tree and with the exclusions of any diff', async () => {
    const { client } = await onBranch();
    writeFiles(root, { 'tax.py': 'not for the chat\n', 'draft.txt': 'draft\n' });
    const ours = ['cart.txt', 'old.txt', 'tax.py'];
    const cases = {
      'v1..main': ['main.txt'],
      'v1..': ours,
      'main..feature/tax': ['cart.txt', 'main.txt', 'old.txt', 'tax.py'],
      'main...feature/tax': ours,
      '...main': ['main.txt'],
    };
    for (const [range, paths] of Object.entries(cases)) {
      const [{ source, label }] = await client.search(`diff:${range}`);
      assert.equal(label, `Git Diff (${range})`);
      const { text } = await client.block(source);
      assert.deepEqual(
        headersOf(text, root),
        paths.map((name) => `${name} (in ${range})`),
      );
      assertNothingPrivate(text);
    }
    const { text } = await client.block({ kind: 'diff', base: 'v1..main' });
    assert.match(text, /^Range v1\.\.main .*\n.*\n```text\n\w{7} Only on main\n```[^]*^\+main$/m);
    await assert.rejects(client.block({ kind: 'diff', base: 'v1..v1' }), {
      message: /^Nothing changed in v1/,
    });
  });

  test('completes after its dots', async () => {
    const { client } = await onBranch();
    const bases = async (typed) => (await client.search(`diff:${typed}`)).map(({ source }) => source.base);
    assert.deepEqual(await bases('v1..'), ['v1..', 'v1..main', 'v1..feature/tax']);
    assert.deepEqual(await bases('v1...ta'), ['v1...feature/tax']);
    assert.deepEqual(await bases('HEAD~2..HEAD~1'), ['HEAD~2..HEAD~1']);
    assert.deepEqual(await bases('nowhere..'), []);
  });
});

describe('a commit', () => {
  test('is found on any branch by words or hash, the latest first, and never by a secret', async () => {
    const { client, tax } = await onBranch();
    const found = async (words) => labels(await client.search(`commit:${words}`));
    assert.deepEqual(await found(''), ['Only on main', 'Add tax [to] the cart', 'Start']);
    for (const words of ['HALF tax', '[to]', tax.slice(0, 8)])
      assert.deepEqual(await found(words), ['Add tax [to] the cart'], words);
    for (const words of ['tax main', '.*', TOKEN.slice(0, 12), '--all'])
      assert.deepEqual(await found(words), [], words);
  });

  test('gives its message and patch, without a credential file that it adds or removes', async () => {
    const { client, first, tax } = await onBranch();
    const block = await client.block({ kind: 'commit', hash: tax });
    assert.match(
      block.text,
      /^Commit: \w+\nAuthor: test\nDate: [\d-]+\n```text\nAdd tax .*\n\nRounds half up/m,
    );
    assert.match(block.text, /^\+cart has this on line twenty$/m);
    const start = await client.block({ kind: 'commit', hash: first });
    assert.deepEqual(reasons(start), ['.env credentials']);
    assert.match(start.text, /^\+old$/m);
    assertNothingPrivate(block.text + start.text);
    const withFiles = await client.block({ kind: 'commit', hash: first, withFiles: true });
    assert.deepEqual(reasons(withFiles), ['.env credentials', 'old.txt unreadable']);
    assert.match(withFiles.text, /^cart has this on line twenty$/m);

    git(top, 'merge', '--no-edit', 'main');
    git(top, 'config', 'log.diffMerges', 'off');
    const merge = await client.block((await client.search('commit:HEAD'))[0].source);
    assert.deepEqual(
      headersOf(merge.text, root).map((header) => header.split(' ')[0]),
      ['main.txt'],
    );
  });
});

describe('a plain message answers', () => {
  test('an unknown ref, and one that looks like an option', async () => {
    const { client } = await onBranch();
    const written = path.join(top, 'written');
    for (const ref of [
      'nowhere',
      `--output=${written}`,
      '-p',
      '^main',
      'main..nowhere',
      `main..--output=${written}`,
      '-p...main',
      'HEAD:app/tax.py',
      '',
      'a\0b',
      'main@{u',
    ]) {
      await assert.rejects(
        client.block({ kind: 'diff', base: ref }),
        { message: /no branch, tag or commit named/ },
        ref,
      );
      await assert.rejects(
        client.block({ kind: 'commit', hash: ref }),
        { message: /^There is no commit/ },
        ref,
      );
      await client.search(`commit:${ref}`);
    }
    const { items, note } = await client.ask('search', { query: `diff:--output=${written}` });
    assert.deepEqual(items, []);
    assert.match(note, /^No branch, tag or commit is named like/);
    assert.ok(!fs.existsSync(written));
  });

  test('a shallow clone, and histories that never met', async () => {
    const { client } = await onBranch();
    git(top, 'checkout', '--orphan', 'apart');
    commit('Apart');
    await assert.rejects(client.block({ kind: 'diff', base: 'main' }), {
      message: /shares no history with main/,
    });
    git(top, 'checkout', 'feature/tax');
    const clone = project({});
    git(clone, 'clone', '--depth=1', '--no-single-branch', pathToFileURL(top).href, '.');
    fs.rmSync(path.join(top, '.git'), { recursive: true });
    fs.renameSync(path.join(clone, '.git'), path.join(top, '.git'));
    await assert.rejects(client.block({ kind: 'diff', base: 'origin/main' }), {
      message: /too shallow.*git fetch --unshallow/,
    });
    await assert.rejects(client.block({ kind: 'commit', hash: 'HEAD' }), {
      message: /shallow clone lacks the parent/,
    });
  });

  test('a partial clone, for which nothing is fetched', async (t) => {
    const { client, tax } = await onBranch();
    const remote = project({});
    git(remote, 'clone', '--bare', top, '.');
    git(remote, 'config', 'uploadpack.allowFilter', 'true');
    await emptyRepository();
    const clone = project({});
    git(clone, 'clone', '--filter=blob:none', '--no-checkout', pathToFileURL(remote).href, '.');
    fs.rmSync(path.join(top, '.git'), { recursive: true });
    fs.renameSync(path.join(clone, '.git'), path.join(top, '.git'));
    git(top, 'checkout', 'feature/tax');
    git(top, 'config', 'protocol.file.allow', 'always');
    // An older git does not know this variable.
    moody.before('unset GIT_NO_LAZY_FETCH');
    t.after(() => moody.before(''));
    const packs = () => fs.readdirSync(path.join(top, '.git/objects/pack'));
    const packsBefore = packs();

    const message = /partial clone lacks .* Run "git show"/;
    const { leftOut } = await client.block({ kind: 'commit', hash: tax });
    assert.match(leftOut[0].reason, message);
    await assert.rejects(client.block({ kind: 'diff', base: 'origin/main' }), { message });
    assert.deepEqual(await client.search(`commit:${'1'.repeat(40)}`), []);
    assert.deepEqual(packs(), packsBefore);

    git(top, 'show', tax);
    assert.match((await client.block({ kind: 'commit', hash: tax })).text, /^-old$/m);
  });

  test('a repository with no commits, and a folder with no repository', async () => {
    const client = await emptyRepository();
    writeFiles(root, { 'a.txt': 'a\n' });
    git(top, 'add', '.');
    assert.match((await client.block({ kind: 'diff', staged: true })).text, /^\+a$/m);
    for (const message of [/no commits yet/, /No git repository/]) {
      await assert.rejects(client.block({ kind: 'diff', base: 'main' }), { message });
      await assert.rejects(client.block({ kind: 'commit', hash: 'HEAD' }), { message });
      for (const query of ['diff:main', 'commit:'])
        assert.match((await client.ask('search', { query })).note, message);
      fs.rmSync(path.join(top, '.git'), { recursive: true, force: true });
    }
  });
});

test('git is not started for a folder outside any repository', async () => {
  const client = await emptyRepository();
  fs.rmSync(path.join(top, '.git'), { recursive: true });
  writeFiles(root, { 'a.txt': 'a\n' });
  const callsBefore = moody.calls('\n');
  await client.ask('get_workspace');
  await client.ask('get_live_state');
  for (const query of ['a', 'find:a', 'diff:', 'commit:']) await client.search(query);
  await client.block({ kind: 'activity' });
  await assert.rejects(client.block({ kind: 'diff' }), { message: /No git repository/ });
  assert.equal(moody.calls('\n'), callsBefore);
});
