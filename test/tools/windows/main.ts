// `npm run test:windows`: the tests of paths, the index and ignore rules, under Windows' Node in Wine.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { CACHE, ROOT, tempFolder } from '../../rig/files';
import { aptInstall, attempt, missing, onPath } from '../../rig/programs';
import { serveGit } from './serve-git';

const TESTS = [
  'test/unit/vscode/workspace/path-strings.test.ts',
  'test/unit/vscode/workspace/real-path.test.ts',
  'test/unit/vscode/workspace/same-file.test.ts',
  'test/unit/vscode/workspace/disk.test.ts',
  'test/unit/vscode/index/folder-index.test.ts',
  'test/unit/vscode/index/ignore-like-git.test.ts',
  'test/unit/vscode/index/reported-changes.test.ts',
  'test/unit/vscode/index/spellings.test.ts',
];
const FILE_TIMEOUT_MS = 600_000;

const prefix = path.join(CACHE, 'wine');
const mailbox = tempFolder('mailbox');
/** Wine's drive Z: is this computer's root. */
const onDriveZ = (file: string): string => `Z:${file.replaceAll('/', '\\')}`;
const env = {
  ...process.env,
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  // Wine would otherwise offer to download .NET and a browser engine, and add itself to the desktop's menus.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  MAILBOX_FOR_GIT: onDriveZ(mailbox),
};

function wine(): string {
  if (!onPath('wine')) aptInstall('wine');
  const program = onPath('wine') ?? missing('Install Wine. On Windows itself, run npm run test:unit.');
  if (!fs.existsSync(path.join(prefix, 'drive_c'))) {
    fs.mkdirSync(prefix, { recursive: true });
    // Node refuses to start on the Windows 7 that Wine 8 claims to be.
    spawnSync(program, ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
  }
  return program;
}

function windowsNode(): string {
  const folder = path.join(CACHE, 'windows-node');
  const program = process.env.WINDOWS_NODE ?? path.join(folder, 'node.exe');
  const conda = onPath('micromamba');
  if (!fs.existsSync(program) && conda) {
    const from = ['--platform', 'win-64', '--override-channels', '-c', 'conda-forge'];
    attempt(conda, 'create', '-qy', '-p', folder, ...from, '--no-deps', 'nodejs=22');
  }
  return fs.existsSync(program) ? program : missing('Install micromamba, or set WINDOWS_NODE to a node.exe.');
}

/** tsx needs an esbuild for the system that it runs on, so the test is compiled here. */
function bundle(test: string): string {
  const outfile = path.join(tempFolder('bundle'), `${path.basename(test, '.ts')}.cjs`);
  buildSync({
    entryPoints: [path.join(ROOT, test)],
    outfile,
    bundle: true,
    platform: 'node',
    alias: { 'node:child_process': path.join(__dirname, 'ask-git.ts') },
  });
  return outfile;
}

async function passes(test: string): Promise<boolean> {
  // Under Wine, Node cannot write to a pipe.
  const log = path.join(tempFolder('log'), 'output');
  const output = fs.openSync(log, 'w');
  const args = [windowsNode(), '--test-reporter=spec', onDriveZ(bundle(test))];
  const child = spawn(wine(), args, { env, stdio: ['ignore', output, output], timeout: FILE_TIMEOUT_MS });
  const [status] = await once(child, 'exit');
  fs.closeSync(output);
  const report = fs.readFileSync(log, 'utf8');
  console.log(`\n${test}\n${report}`);
  return status === 0 && /\bpass [1-9]/.test(report);
}

async function main(): Promise<void> {
  const chosen = process.argv.slice(2);
  const stopServing = serveGit(mailbox, prefix);
  const failed: string[] = [];
  for (const test of chosen.length > 0 ? chosen : TESTS) {
    if (!(await passes(test))) failed.push(test);
  }
  stopServing();
  if (failed.length > 0) missing(`Failed under Windows’ Node:\n${failed.join('\n')}`);
  console.log('All passed under Windows’ Node.');
}

void main();
