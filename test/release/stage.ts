// The project that the fixtures describe, open in VS Code after the work that stage-extension.ts acts out.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { startEditor } from '../rig/editor';
import { git, project, ROOT, tempFolder, writeFiles } from '../rig/files';
import { TOKEN } from '../rig/token';
import { until } from '../rig/wait';
import { pinnedJson } from './pinned';

/** Thirty files of a megabyte, which take long enough to read for a request to be seen at work. */
const BULK = Array.from({ length: 30 }, (_, n) => [`bulk/${n}.txt`, 'some words\n'.repeat(90_000)]);

const sets = pinnedJson('v2/sets.json');

/** The fixtures of 0.1 list every file that is not ignored, so what later fixtures need is ignored. */
const IGNORED = {
  '.git/info/exclude': '.vscode/\ndrafts/\n',
  '.vscode/settings.json': JSON.stringify(sets.workspace),
  'drafts/dump.sql': 'select 1;\n'.repeat(200_000),
  'drafts/latin.txt': Buffer.from('café\n', 'latin1'),
};

export function createShop() {
  const root = project(
    {
      '.gitignore': 'bulk/\n',
      '.env': `GITHUB_TOKEN=${TOKEN}\n`,
      'NOTES.md': '# Notes\n\n```sh\nsh check.sh\n```\n</FileContents>\n',
      'check.sh': 'sleep 0.5\necho "expected 42, got 41"\nsleep 0.2\nexit 3\n',
      'logo.png': Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 1]),
      'src/cart.py': 'def total(items):\n    return sum(item.price for item in items)\n\n',
      'src/tax.py': 'RATE = 0.2\nEXEMPT = 0\n',
      'src/text/windows.txt': '\ufeffcafé 🙂\r\n\tno line end',
      ...Object.fromEntries(BULK),
    },
    'shop',
  );
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'Start');
  git(root, 'branch', 'first');
  writeFiles(root, { 'src/tax.py': 'RATE = 0.2\nREDUCED = 0.05\nEXEMPT = 0\n' });
  git(root, 'commit', '-am', 'Add a reduced rate');
  writeFiles(root, { 'staged.txt': 'staged\n', 'untracked.txt': 'untracked\n', ...IGNORED });
  fs.symlinkSync('latin.txt', path.join(root, 'drafts/link.txt'));
  git(root, 'add', 'staged.txt');
  return root;
}

/**
 * For the length of one test, git is in a merge, with a conflict, a rename and two deletions. Only its index
 * changes, so the editor sees no event.
 */
export function startMerge(t, root) {
  const [index, mergeHead] = ['.git/index', '.git/MERGE_HEAD'].map((name) => path.join(root, name));
  const before = fs.readFileSync(index);
  t.after(() => {
    fs.rmSync(mergeHead);
    fs.writeFileSync(index, before);
  });
  const blobOf = (name) => git(root, 'rev-parse', `HEAD:${name}`).trim();
  const remove = (name) => `0 ${'0'.repeat(40)} 0\t${name}\n`;
  const add = (name, blob, stage = 0) => `100644 ${blob} ${stage}\t${name}\n`;
  const entries = [
    remove('logo.png'),
    remove('NOTES.md'),
    add('README.md', blobOf('NOTES.md')),
    remove('check.sh'),
    ...[1, 2, 3].map((stage) => add('check.sh', blobOf('check.sh'), stage)),
  ];
  execFileSync('git', ['update-index', '--index-info'], { cwd: root, input: entries.join('') });
  fs.writeFileSync(mergeHead, git(root, 'rev-parse', 'first'));
}

/** Packed here, since a debugger has to be declared in the manifest. */
function packStageExtension() {
  const manifest = {
    name: 'stage',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.93.0' },
    main: 'main.js',
    files: ['main.js'],
    activationEvents: ['onStartupFinished'],
    contributes: { debuggers: [{ type: 'stage', label: 'Stage' }] },
  };
  const cwd = project({ 'package.json': JSON.stringify(manifest) });
  buildSync({
    entryPoints: [path.join(__dirname, 'stage-extension.ts')],
    outfile: path.join(cwd, 'main.js'),
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  const vsce = path.join(ROOT, 'node_modules/@vscode/vsce/vsce');
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', 'stage.vsix'];
  execFileSync(process.execPath, [vsce, 'package', ...flags], { cwd, stdio: 'pipe' });
  return path.join(cwd, 'stage.vsix');
}

/** An editor whose `openStaged` opens a folder and waits until the work has been acted out. */
export async function startStage({ settings, env }) {
  const outcomeFile = path.join(tempFolder('stage'), 'outcome.json');
  const slowFile = path.join(tempFolder('stage'), 'slow');
  const editor = await startEditor({
    prepare: packStageExtension,
    settings: {
      'ctxbridge.eventWindowSeconds': 300,
      'terminal.integrated.defaultProfile.linux': 'bash',
      ...sets.user,
      ...settings,
    },
    env: {
      STAGE_OUTCOME: outcomeFile,
      STAGE_SLOW: slowFile,
      STAGE_EXTENSION_ID: pinnedJson('v1/ids.json').vscode,
      ...env,
    },
  });
  async function openStaged(root) {
    const window = await editor.open(root);
    const { error, commands } = await until(() => JSON.parse(fs.readFileSync(outcomeFile, 'utf8')), 120_000);
    assert.equal(error, undefined);
    return { window, registeredCommands: commands };
  }
  /** Slows the extension host down for the length of one test. */
  async function slowDown(t) {
    fs.writeFileSync(slowFile, '');
    t.after(() => fs.rmSync(slowFile));
    await until(() => fs.existsSync(`${slowFile}.seen`));
  }
  return { ...editor, openStaged, slowDown };
}
