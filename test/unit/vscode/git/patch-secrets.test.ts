import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { blobsOf, PatchSecrets } from '../../../../src-vscode/git/patch-secrets';
import { patchesOfCommit, patchesSince, withSignAfterCr } from '../../../../src-vscode/git/patches';
import { runGit } from '../../../../src-vscode/git/run';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { findSecrets } from '../../../../src-vscode/secrets/find-secrets';
import { maskSecrets } from '../../../../src-vscode/secrets/secret';
import { toLf } from '../../../../src-vscode/text/lines';
import { committed, git, ROOT, tempFolder, writeFiles } from '../../../rig/files';
import { samplesOf } from '../secrets/labelled';

const gitAt = (directory) => ({ program: 'git', directory });

/** Each patch as a block would give it, by path. */
async function masked(patches) {
  const secrets = new PatchSecrets(UNWATCHED);
  const added = [];
  for await (const patch of patches) {
    const text = toLf(patch.head + withSignAfterCr(String(patch.hunks)));
    added.push({ path: patch.path, text, find: secrets.add({ ...patch, text }) });
  }
  const byPath = new Map();
  for (const { path, text, find } of added) byPath.set(path, maskSecrets(text, await find()));
  return byPath;
}

async function hunksBetween(name, before, after) {
  const root = writeFiles(committed({ [name]: before }), { [name]: after });
  return (await masked(patchesSince(gitAt(root), 'HEAD'))).get(name).replace(/^[^]*?\n@@.*\n/, '');
}

/** Each labelled sample, with the lines of its secrets that its own block shows nowhere. */
const SAMPLES = ['tuning', 'held-out']
  .flatMap((half) =>
    samplesOf(fs.readFileSync(path.join(ROOT, `test/unit/vscode/secrets/${half}.txt`), 'utf8')),
  )
  .map(({ path, text, labels }) => {
    const block = maskSecrets(text, findSecrets(text, { path }));
    const values = labels
      .map(({ start, end }) => text.slice(start, end))
      .filter((value) => !block.includes(value));
    return { path, lines: text.split('\n'), values };
  })
  .filter(({ values }) => values.length > 0);

/** A commit for `git fast-import`, which is much quicker than thousands of files on the disk. */
const commitOf = (branch, files) =>
  `commit refs/heads/${branch}\ncommitter test <test@example.test> 0 +0000\ndata 0\n` +
  files.map(([name, text]) => `M 644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`).join('');

/** Git looks for renames only among a limited number of files. */
const CASES_AT_ONCE = 300;

/** All 24,000 cases take 25 s, so every seventh is tried unless `SWEEP=all` is set. */
const STRIDE = process.env.SWEEP === 'all' ? 1 : 7;

/** Each case has a `path`, the texts `before` and `after`, the `values` to hide, and perhaps a `newPath`. */
async function sweep(t, allCases) {
  const cases = allCases.filter((_, n) => n % STRIDE === 0);
  const root = tempFolder();
  git(root, 'init');
  const shown = cases.map(() => '');
  for (let first = 0; first < cases.length; first += CASES_AT_ONCE) {
    const some = [...cases.entries()].slice(first, first + CASES_AT_ONCE);
    const old = some.map(([n, { path, before }]) => [`${n}/${path}`, before]);
    const now = some.map(([n, { path, newPath = path, after }]) => [`${n}/${newPath}`, after]);
    const input = commitOf(`old${first}`, old) + commitOf(`now${first}`, now);
    await runGit({ ...gitAt(root), input }, 'fast-import', '--quiet');
    for (const [name, patch] of await masked(patchesOfCommit(gitAt(root), `now${first}`, `old${first}`))) {
      shown[parseInt(name)] += patch.replace(/^[^]*?(?=\n@@|$)/, '\n');
    }
  }
  assert.ok(shown.every(Boolean), 'every case has a patch');
  const leaks = cases.flatMap(({ path, values }, n) =>
    values.filter((value) => shown[n].includes(value)).map((value) => `${value} of ${path} in${shown[n]}`),
  );
  const secrets = SAMPLES.flatMap(({ values }) => values).length;
  t.diagnostic(`${secrets} secrets, ${cases.length} changes, ${leaks.length} leaks`);
  assert.ok(secrets > 900);
  assert.deepEqual(leaks.slice(0, 10), []);
}

