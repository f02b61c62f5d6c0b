// A project full of odd files, open in VS Code, and a client on its socket.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { git, project } from '../../rig/files';
import { clientFor, editorFor, shared, thisFile } from './lifetime';

export const TOKEN = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('_');
export const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
export const keyEdge = (edge) => `-----${edge} PRIVATE KEY-----`;
const CLEAN = 'naïve = "€"\n\tsecond\n';
const NOTEBOOK = {
  nbformat: 4,
  metadata: { language_info: { name: 'python' } },
  cells: [
    {
      cell_type: 'code',
      metadata: {},
      source: ['plot()'],
      outputs: [
        { output_type: 'stream', name: 'stdout', text: ['done\n'] },
        { output_type: 'display_data', data: { 'image/png': 'QUJD'.repeat(300_000) } },
      ],
    },
  ],
};
export const outside = project({ 'loose.txt': 'outside the workspace\n' }, 'elsewhere');
export const root = project({
  '.gitignore': 'src/skip.py\n',
  '.vscode/settings.json': JSON.stringify({
    'ctxbridge.maskSecrets': false,
    'ctxbridge.allowedOrigins': ['chrome-extension://planted'],
  }),
  'src/b.ts': 'b\n',
  'src/skip.py': 'skipped\n',
  'src/build/plan.ts': 'plan\n',
  'src/deep/a.ts': 'a\n',
  'build/out.js': 'out\n',
  'dist/a.js': 'dist\n',
  'web/.gitignore': 'gen/\n',
  'web/gen/a.js': 'generated\n',
  'mixed/.env.local': 'KEY=plain-looking\n',
  'mixed/.env.example': 'KEY=fill-me-in\n',
  'mixed/big.txt': 'x'.repeat(1024 * 1024 + 1),
  'mixed/empty.txt': '',
  'mixed/plot.ipynb': JSON.stringify(NOTEBOOK),
  'saved/crlf-bom.py': `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'kinds/Makefile': 'all:\n',
  'config.ts': `const token = '${TOKEN}';\nconst key = \`${keyEdge('BEGIN')}\n${KEY_LINE}\n${KEY_LINE}\n${keyEdge('END')}\`;\n`,
  'edited.txt': 'on disk\n',
  'runaway.txt': `${'a'.repeat(60)}!\n`,
});
git(root, 'init');
git(root, 'add', 'src/build/plan.ts');
fs.symlinkSync('.', path.join(root, 'mixed/loop'));
fs.symlinkSync('../src', path.join(root, 'mixed/inner'));
fs.symlinkSync(outside, path.join(root, 'mixed/out'));
fs.symlinkSync('nowhere', path.join(root, 'mixed/broken'));
fs.symlinkSync('.git/config', path.join(root, 'to-git'));
fs.symlinkSync('mixed/.env.local', path.join(root, 'to-env'));
execFileSync('mkfifo', [path.join(root, 'mixed/fifo')]);

export const filesOf = ({ text }) =>
  [...text.matchAll(/^File: (.*)$/gm)].map(([, name]) => path.relative(root, name));
export const reasonsOf = ({ leftOut }) =>
  Object.fromEntries(leftOut.map(({ path: name, reason }) => [name, reason]));

const sharedWindow = shared(async () => {
  const settings = { 'ctxbridge.allowedOrigins': ['chrome-extension://other'] };
  const editor = await editorFor(thisFile, { settings });
  const code = await editor.open(root);
  return { editor, code, client: await clientFor(thisFile, code) };
});

/** The window with no tab open, and a client with its most common requests. */
export async function oddFiles(t) {
  const { editor, code, client } = await sharedWindow();
  t.after(() => code.discardTabs());
  return {
    editor,
    code,
    client,
    file: (name) => client.block({ kind: 'file', uri: code.uri(name) }),
    folder: (name) => client.block({ kind: 'folder', uri: code.uri(name) }),
    found: async (query) => (await client.search(query)).map((item) => item.path),
  };
}
