import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hidesExitCodes } from '../../../../src-vscode/activity/shell-line';
import { standingFailure } from '../../../../src-vscode/activity/command-kinds';

function headline(...runs: [commandLine: string, exitCode: number, directory?: string][]) {
  const ended = runs.map(([commandLine, exitCode, directory = '/shop'], endedAt) => ({
    commandLine,
    exitCode,
    cwd: { path: directory },
    endedAt,
  }));
  return standingFailure(ended, 0)?.commandLine;
}

test('a failure is over once the same line has passed', () => {
  for (const line of ['npm test', 'cd web && DB=pg pytest -k tax', 'git push'])
    assert.equal(headline([line, 1], ['ls', 0], [line, 0]), undefined, line);
});

test('a failure stands when what passed was something else, or a part of it', () => {
  for (const [failed, passed] of [
    ['npm test', 'npm run lint'],
    ['pytest', 'pytest tests/test_cart.py'],
    ['make test', 'make'],
    ['npm test', 'npm test | tail'],
    ['npm test', 'npm test || true'],
    ['npm test', 'npm test; echo done'],
    ['npm run build && npm test', 'npm test'],
    ['node a.js', 'node b.js'],
    ['python api/main.py', 'python worker/main.py'],
    ['./a/run.sh', './b/run.sh'],
    ['python sol.py < in2.txt', 'python sol.py < in1.txt'],
    ['go test ./...', 'go test'],
    ['go test ./pkg/cart', 'go test'],
    ['go test ./pkg/cart', 'go test ./pkg'],
    ['cargo test --workspace', 'cargo test'],
    ['cargo test --features x', 'cargo test'],
    ['cargo test -- --ignored', 'cargo test'],
    ['npm test -w api', 'npm test'],
    ['jest --config e2e.config.js', 'jest'],
    ['jest --config a.js', 'jest --config a.js cart'],
    ['vitest run', 'vitest run cart'],
    ['tox -e lint', 'tox'],
    ['DB=pg pytest', 'pytest'],
    ['docker compose exec web pytest', 'pytest'],
    ['python3.9 -m pytest', 'python3.12 -m pytest'],
    ['pytest', 'pytest --collect-only'],
    ['pytest', 'pytest -k tax'],
    ['make', 'make clean'],
    ['make', 'make docs'],
    ['make', 'make -n'],
    ['npm run test:unit', 'npm test'],
    ['git push', 'git push --dry-run'],
    ['git stash', 'git stash list'],
    ['for a in 1 2; do npm test; done', 'for a in 1 2; do ls; done'],
  ]) {
    assert.equal(headline([failed, 1], [passed, 0]), failed, `${failed}, then ${passed}`);
  }
  assert.equal(headline(['npm test', 1], ['npm test', 0, '/shop/web']), 'npm test');
});

test('no match is no failure, and does not hide a real one', () => {
  for (const line of [
    'grep -r "a|b" .',
    'cd src && rg tax',
    'ps ax | /usr/bin/grep node',
    'grep -q a b && echo yes',
    'git -C web grep tax',
    'git diff --quiet',
    'diff a b',
    'test -f a',
    '[ -f a ]',
    'which jq',
    'command -v jq',
    'ps ax | grep zsh -c',
    'sudo -u app grep a log',
    'timeout 5s grep a log',
    'ls | xargs -I{} grep a {}',
    'docker exec web grep a log',
    'docker compose exec -T web which node',
  ]) {
    assert.equal(headline([line, 1]), undefined, line);
    assert.equal(headline(['make', 2], [line, 1]), 'make', line);
  }
});

test('the same programs can still fail', () => {
  assert.equal(headline(['grep a missing.txt', 2]), 'grep a missing.txt');
  for (const line of ['grep a b | node sum.js', 'npm test && grep a log', './test', 'cd nowhere', 'git push'])
    assert.equal(headline([line, 1]), line);
  for (const line of [
    'python tool.py diff',
    'uv run test',
    'docker compose run --rm test',
    'sudo -u app make',
  ])
    assert.equal(headline([line, 1]), line);
});

test('no match through xargs is no failure, and a folder that is missing is one', () => {
  assert.equal(headline(['find . -name "*.c" | xargs -n 9 grep tax', 123]), undefined);
  const output = { lines: () => [{ text: 'bash: cd: nosuch: No such file or directory' }] };
  assert.ok(standingFailure([{ commandLine: 'cd nosuch && grep a b', exitCode: 1, endedAt: 1, output }], 0));
});

test('a mistyped command is over after any success, and a missing test runner is not', () => {
  assert.equal(headline(['gti status', 127]), 'gti status');
  assert.equal(headline(['gti status', 127], ['git status', 0]), undefined);
  assert.equal(headline(['npm test', 127], ['ls', 0]), 'npm test');
});

test('a failure is over while the same runs again, unless that began before it or was interrupted', () => {
  const failed = { commandLine: 'npm run dev', exitCode: 1, startedAt: 5, endedAt: 6 };
  assert.equal(standingFailure([failed, { commandLine: 'npm run dev', startedAt: 7 }], 0), undefined);
  assert.equal(standingFailure([{ commandLine: 'npm run dev', startedAt: 1 }, failed], 0), failed);
  assert.equal(standingFailure([failed, { commandLine: 'npm run db', startedAt: 7 }], 0), failed);
  assert.equal(headline(['pytest', 1], ['pytest', 130]), 'pytest');
});

test('a command that the user stopped did not fail', () => {
  for (const code of [130, 141, 148, -1073741510]) assert.equal(headline(['npm start', code]), undefined);
});

test('PowerShell is known by the first name that is a shell’s', () => {
  const windows = 'C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe';
  assert.ok(hidesExitCodes(['pwsh', undefined, 'tests', '/bin/bash']));
  assert.ok(hidesExitCodes(['node', undefined, 'node', windows]));
  assert.ok(!hidesExitCodes(['gitbash', undefined, 'bash', windows]));
  assert.ok(!hidesExitCodes([undefined, 'C:\\Git\\bin\\bash.exe', 'node', windows]));
  assert.ok(!hidesExitCodes([undefined, undefined, '', '']));
});
