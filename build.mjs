// Builds both extensions into dist/. --watch builds again on each change; --package adds the .vsix and the zips.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import zlib from 'node:zlib';

process.chdir(import.meta.dirname);
const require = createRequire(import.meta.url);
const watching = process.argv.includes('--watch');
const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const { version, description, repository, dependencies, devDependencies } = readJson('package.json');

// Every command starts here, so installing here makes each work on a fresh clone.
const packageNames = Object.keys({ ...dependencies, ...devDependencies });
if (packageNames.some((name) => !fs.existsSync(`node_modules/${name}`))) {
  execSync('npm ci --include=dev --no-audit', { stdio: 'inherit' });
}
// An import would run before that install.
const esbuild = require('esbuild');

const COMMON_OPTIONS = {
  bundle: true,
  minify: !watching,
  sourcemap: watching && 'inline',
  logLevel: watching ? 'info' : 'warning',
};

const BUNDLES = [
  {
    ...COMMON_OPTIONS,
    entryPoints: { extension: 'src-vscode/extension.ts' },
    outdir: 'dist/vscode',
    platform: 'node',
    // What `import()` names goes into files of its own, which activation need not parse.
    splitting: true,
    format: 'esm',
    write: false,
    target: 'node20',
    external: ['vscode'],
    // Otherwise ws searches the disk for its two optional native addons at every activation.
    define: { 'process.env.WS_NO_BUFFER_UTIL': 'true', 'process.env.WS_NO_UTF_8_VALIDATE': 'true' },
    plugins: [
      { name: 'one-vscode', setup: shareVscode },
      { name: 'short-manifest', setup: shortenManifest },
      { name: 'as-commonjs', setup: (build) => build.onEnd(writeAsCommonJs) },
    ],
  },
  {
    ...COMMON_OPTIONS,
    entryPoints: {
      worker: 'src-chrome/worker/main.ts',
      content: 'src-chrome/page/main.ts',
      popup: 'src-chrome/popup/popup.ts',
      practice: 'src-chrome/popup/practice.ts',
    },
    outdir: 'dist/chrome',
    target: 'chrome123',
    plugins: [
      { name: 'css-as-text', setup: importCssAsText },
      { name: 'assets', setup: (build) => build.onEnd(writeAssets) },
    ],
  },
];

/**
 * esbuild copies the whole `vscode` API for each file that imports it, which would be a third of the time to
 * activate. So every file imports one module of ours, and only that module imports `vscode`.
 */
