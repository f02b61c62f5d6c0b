// Turns a Source into a Block, and says for the menu what the live Sources hold.
import { randomUUID } from 'node:crypto';
import { tagsOf } from '../../src-shared/block/format';
import { largestOf } from '../../src-shared/block/report';
import type { Block, LiveStates } from '../../src-shared/protocol';
import {
  LIVE_KINDS,
  SOURCE_KINDS,
  sourceId,
  type Source,
  type SourceKind,
} from '../../src-shared/source-kinds';
import { checksumOf, count } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import { estimateTokens } from '../../src-shared/tokens';
import { storedBlockOf } from '../changes/for-browser';
import { noteErrorsOf } from '../changes/news';
import { keepBlock, type SentBlock } from '../changes/sent-blocks';
import { estimateSizes } from '../index/folder-contents';
import { checkIndexesSoon } from '../index/watched-index';
import type { Job } from '../pace';
import { Masker, MaskingFailure } from '../secrets/masker';
import { ChunkedText } from '../text/chunked-text';
import { parseUri, requireTrust } from '../workspace/access';
import { identityOf } from '../workspace/item-of';
import * as activity from './activity';
import { Body } from './body';
import * as changes from './changes';
import * as commit from './commit';
import type { Content, Gather, Glance } from './content';
import * as debug from './debug';
import * as diff from './diff';
import * as edits from './edits';
import * as file from './file';
import * as folder from './folder';
import * as lines from './lines';
import * as matching from './matching';
import * as output from './output';
import * as problems from './problems';
import * as refusals from './refusals';
import * as request from './request';
import * as set from './set';
import * as snippet from './snippet';
import * as terminal from './terminal';
import * as tree from './tree';

/** The file of each kind. That of a live kind has a `glance` too. */
const KINDS = {
  activity,
  changes,
  codebase: folder,
  commit,
  debug,
  diff,
  edits,
  file,
  folder,
  lines,
  matching,
  output,
  problems,
  refusals,
  request,
  set,
  since: changes,
  snippet,
  terminal,
  tree,
} satisfies { [Kind in SourceKind]: { gather: Gather<Kind>; glance?: Glance } };

/** A larger block goes as an attachment or in parts, and is not edited in a draft. */
const MAX_DRAFT_TOKENS = 300_000;

/**
 * The one way by which a Source leaves the editor, so trust, masking, format and limits exist once.
 * `masking` is no part of a Source, so that nothing which arrives over the socket can turn it off.
 */
export async function blockOf(wanted: Source, job: Job, masking?: 'unmasked'): Promise<Block<ChunkedText>> {
  requireTrust();
  job.signal.throwIfAborted();
  const tidy = 'uri' in wanted ? { ...wanted, uri: parseUri(wanted.uri).toString() } : wanted;
  const masker = new Masker(identityOf(tidy).label, masking === 'unmasked' ? false : undefined);
  const gather = async (one: Source): Promise<Content> =>
    (KINDS[one.kind].gather as Gather)(one, job, masker, gather);
  const madeAt = Date.now();
  const { sections, leftOut = [], source = tidy, sent = {} } = await gather(tidy);

  const identity = identityOf(source);
  // A Source that reads as it goes says for itself how far it is.
  const doing = Array.isArray(sections) ? `Formatting ${count(sections.length, 'file')}` : undefined;
  const body = new Body(identity.label, masker, job);
  const guessed: Block['guessed'] = [];
  const sentBlock: SentBlock = { ...sent, files: sent.files ?? [], madeAt };
  let failure: MaskingFailure | undefined;
  for await (const section of sections) {
    await job.pause(doing);
    const { path = identity.label, doubtfulEncoding, cut } = section;
    // The header of a file is its path. Other headers may quote a command or a message.
    const isPath = 'uri' in source || section.gives || section.isMasked;
    const header = isPath ? section.header : section.header.map((line) => masker.text(line));
    try {
      const file = await body.add(section, header);
      if (file) sentBlock.files.push(file);
    } catch (error) {
      if (!(error instanceof MaskingFailure)) throw error;
      failure = error;
      leftOut.push({ path, ...error.omission });
      continue;
    }
    if (cut) leftOut.push({ path, kind: 'cut', reason: `without ${cut}` });
    if (doubtfulEncoding) guessed.push({ path, encoding: doubtfulEncoding, setting: 'files.encoding' });
  }
  if (failure && body.chunks.length === 0) throw failure;

  const { type, tag } = SOURCE_KINDS[source.kind];
  const id = randomUUID();
  const [opening, closing] = tagsOf(tag, id);
  const text = new ChunkedText([opening, ...body.chunks, closing]);
  if (body.tokens <= MAX_DRAFT_TOKENS) sentBlock.checksum = checksumOf(text.toString());
  if (!sentBlock.isChanges) await noteErrorsOf(sentBlock.files, job);
  keepBlock(id, sentBlock);
  const isToBeStored = sentBlock.files.length > 0 || sent.group || sent.errors || sent.runs;
  const files = Array.from(body.tokensByFile, ([path, tokens]) => ({ path, tokens }));
  return {
    metadata: { ...identity, unique_block_id: id, type },
    tokens: body.tokens + estimateTokens(opening + closing),
    source,
    digest: body.digest(),
    files: files.length,
    largest: largestOf(files),
    leftOut,
    masked: masker.tally,
    guessed,
    holds: isToBeStored ? storedBlockOf(sentBlock) : undefined,
    text,
  };
}

/** A live Source is measured by making its block, so the menu asks that only for one that a reply names. */
export async function estimateAll(ids: string[], job: Job): Promise<(number | null)[]> {
  requireTrust();
  const tokens: (number | null)[] = [];
  for (const id of ids) {
    const kind = LIVE_KINDS.find((one) => sourceId({ kind: one }) === id);
    const block = kind && (await blockOf({ kind }, job).catch(() => undefined));
    tokens.push(...(kind ? [block?.tokens ?? 0] : await estimateSizes([id], job)));
  }
  return tokens;
}

/** The menu is waiting. One row without its summary is better than all of them late. */
const GLANCE_MS = 400;

/** What each live Source holds now. One that fails or is late is left out, and its work is stopped. */
export async function liveStates(job: Job): Promise<LiveStates> {
  requireTrust();
  checkIndexesSoon();
  const answered = new AbortController();
  const untilAnswered = job.until(answered.signal);
  const inTime: LiveStates = {};
  const glances = LIVE_KINDS.map(async (kind) => {
    inTime[kind] = await KINDS[kind].glance(untilAnswered, new Masker());
  });
  await within(GLANCE_MS, Promise.allSettled(glances));
  answered.abort();
  return Object.fromEntries(LIVE_KINDS.filter((kind) => inTime[kind]).map((kind) => [kind, inTime[kind]]));
}
