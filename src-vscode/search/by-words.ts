// `@find:why is the total wrong`, and the files that are suggested for a draft.
import { MAX_RESULTS, type Found, type Item } from '../../src-shared/protocol';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { requireFolders } from '../workspace/access';
import { itemOf, sourceAt } from '../workspace/item-of';
import { bestOf } from './by-path';
import { readQuestion } from './find/question';
import { rankFiles } from './find/rank-files';
import { wordsOf } from './folder-words';

/** A suggestion is among this many of the best files. */
const SUGGESTED_FROM = 6;
/** Its score is at most this far behind the first's. */
const SUGGESTED_MARGIN = 4;

const ASK_FOR_WORDS = 'Type a question, or paste a bug report or a stack trace.';
const ONLY_COMMON_WORDS = 'Those words are too common to search by. Add a name, a message or a feature.';

async function ranked(text: string, most: number, job: Job): Promise<Found & { strongIds: Set<string> }> {
  const strongIds = new Set<string>();
  const question = readQuestion(new Masker().text(text));
  if (question.terms.length === 0)
    return { items: [], note: text.trim() ? ONLY_COMMON_WORDS : ASK_FOR_WORDS, strongIds };
  const items: Item[] = [];
  const notes = new Set<string | undefined>();
  for (const folder of requireFolders()) {
    const words = wordsOf(folder);
    const walk = await words.update(job);
    notes.add(walk.note).add(words.note);
    const indexed = { index: words.index, inUse: await words.recentWork.filesInUse() };
    for (const { path, score, reason, isStrong } of await job.run(rankFiles(question, indexed, most))) {
      const item = itemOf(sourceAt(folder, path), { score, detail: reason });
      items.push(item);
      if (isStrong) strongIds.add(item.content_source_id);
    }
  }
  if (items.length === 0) notes.add('No file has those words.');
  return { items: bestOf(items), note: [...notes].filter(Boolean).join(' ') || undefined, strongIds };
}

export async function searchByWords(text: string, job: Job): Promise<Found> {
  const { items, note } = await ranked(text, MAX_RESULTS, job);
  return { items, note };
}

/** None unless the evidence is strong, since the user has not asked. */
export async function suggestFiles(text: string, job: Job): Promise<Found> {
  const { items, strongIds } = await ranked(text, SUGGESTED_FROM, job);
  const least = (items[0]?.score ?? 0) - SUGGESTED_MARGIN;
  return {
    items: items.filter(({ content_source_id, score }) => strongIds.has(content_source_id) && score >= least),
  };
}
