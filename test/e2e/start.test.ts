import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { VSIX } from '../rig/code-server';
import { committed, git, project, ROOT, tempFolder } from '../rig/files';
import { eventually, until } from '../rig/wait';
import { installedPrograms } from './scenes/installed-programs';

const ODD_NAME = 'R&D $(shop) 100%';

/** The script of `npm start`, with a folder of its own for temporary files. */
function start(t, args, variables = {}) {
  const temp = tempFolder('my temp');
  const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', TMPDIR: temp, ...variables };
  const child = spawn(process.execPath, ['--import', 'tsx', 'test/tools/start/main.ts', ...args], {
    cwd: ROOT,
    env,
  });
  t.after(() => child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  return {
    child,
    output: () => output,
    status: once(child, 'close').then(([status]) => status),
    leftBehind: () => fs.readdirSync(temp).filter((name) => name.startsWith('cb-')),
  };
}

/** The time of every file and folder, those of git too, and the hash of every file. */
function hashesIn(folder) {
  const names = ['.', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })];
  const lines = names.map((name) => {
    const stats = fs.statSync(path.join(folder, name));
    const bytes = stats.isFile() ? fs.readFileSync(path.join(folder, name)) : '';
    return `${name} ${stats.mtimeMs} ${createHash('sha256').update(bytes).digest('hex')}`;
  });
  return lines.join('\n');
}

/** It has a task that runs on opening, a setting that VS Code would rewrite, a new branch, and an index to refresh. */
function temptingProject() {
  const task = { label: 'a', type: 'shell', command: 'touch ran', runOptions: { runOn: 'folderOpen' } };
  const origin = committed({
    'README.txt': 'Mine\n',
    'reader/me.md': '',
    '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks: [task] }),
    '.vscode/settings.json': JSON.stringify({ 'editor.wordBasedSuggestions': true }),
  });
  const folder = tempFolder(ODD_NAME);
  git(folder, 'clone', origin, '.');
  git(folder, 'switch', '--create', 'topic');
  fs.utimesSync(path.join(folder, 'README.txt'), 1, 1);
  return folder;
}

describe('npm start', { skip: process.platform !== 'linux' }, () => {
  test('with no display, prints the block, the reply, its request and the review of the sample’s bug', async (t) => {
    const run = start(t, []);
    assert.equal(await run.status, 0, run.output());
    const [, pick, send, answer, apply, review] = run.output().split(/^\d\. /m);
    assert.match(
      pick,
      /<FileContents id=.*\nFile: .*\/src\/cart\.js\n```javascript\n[^]*sum \+= item\.price;/,
    );
    assert.match(send, /scripted[^]*\+\+\+ b\/src\/cart\.js/);
    assert.match(pick, /<EditFormat id=/);
    assert.match(send, /@text:total\(/);
    assert.match(answer, /up to ~15k tokens[^]*src\/receipt\.js:5: [^]*@run:npm test/);
    assert.match(apply, /1 file, \+1 −1/);
    assert.match(
      review,
      /cart\.js:\n\n- +sum \+= item\.price;\n\+ +sum \+= item\.price \* item\.quantity;\n/,
    );
    assert.deepEqual(run.leftBehind(), []);
  });

  test('goes through the loop in the user’s folder, and changes nothing there', async (t) => {
    const folder = temptingProject();
    const before = hashesIn(folder);
    const run = start(t, [folder]);
    assert.equal(await run.status, 0, run.output());
    assert.ok(run.output().includes(`File: ${folder}/README.txt\n\`\`\`plaintext\nMine\n`), run.output());
    assert.match(
      run.output(),
      /4\. Review.* context-bridge-practice\.md:\n\n\+This file came from .* delete it\.\n/,
    );
    assert.equal(hashesIn(folder), before);
  });

  test('uses the installed VS Code and Chrome in throwaway profiles, and Ctrl+C ends them', async (t) => {
    const installed = installedPrograms();
    const folder = project({}, ODD_NAME);
    const run = start(t, [folder], installed.env);
    await eventually(() => assert.match(run.output(), /Follow the steps/));
    assert.ok(run.output().includes(`Browser: ${installed.folder}/google-chrome\n`));

    const [install, open] = installed.callsOfCode();
    const [, data, , extensions] = install;
    const profile = ['--user-data-dir', data, '--extensions-dir', extensions];
    assert.deepEqual(install, [...profile, '--install-extension', VSIX]);
    assert.deepEqual(open, [...profile, '--new-window', '--wait', folder]);
    const editor = Number(await until(() => fs.readFileSync(path.join(data, 'code.lock'), 'utf8')));

    run.child.kill('SIGINT');
    assert.equal(await run.status, 130);
    assert.throws(() => process.kill(editor, 0), /ESRCH/);
    assert.deepEqual(run.leftBehind(), []);
  });

  test('passes on why VS Code refused the extension', async (t) => {
    const { env } = installedPrograms({ code: '#!/bin/sh\necho "Not compatible with 1.80" >&2\nexit 1\n' });
    const run = start(t, [], env);
    assert.equal(await run.status, 1);
    assert.match(run.output(), /needs VS Code 1\.93 or later:\nNot compatible with 1\.80\n$/);
  });

  test('names a folder that is not there', async (t) => {
    const run = start(t, ['/no/such folder']);
    assert.equal(await run.status, 1);
    assert.match(run.output(), /^\/no\/such folder is not a folder\. Use npm start/);
  });
});
