// What a reply's requests would send, for the menu. The user has chosen nothing yet, so no search is run: a page
// could learn what the files hold from the size of its result.
import { isRefusal, type Refusal } from '../../src-shared/errors';
import type { Answer } from '../../src-shared/protocol';
import { FIND } from '../../src-shared/query';
import type { Source, SourceOf } from '../../src-shared/source-kinds';
import { tokensForBytes } from '../../src-shared/tokens';
import { estimateSizes } from '../index/folder-contents';
import { FilesByEnding } from '../index/watched-index';
import type { Job } from '../pace';
import { sourceFor } from '../search/by-request';
import { setting } from '../settings';
import { requireFolders } from '../workspace/access';
import { itemOf } from '../workspace/item-of';
import { blockOf } from './block-of';
import { MAX_SEARCH_TOKENS } from './lines';
import { refusalFor } from './request';

/** Ten paths and a sentence. */
const MAX_FIND_TOKENS = 1000;
const REFUSAL_TOKENS = 60;

type Size = Pick<Answer, 'tokens' | 'isLimit'>;

async function sizeOf(source: Source, job: Job): Promise<Size> {
  if ('query' in source) {
    return { tokens: source.query.startsWith(FIND) ? MAX_FIND_TOKENS : MAX_SEARCH_TOKENS, isLimit: true };
  }
  const [whole] = 'uri' in source && source.kind !== 'tree' ? await estimateSizes([source.uri], job) : [];
  if (typeof whole === 'number') {
    if (source.kind !== 'snippet') return { tokens: whole };
    // This is asked at every `@`, which is too often to read a large file.
    if (whole > tokensForBytes(setting('maxFileSizeKB') * 1024)) return { tokens: whole, isLimit: true };
  }
  const { tokens } = await blockOf(source, job);
  return { tokens };
}

export async function describeRequests(requests: SourceOf<'request'>[], job: Job): Promise<Answer[]> {
  requireFolders();
  const byEnding = new FilesByEnding(job);

  async function describe(request: SourceOf<'request'>): Promise<Answer | Refusal> {
    const source = await sourceFor(request, job, byEnding);
    if (isRefusal(source)) return source;
    return { item: { ...itemOf(source), source: request }, ...(await sizeOf(source, job)) };
  }

  const answers: Answer[] = [];
  for (const request of requests) {
    const answer = await describe(request).catch((error) => refusalFor(request, error, job));
    answers.push({ item: itemOf(request), tokens: REFUSAL_TOKENS, ...answer });
  }
  return answers;
}
