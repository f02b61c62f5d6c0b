// Gets blocks into the message by inserting, attaching, splitting or copying them, or asks the user which. These lead
// to each other: a site that refuses an insertion raises the question, whose answer may insert again.
import { titleOf } from '../../../src-shared/block/report';
import type { Block } from '../../../src-shared/protocol';
import { roughTokens, sizeOf } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import type { LargeChoice } from '../../preferences';
import { conversations } from '../conversation/current-conversation';
import { sitePreferences } from '../tab/site';
import { askWorker, noteError } from '../tab/worker-port';
import { questionOnScreen, showQuestion, type Choice } from '../ui/question-panel';
import { showError, toast } from '../ui/toasts';
import {
  attachBatch,
  copyBatch,
  draftWith,
  fallBackToClipboard,
  siteMaxChars,
  textOf,
  writeBatch,
  type Batch,
  type Delivered,
} from './batch';
import { scanBlocks } from './block-text';
import { idsOf, messageIn, type Message, type PlacedBlock } from './blocks';
import { chooseDelivery, joinBlocks, secondPickOf } from './choose-delivery';
import {
  requireRangeOfBlock,
  rewriteIfAtRisk,
  whatIsLeft,
  writeWithoutBlocks,
  type Addition,
  type EditFailure,
} from './edit-draft';
import { splitIntoParts, utf8Length, type Part } from './parts';
import { partFits, planSplit, splits, type Split } from './splits';

export interface DeliveryOptions extends Partial<Addition> {
  attach?: boolean;
  preamble?: Block[];
}

type ChoiceRow = Omit<Choice, 'key' | 'carryOut'> & { run: (batch: Batch) => Promise<Delivered> };

const CHOICES: Record<LargeChoice, ChoiceRow> = {
  attach: { icon: 'attach', label: 'Attach as a text file', run: attachBatch },
  insert: {
    icon: 'file',
    label: 'Insert anyway',
    detail: 'The page may slow down or refuse it',
    run: insert,
  },
  split: { icon: 'parts', label: 'Split into parts', detail: 'One for each message', run: startSplit },
  copy: { icon: 'files', label: 'Copy to the clipboard', run: copyBatch },
};

const WHY_NOT_INSERTED = {
  gone: 'The message was sent or changed before the block arrived.',
  damaged: 'The site changed the text and your draft could not be restored; press Ctrl+Z.',
};

/** What the latest question was about. */
let questioned: Batch | undefined;

const batchAwaitingAnswer = (): Batch | undefined =>
  questionOnScreen()?.awaitsAnswer ? questioned : undefined;

/** The blocks for which the user chose "Insert anyway". */
const insertedAnyway = new Set<string>();

/** True until those blocks have been sent or removed. */
const acceptsLargeDraft = (composer: Composer): boolean =>
  messageIn(composer).blocks.some(({ id }) => insertedAnyway.has(id));

/** Makes one batch of the blocks and any that are waiting for an answer, and sends it on its way. */
async function deliverBatch(
  composer: Composer,
  blocks: Block[],
  options: DeliveryOptions,
): Promise<Delivered> {
  const { thresholdKB, whenLarge } = sitePreferences();
  const waiting = batchAwaitingAnswer();
  const maxBytes = Math.min(thresholdKB * 1024, siteMaxChars());
  const preamble = waiting?.preamble ?? options.preamble;
  const batch: Batch = {
    composer,
    // What the user did not pick must leave room for what they did.
    preamble: preamble?.filter(({ text }) => utf8Length(text) <= maxBytes / 2),
    blocks: joinBlocks(waiting?.blocks ?? [], blocks),
    names: [...(waiting?.names ?? []), ...(options.names ?? [])],
    replaces: options.replaces,
    maxBytes,
    split: waiting?.split,
  };
  const text = textOf(batch.blocks);
  const choice = chooseDelivery({
    // After "Insert anyway" the draft's size is settled, and only a block that is large by itself asks again.
    textToFit: acceptsLargeDraft(composer) ? text : draftWith(batch, text),
    siteMaxChars: siteMaxChars(),
    thresholdKB,
    whenLarge,
    wantsAttachment: !!options.attach,
    isQuestionOpen: !!waiting,
  });
  if (choice !== 'question') return CHOICES[choice].run(batch);
  const title = `Adding ${titleOf(batch.blocks)} would make this message larger than ${sizeOf(batch.maxBytes)}. How should it go in?`;
  return offerChoices(batch, title, ['attach', 'insert', 'split', 'copy']);
}

