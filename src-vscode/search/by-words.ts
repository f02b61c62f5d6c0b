// `@find:why is the total wrong`, and the files that are suggested for a draft.
import type { Found, Item } from '../../src-shared/protocol';
import { MAX_FOUND_FILES } from '../../src-shared/query';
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
/** A text with this many different words, apart from common ones, is a report. It gets suggestions whatever they show. */
const REPORT_TERMS = 25;

const ASK_FOR_WORDS = 'Type a question, or paste a bug report or a stack trace.';
const ONLY_COMMON_WORDS = 'Those words are too common to search by. Add a name, a message or a feature.';

interface Ranking extends Found {
  /** There is enough for its files to be offered unasked. */
  isStrong?: boolean;
}

async function ranked(text: string, most: number, job: Job): Promise<Ranking> {
  const question = readQuestion(new Masker().text(text));
  if (question.terms.length === 0)
    return { items: [], note: text.trim() ? ONLY_COMMON_WORDS : ASK_FOR_WORDS };
  let isStrong = question.terms.length >= REPORT_TERMS;
  const stems = question.terms.map(({ stem }) => stem);
  const items: Item[] = [];
  const notes = new Set<string | undefined>();
  for (const folder of requireFolders()) {
    const words = wordsOf(folder);
    const [index, inUse] = await Promise.all([words.update(job, stems), words.filesInUse()]);
    for (const note of words.notes) notes.add(note);
    for (const file of await job.run(rankFiles(question, { index, inUse }, most))) {
      items.push(itemOf(sourceAt(folder, file.path), { score: file.score, detail: file.reason }));
      // The strong one may be the test that a report names, while the fault lies in the first.
      isStrong ||= file.isStrong;
    }
  }
  if (items.length === 0) notes.add('No file has those words.');
  return {
    items: bestOf(items).slice(0, most),
    note: [...notes].filter(Boolean).join(' ') || undefined,
    isStrong,
  };
}

export async function searchByWords(text: string, job: Job): Promise<Found> {
  const { items, note } = await ranked(text, MAX_FOUND_FILES, job);
  return { items, note };
}

/** The best files of the same ranking, in its order. None unless the evidence is strong, since the user has not asked. */
export async function suggestFiles(text: string, job: Job): Promise<Found> {
  const { items, isStrong } = await ranked(text, SUGGESTED_FROM, job);
  const least = (items[0]?.score ?? 0) - SUGGESTED_MARGIN;
  return { items: isStrong ? items.filter(({ score }) => score >= least) : [] };
}
