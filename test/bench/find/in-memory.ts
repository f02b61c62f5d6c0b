// Ranks without an editor, so that each signal can be taken away in turn.
import { MAX_QUESTION_CHARS } from '../../../src-shared/query';
import { firstExcluded, outermostScope } from '../../../src-vscode/index/ignore-scope';
import { finished } from '../../../src-vscode/pace';
import { readQuestion } from '../../../src-vscode/search/find/question';
import { rankFiles } from '../../../src-vscode/search/find/rank-files';
import { weightsFor } from '../../../src-vscode/search/find/signals';
import { entryOf, WordIndex } from '../../../src-vscode/search/find/word-index';
import { openRepository } from '../replies/commits';
import type { Case } from './cases';

const NO_ROLES = { source: 0, example: 0, other: 0, generated: 0, docs: 0, test: 0 };

export const WITHOUT = {
  nothing: {},
  'the words of the text': { text: 0, bodyText: 0 },
  'defined names': { defines: 0, bodyNames: 0 },
  'words of the path': { name: 0, folder: 0, scope: 0 },
  'quoted paths and frames': { quoted: 0, frame: 0 },
  'size and index files': { size: 0, isIndex: 0 },
  'source first': { roles: NO_ROLES },
};

/** One repository's files at the commit of each case in turn. */
export function projectsOf(repository: string) {
  const { filesAt } = openRepository(repository);
  const scope = outermostScope([]);
  const index = new WordIndex();
  let texts: Record<string, string> = {};
  return (commit: string) => {
    const now = filesAt(commit);
    for (const path of Object.keys(texts)) if (!now[path]) index.delete(path);
    for (const [path, text] of Object.entries(now)) {
      if (text && text !== texts[path] && !firstExcluded(scope, path, true)) index.set(entryOf(path, text));
    }
    texts = now;
    return { index, inUse: new Map() };
  };
}

/** The first five files, for each entry of `WITHOUT`. */
export function rankingsOf({ text }: Case, project) {
  const question = readQuestion(text.slice(0, MAX_QUESTION_CHARS));
  return Object.values(WITHOUT).map((zeros) =>
    finished(rankFiles(question, project, 5, { ...weightsFor(question), ...zeros })),
  );
}