/** Puts a block in the place of an old one, or adds it when that has been sent or deleted. */
export async function replaceBlock(
  composer: Composer,
  oldId: string,
  block: Block,
  names?: Addition['names'],
): Promise<Delivered> {
  const replaces = composer.read().includes(oldId) ? requireRangeOfBlock(composer, oldId) : undefined;
  return deliverBatch(composer, [block], { replaces, names });
}

/** An attached block is never replaced, since only the site can remove its file. */
function blockReplacedBy(composer: Composer, { source, metadata }: Block): PlacedBlock | undefined {
  if (secondPickOf(source) !== 'replace') return undefined;
  const earlier = messageIn(composer).find(metadata);
  return earlier?.attachment ? undefined : earlier;
}

/** A block of a live Source, such as Problems, takes the place of its earlier one. The others go in together. */
export async function deliver(
  composer: Composer,
  blocks: Block[],
  options: DeliveryOptions = {},
): Promise<Delivered> {
  const newBlocks: Block[] = [];
  let { names = [] } = options;
  let lastReplacement: Delivered = 'inserted';
  for (const block of blocks) {
    const earlier = options.attach ? undefined : blockReplacedBy(composer, block);
    if (!earlier) {
      newBlocks.push(block);
      continue;
    }
    lastReplacement = await replaceBlock(composer, earlier.id, block, names);
    names = [];
    if (lastReplacement === 'inserted')
      toast(`${block.metadata.label} was already added, and is now up to date.`);
  }
  if (newBlocks.length) return deliverBatch(composer, newBlocks, { ...options, names });
  // What is mentioned a second time has no block, and leaves its name all the same.
  await writeWithoutBlocks(composer, { names });
  return lastReplacement;
}

function offerChoices(batch: Batch, title: string, keys: LargeChoice[]): 'asking' {
  const { composer, blocks, names, replaces, split } = batch;
  const choices = keys.map((key): Choice => {
    const { run, ...row } = CHOICES[key];
    const carryOut = (): Promise<Delivered> => {
      // The answer covers all the remaining parts, so the old split must stop offering them.
      if (split) dropSplit(split);
      if (key === 'insert') blocks.forEach(({ metadata }) => insertedAnyway.add(metadata.unique_block_id));
      return run({ ...batch, ...whatIsLeft(composer, batch) });
    };
    return { ...row, key, carryOut };
  });
  const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
  const hint = `${sizeOf(utf8Length(textOf(blocks)))}, ${roughTokens(tokens)} · Esc cancels`;
  const onLeave = (): void => {
    // The user can retry a pick from its `@query`, and a split from its "Insert part" chip. Blocks that VS Code
    // sent would vanish with the question.
    const canRetry = names.length > 0 || replaces !== undefined || split !== undefined;
    if (!canRetry) fallBackToClipboard(batch, 'No delivery was chosen.').catch(showError);
  };
  questioned = batch;
  showQuestion(composer, { title, hint, choices, onLeave });
  return 'asking';
}

/** Writes `blocksNow`, which is the whole batch or its first part. A failure concerns the whole batch. */
async function insert(batch: Batch, blocksNow = batch.blocks): Promise<Delivered> {
  const onTakenOut = (why: EditFailure): void => {
    // By now a first part has its split, and the user may have been asked about other blocks.
    const split = batch.split ?? splits.holding(blocksNow[0]?.metadata.unique_block_id ?? '');
    const waiting = batchAwaitingAnswer();
    const blocks = joinBlocks(waiting?.blocks ?? [], batch.blocks);
    const names = [...(waiting?.names ?? []), ...batch.names];
    notInserted({ ...batch, blocks, names, split }, blocksNow, why).catch(showError);
  };
  const outcome = await writeBatch({ ...batch, blocks: blocksNow }, onTakenOut);
  return outcome === 'done' ? 'inserted' : notInserted(batch, blocksNow, outcome);
}

