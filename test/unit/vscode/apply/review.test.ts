import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { PlannedFile } from '../../../../src-vscode/apply/plan/project';
import { asShown, Contents } from '../../../../src-vscode/apply/review/contents';
import { cautionsFor, rowsOf, whatRunsIn } from '../../../../src-vscode/apply/review/rows';

const DESKTOP = { hidesSpace: true, usesTrash: true };

const fileAt = (path) => ({ id: path, path });
const code = (start, reason?) => ({ line: 1, start, lines: [start], files: [], reason });

const planned = (path, more = {}): PlannedFile => ({
  path,
  file: fileAt(path),
  action: 'edit',
  status: 'ready',
  added: 1,
  removed: 1,
  before: 'a\n',
  after: 'b\n',
  ...more,
});

test('files that run code on their own are pointed out, in any folder and any case', () => {
  const paths = `.vscode/tasks.json web/.vscode/launch.json .VSCode/Settings.json shop.code-workspace .mcp.json
    .husky/pre-commit lefthook.yml .pre-commit-config.yaml .lintstagedrc.json .github/workflows/ci.yml .gitlab-ci.yml
    .circleci/config.yml Jenkinsfile web/package.json setup.py .npmrc .devcontainer/devcontainer.json build.rs
    eslint.config.mjs tests/conftest.py home/.bashrc .zshenv .zprofile .profile Microsoft.PowerShell_profile.ps1`;
  assert.deepEqual(
    paths.split(/\s+/).filter((path) => !whatRunsIn(path)),
    [],
  );
});

test('files that only have a similar name are not', () => {
  const paths = `src/tasks.json settings.json my-package.json package.json.md src/profile src/hooks/use-cart.ts
    docs/workflows/ci.yml .github/CODEOWNERS src/rebuild.rs test_setup.py`;
  assert.deepEqual(paths.split(/\s+/).filter(whatRunsIn), []);
});

const linesOf = (rows, indent = '') =>
  rows.flatMap(({ label, description, children }) => [
    indent + `${label} ${description}`.trim(),
    ...linesOf(children, `${indent}  `),
  ]);

const listOf = (contents) => linesOf(rowsOf(contents, DESKTOP));

function place(contents, loose, path, base, after, more = {}) {
  const placed = { file: fileAt(path), after, line: 0, ...more };
  return contents.place(loose, contents.withPlaced(placed, base));
}

test('the list gives each file’s state and counts, each refused edit under its file, and each unused block', () => {
  const files = [
    planned('src/new.ts', { action: 'create', status: 'suggested', before: undefined, removed: 0 }),
    planned('.vscode/tasks.json'),
    planned('part.ts', { status: 'refused', loose: [code('x = 1', 'The file has no line “x = 0”.')] }),
    planned('', { status: 'refused', after: undefined, reason: 'It names no file.' }),
    planned('done.ts', { status: 'unchanged', reason: 'Already applied.' }),
  ];
  assert.deepEqual(listOf(new Contents({ files, unused: [code('npm test')] })), [
    'new.ts suggested +1 −0 · new · src',
    'tasks.json ready +1 −1 · .vscode',
    '  Runs on its own: it holds VS',
    '  Code’s tasks, which can start',
    '  when the folder opens.',
    'part.ts refused +1 −1',
    '  Refused edit x = 1',
    '    The file has no line “x = 0”.',
    'Code with no path refused',
    '  It names no file.',
    'done.ts already there',
    '  Already applied.',
    'Unused block npm test',
  ]);
});

test('a change of indentation is named where the diff editor would hide it', () => {
  const file = planned('a.py', { before: 'if a:\n  b\nc\nd\n', after: 'if a:\n  b\n  c\ne\n' });
  assert.match(cautionsFor(file, DESKTOP).join(), /^White space/);
  assert.deepEqual(cautionsFor(file, { ...DESKTOP, hidesSpace: false }), []);
});

test('the list says where a deleted file goes, and which files have secrets replaced', () => {
  const file = planned('old.ts', { action: 'delete' });
  assert.match(cautionsFor(file, DESKTOP).join(), /^Goes to the trash/);
  assert.match(cautionsFor(file, { ...DESKTOP, usesTrash: false }).join(), /^Deleted permanently/);
  assert.match(
    cautionsFor(planned('app.yml', { replacesSecrets: { lines: [] } }), DESKTOP).join(),
    /^Secrets/,
  );
});

test('a path or a reason stays on its own row', () => {
  const files = [planned('a\n.ts', { status: 'refused', reason: 'x\ny' })];
  assert.doesNotMatch(listOf(new Contents({ files, unused: [] })).join(), /\n/);
});

test('a file is refused until the last of its edits is placed, wherever that goes', () => {
  const loose = [code('one', 'First.'), code('two', 'Second.')];
  const contents = new Contents({ files: [planned('a.ts', { status: 'refused', loose })], unused: [] });
  place(contents, loose[0], 'a.ts', 'b\n', 'b\none\n');
  assert.deepEqual(listOf(contents), ['a.ts refused +2 −1', '  Refused edit two', '    Second.']);
  place(contents, loose[1], 'b.ts', undefined, 'two\n');
  assert.deepEqual(listOf(contents), ['a.ts suggested +2 −1', 'b.ts suggested +1 −0 · new']);
});

test('a rename outlives the placing of its refused edit in another file', () => {
  const loose = [code('one')];
  const rename = {
    action: 'rename',
    from: 'a.ts',
    oldFile: fileAt('a.ts'),
    after: undefined,
    added: 0,
    removed: 0,
  };
  const contents = new Contents({
    files: [planned('b.ts', { ...rename, status: 'refused', loose })],
    unused: [],
  });
  place(contents, loose[0], 'c.ts', 'c\n', 'c\none\n');
  assert.deepEqual(listOf(contents), ['b.ts suggested +0 −0 · renamed from a.ts', 'c.ts suggested +1 −0']);
});

test('keeping the secrets keeps the user’s edits and placed code too, or is not offered', () => {
  const replacesSecrets = { lines: ['key: ?'], keepingThem: 'key: real\n\nport: 2\n' };
  const files = [
    planned('a.yml', { before: 'key: real\n\nport: 1\n', after: 'key: ?\n\nport: 2\n', replacesSecrets }),
  ];
  const contents = new Contents({ files, unused: [code('ssl: on')] });
  const entry = place(contents, contents.unused[0], 'a.yml', files[0].after, 'key: ?\n\nport: 2\nssl: on\n');
  const keeping = (edited) => asShown({ ...entry, edited }).replacesSecrets;
  assert.equal(keeping('key: ?\n\nport: 3\nssl: on\n').keepingThem, 'key: real\n\nport: 3\nssl: on\n');
  assert.equal(keeping('key: mine\n\nport: 2\nssl: on\n').keepingThem, undefined);
  assert.equal(keeping('key: real\n\nport: 2\nssl: on\n'), undefined);
});
