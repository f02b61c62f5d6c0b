// The preamble is what goes in by itself with a conversation's first code: the reply format, and the project's own
// instructions where the user has chosen Always.
import type { Block, Identity } from '../../../src-shared/protocol';
import { SOURCE_KINDS } from '../../../src-shared/source-kinds';
import { roughTokens } from '../../../src-shared/text';
import { within } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import { identityKey, type BlockRecord } from '../../port-methods';
import { addsReplyFormat, approvedDigest, approveInstructions, setAddsReplyFormat } from '../../preferences';
import { tagsSentHere, reportDeclined } from '../conversation/sent-files';
import { askWindow } from '../tab/ask-windows';
import { openDetails } from '../ui/details-panel';
import { showError, toast } from '../ui/toasts';
import { messageIn } from './blocks';
import { repeatsAllOf } from './choose-delivery';
import { deliver } from './deliver';

const FORMAT = { kind: 'edits' } as const;
/** The user's own pick waits no longer than this for the preamble. The format then comes with the next one. */
const WAIT_MS = 1500;

/** The ids of blocks that came with a preamble. While one is in the message, what the user has deleted stays out. */
const cameWithPreamble = new Set<string>();

const isFormat = (tag?: string): boolean => tag === SOURCE_KINDS.edits.tag;

/** A saved prompt is the user's own words. */
const isCode = ({ source, files }: Block): boolean =>
  source.kind !== 'edits' && (source.kind !== 'set' || files > 0);

/** From now on, this text comes with the first code of each conversation. */
export async function alwaysAdd({ metadata, digest }: Pick<Block, 'metadata' | 'digest'>): Promise<void> {
  await approveInstructions(metadata, digest);
  toast(
    `${metadata.label} now comes with the first code from ${metadata.workspaceFolderName}, in every chat.`,
  );
}

/** Someone else may have changed the file, so the user reads it before the model does. */
function offerChanged(composer: Composer, block: Block): void {
  const { metadata, tokens, text } = block;
  const add = (): void => void Promise.all([deliver(composer, [block]), alwaysAdd(block)]).catch(showError);
  const details = { title: metadata.label, summary: roughTokens(tokens), text };
  const run = (): void =>
    openDetails(composer.element, { ...details, action: { label: 'Add, and always', run: add } });
  toast(`${metadata.label} has changed since you chose Always, so it was not added.`, {
    action: { label: 'Read it', run },
  });
}

/** Those of the project that the code is from. A terminal's output, say, is from all of its window's. */
async function instructionsFor(
  composer: Composer,
  { windowId, workspaceFolderUri }: Identity,
  adding: string[],
): Promise<Block[]> {
  const { items } = await askWindow(windowId, 'find_instructions', {}).catch(() => ({ items: [] }));
  const unchanged: Block[] = [];
  for (const item of items.filter((one) => !adding.includes(identityKey(one)))) {
    const digest = await approvedDigest(item);
    if (!digest || (workspaceFolderUri && item.workspaceFolderUri !== workspaceFolderUri)) continue;
    const block = await askWindow(windowId, 'get_block', { source: item.source });
    if (block.digest === digest) unchanged.push(block);
    else offerChanged(composer, block);
  }
  return unchanged;
}

async function findPreamble(composer: Composer, blocks: Block[], { metadata }: Block): Promise<Block[]> {
  const earlier = [...(await tagsSentHere()), ...messageIn(composer).blocks.map(({ tag }) => tag)];
  const adding = blocks.map((block) => identityKey(block.metadata));
  const hasFormat = earlier.some(isFormat) || blocks.some(({ source }) => source.kind === 'edits');
  const needsFormat = !hasFormat && (await addsReplyFormat());
  const format = needsFormat ? [await askWindow(metadata.windowId, 'get_block', { source: FORMAT })] : [];
  const instructions = earlier.every(isFormat) ? await instructionsFor(composer, metadata, adding) : [];
  // A folder may have that file among its own.
  return [
    ...format,
    ...instructions.filter(({ text }) => !blocks.some((block) => repeatsAllOf(block, text))),
  ];
}

/** What is to go in above `blocks`. Never fails. */
export async function preambleFor(composer: Composer, blocks: Block[]): Promise<Block[]> {
  const code = blocks.find(isCode);
  if (!code || messageIn(composer).blocks.some(({ id }) => cameWithPreamble.has(id))) return [];
  const preamble = (await within(WAIT_MS, findPreamble(composer, blocks, code))) ?? [];
  if (preamble.length > 0) cameWithPreamble.add(code.metadata.unique_block_id);
  return preamble;
}

/** The user has removed a block with its ×. If it is one that comes by itself, they are offered an end to that. */
export async function noteRemoved({ metadata, source }: BlockRecord): Promise<void> {
  const offer = (message: string, label: string, stop: () => Promise<void>): void =>
    toast(message, { action: { label, run: () => void stop().catch(showError) } });
  if (source.kind === 'edits') {
    reportDeclined(metadata.unique_block_id, SOURCE_KINDS.edits.tag);
    if (!(await addsReplyFormat())) return;
    offer(`${metadata.label} stays out of this conversation.`, 'Never add this', () =>
      setAddsReplyFormat(false),
    );
  } else if (await approvedDigest(metadata)) {
    offer(`${metadata.label} still comes with other conversations.`, 'Stop adding it', () =>
      approveInstructions(metadata, undefined),
    );
  }
}
