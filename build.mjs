import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import zlib from 'node:zlib';

process.chdir(import.meta.dirname);
const require = createRequire(import.meta.url);
const watching = process.argv.includes('--watch');
const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const { version, description, dependencies, devDependencies } = readJson('package.json');

// Every command starts here, so that each works on a fresh clone.
if (
  !Object.keys({ ...dependencies, ...devDependencies }).every((name) => fs.existsSync(`node_modules/${name}`))
) {
  execSync('npm ci --include=dev --no-audit', { stdio: 'inherit' });
}
const esbuild = require('esbuild');

const BUNDLES = [
  {
    entryPoints: { extension: 'src-vscode/extension.ts' },
    outdir: 'dist/vscode',
    platform: 'node',
    target: 'node20',
    external: ['vscode', 'bufferutil', 'utf-8-validate'],
    plugins: [{ name: 'one-vscode', setup: shareVscode }],
  },
  {
    entryPoints: {
      worker: 'src-chrome/worker/main.ts',
      content: 'src-chrome/page/main.ts',
      popup: 'src-chrome/popup/popup.ts',
      practice: 'src-chrome/popup/practice.ts',
    },
    outdir: 'dist/chrome',
    target: 'chrome123',
    plugins: [{ name: 'assets', setup: bundleAssets }],
  },
].map((options) => ({
  ...options,
  bundle: true,
  minify: !watching,
  sourcemap: watching,
  logLevel: watching ? 'info' : 'warning',
}));

/** esbuild copies the whole API for each file that imports it, which took a third of activation. */
function shareVscode(build) {
  build.onResolve({ filter: /^vscode$/, namespace: 'file' }, () => ({ path: 'api', namespace: 'shared' }));
  build.onLoad({ filter: /^api$/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode';" }));
}

/** A style sheet is imported as text, for the shadow root. */
function bundleAssets(build) {
  build.onLoad({ filter: /\.css$/ }, ({ path: file }) => ({
    contents: esbuild.transformSync(fs.readFileSync(file, 'utf8'), { loader: 'css', minify: true }).code,
    loader: 'text',
  }));
  build.onEnd(writeAssets);
}

function writeAssets() {
  const { code } = esbuild.transformSync(fs.readFileSync('src-chrome/sites.ts', 'utf8'), {
    loader: 'ts',
    format: 'cjs',
  });
  const sites = {};
  new Function('module', code)(sites);
  const { MATCHES, SITES } = sites.exports;
  const manifest = {
    ...readJson('src-chrome/manifest.json'),
    version,
    description,
    host_permissions: SITES.flatMap(({ hosts }) => hosts.map((host) => `https://${host}/*`)),
    // First in line for key events, so that the picker's Enter never reaches the site's.
    content_scripts: [{ matches: MATCHES, js: ['content.js'], run_at: 'document_start' }],
  };
  fs.mkdirSync('dist/chrome', { recursive: true });
  fs.writeFileSync('dist/chrome/manifest.json', JSON.stringify(manifest, null, 2));
  fs.copyFileSync('LICENSE', 'dist/chrome/LICENSE');
  for (const folder of ['src-chrome/popup', 'src-chrome/icons']) {
    for (const name of fs.readdirSync(folder).filter((name) => /\.(html|css|png)$/.test(name))) {
      fs.copyFileSync(`${folder}/${name}`, `dist/chrome/${name}`);
    }
  }
  fs.mkdirSync('dist/vscode', { recursive: true });
  fs.copyFileSync('src-chrome/icons/icon-128.png', 'dist/vscode/icon.png');
  const notices = Object.keys(dependencies).map((name) => {
    const file = fs.readdirSync(`node_modules/${name}`).find((entry) => entry.startsWith('LICENSE'));
    return `${name}\n\n${fs.readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  });
  fs.writeFileSync('dist/vscode/THIRD-PARTY-LICENSES.txt', notices.join('\n\n'));
}

/** A flat zip archive, as laid out in PKWARE's APPNOTE. Node has the compression and no container. */
function writeZip(target, files) {
  const fields = (...pairs) =>
    Buffer.concat(pairs.map(([bytes, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, bytes)));
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [fileName, content] of Object.entries(files)) {
    const name = Buffer.from(fileName);
    const packed = zlib.deflateRawSync(content, { level: 9 });
    const [needsVersion, flags, deflate, time, firstDayOf1980] = [20, 0, 8, 0, 33].map((value) => [2, value]);
    const sizes = [
      [4, zlib.crc32(content)],
      [4, packed.length],
      [4, content.length],
      [2, name.length],
      [2, 0],
    ];
    const header = fields(needsVersion, flags, deflate, time, firstDayOf1980, ...sizes);
    const body = Buffer.concat([fields([4, 0x04034b50]), header, name, packed]);
    directory.push(
      fields([4, 0x02014b50], needsVersion),
      header,
      Buffer.alloc(10),
      fields([4, offset]),
      name,
    );
    bodies.push(body);
    offset += body.length;
  }
  const index = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, index.length],
    [4, offset],
    [2, 0],
  );
  fs.writeFileSync(target, Buffer.concat([...bodies, index, end]));
}

function writePackages() {
  const files = Object.fromEntries(
    fs.readdirSync('dist/chrome').map((name) => [name, fs.readFileSync(`dist/chrome/${name}`)]),
  );
  writeZip('dist/context-bridge-chrome.zip', files);
  const keyless = JSON.stringify({ ...readJson('dist/chrome/manifest.json'), key: undefined }, null, 2);
  writeZip('dist/context-bridge-web-store.zip', { ...files, 'manifest.json': Buffer.from(keyless) });
  // The Marketplace resolves the README's links against the repository, once package.json names one.
  const links = readJson('package.json').repository
    ? []
    : ['--allow-missing-repository', '--no-rewrite-relative-links'];
  const vsce = path.join('node_modules', '@vscode', 'vsce', 'vsce');
  execFileSync(
    process.execPath,
    [vsce, 'package', '--no-dependencies', ...links, '--out', 'dist/context-bridge.vsix'],
    {
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  );
}

for (const { outdir } of BUNDLES) fs.rmSync(outdir, { recursive: true, force: true });
if (watching) {
  for (const options of BUNDLES) await (await esbuild.context(options)).watch();
} else {
  await Promise.all(BUNDLES.map((options) => esbuild.build(options)));
  if (process.argv.includes('--package')) writePackages();
}
