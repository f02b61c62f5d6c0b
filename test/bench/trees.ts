// Large trees of empty files, in which only the names matter.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, git, project, writeFiles } from '../rig/files';
import { seeded } from '../rig/random';

const words = (text) => text.trim().split(/\s+/);
const WORDS = words(`
  account action adapter admin api asset auth billing buffer button cache cart chart client command component
  config context controller core data dialog document editor error event export feature field filter form
  gateway graph grid handler helper history hook image import index input invoice item job layout list loader
  manager menu message metric model modal network node order page panel parser payment plugin profile provider
  query queue reader render report request result route schema search server service session settings shared
  socket state status store stream table task theme token tree type upload user util value view widget worker`);
const EXTENSIONS = words('.ts .ts .ts .tsx .tsx .test.ts .js .py .go .java .css .json .md .svg');
const ROOT_RULES = words(`
  node_modules/ dist/ /out coverage/ .nyc_output *.lcov *.log npm-debug.log* yarn-error.log* *.pid *.seed
  .cache/ .parcel-cache .next .nuxt .turbo *.tsbuildinfo .eslintcache *.tgz .env .env.* !.env.example
  .yarn/* !.yarn/releases __pycache__/ *.py[cod] *.egg-info/ .venv/ .tox/ .pytest_cache/ .mypy_cache/
  *.class *.jar target/ .gradle/ *.o *.so *.exe .idea/ .vscode/* !.vscode/settings.json *.swp *~ .DS_Store
  Thumbs.db tmp/ **/fixtures/*.bin docs/_site/`);
const PACKAGE_RULES = words('/lib generated/ *.snap.new *.local.json !keep.local.json');
const IGNORED = words('debug.log cache.pyc dev.local.json generated/api.ts coverage/lcov.info');
const FILES_PER_PACKAGE = 2500;

/** Folders of 1 to 20 files, up to eight deep, and in one of five something that a rule ignores. */
function* packageFiles({ int, pick }) {
  const capital = (word) => word[0].toUpperCase() + word.slice(1);
  const styles = [
    (parts) => parts.join('-'),
    (parts) => parts.join('_'),
    (parts) => parts.map(capital).join(''),
    ([first, ...others]) => first + others.map(capital).join(''),
  ];
  const folders = ['src/', 'test/'];
  const taken = new Set(folders);
  const isNew = (name) => !taken.has(name.toLowerCase()) && taken.add(name.toLowerCase());
  for (let left = FILES_PER_PACKAGE - 1; left > 0;) {
    const folder = `${pick(folders)}${pick(WORDS)}/`;
    if (!isNew(folder)) continue;
    if (folder.split('/').length <= 6) folders.push(folder);
    if (int(5) === 0) yield folder + pick(IGNORED);
    for (let files = 1 + int(20); files > 0 && left > 0; files--) {
      const name = pick(styles)(Array.from({ length: 1 + int(3) }, () => pick(WORDS))) + pick(EXTENSIONS);
      if (!isNew(folder + name)) continue;
      left--;
      yield folder + name;
    }
  }
}

/** A git repository that tracks `count` empty files beside its root `.gitignore`. It is kept between runs. */
export function seededTree(count) {
  const recipe = createHash('sha1').update(fs.readFileSync(__filename)).digest('hex').slice(0, 8);
  const root = path.join(CACHE, 'trees', `${count}-${recipe}`);
  if (fs.existsSync(path.join(root, '.git/index'))) return root;
  const random = seeded(1);
  writeFiles(root, { '.gitignore': ROOT_RULES.join('\n') });
  for (const name of WORDS.slice(0, count / FILES_PER_PACKAGE)) {
    writeFiles(path.join(root, 'packages', name), {
      '.gitignore': PACKAGE_RULES.join('\n'),
      'node_modules/left-pad/index.js': '',
      ...Object.fromEntries(Array.from(packageFiles(random), (file) => [file, ''])),
    });
  }
  git(root, 'init');
  git(root, 'add', '.');
  return root;
}

/** Names that we leave out by default, or that would make rules of their own. */
const SPECIAL_NAME =
  /^(node_modules|\.?venv|dist|build|__pycache__|\.git\w*|\.DS_Store|go\.sum|Package\.resolved)$|\.(log|lock\w*|map|min\.\w+)$|(lock|shrinkwrap)\.(json|yaml|hcl)$/;

function* filesBelow(root, folder = '') {
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isFile()) yield folder + entry.name;
    else if (entry.isDirectory() && entry.name !== '.git') yield* filesBelow(root, `${folder}${entry.name}/`);
  }
}

/** A git repository with the names of the first `count` files below `source`. It is kept between runs. */
export function realTree(source, count) {
  const root = path.join(
    CACHE,
    'trees',
    `${count}-${createHash('sha1').update(source).digest('hex').slice(0, 8)}`,
  );
  if (fs.existsSync(path.join(root, '.git/index'))) return root;
  const files = [];
  for (const file of filesBelow(source)) {
    const steps = file.split('/').map((step) => (SPECIAL_NAME.test(step) ? `${step}_` : step));
    if (files.push(steps.join('/')) === count) break;
  }
  if (files.length < count)
    throw new Error(`${source} holds only ${files.length} of the ${count} files needed.`);
  writeFiles(root, Object.fromEntries(files.map((file) => [file, ''])));
  git(root, 'init');
  git(root, 'add', '.');
  return root;
}

const rulesIn = (folder) =>
  [...filesBelow(folder)]
    .filter((file) => file.endsWith('.gitignore'))
    .flatMap((file) => fs.readFileSync(path.join(folder, file), 'utf8').split(/\r?\n/))
    // A rule that hides everything would leave nothing to list.
    .filter((line) => /^[^#]*\w/.test(line));

/**
 * A repository of packages, each with ten files and an ignore file that is like no other. Its rules are drawn from
 * the ignore files below `source`, or are made up.
 */
export function manyIgnoreFiles(packages, rulesInEach, source) {
  const { int, pick } = seeded(1);
  const madeUp = () => {
    const word = `${pick(WORDS)}${int(1000)}`;
    return pick([
      `${word}/`,
      `/${word}`,
      `*.${word}`,
      `${word}*.json`,
      `**/${word}/*.js`,
      `!${word}.md`,
      pick(ROOT_RULES),
    ]);
  };
  const real = source && rulesIn(source);
  const files = {};
  for (let at = 0; at < packages; at++) {
    const folder = `packages/${pick(WORDS)}-${at}`;
    const rules = Array.from({ length: rulesInEach - 2 }, () => (real ? pick(real) : madeUp()));
    files[`${folder}/.gitignore`] = [...rules, '*.pyc', '*.local.json'].join('\n');
    for (const name of ['cache.pyc', 'dev.local.json']) files[`${folder}/${name}`] = '';
    for (let file = 0; file < 8; file++) files[`${folder}/${pick(WORDS)}-${file}${pick(EXTENSIONS)}`] = '';
  }
  const root = project(files);
  git(root, 'init');
  return root;
}