async function notInserted(batch: Batch, blocksTried: Block[], why: EditFailure): Promise<Delivered> {
  if (why === 'gone' || why === 'damaged') return fallBackToClipboard(batch, WHY_NOT_INSERTED[why]);
  noteError('SITE_REFUSED');
  const name = titleOf(batch.blocks);
  if (why === 'formatted') {
    const title = `The site would format ${name} and send it changed, so your draft was restored.`;
    return offerChoices(batch, title, ['attach', 'copy']);
  }
  // The site does not say what it would take, so parts get half of what it has just refused.
  const maxBytes = Math.min(batch.maxBytes, utf8Length(textOf(blocksTried)) / 2);
  const title = `The site cut or refused ${name}, so your draft was restored.`;
  return offerChoices({ ...batch, maxBytes }, title, ['attach', 'split', 'copy']);
}

/** Gives the block that the site would send changed, if one cannot be written in a safer way. */
export async function protectBlocks({ composer, blocks }: Message): Promise<PlacedBlock | undefined> {
  const ours = blocks.filter(({ record, attachment }) => record && !attachment);
  const id = await rewriteIfAtRisk(composer, idsOf(ours));
  return ours.find((block) => block.id === id);
}

/** Call it as the user sends. False when a block would not arrive as it is, and the user has been asked about it. */
export async function readyToSend(message: Message): Promise<boolean> {
  const { composer } = message;
  const questionBefore = questionOnScreen();
  const { id, record } = (await protectBlocks(message)) ?? {};
  if (id && record) {
    const range = requireRangeOfBlock(composer, id);
    const block = { ...record, text: range.draft.slice(range.start, range.end).trimEnd() };
    const title = `Not sent: with formatting in your message, the site would change ${titleOf([block])}. Attach it, or take the formatting out.`;
    offerChoices({ composer, blocks: [block], names: [], replaces: range, maxBytes: Infinity }, title, [
      'attach',
    ]);
  }
  // A cut that has only now been noticed raises a question too.
  const question = questionOnScreen();
  return !question || question === questionBefore;
}

function sayTooFull({ title }: Split): void {
  toast(`This message is too full for ${title}. Send it first, then insert the parts.`);
}

/** Tells the worker which files each part has. Without that the parts still go in, but `@changes` misses them. */
async function noteSlices(blocks: Block[], parts: Part[]): Promise<void> {
  for (const { metadata } of blocks) {
    const blockId = metadata.unique_block_id;
    const own = parts.flat().filter(({ cutFromId }) => cutFromId === blockId);
    const slices = own.map(({ metadata, headers }) => ({ id: metadata.unique_block_id, headers }));
    await askWorker('note_slices', { blockId, slices }).catch(() => undefined);
  }
}

async function startSplit(whole: Batch): Promise<Delivered> {
  const { composer, blocks, maxBytes } = whole;
  const hasRoomForPreamble = planSplit(draftWith(whole, ''), maxBytes).startsNow;
  const batch = hasRoomForPreamble ? whole : { ...whole, preamble: [] };
  const draft = draftWith(batch, '');
  const { partBytes, startsNow } = planSplit(draft, maxBytes);
  const fillingIds = startsNow ? [] : scanBlocks(draft).map(({ id }) => id);
  const conversation = conversations.current;
  const parts = await splitIntoParts(blocks, partBytes);
  await noteSlices(blocks, parts);
  const title = titleOf(blocks);
  const split: Split = { conversation, composer, title, maxBytes, parts, next: 0, fillingIds };
  if (startsNow) {
    const delivered = await insert(batch, parts[0]);
    if (delivered === 'inserted') addSplit(split);
    return delivered;
  }
  await writeWithoutBlocks(composer, batch);
  addSplit(split);
  sayTooFull(split);
  return 'asking';
}

function addSplit(split: Split): void {
  splits.add(split);
  messageIn(split.composer).refresh();
}

export function dropSplit(split: Split): void {
  splits.drop(split);
  messageIn(split.composer).refresh();
}

export async function insertNextPart(split: Split): Promise<void> {
  const { composer, maxBytes, parts, next } = split;
  const part = parts[next] ?? [];
  if (!partFits(composer.read().length, textOf(part).length, siteMaxChars())) return sayTooFull(split);
  await insert({ composer, blocks: parts.slice(next).flat(), names: [], maxBytes, split }, part);
}
