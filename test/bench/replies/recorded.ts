import { readFileSync } from 'node:fs';
import { openRepository, withLf } from './repository';
import type { Case } from './score';

/** A reply is `lines` lines of the chat history, from `line`, and `commit` is what it did to `files`. */
interface Recorded {
  line: number;
  lines: number;
  commit: string;
  files: string[];
}

/** Real replies with known results. `history` is the chat history in the repository, as `revision:path`. */
export function* recordedCases(caseFile: string, folder: string, history: string): Generator<Case> {
  const { git, filesAt } = openRepository(folder);
  const chat = withLf(git('show', history)).split('\n');
  const records: Recorded[] = JSON.parse(readFileSync(caseFile, 'utf8'));
  for (const { line, lines, commit, files } of records) {
    const shared = {
      name: `${commit}-line-${line}`,
      reply: chat.slice(line - 1, line - 1 + lines).join('\n'),
      files: filesAt(`${commit}^`),
      expected: filesAt(commit, files),
    };
    yield { ...shared, row: 'real replies, masking on' };
    yield { ...shared, row: 'real replies, masking off', masking: false };
  }
}
