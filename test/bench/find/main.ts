// Usage: npm run bench:find -- [--signals] [--issues file.json owner/name=folder …] [folder …]
// Each folder is a checkout or a git directory. Those that stand alone give their commits' subjects as questions.
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { MAX_QUESTION_CHARS } from '../../../src-shared/query';
import { git, project } from '../../rig/files';
import { missing } from '../../rig/programs';
import { startHost } from '../host';
import { commitCases, issueCases, type Case } from './cases';
import { projectsOf, rankingsOf, WITHOUT } from './in-memory';

/** For the watcher to report a checkout, as it has by the time that a user types. */
const SETTLE_MS = 150;

function casesFrom(args: string[]): Case[] {
  const full = (folder) => path.resolve(process.env.INIT_CWD ?? '', folder);
  const at = args.indexOf('--issues');
  const others = args.filter((arg, index) => !arg.startsWith('--') && (at < 0 || index !== at + 1));
  const named = others.filter((arg) => arg.includes('=')).map((arg) => arg.split('='));
  const folders = Object.fromEntries(named.map(([name, folder]) => [name, full(folder)]));
  const issues = at < 0 ? [] : issueCases(full(args[at + 1]), folders).filter(({ repository }) => repository);
  const commits = others
    .filter((arg) => !arg.includes('='))
    .flatMap((folder) => commitCases(folder, full(folder)));
  return [...issues, ...commits];
}

/** `ranks` holds the place of the right file in each case, from 0, or -1. */
function figures(ranks: number[]): string {
  const share = (most) =>
    Math.round((100 * ranks.filter((rank) => rank >= 0 && rank < most).length) / ranks.length);
  return `${share(1)}% / ${share(5)}%`;
}

function printGroups(cases: Case[], ranks: Map<Case, number>) {
  for (const group of new Set(cases.map((one) => one.group))) {
    const own = cases.filter((one) => one.group === group).map((one) => ranks.get(one));
    console.log(`${group}, ${own.length} cases: ${figures(own)}`);
  }
}

async function throughTheSocket(cases: Case[]) {
  const { client, show, editor } = await startHost();
  const ranks = new Map<Case, number>();
  for (const repository of new Set(cases.map((one) => one.repository))) {
    const root = project({});
    git(root, 'clone', '--shared', '--no-checkout', repository, '.');
    for (const one of cases.filter((other) => other.repository === repository)) {
      git(root, 'checkout', '--force', '--detach', one.commit);
      await show(root);
      await setTimeout(SETTLE_MS);
      const items = await client.search(`find:${one.text.slice(0, MAX_QUESTION_CHARS)}`);
      const rank = items.findIndex((item) => item.path === one.file);
      ranks.set(one, rank);
      if (rank < 0 || rank >= 5)
        console.error(`${rank + 1 || '-'} ${one.file} < ${items[0]?.path}: ${one.text.split('\n')[0]}`);
    }
  }
  await editor.stop();
  printGroups(cases, ranks);
}

async function withoutEachSignal(cases: Case[]) {
  const names = Object.keys(WITHOUT);
  const ranks = names.map(() => new Map<Case, number>());
  for (const repository of new Set(cases.map((one) => one.repository))) {
    const projectAt = projectsOf(repository);
    for (const one of cases.filter((other) => other.repository === repository)) {
      rankingsOf(one, projectAt(one.commit)).forEach((files, at) =>
        ranks[at].set(
          one,
          files.findIndex((file) => file.path === one.file),
        ),
      );
    }
  }
  printGroups(cases, ranks[names.indexOf('nothing')]);
  const isIssue = ({ group }: Case) => group === 'issues';
  const kinds = [cases.filter(isIssue), cases.filter((one) => !isIssue(one))].filter(({ length }) => length);
  console.log(
    `| Without | ${kinds.map((kind) => `${kind.length} ${isIssue(kind[0]) ? 'issues' : 'commits'}`).join(' | ')} |`,
  );
  names.forEach((name, at) =>
    console.log(
      `| ${name} | ${kinds.map((kind) => figures(kind.map((one) => ranks[at].get(one)))).join(' | ')} |`,
    ),
  );
}

const args = process.argv.slice(2);
const cases = casesFrom(args);
if (cases.length === 0)
  missing('Give a checkout, or --issues with a file of cases and owner/name=folder for its projects.');
console.log('The right file first / in the first five');
(args.includes('--signals') ? withoutEachSignal(cases) : throughTheSocket(cases)).then(
  () => process.exit(),
  (error) => missing(error.stack),
);
