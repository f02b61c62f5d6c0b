// Stand-ins for the programs of a desktop, for a test of `npm start` to put on the PATH.
import fs from 'node:fs';
import path from 'node:path';
import { tempFolder } from '../../rig/files';
import { chromium } from '../../rig/programs';

/** Like VS Code's own command, it starts the editor apart from itself, and waits for it. It notes each call. */
const CODE = `#!${process.execPath}
const fs = require('node:fs');
const args = process.argv.slice(2);
fs.appendFileSync(__dirname + '/calls', JSON.stringify(args) + '\\n');
if (args.includes('--wait')) {
  const options = { detached: true, stdio: 'ignore' };
  const editor = require('node:child_process').spawn('sleep', ['600'], options);
  fs.writeFileSync(args[args.indexOf('--user-data-dir') + 1] + '/code.lock', String(editor.pid));
}
`;

/** The real Chromium, with no window. Like branded Chrome, it ignores --load-extension. */
const CHROME = `#!/bin/bash
kept=()
for flag in "$@"; do [[ $flag == --load-extension* ]] || kept+=("$flag"); done
exec "$REAL_CHROMIUM" --headless --no-sandbox "\${kept[@]}"
`;

export function installedPrograms({ code = CODE } = {}) {
  const folder = tempFolder('installed programs');
  fs.writeFileSync(path.join(folder, 'code'), code, { mode: 0o755 });
  fs.writeFileSync(path.join(folder, 'google-chrome'), CHROME, { mode: 0o755 });
  const env = {
    PATH: folder + path.delimiter + process.env.PATH,
    DISPLAY: ':99',
    REAL_CHROMIUM: chromium(),
    CHROMIUM: undefined,
    WSL_DISTRO_NAME: undefined,
  };
  const calls = () => fs.readFileSync(path.join(folder, 'calls'), 'utf8').trim().split('\n');
  return { folder, env, callsOfCode: () => calls().map((line) => JSON.parse(line)) };
}
