import { createHash, randomUUID } from 'node:crypto';
import { blockParts, formatBlock, formatSection } from '../../src-shared/block/format';
import { BridgeError } from '../../src-shared/errors';
import { withJoinedText } from '../../src-shared/joined';
import type { Job } from '../../src-shared/peer';
import { MAX_BLOCK_BYTES, type Block } from '../../src-shared/protocol';
import { isLive, SOURCE_KINDS, type BlockType, type Source } from '../../src-shared/source-kinds';
import { count, sizeOf } from '../../src-shared/text';
import { estimateTokens } from '../../src-shared/tokens';
import { isDue, rest } from '../pace';
import { setting } from '../settings';
import { parseUri, requireTrust } from '../workspace/access';
import { identityOf } from '../workspace/items';
import { activityDraft } from './activity';
import type { Draft } from './content';
import { debugDraft } from './debug';
import { diffDraft } from './diff';
import { fileDraft } from './file';
import { folderDraft } from './folder';
import { inSteps, maskPiece, STEP_CHARS } from './mask';
import { problemsDraft } from './problems';
import { snippetDraft } from './snippet';
import { terminalDraft } from './terminal';
import { treeDraft } from './tree';

const LIVE_DRAFTS = {
  problems: problemsDraft,
  diff: diffDraft,
  terminal: terminalDraft,
  debug: debugDraft,
  activity: activityDraft,
};

async function draftOf(source: Source, job: Job): Promise<[BlockType, Draft]> {
  switch (source.kind) {
    case 'file':
      return ['file_content', await fileDraft(source)];
    case 'folder':
      return ['folder_content', await folderDraft(source, job)];
    case 'codebase':
      return ['codebase_content', await folderDraft(source, job)];
    case 'tree':
      return ['FileTree', await treeDraft(source, job)];
    case 'snippet':
      return ['CodeSnippet', await snippetDraft(source)];
    default:
      return [SOURCE_KINDS[source.kind].type, await LIVE_DRAFTS[source.kind](job)];
  }
}

const tally = (path: string, kinds: string[]): Block['masked'] =>
  [...new Set(kinds)].map((kind) => ({ path, kind, count: kinds.filter((other) => other === kind).length }));

/** The one way by which a Source leaves the editor, so trust, masking, format and limits exist once. */
export async function blockOf(asked: Source, job: Job): Promise<Block> {
  requireTrust();
  job.signal.throwIfAborted();
  const tidy = 'uri' in asked ? { ...asked, uri: parseUri(asked.uri).toString() } : asked;
  const [type, { pieces, leftOut = [], source = tidy, maskedKinds = [] }] = await draftOf(tidy, job);
  const identity = identityOf(source);
  const masking = setting('maskSecrets');
  const digest = createHash('sha1');
  const sections: string[] = [];
  const tokensIn = new Map<string, number>();
  const masked = tally(identity.label, maskedKinds);
  const guessed: Block['guessed'] = [];
  // A source that reads as it goes says for itself how far it is.
  const doing = Array.isArray(pieces) ? `Formatting ${count(pieces.length, 'file')}` : undefined;
  let tokens = 0;
  let bytes = 0;
  for await (const piece of pieces) {
    const kinds: string[] = [];
    let text = '';
    for (const step of inSteps(piece)) {
      if (isDue()) await rest(job, doing);
      const done = maskPiece(step, masking);
      text += done.text;
      for (const { kind } of done.secrets) kinds.push(kind);
    }
    // A file's header is its path. Other headers may quote a command or a message.
    const header = isLive(source.kind)
      ? piece.header.map((line) => maskPiece({ header: [], text: line }, masking).text)
      : piece.header;
    const section = formatSection({ header, language: piece.language, text });
    sections.push(section);
    let estimate = 0;
    for (let at = 0; at < section.length; at += STEP_CHARS) {
      if (isDue()) await rest(job, doing);
      const step = section.slice(at, at + STEP_CHARS);
      bytes += Buffer.byteLength(step);
      digest.update(step);
      estimate += estimateTokens(step);
    }
    if (bytes + sections.length > MAX_BLOCK_BYTES) {
      const message = `${identity.label} is more than the ${sizeOf(MAX_BLOCK_BYTES)} that one block can hold. Pick a part of it.`;
      throw new BridgeError('TOO_LARGE', message);
    }
    tokens += estimate;
    const path = piece.path ?? identity.label;
    if (piece.path) tokensIn.set(path, (tokensIn.get(path) ?? 0) + estimate);
    if (piece.guessedEncoding) guessed.push({ path, encoding: piece.guessedEncoding });
    masked.push(...tally(path, kinds));
  }
  const id = randomUUID();
  const largest = [...tokensIn].sort((a, b) => b[1] - a[1]).slice(0, 5);
  const facts = {
    metadata: { ...identity, unique_block_id: id, type },
    tokens: tokens + estimateTokens(formatBlock(SOURCE_KINDS[source.kind].tag, id, [])),
    source,
    digest: digest.digest('base64'),
    files: tokensIn.size,
    largest: largest.map(([path, estimate]) => ({ path, tokens: estimate })),
    leftOut,
    masked,
    guessed,
  };
  return withJoinedText(facts, blockParts(SOURCE_KINDS[source.kind].tag, id, sections));
}
