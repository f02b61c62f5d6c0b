import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { project, ROOT } from './files';

/** Packs an extension whose whole code is `activate(vscode)`, and returns the path of its .vsix. */
export function packExtension(name, activationEvents, activate) {
  const manifest = {
    name,
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.93.0' },
    main: 'main.js',
  };
  const cwd = project({
    'package.json': JSON.stringify({ ...manifest, activationEvents, files: ['main.js'] }),
    // tsx wraps each named function in a call to __name.
    'main.js': `const __name = (value) => value;\nexports.activate = () => (${activate})(require('vscode'));`,
  });
  const vsce = path.join(ROOT, 'node_modules/@vscode/vsce/vsce');
  const flags = ['--no-dependencies', '--allow-missing-repository', '--skip-license', '--out', 'packed.vsix'];
  execFileSync(process.execPath, [vsce, 'package', ...flags], { cwd, stdio: 'pipe' });
  return path.join(cwd, 'packed.vsix');
}
