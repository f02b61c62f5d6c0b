import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { ROOT } from '../rig/files';

test(
  'with no display, the script of `npm start` prints a block from this repository',
  { skip: process.platform !== 'linux' },
  async () => {
    const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '' };
    const script = ['--import', 'tsx', 'test/tools/start.ts'];
    const { stdout } = await promisify(execFile)(process.execPath, script, { cwd: ROOT, env });
    assert.match(stdout, /<FileContents id=.*\nFile: .*README\.md\n`+markdown\n# Context Bridge\n/);
  },
);
