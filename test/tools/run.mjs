// The entry of `npm test`, `npm start` and the other scripts. It is plain JavaScript since it runs before any install.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

const [task, ...args] = process.argv.slice(2);
process.chdir(path.resolve(import.meta.dirname, '../..'));

async function node(...nodeArgs) {
  const child = spawn(process.execPath, nodeArgs, { stdio: 'inherit' });
  // The child has programs of its own to stop, so it is told and waited for.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  const [status] = await once(child, 'exit');
  if (status !== 0) process.exit(status ?? 1);
}

const typescript = (...nodeArgs) => node('--import', 'tsx', ...nodeArgs);
const testsIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .flatMap((name) => (name.endsWith('.test.ts') ? `${folder}/${name}` : []));
const SCRIPTS = {
  start: 'test/tools/start.ts',
  bench: 'test/bench/main.ts',
  screenshots: 'test/tools/screenshots.ts',
};

await node('build.mjs', ...(task === 'unit' ? [] : ['--package']));
if (task === 'unit') {
  await typescript('--test', '--test-reporter=spec', ...testsIn('test/unit'));
} else if (task === 'test') {
  await typescript('--eval', "const p = require('./test/rig/programs.ts'); p.codeServer(); p.chromium();");
  const files = args.length
    ? args
    : ['test/unit', 'test/release', 'test/e2e'].filter(fs.existsSync).flatMap(testsIn);
  await typescript(
    '--test',
    '--test-reporter=spec',
    '--test-concurrency=1',
    '--test-timeout=600000',
    ...files,
  );
} else {
  await typescript(SCRIPTS[task], ...args);
}
