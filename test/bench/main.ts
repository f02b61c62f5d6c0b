// Usage: [ROWS=search,cold] [NAMES=folder] [RULES=folder] npm run bench [project…]
// Each folder is real data beside what is generated: projects to pack and search, 100,000 names, ignore files.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from '../rig/files';
import { missing } from '../rig/programs';
import { idle, insert, load, typing } from './rows/browser';
import { cold, scale } from './rows/editor';
import { first } from './rows/first';
import { find, fullIndex } from './rows/find';
import { changes, commits, lineDiff } from './rows/follow-up';
import { startHost } from './host';
import { kilobytes, ms, table, under, type Row } from './measure';
import { menu } from './rows/menu';
import { ignoreFiles, patterns, search, text } from './rows/real-use';
import { replies } from './rows/reply';
import { stalls, submodules } from './rows/stalls';
import { strain } from './rows/strain';

const IN_HOST = {
  text,
  search,
  patterns,
  ignoreFiles,
  cold,
  scale,
  replies,
  changes,
  lineDiff,
  commits,
  find,
  fullIndex,
  submodules,
  stalls,
  strain,
  load,
  insert,
  typing,
  menu,
  idle,
};
const NAMES = ['first', ...Object.keys(IN_HOST), 'size'];
const wanted = process.env.ROWS?.split(',') ?? NAMES;
// npm runs scripts in the checkout, and keeps the caller's folder in INIT_CWD.
const resolved = (folder) => folder && path.resolve(process.env.INIT_CWD ?? '', folder);
const folders = process.argv.slice(2).map(resolved);
const real = {
  folder: folders[0],
  names: resolved(process.env.NAMES),
  rules: resolved(process.env.RULES),
};

function sizes() {
  const size = (name) => fs.statSync(path.join(ROOT, 'dist', name)).size;
  const packages = fs.readdirSync(path.join(ROOT, 'dist')).filter((name) => /\.(vsix|zip)$/.test(name));
  return packages.map((name) => under(name, size(name), 200_000, kilobytes));
}

async function measureInHost(names, rows: Row[]) {
  const host = await startHost();
  const { vscode, node } = await host.probe('versions');
  console.log(
    `VS Code ${vscode} on Node ${node}; the floor and the plain walk on Node ${process.versions.node}`,
  );
  await host.probe('stopSpying');
  for (const name of names) {
    console.error(`Measuring ${name}…`);
    try {
      for await (const row of IN_HOST[name](host, real)) rows.push(row);
    } catch (error) {
      console.error(error);
      rows.push({ work: name, ours: 'failed', met: false });
      process.exitCode = 1;
    }
  }
  for (const [kind, stall] of host.stalls) rows.push(under(`Longest stall: ${kind}`, stall, 100, ms));
  await host.editor.stop();
}

async function main() {
  const rows: Row[] = [];
  const names = Object.keys(IN_HOST).filter((name) => wanted.includes(name));
  const memory = Math.round(os.totalmem() / 2 ** 30);
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${memory} GB, ${os.type()}`);
  if (wanted.includes('first')) for await (const row of first({ folders })) rows.push(row);
  if (names.length) await measureInHost(names, rows);
  if (wanted.includes('size')) rows.push(...sizes());
  console.log(`\n${table(rows)}`);
}

if (!wanted.every((name) => NAMES.includes(name))) missing(`ROWS takes some of: ${NAMES.join(',')}`);
for (const folder of [...folders, real.names, real.rules]) {
  if (folder && !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    missing(`${folder} is not a folder. Use: [NAMES=folder] [RULES=folder] npm run bench [project…]`);
}
main().then(
  () => process.exit(),
  (error) => missing(error.stack),
);
