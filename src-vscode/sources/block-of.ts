import { randomUUID } from 'node:crypto';
import { tagsOf } from '../../src-shared/block/format';
import { largestOf } from '../../src-shared/block/report';
import type { Block } from '../../src-shared/protocol';
import { SOURCE_KINDS, type Source } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { holdingsOf, keepBlock, type GivenBlock } from '../changes/given';
import type { Job } from '../pace';
import { Masker, MaskingFailure } from '../secrets/masker';
import { ChunkedText } from '../text/chunked-text';
import { parseUri, requireTrust } from '../workspace/access';
import { identityOf } from '../workspace/items';
import { Body } from './body';
import type { Gather } from './content';
import { GATHER } from './kinds';

/**
 * The one way by which a Source leaves the editor, so trust, masking, format and limits exist once.
 * `masking` is no part of a Source, so that nothing which arrives over the socket can turn it off.
 */
export async function blockOf(wanted: Source, job: Job, masking?: 'unmasked'): Promise<Block<ChunkedText>> {
  requireTrust();
  job.signal.throwIfAborted();
  const tidy = 'uri' in wanted ? { ...wanted, uri: parseUri(wanted.uri).toString() } : wanted;
  const masker = new Masker(identityOf(tidy).label, masking === 'unmasked' ? false : undefined);
  const gather = GATHER[tidy.kind] as Gather;
  const madeAt = Date.now();
  const { sections, leftOut = [], source = tidy, given = {} } = await gather(tidy, job, masker);

  const identity = identityOf(source);
  // A Source that reads as it goes says for itself how far it is.
  const doing = Array.isArray(sections) ? `Formatting ${count(sections.length, 'file')}` : undefined;
  const body = new Body(identity.label, masker, job, doing);
  const guessed: Block['guessed'] = [];
  const givenBlock: GivenBlock = { ...given, files: given.files ?? [], madeAt };
  let failure: MaskingFailure | undefined;
  for await (const section of sections) {
    const { path, doubtfulEncoding, cut } = section;
    // The header of a file is its path. Other headers may quote a command or a message.
    const isPath = 'uri' in source || section.gives || section.isMasked;
    const header = isPath ? section.header : section.header.map((line) => masker.text(line));
    try {
      const file = await body.add(section, header);
      if (file) givenBlock.files.push(file);
    } catch (error) {
      if (!(error instanceof MaskingFailure)) throw error;
      failure = error;
      leftOut.push({ path: path ?? identity.label, ...error.omission });
      continue;
    }
    if (cut) leftOut.push({ path: path ?? identity.label, kind: 'cut', reason: `without ${cut}` });
    if (doubtfulEncoding) {
      guessed.push({ path: path ?? identity.label, encoding: doubtfulEncoding, setting: 'files.encoding' });
    }
  }
  if (failure && body.chunks.length === 0) throw failure;

  const { type, tag } = SOURCE_KINDS[source.kind];
  const id = randomUUID();
  const [opening, closing] = tagsOf(tag, id);
  keepBlock(id, givenBlock);
  const givesFiles = givenBlock.files.length > 0 || givenBlock.group;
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
    holds: givesFiles ? holdingsOf(givenBlock) : undefined,
    text: new ChunkedText([opening, ...body.chunks, closing]),
  };
}
