import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { project, ROOT } from './files';

/** The whole of another extension: it serves a real folder under the scheme `mirror`. */
function activate() {
  const { workspace, EventEmitter } = globalThis.vscode;
  const real = (uri) => uri.with({ scheme: 'file', authority: '' });
  const provider = {
    onDidChangeFile: new EventEmitter().event,
    watch: () => ({ dispose: Boolean }),
    stat: (uri) => workspace.fs.stat(real(uri)),
    readDirectory: (uri) => workspace.fs.readDirectory(real(uri)),
    readFile: (uri) => workspace.fs.readFile(real(uri)),
  };
  workspace.registerFileSystemProvider('mirror', provider, { isReadonly: true, isCaseSensitive: true });
}

/** Packs that extension, and returns the path of its .vsix. */
export function packMirror() {
  const manifest = {
    name: 'mirror',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.93.0' },
    main: 'main.js',
  };
  const cwd = project({
    'package.json': JSON.stringify({
      ...manifest,
      activationEvents: ['onFileSystem:mirror'],
      files: ['main.js'],
    }),
    'main.js': `const globalThis = { vscode: require('vscode') }, __name = (value) => value;\nexports.activate = ${activate};`,
  });
  const vsce = path.join(ROOT, 'node_modules/@vscode/vsce/vsce');
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', 'mirror.vsix'];
  execFileSync(process.execPath, [vsce, 'package', ...flags], { cwd, stdio: 'pipe' });
  return path.join(cwd, 'mirror.vsix');
}