function shareVscode(build) {
  build.onResolve({ filter: /^vscode$/, namespace: 'file' }, () => ({ path: 'api', namespace: 'shared' }));
  build.onLoad({ filter: /^api$/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode';" }));
}

/** esbuild splits only ES modules, and VS Code loads only CommonJS. Files of an earlier build would be packaged too. */
function writeAsCommonJs({ errors, outputFiles }) {
  if (errors.length > 0) return;
  fs.mkdirSync('dist/vscode', { recursive: true });
  for (const name of fs.readdirSync('dist/vscode')) {
    if (name.endsWith('.js')) fs.rmSync(`dist/vscode/${name}`);
  }
  for (const { path: file, text } of outputFiles) {
    const { code } = esbuild.transformSync(text, {
      format: 'cjs',
      platform: 'node',
      minify: !watching,
      sourcemap: watching && 'inline',
      supported: { 'dynamic-import': false },
    });
    fs.writeFileSync(file, code);
  }
}

/** The code reads the version, the commands' ids, and each setting's default and range. The rest would ship twice. */
function shortenManifest(build) {
  build.onLoad({ filter: /package\.json$/ }, ({ path: file }) => {
    const manifest = readJson(file);
    const properties = {};
    for (const [name, schema] of Object.entries(manifest.contributes.configuration.properties)) {
      properties[name] = { default: schema.default, minimum: schema.minimum, maximum: schema.maximum };
    }
    const commands = manifest.contributes.commands.map(({ command }) => ({ command }));
    const short = { version: manifest.version, contributes: { commands, configuration: { properties } } };
    return { contents: JSON.stringify(short), loader: 'json' };
  });
}

/** A style sheet is imported as text, for the shadow root. */
function importCssAsText(build) {
  build.onLoad({ filter: /\.css$/ }, ({ path: file }) => ({
    contents: esbuild.transformSync(fs.readFileSync(file, 'utf8'), { loader: 'css', minify: true }).code,
    loader: 'text',
  }));
}

/** Node cannot import TypeScript, so the table of sites, which imports nothing, is compiled and run here. */
function loadSites() {
  const source = fs.readFileSync('src-chrome/sites.ts', 'utf8');
  const { code } = esbuild.transformSync(source, { loader: 'ts', format: 'cjs' });
  const module = {};
  new Function('module', code)(module);
  return module.exports;
}

function writeChromeManifest() {
  const { MATCHES, SITES } = loadSites();
  const manifest = {
    ...readJson('src-chrome/manifest.json'),
    version,
    description,
    host_permissions: SITES.flatMap(({ hosts }) => hosts.map((host) => `https://${host}/*`)),
    // First in line for key events, so that the picker's Enter never reaches the site's.
    content_scripts: [{ matches: MATCHES, js: ['content.js'], run_at: 'document_start' }],
  };
  fs.writeFileSync('dist/chrome/manifest.json', JSON.stringify(manifest, null, 2));
}

function copyPagesAndIcons() {
  for (const folder of ['src-chrome/popup', 'src-chrome/icons']) {
    const names = fs.readdirSync(folder).filter((name) => /\.(html|css|png)$/.test(name));
    for (const name of names) fs.copyFileSync(`${folder}/${name}`, `dist/chrome/${name}`);
  }
  fs.copyFileSync('src-chrome/icons/icon-128.png', 'dist/vscode/icon.png');
}

function writeLicenses() {
  fs.copyFileSync('LICENSE', 'dist/chrome/LICENSE');
  const notices = Object.keys(dependencies).map((name) => {
    const file = fs.readdirSync(`node_modules/${name}`).find((entry) => entry.startsWith('LICENSE'));
    return `${name}\n\n${fs.readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  });
  fs.writeFileSync('dist/vscode/THIRD-PARTY-LICENSES.txt', notices.join('\n\n'));
}

function writeAssets() {
  for (const { outdir } of BUNDLES) fs.mkdirSync(outdir, { recursive: true });
  writeChromeManifest();
  copyPagesAndIcons();
  writeLicenses();
}

function uint16(value) {
  const bytes = Buffer.alloc(2);
  bytes.writeUInt16LE(value);
  return bytes;
}

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

const ZIP_VERSION = 20;

/** One file of a zip archive: its `body`, which starts at `offset`, and its `listing` in the directory. */
function zipEntry(fileName, content, offset) {
  const name = Buffer.from(fileName);
  const deflated = zlib.deflateRawSync(content, { level: 9 });
  const header = Buffer.concat([
    uint16(ZIP_VERSION), // needed to extract
    uint16(0), // flags
    uint16(8), // method: deflate
    uint16(0), // time: midnight
    uint16(33), // date: 1 January 1980, so that the same files give the same archive
    uint32(zlib.crc32(content)),
    uint32(deflated.length),
    uint32(content.length),
    uint16(name.length),
    uint16(0), // length of the extra field
  ]);
  const body = Buffer.concat([uint32(0x04034b50), header, name, deflated]);
  const listing = Buffer.concat([
    uint32(0x02014b50),
    uint16(ZIP_VERSION), // made by
    header,
    Buffer.alloc(10), // no comment, the first disk, no attributes
    uint32(offset),
    name,
  ]);
  return { body, listing };
}

/** A flat zip archive, as laid out in PKWARE's APPNOTE. Node has the compression, but not the container. */
function writeZip(target, files) {
  const entries = [];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const entry = zipEntry(name, content, offset);
    entries.push(entry);
    offset += entry.body.length;
  }
  const directory = Buffer.concat(entries.map(({ listing }) => listing));
  const end = Buffer.concat([
    uint32(0x06054b50),
    uint32(0), // this disk and the directory's are both the first
    uint16(entries.length), // on this disk
    uint16(entries.length), // in all
    uint32(directory.length),
    uint32(offset),
    uint16(0), // length of the comment
  ]);
  fs.writeFileSync(target, Buffer.concat([...entries.map(({ body }) => body), directory, end]));
}

function writeChromeZips() {
  const names = fs.readdirSync('dist/chrome');
  const files = Object.fromEntries(names.map((name) => [name, fs.readFileSync(`dist/chrome/${name}`)]));
  writeZip('dist/context-bridge-chrome.zip', files);
  // The Web Store refuses a manifest with a key.
  const keyless = JSON.stringify({ ...readJson('dist/chrome/manifest.json'), key: undefined }, null, 2);
  writeZip('dist/context-bridge-web-store.zip', { ...files, 'manifest.json': Buffer.from(keyless) });
}

function writeVsix() {
  const vsce = path.join('node_modules', '@vscode', 'vsce', 'vsce');
  const flags = ['--no-dependencies', '--out', 'dist/context-bridge.vsix'];
  // The Marketplace resolves the README's links against the repository, once package.json names one.
  if (!repository) flags.push('--allow-missing-repository', '--no-rewrite-relative-links');
  execFileSync(process.execPath, [vsce, 'package', ...flags], { stdio: ['ignore', 'ignore', 'inherit'] });
}

const HOW_TO_INSTALL = `To install the two extensions:
  VS Code  code --install-extension ${path.resolve('dist/context-bridge.vsix')}
  Chrome   unzip ${path.resolve('dist/context-bridge-chrome.zip')},
           then choose Load unpacked at chrome://extensions, in Developer mode`;

for (const { outdir } of BUNDLES) fs.rmSync(outdir, { recursive: true, force: true });
if (watching) {
  for (const options of BUNDLES) {
    const context = await esbuild.context(options);
    await context.watch();
  }
} else {
  await Promise.all(BUNDLES.map((options) => esbuild.build(options)));
  if (process.argv.includes('--package')) {
    writeChromeZips();
    writeVsix();
    if (process.env.npm_lifecycle_event === 'package') console.log(HOW_TO_INSTALL);
  }
}
