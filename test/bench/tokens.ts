// Usage: npx tsx test/bench/tokens.ts [--fit] [folder ...]
// Compares the estimates with o200k on a sample of each folder. With --fit, also prints weights fitted to it.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { extname, join } from 'node:path';
import { WEIGHTS, estimateTokens, tokenCounter, tokensForBytes } from '../../src-shared/tokens';

const SOURCE = /(?<!\.min)\.(?:[cm]?js|tsx?|py|c|h|cpp|hpp|rs|java|go|rb|php|pm|sh|md|json|css|html|ya?ml)$/;
const FILES_PER_FOLDER = 150;

interface Sample {
  path: string;
  text: string;
  tokens: number;
}

const named = process.argv.slice(2).filter((argument) => argument !== '--fit');
const folders = named.length > 0 ? named : ['node_modules'];
const reference = loadReference();
const samples = folders.flatMap(sampleFolder);

console.log('Error in % against o200k');
console.table({
  ...Object.fromEntries(
    [...new Set(samples.map(({ path }) => extname(path)))].sort().map((extension) => [
      extension,
      errors(
        samples.filter(({ path }) => extname(path) === extension),
        estimateTokens,
      ),
    ]),
  ),
  all: errors(samples, estimateTokens),
  'from size': errors(samples, (text) => tokensForBytes(Buffer.byteLength(text))),
  'length / 4': errors(samples, (text) => text.length / 4),
});

const times = Array.from({ length: 5 }, () => {
  const start = performance.now();
  for (const { text } of samples) estimateTokens(text);
  return performance.now() - start;
});
const size = samples.reduce((sum, { text }) => sum + text.length, 0);
console.log(`${((Math.min(...times) * 6e6) / size).toFixed(1)} ms for 6 MB`);

if (process.argv.includes('--fit')) {
  const ratios = samples.map(({ text, tokens }) => Buffer.byteLength(text) / tokens);
  console.log(fit(), `\nbytes per token: ${percentile(ratios, 50).toFixed(2)}`);
}

function loadReference(): (text: string) => number {
  const peers = join(homedir(), '.cache', 'context-bridge', 'peers');
  if (!existsSync(join(peers, 'node_modules', 'gpt-tokenizer'))) {
    mkdirSync(peers, { recursive: true });
    execSync('npm install --prefix . gpt-tokenizer', { cwd: peers, stdio: 'inherit' });
  }
  const { countTokens } = createRequire(join(peers, 'index.js'))('gpt-tokenizer/encoding/o200k_base');
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}

/** Files of 200 bytes to 400 kB, evenly spaced in path order. */
function sampleFolder(folder: string): Sample[] {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => statSync(path).size >= 200 && statSync(path).size <= 400_000)
    .sort();
  const stride = Math.ceil(paths.length / FILES_PER_FOLDER);
  return paths
    .filter((_, index) => index % stride === 0)
    .map((path) => {
      const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
      return { path, text, tokens: reference(text) };
    });
}

function errors(group: Sample[], estimate: (text: string) => number): Record<string, number> {
  const signed = group.map(({ text, tokens }) => (100 * (estimate(text) - tokens)) / tokens);
  const sizes = signed.map(Math.abs);
  const round = (value: number): number => Number(value.toFixed(1));
  return {
    files: group.length,
    bias: round(percentile(signed, 50)),
    p50: round(percentile(sizes, 50)),
    p90: round(percentile(sizes, 90)),
    p99: round(percentile(sizes, 99)),
    'within 15': round((100 * sizes.filter((error) => error <= 15).length) / group.length),
  };
}

function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1] ?? 0;
}

/** Non-negative least squares on relative error, one weight at a time. A feature that is hardly seen stays. */
function fit(): Record<string, number> {
  const residuals = samples.map(() => 1);
  const columns = Object.entries(WEIGHTS).map(([name, weight]) => {
    const count = tokenCounter({ [name]: 1 });
    const shares = samples.map(({ text, tokens }) => count(text) / tokens);
    shares.forEach((share, i) => (residuals[i] -= share * weight));
    return { name, weight, shares, norm: shares.reduce((sum, share) => sum + share * share, 0) };
  });
  for (let round = 0; round < 2000; round++) {
    for (const column of columns.filter(({ norm }) => norm > 0.05)) {
      const pull = column.shares.reduce((sum, share, i) => sum + share * residuals[i], 0);
      const change = Math.max(pull / column.norm, -column.weight);
      column.weight += change;
      column.shares.forEach((share, i) => (residuals[i] -= share * change));
    }
  }
  return Object.fromEntries(columns.map(({ name, weight }) => [name, Number(weight.toFixed(2))]));
}
