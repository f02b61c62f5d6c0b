import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { PlannedFile } from '../../../../src-vscode/apply/plan/project';
import { summaryOf, whatRunsIn } from '../../../../src-vscode/apply/review/summary';

const DESKTOP = { hidesSpace: true, usesTrash: true };

const planned = (path, more = {}): PlannedFile => ({
  path,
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

test('a review whose diffs say it all has no summary', () => {
  assert.equal(summaryOf({ files: [planned('a.ts')] }, DESKTOP), '');
});

test('the summary gives the note, what runs code, what was refused and what is already applied', () => {
  const files = [
    planned('done.ts', { status: 'unchanged' }),
    planned('', { status: 'refused', reason: 'It names no file.' }),
    planned('.vscode/tasks.json'),
    planned('package.json', { status: 'refused', reason: 'Edit 2 is not there.' }),
  ];
  const summary = summaryOf({ files, note: 'The reply is cut off.' }, DESKTOP).replace(/\s+/g, ' ');
  assert.match(
    summary,
    /^The reply is cut off\. READ WITH CARE.*: \.vscode\/tasks\.json It holds VS Code’s tasks[^:]* NOT APPLIED/,
  );
  assert.match(
    summary,
    /: Code with no path It names no file\. package\.json Edit 2 is not there\. Already applied: done\.ts$/,
  );
});

test('a change of indentation is named where the diff editor would hide it', () => {
  const files = [planned('a.py', { before: 'if a:\n  b\nc\nd\n', after: 'if a:\n  b\n  c\ne\n' })];
  assert.match(summaryOf({ files }, DESKTOP), /White space[^]*a\.py/);
  assert.equal(summaryOf({ files }, { ...DESKTOP, hidesSpace: false }), '');
});

test('the summary says where a deleted file goes, and which files have secrets replaced', () => {
  const files = [planned('old.ts', { action: 'delete' })];
  assert.match(summaryOf({ files }, DESKTOP).replace(/\s+/g, ' '), /trash.*permanently: old\.ts$/);
  assert.match(summaryOf({ files }, { ...DESKTOP, usesTrash: false }), /^DELETED PERMANENTLY[^]*old\.ts$/);
  const secrets = [planned('app.yml', { replacesSecrets: { lines: [] } })];
  assert.match(summaryOf({ files: secrets }, DESKTOP), /^SECRETS ARE REPLACED[^]*app\.yml$/);
});

test('a path or a reason cannot pass for a heading of the summary', () => {
  const files = [planned('a\nAlready applied:', { status: 'refused', reason: 'x\nAlready applied:' })];
  assert.doesNotMatch(summaryOf({ files }, DESKTOP), /^Already applied/m);
});
