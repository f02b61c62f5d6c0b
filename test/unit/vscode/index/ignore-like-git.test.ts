import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { FolderIndex } from '../../../../src-vscode/index/folder-index';
import { filesInTreeOrder } from '../../../../src-vscode/index/listing';
import { UNWATCHED } from '../../../../src-vscode/pace';
import { localDisk } from '../../../../src-vscode/workspace/disk';
import { git, tempFolder, writeFiles } from '../../../rig/files';
import { seeded } from '../../../rig/random';

const TREES = Number(process.env.TREES ?? 20);

for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];
process.env.GIT_CONFIG_NOSYSTEM = '1';

const PLAIN = [
  'a',
  'A',
  'b',
  'ab',
  'src',
  'Src',
  'gen',
  'a.js',
  'B.JS',
  'c.txt',
  '.env',
  'a1',
  'a b',
  '日本',
];
const ODD = ['#a', '!a', '[a]', 'a+b', '(a)', '{a,b}', '$a', '^a', '-', ' a', 'Icon'];
const NOT_ON_WINDOWS = ['a ', 'a*', 'a\\b', '...', 'a|b', 'Icon\r', 'a\nb'];
const NAMES = [...PLAIN, ...PLAIN, ...ODD, ...(process.platform === 'win32' ? [] : NOT_ON_WINDOWS)];
const GLOBS = [
  ...['*', '*', '**', '**', '*.js', '*.JS', 'a*', '*b', '.*', '*.*', 'a?', '?', 'a*b', 's*c', '?.*'],
  ...[
    '[ab]',
    '[a-c]*',
    '[!a]',
    '[^a]*',
    '*.[jt][sx]*',
    'a[0-9]',
    'a[[:digit:]]',
    '[]a]',
    '[a/b]b',
    '[a',
    'a\\',
    '\\a',
  ],
];

