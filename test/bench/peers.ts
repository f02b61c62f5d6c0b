import { execFileSync, execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { CACHE, git, tempFolder } from '../rig/files';
import { aptInstall, attempt, codeServer, missing, onPath } from '../rig/programs';

const PEERS = path.join(CACHE, 'peers');

/** The least that any program must do to hand these files over as JSON. */
export const floor = (files) =>
  JSON.parse(JSON.stringify({ text: files.map((file) => fs.readFileSync(file, 'utf8')).join('\n') }));

/** The paths that no `.gitignore` on their way ignores. A folder ends in a slash. */
export function plainWalk(root, folder = '', outer = [], found = []) {
  const entries = fs.readdirSync(`${root}/${folder}`, { withFileTypes: true });
  const rules = entries.some(({ name }) => name === '.gitignore')
    ? [...outer, [folder, ignore().add(fs.readFileSync(`${root}/${folder}.gitignore`, 'utf8'))]]
    : outer;
  for (const entry of entries) {
    const name = folder + entry.name + (entry.isDirectory() ? '/' : '');
    if (entry.name === '.git' || rules.some(([base, rule]) => rule.ignores(name.slice(base.length))))
      continue;
    found.push(name);
    if (entry.isDirectory()) plainWalk(root, name, rules, found);
  }
  return found;
}

/** Repomix needs Node 22, which code-server brings. */
function newerNode() {
  const bin = path.dirname(fs.realpathSync(codeServer()));
  const places = [path.dirname(codeServer()), path.join(bin, '../lib')];
  return places.map((place) => path.join(place, 'node')).find(fs.existsSync) ?? process.execPath;
}

export function repomix() {
  const home = path.join(PEERS, 'node_modules/repomix');
  if (!fs.existsSync(home)) {
    fs.mkdirSync(PEERS, { recursive: true });
    execSync('npm install --prefix . --no-audit repomix', { cwd: PEERS, stdio: ['ignore', 2, 2] });
  }
  const { version, bin } = JSON.parse(fs.readFileSync(path.join(home, 'package.json'), 'utf8'));
  const cwd = tempFolder('repomix');
  const [node, script] = [newerNode(), path.join(home, bin.repomix ?? bin)];
  return {
    name: `Repomix ${version}`,
    run: (folder) => execFileSync(node, [script, folder, '--output', path.join(cwd, 'out.xml')], { cwd }),
  };
}

function findFzf() {
  const prefix = path.join(CACHE, 'fzf');
  const find = () => onPath('fzf') ?? [path.join(prefix, 'bin/fzf')].find(fs.existsSync);
  const conda = onPath('micromamba', 'mamba', 'conda');
  if (!find() && conda)
    attempt(conda, 'create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'fzf');
  if (!find()) aptInstall('fzf');
  return find() ?? missing('Install fzf (https://github.com/junegunn/fzf) and put it on the PATH.');
}

export function fzf(paths) {
  const program = findFzf();
  const list = path.join(tempFolder('fzf'), 'paths.txt');
  fs.writeFileSync(list, paths.join('\n'));
  return {
    name: `fzf ${execFileSync(program, ['--version'], { encoding: 'utf8' }).split(' ')[0]}`,
    run(query) {
      const input = fs.openSync(list, 'r');
      const { status } = spawnSync(program, ['--filter', query], { stdio: [input, 'ignore', 'inherit'] });
      fs.closeSync(input);
      // It exits with 1 when nothing matches.
      if (status !== 0 && status !== 1) throw new Error(`fzf ended with status ${status}.`);
    },
  };
}

export const untrackedByGit = (root) =>
  git(root, 'ls-files', '--others', '--exclude-standard', '-z').split('\0').slice(0, -1);

/** The one that VS Code searches with. */
export function ripgrep() {
  const bin = path.dirname(fs.realpathSync(codeServer()));
  const bundled = ['..', '../share/code-server'].map((home) =>
    path.join(bin, home, 'lib/vscode/node_modules/@vscode/ripgrep/bin/rg'),
  );
  const program = bundled.find(fs.existsSync) ?? onPath('rg') ?? missing('Put ripgrep (rg) on the PATH.');
  return {
    name: execFileSync(program, ['--version'], { encoding: 'utf8' }).match(/^\S+ \S+/)[0],
    run(words, folder) {
      const { status } = spawnSync(program, [
        '--smart-case',
        '--fixed-strings',
        '--hidden',
        '--glob=!.git',
        words,
        folder,
      ]);
      // It exits with 1 when nothing matches.
      if (status !== 1) throw new Error(`ripgrep ended with status ${status}.`);
    },
  };
}
