// Questions whose right file is known: reported issues, and the subjects of commits.
import fs from 'node:fs';
import path from 'node:path';
import { openRepository } from '../replies/commits';

export interface Case {
  group: string;
  /** A checkout or a git directory that has `commit`. */
  repository: string;
  commit: string;
  text: string;
  file: string;
}

const COMMITS_PER_PROJECT = 120;
const SOURCE = /\.(?:[jt]sx?|py|rb|go|rs|java|c|cc|cpp|cs|php|kt|swift)$/;
const BESIDE_SOURCE = /test|spec|bench|example|(?:^|\/)docs?\/|\.(?:md|rst|txt|markdown)$|changelog/i;
/** These say nothing of the code. */
const NO_QUESTION =
  /^(?:merge|revert|release|bump|v?\d+\.\d+)|\b(?:typos?|lint\w*|rubocop|clippy|gofmt|rustfmt)\b/i;

/** `folders` maps each `repo` of the file to its history. */
export function issueCases(file: string, folders: Record<string, string>): Case[] {
  return JSON.parse(fs.readFileSync(file, 'utf8')).map(({ repo, ...issue }) => ({
    ...issue,
    group: 'issues',
    repository: folders[repo],
  }));
}

/** The latest commits that edit one source file, whatever tests and docs they touch, with a subject of four words or more. */
export function commitCases(group: string, repository: string): Case[] {
  const log = openRepository(path.resolve(repository)).git(
    'log',
    '-4000',
    '--no-merges',
    '--no-renames',
    '--name-status',
    '--format=%x00%P%n%s',
  );
  const cases = log.split('\0').flatMap((record) => {
    const [commit, subject = '', ...lines] = record.split('\n');
    const changes = lines.filter(Boolean).map((line) => line.split('\t'));
    const [only, ...others] = changes.filter(([, file]) => !BESIDE_SOURCE.test(file));
    const text = subject.replace(/\s*\(#\d+\)/g, '');
    const isCase = commit && only?.[0] === 'M' && SOURCE.test(only[1]) && others.length === 0;
    if (!isCase || text.split(' ').length < 4 || NO_QUESTION.test(text)) return [];
    return { group, repository, commit, text, file: only[1] };
  });
  // The oldest first, so that nothing that is left from one case knows the answer to the next.
  return cases.slice(0, COMMITS_PER_PROJECT).reverse();
}