function ruleFile(random, paths) {
  const escaped = (name) => name.replace(/[\\*[#!]| $/g, '\\$&').replace('\n', '?');
  const step = (name) => random.pick([random.pick(GLOBS), name, escaped(name), escaped(name)]);
  const rule = () => {
    const steps = random.pick(paths).split('/');
    const from = random.pick([0, random.int(steps.length)]);
    return [
      random.pick(['', '', '', '', '!', '!', '#']),
      random.pick(['', '', '', '/', '**/']),
      steps
        .slice(from, from + 1 + random.int(3))
        .map(step)
        .join('/'),
      random.pick(['', '', '', '', '', '/', '/', '/**', '/*', '  ', '/ ', '\t']),
    ].join('');
  };
  const lineEnd = random.pick(['\n', '\n', '\r\n']);
  const rules = Array.from({ length: 1 + random.int(5) }, rule);
  return random.pick(['', '', '\uFEFF']) + rules.join(lineEnd) + random.pick(['', lineEnd]);
}

/** No two names in a folder differ by case alone, since not every disk can hold both. */
function tree(random, depth = 0): string[] {
  const names = Array.from({ length: 2 + random.int(4) }, () => random.pick(NAMES));
  return [...new Map(names.map((name) => [name.toLowerCase(), name])).values()].flatMap((name) =>
    random.next() < 0.6 - depth * 0.2 ? tree(random, depth + 1).map((rest) => `${name}/${rest}`) : [name],
  );
}

function generate(random) {
  const [root, home] = [tempFolder(), tempFolder('home')];
  const paths = tree(random);
  const parents = (file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
  const folders = [...new Set<string>(['', ...paths.flatMap(parents)])];
  const within = (folder) => paths.filter((p) => p.startsWith(folder)).map((p) => p.slice(folder.length));
  const rules = {};
  const addRules = (file, folder, chance) => {
    if (random.next() < chance) rules[file] = ruleFile(random, within(folder));
  };
  writeFiles(root, Object.fromEntries(paths.map((file) => [file, ''])));

  const place = random.pick(['.config/git/ignore', 'xdg/git/ignore', 'my ignores']);
  Object.assign(process.env, { HOME: home, USERPROFILE: home });
  process.env.XDG_CONFIG_HOME = place.startsWith('xdg') ? path.join(home, 'xdg') : '';
  if (place === 'my ignores') writeFiles(home, { '.gitconfig': '[core]\nexcludesFile = ~/my ignores\n' });
  addRules(path.relative(root, path.join(home, place)), '', 0.4);

  const nested = random.next() < 0.3 ? random.pick(folders) : '';
  for (const folder of new Set(['', nested])) {
    git(path.join(root, folder), 'init', '--template=');
    const setting = `[core]\nignorecase = ${random.next() < 0.4}\n`;
    fs.appendFileSync(path.join(root, folder, '.git/config'), setting);
    addRules(`${folder}.git/info/exclude`, folder, 0.4);
  }
  for (const folder of folders) addRules(`${folder}.gitignore`, folder, folder ? 0.35 : 0.9);
  writeFiles(root, rules);

  const forced = paths.filter((file) => random.next() < 0.1 && !(nested && file.startsWith(nested)));
  if (forced.length) git(root, '--literal-pathspecs', 'add', '-f', '--', ...forced);
  return { root, folders, rules, within };
}

/** Git names a nested repository without entering it, so that one is asked in its turn. */
const listedByGit = (folder): string[] =>
  git(folder, 'ls-files', '-co', '--exclude-standard', '-z')
    .split('\0')
    .filter(Boolean)
    .flatMap((file) =>
      file.endsWith('/') ? listedByGit(path.join(folder, file)).map((inner) => file + inner) : [file],
    );

function gitIgnores(folder) {
  const [top, prefix] = git(folder, 'rev-parse', '--show-toplevel', '--show-prefix').split(/(?<=[^/])\n/);
  try {
    return !!git(top, 'check-ignore', '--no-index', '--', `./${prefix.replace(/\/?\n$/, '')}`);
  } catch {
    return false;
  }
}

test('the index holds the files that git lists, on generated trees', async () => {
  for (let seed = Number(process.env.SEED ?? 1), left = TREES; left > 0; seed++, left--) {
    const random = seeded(seed);
    const { root, folders, rules, within } = generate(random);
    const choice = random.pick(folders.filter((folder) => !folder.includes('\n')));
    // An ignored folder that the user opens is shown on purpose, where git would list nothing.
    const opened = choice && random.next() < 0.5 && !gitIgnores(path.join(root, choice)) ? choice : '';
    const folder = path.resolve(root, opened);
    const index = new FolderIndex(localDisk(folder), [], () => 'git');
    const compare = async () => {
      const ours = filesInTreeOrder((await index.walk('', UNWATCHED)).listings);
      const theirs = listedByGit(folder);
      const extra = ours.filter((file) => !theirs.includes(file));
      const missing = theirs.filter((file) => !ours.includes(file));
      const story = JSON.stringify({ seed, opened, extra, missing, rules });
      assert.deepEqual(ours.sort(), theirs.sort(), story);
    };
    await compare();

    const changed = random.pick(folders.filter((other) => other.startsWith(opened)));
    rules[`${changed}.gitignore`] = ruleFile(random, within(changed));
    writeFiles(root, { [`${changed}.gitignore`]: rules[`${changed}.gitignore`] });
    await compare();

    // A file that git begins or ceases to track comes out of hiding, or goes back.
    for (const file of [1, 2, 3].map(() => opened + random.pick(within(opened)))) {
      const [cwd, name] = [path.dirname(path.join(root, file)), path.basename(file)];
      const isTracked = git(cwd, '--literal-pathspecs', 'ls-files', '--', name) !== '';
      git(cwd, '--literal-pathspecs', ...(isTracked ? ['rm', '--cached'] : ['add']), '-f', '--', name);
      await compare();
    }
  }
});
