import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { contributes, dependencies, description } from '../../package.json';
import chromeManifest from '../../src-chrome/manifest.json';
import { SITES } from '../../src-chrome/sites';
import { LIVE_KINDS, SOURCE_KINDS } from '../../src-shared/source-kinds';
import { OUR_ORIGIN } from '../../src-vscode/bridge/guard';
import { ROOT } from '../rig/files';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');

/** The items of the first list after a heading, each on one line. */
function listUnder(file, heading) {
  const [list] = /^- .*\n(?:[- ] .*\n)*/m.exec(read(file).split(`# ${heading}\n`)[1]);
  return list.replaceAll('\n  ', ' ').match(/(?<=^- ).*/gm);
}

const codeIn = (text) => [...text.matchAll(/`(.*?)`/g)].map(([, code]) => code);

test('the documented commands are the manifest’s', () => {
  const documented = listUnder('docs/using.md', 'Commands').flatMap((item) =>
    codeIn(item).map((id) => `ctxbridge.${id} ${item.split(':')[0]}`),
  );
  assert.deepEqual(
    documented.sort(),
    contributes.commands.map(({ command, title }) => `${command} ${title}`).sort(),
  );
});

test('every file that the architecture names exists', () => {
  const files = ['src-shared', 'src-vscode', 'src-chrome', 'test'].flatMap((folder) =>
    fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((name) => path.join(ROOT, folder, name)),
  );
  const named = read('docs/architecture.md').match(/(?<=`(\.\.\/)?)[\w/-]+\.ts(?=`)/g);
  assert.deepEqual(
    named.filter((name) => !files.some((file) => file.endsWith(path.normalize(`/${name}`)))),
    [],
  );
});

test('each live source has a copy command', () => {
  const commands = contributes.commands.map(({ command }) => command.toLowerCase());
  assert.deepEqual(
    LIVE_KINDS.filter((kind) => !commands.includes(`ctxbridge.copy${kind}`)),
    [],
  );
});

test('the documented settings, defaults and scopes are the manifest’s', () => {
  const documented = listUnder('docs/using.md', 'Settings').map((item) => {
    const [name, value] = codeIn(item);
    return [name, JSON.parse(value), item.includes('†')];
  });
  const declared = Object.entries(contributes.configuration.properties).map(([name, schema]) => [
    name,
    schema.default,
    schema.scope === 'application',
  ]);
  assert.deepEqual(documented, declared);
});

test('the documented sites are the table’s', () => {
  const listed = SITES.map(({ name, hosts, path: chatPath = '', maxChars }) => {
    const limit = maxChars ? ` (${maxChars.toLocaleString('en-US')})` : '';
    return `${name}: ${hosts.join(', ')}${chatPath}${limit}`;
  });
  const documented = listUnder('docs/sites.md', 'Sites').map((item) => item.replaceAll('`', ''));
  assert.deepEqual(documented, listed);
});

test('each Chrome permission has its reason', () => {
  const documented = listUnder('docs/publishing.md', 'Chrome permissions').flatMap(codeIn);
  assert.deepEqual(documented, chromeManifest.permissions);
});

test('the origin that VS Code admits is the one that Chrome derives from our key', () => {
  const hash = createHash('sha256').update(Buffer.from(chromeManifest.key, 'base64')).digest('hex');
  const id = [...hash.slice(0, 32)].map((digit) => 'abcdefghijklmnop'[parseInt(digit, 16)]).join('');
  assert.equal(OUR_ORIGIN, `chrome-extension://${id}`);
  assert.ok(read('docs/protocol.md').includes(OUR_ORIGIN));
});

test('the description fits the Chrome Web Store', () => {
  assert.ok(description.length <= 132, `${description.length} characters`);
});

test('the walkthrough has its pages, and names only commands that exist', () => {
  const { steps } = contributes.walkthroughs[0];
  const pages = fs.readdirSync(path.join(ROOT, 'src-vscode/media')).map((name) => `src-vscode/media/${name}`);
  assert.deepEqual(steps.map(({ media }) => media.markdown).sort(), pages.sort());
  const commands = contributes.commands.map(({ command }) => command);
  for (const named of JSON.stringify(steps).match(/ctxbridge\.\w+/g))
    assert.ok(commands.includes(named), named);
});

test('the protocol’s page names every method, error code and kind of Source', () => {
  const methods = read('src-shared/protocol.ts').match(/(?<=^ {2})\w+(?=: \(params)/gm);
  const codes = read('src-shared/errors.ts').match(/(?<=\| ')[A-Z_]+/g);
  const names = [
    ...[...methods, ...codes].map((name) => `\`${name}\``),
    ...Object.keys(SOURCE_KINDS).map((kind) => `'${kind}'`),
  ];
  assert.deepEqual(
    names.filter((name) => !read('docs/protocol.md').includes(name)),
    [],
  );
});

test('only ws and ignore ship', () => {
  assert.deepEqual(Object.keys(dependencies), ['ignore', 'ws']);
});

test('every link in the docs leads to a file and a heading', () => {
  const pages = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    const prose = read(page).replace(/^(`{3,})[^]*?^\1$|`.*?`/gm, '');
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)) {
      const target = read(file ? path.join(path.dirname(page), file) : page);
      const headings = (target.match(/(?<=^#+ ).*/gm) ?? []).map((text) =>
        text
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      assert.ok(!anchor || headings.includes(anchor), `${page}: ${link}`);
    }
  }
});

test('the manual has at most 12,000 words', () => {
  const pages = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const texts = [read('README.md'), ...pages.map((name) => read(`docs/${name}`))];
  const words = texts.join(' ').match(/\S+/g).length;
  assert.ok(words <= 12_000, `${words} words`);
});
