import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, git, project, ROOT, writeFiles } from '../rig/files';
import { seeded } from '../rig/random';

const MODULES = path.join(ROOT, 'node_modules');
/** Folder names that we or Repomix exclude by default. */
const EXCLUDED = /(?<=^|\/)(node_modules|dist|build|out|coverage|target|vendor|tmp|temp|logs)(?=\/)/g;

/** `count` real source files of about 2 KB each, evenly spaced in path order. */
export function sourceFiles(count) {
  const names = fs
    .readdirSync(MODULES, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(path.sep, '/'))
    .filter((name) => /(?<!\.min)\.([cm]?js|ts|css|md)$/.test(name))
    .filter((name) => {
      const stats = fs.lstatSync(path.join(MODULES, name));
      return stats.isFile() && stats.size >= 250 && stats.size <= 9000;
    })
    .sort();
  const sample = Array.from(
    { length: count },
    (_, index) => names[Math.floor((index * names.length) / count)],
  );
  return Object.fromEntries(
    sample.map((name) => [name.replace(EXCLUDED, '$1_'), fs.readFileSync(path.join(MODULES, name))]),
  );
}

export function copiesOf(files, copies) {
  const folder = project({});
  for (let copy = 0; copy < copies; copy++) writeFiles(path.join(folder, `copy-${copy}`), files);
  return folder;
}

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
