// Usage: npx tsx test/bench/masking.ts [folder]
// Prints every hit in the folder's text files, the rate and the speed. With no folder, it goes on to the scores on
// the labelled sets and to how time grows on hostile input.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findSecrets } from '../../src-vscode/secrets/find-secrets';
import { fileKindOf } from '../../src-vscode/secrets/syntax';
import { score } from '../unit/vscode/secrets/labelled';

const ORIGINS = [{}, { path: 'a.yml' }, { credentialFile: '.env' }];

const folder = process.argv[2] ?? 'node_modules';
const kinds = new Map<string, number>();
const sample: string[] = [];
const all = { files: 0, altered: 0 };
/** Programs, without their tests, examples and translations. */
const source = { files: 0, altered: 0 };
let bytes = 0;

for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
  if (!entry.isFile()) continue;
  const path = join(entry.parentPath, entry.name);
  const content = readFileSync(path);
  if (content.subarray(0, 8000).includes(0)) continue;
  const text = content.toString().replaceAll('\r\n', '\n');
  bytes += content.length;
  if (sample.length < 3000 && text.length > 500 && text.length < 5500) sample.push(text);

  const secrets = findSecrets(text, { path: relative(folder, path) });
  const { syntax, holdsSampleWords } = fileKindOf(relative(folder, path));
  for (const group of syntax === 'source' && !holdsSampleWords ? [all, source] : [all]) {
    group.files++;
    if (secrets.length > 0) group.altered++;
  }
  for (const { start, end, kind } of secrets) {
    kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
    const before = text.slice(Math.max(0, start - 50), start).replace(/.*\n/s, '');
    const value = text.slice(start, Math.min(end, start + 70));
    const after = text.slice(end, end + 20).replace(/\n.*/s, '');
    const line = text.slice(0, start).split('\n').length;
    console.log(`${relative(folder, path)}:${line} (${kind}) ${before.trimStart()}«${value}»${after}`);
  }
}

console.log(`\n${megabytes(bytes)} MB; hits:`, Object.fromEntries(kinds));
for (const [name, { files, altered }] of Object.entries({ all, source })) {
  console.log(`${name}: ${altered} of ${files} files altered (${((100 * altered) / files).toFixed(2)}%)`);
}
const sampleTime = fastest(7, () => sample.forEach((text) => findSecrets(text)));
console.log(`${sample.length} files, ${megabytes(sample.join('').length)} MB: ${sampleTime.toFixed(1)} ms`);

if (process.argv[2] === undefined) {
  for (const half of ['tuning', 'held-out']) {
    const set = readFileSync(join(__dirname, `../unit/vscode/secrets/${half}.txt`), 'utf8');
    const { secrets, missed, harmless, altered } = score(set);
    console.log(
      `${half}: ${secrets - missed.length} of ${secrets} masked, ${altered.length} of ${harmless} harmless samples altered`,
    );
  }
  const begin = '-----BEGIN PRIVATE' + ' KEY-----';
  const hostile: [prefix: string, repeated: string][] = [
    ...[
      'a',
      ' ',
      '\n',
      '"',
      '\\',
      '#',
      ':',
      'a=',
      'a="\n',
      '# a: ',
      '://',
      '://a:',
      'eyJ',
      '-eyJ',
      ' sk-',
      'token=',
      'password: ',
      'password: |\n ',
      'password: a b ',
      '<password>',
      '- name: password\n',
      'name="password" ',
      'kind: Secret\ndata:\n',
      'password ',
      'TOKEN="',
      ' --token ',
      'curl ',
      'curl -u ',
      'mysql ',
      'Authorization: ',
      begin,
      `${begin}\n${'aB3'.repeat(20)}\n`,
    ].map((repeated): [string, string] => ['', repeated]),
    ['@@ -1\n', `+${'aB3'.repeat(22)}\n`],
    ['', ' set token '],
    ['kind: Secret\ndata:\n', '  a: b\n'],
    ['password: ', 'a '],
    ...[begin, 'ghp_', 'glpat-', 'eyJ', 'TOKEN=', 'A="', '{"', '# ', 'Authorization: Bearer '].map(
      (prefix): [string, string] => [prefix, 'aB3'],
    ),
  ];
  console.log(
    '\nms for 0.1 MB and 1 MB, as unknown text, as YAML and as a credential file; linear is a ratio near 10',
  );
  for (const [prefix, repeated] of hostile) {
    const cells = ORIGINS.map((origin) => {
      const [small = 0, large = 0] = [1e5, 1e6].map((size) => {
        const text = prefix + repeated.repeat(size / repeated.length);
        return fastest(2, () => findSecrets(text, origin));
      });
      return `${small.toFixed(1)} ${large.toFixed(1)} ×${(large / small).toFixed(0)}`.padEnd(22);
    });
    console.log(cells.join(''), JSON.stringify(prefix + repeated).slice(0, 50));
  }

  const line = 'aB3'.repeat(11e6);
  for (const [prefix] of hostile.filter(([prefix]) => prefix !== '')) {
    ORIGINS.forEach((origin) => findSecrets(prefix + line, origin));
  }
  console.log('A single line of 33 MB overflows no stack');
}

function fastest(runs: number, work: () => void): number {
  let best = Infinity;
  while (runs-- > 0) {
    const start = performance.now();
    work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

function megabytes(count: number): string {
  return (count / 1e6).toFixed(1);
}