const EDITS = {
  'gets a new ending': (line) => [`${line} x`],
  'is commented out': (line) => [`# ${line}`],
  'loses its first word': (line) => [line.replace(/[A-Za-z_]+(?=.*[:=>])|^$/, 'x')],
  'is deleted': () => [],
};

for (const [edited, edit] of Object.entries(EDITS)) {
  test(`no labelled secret shows when one line of its file ${edited}`, (t) =>
    sweep(
      t,
      SAMPLES.flatMap(({ path, lines, values }) =>
        lines.map((line, at) => {
          const after = lines.toSpliced(at, 1, ...edit(line)).join('\n');
          return { path, values, before: lines.join('\n'), after };
        }),
      ).filter(({ before, after }) => before !== after),
    ));
}

test('no labelled secret shows when its file is renamed and edited, to or from a name that hides less', (t) =>
  sweep(
    t,
    SAMPLES.flatMap(({ path, lines, values }, n) =>
      [`${path}.old`, 'notes.txt', 'a.test.js'].flatMap((other, kind) => {
        // The first line lets git tell each file from its copies.
        const before = [`# ${n} ${kind}`, ...lines].join('\n');
        const after = `${before}# more\n`;
        return [
          { path, newPath: other, values, before, after },
          { path: other, newPath: path, values, before: `#${before}`, after: `#${after}` },
        ];
      }),
    ),
  ));

const ENTRY = '- name: DB_PASSWORD\n  value: tulip\n- name: A\n  value: a\n- name: B\n';

test('a value is masked whose name is out of view, whatever the line ends', async () => {
  for (const end of ['\n', '\r\n']) {
    const before = `\uFEFF${'# top\n'.repeat(5)}${ENTRY}`.replaceAll('\n', end);
    assert.equal(
      await hunksBetween('a.yml', before, before.replace('name: B', 'name: C')),
      '   value: [masked]\n - name: A\n   value: a\n-- name: B\n+- name: C\n',
    );
  }
});

test('a new value shows as a changed line', async () => {
  assert.match(
    await hunksBetween('a.yml', ENTRY, ENTRY.replace('tulip', 'lantern')),
    /^- {2}value: \[masked\]\n\+ {2}value: \[masked\]$/m,
  );
});

test('a password that is also a plain word of the file is masked only where it is the password', async () => {
  const before = 'image: postgres\npassword: postgres\nsecret_key: tulip\n';
  assert.equal(
    await hunksBetween('a.yml', before, `${before}user: postgres\nflowers: tulips\n`),
    ' image: postgres\n password: [masked]\n secret_key: [masked]\n+user: postgres\n+flowers: tulips\n',
  );
});

test('a notebook’s patch hides what its cells do', async () => {
  const notebook = (last) =>
    JSON.stringify(
      { cells: [{ cell_type: 'code', source: ['password = "tulip-lantern"\n', last] }], nbformat: 4 },
      null,
      1,
    );
  assert.match(await hunksBetween('a.ipynb', notebook('a'), notebook('b')), /password = \\"\[masked\]\\"/);
});

test('a patch whose earlier version git lacks is refused, and the next is still masked', async () => {
  const root = committed({ 'a.yml': `# a\n${ENTRY}`, 'b.yml': ENTRY });
  git(
    writeFiles(root, { 'a.yml': `# a\n${ENTRY}#\n`, 'b.yml': ENTRY.replace('B\n', 'C\n') }),
    'commit',
    '-am',
    'Edit',
  );
  const secrets = new PatchSecrets(UNWATCHED);
  const finders = [];
  for await (const patch of patchesOfCommit(gitAt(root), 'HEAD', 'HEAD~')) {
    finders.push(secrets.add({ ...patch, text: patch.head + patch.hunks }));
  }
  const id = git(root, 'rev-parse', 'HEAD~:a.yml').trim();
  fs.rmSync(path.join(root, '.git/objects', id.slice(0, 2), id.slice(2)));
  await assert.rejects(finders[0](), /git lacks its earlier version/);
  assert.equal((await finders[1]()).length, 1);
});

test('files that are too much for one answer of git are read in several', async () => {
  const size = 50 * 1024 * 1024;
  const root = committed({ 'a.txt': 'a'.repeat(size) });
  const id = git(root, 'rev-parse', 'HEAD:a.txt').trim();
  const sizes = [];
  for await (const blob of blobsOf(gitAt(root), [id, id, id])) sizes.push(blob.length);
  assert.deepEqual(sizes, [size, size, size]);
});
