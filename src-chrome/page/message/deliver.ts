// Gets blocks into the message by inserting, attaching, splitting or copying them, or asks the user which. These lead
// to each other: a site that refuses an insertion raises the question, whose answer may insert again.
import { combineReports, encodingWarning, summarize, titleOf } from '../../../src-shared/block/report';
import { BridgeError } from '../../../src-shared/errors';
import type { Block, Delivery } from '../../../src-shared/protocol';
import { checksumOf, roughTokens, sizeOf } from '../../../src-shared/text';
import { attachFile } from '../../composers/attach';
import type { Composer } from '../../composers/composer';
import type { LargeChoice } from '../../preferences';
import { conversations } from '../conversation/current-conversation';
import { currentSite, sitePreferences } from '../tab/site';
import { askWorker, noteError } from '../tab/worker-port';
import { openDetails } from '../ui/details-panel';
import { speak } from '../ui/layer';
import { questionOnScreen, showQuestion, type Choice } from '../ui/question-panel';
import { showError, toast } from '../ui/toasts';
import { scanBlocks } from './block-text';
import { idsOf, keepRecord, messageIn, toRecord, type Message, type PlacedBlock } from './blocks';
import {
  chooseDelivery,
  isInFolderBlock,
  joinBlocks,
  pathsIn,
  placeOf,
  repeatsAllOf,
  secondPickOf,
} from './choose-delivery';
import { locate, rangeOfBlock, requireRangeOfBlock, textIn, type DraftRange } from './draft-ranges';
import {
  eraseBlock,
  rewriteIfAtRisk,
  writeBlocks,
  writeWithoutBlocks,
  type Addition,
  type EditFailure,
} from './edit-draft';
import { splitIntoParts, utf8Length, type Part } from './parts';
import { partFits, planSplit, splits, type Split } from './splits';

/** The blocks that are delivered together. */
interface Batch extends Addition {
  composer: Composer;
  blocks: Block[];
  /** These go above the blocks, and always as text in the draft, where × can remove them. They are never copied. */
  preamble?: Block[];
  /** The most bytes that one message should take. */
  maxBytes: number;
  /** Set when the blocks are the remaining parts of a split. */
  split?: Split;
}

type Delivered = Delivery | 'copied';

type DeliveryOptions = Partial<Pick<Batch, 'names' | 'replaces' | 'preamble'>> & { attach?: boolean };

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

const siteMaxChars = (): number => currentSite()?.maxChars ?? Infinity;

const textOf = (blocks: Block[]): string => blocks.map(({ text }) => text).join('\n');

/** The draft once `text` and the batch's preamble and names are in it. It is for measuring, so the order is ignored. */
function draftWith({ composer, preamble = [], names, replaces }: Batch, text: string): string {
  const kept = replaces
    ? replaces.draft.slice(0, replaces.start) + replaces.draft.slice(replaces.end)
    : composer.read();
  return textOf(preamble) + text + kept + names.map((name) => name.text).join('');
}

/** What the latest question was about. */
let questioned: Batch | undefined;

/** Several sends in a row from VS Code make one question, so a batch takes in the blocks that wait for an answer. */
function withWaiting(batch: Batch): Batch {
  if (!questioned || !questionOnScreen()?.awaitsAnswer) return batch;
  const { blocks, names, preamble = batch.preamble, split = batch.split } = questioned;
  return {
    ...batch,
    blocks: joinBlocks(blocks, batch.blocks),
    names: [...names, ...batch.names],
    preamble,
    split,
  };
}

/** The blocks for which the user chose "Insert anyway". */
const insertedAnyway = new Set<string>();

/** True until those blocks have been sent or removed. */
const acceptsLargeDraft = (composer: Composer): boolean =>
  messageIn(composer).blocks.some(({ id }) => insertedAnyway.has(id));

async function deliverBatch(
  composer: Composer,
  blocks: Block[],
  options: DeliveryOptions,
): Promise<Delivered> {
  const { thresholdKB, whenLarge } = sitePreferences();
  const { names = [], replaces } = options;
  const maxBytes = Math.min(thresholdKB * 1024, siteMaxChars());
  // What the user did not pick must leave room for what they did.
  const preamble = options.preamble?.filter(({ text }) => utf8Length(text) <= maxBytes / 2);
  const batch = withWaiting({ composer, blocks, preamble, names, replaces, maxBytes });
  const text = textOf(batch.blocks);
  const choice = chooseDelivery({
    // After "Insert anyway" the draft's size is settled, and only a block that is large by itself asks again.
    textToFit: acceptsLargeDraft(composer) ? text : draftWith(batch, text),
    siteMaxChars: siteMaxChars(),
    thresholdKB,
    whenLarge,
    wantsAttachment: !!options.attach,
    isQuestionOpen: !!questionOnScreen()?.awaitsAnswer,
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
  const draft = composer.read();
  const replaces = draft.includes(oldId) ? requireRangeOfBlock(draft, oldId) : undefined;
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
      // The user may have erased a query or the older block meanwhile.
      const isThere = (range: DraftRange): boolean => locate(range, composer.read()) !== undefined;
      return run({
        ...batch,
        names: names.filter(isThere),
        replaces: replaces && isThere(replaces) ? replaces : undefined,
      });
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
    notInserted({ ...withWaiting(batch), split }, blocksNow, why).catch(showError);
  };
  const outcome = await writeBatch({ ...batch, blocks: blocksNow }, onTakenOut);
  return outcome === 'done' ? 'inserted' : notInserted(withWaiting(batch), blocksNow, outcome);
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
    const range = requireRangeOfBlock(composer.read(), id);
    const block = { ...record, text: textIn(range) };
    const title = `Not sent: with formatting in your message, the site would change ${titleOf([block])}. Attach it, or take the formatting out.`;
    const batch = { composer, blocks: [block], names: [], replaces: range, maxBytes: Infinity };
    offerChoices(batch, title, ['attach']);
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
  const parts = splitIntoParts(blocks, partBytes);
  await noteSlices(blocks, parts);
  const title = titleOf(blocks);
  const split: Split = { conversation, composer, title, maxBytes, parts, next: 0, fillingIds };
  if (startsNow) {
    const delivered = await insert(batch, parts[0]);
    if (delivered !== 'inserted') return delivered;
  } else {
    await writeWithoutBlocks(composer, batch);
    sayTooFull(split);
  }
  splits.add(split);
  messageIn(composer).refresh();
  return startsNow ? 'inserted' : 'asking';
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

/** The message's blocks that lie inside a folder which is being added. */
interface Overlap {
  /** The folder has these word for word, so they are removed. */
  needless: PlacedBlock[];
  /** These stay. The user may have edited them, or wanted them unmasked, and only the site can remove an attachment. */
  differing: PlacedBlock[];
}

function overlapOf({ composer, blocks }: Batch): Overlap {
  const overlap: Overlap = { needless: [], differing: [] };
  for (const folder of blocks.filter(({ source }) => ['folder', 'codebase'].includes(source.kind))) {
    const draft = composer.read();
    const paths = pathsIn(folder.text);
    for (const earlier of messageIn(composer).blocks) {
      if (!earlier.record || !isInFolderBlock(placeOf(earlier.record), placeOf(folder), paths)) continue;
      const range = rangeOfBlock(draft, earlier.id);
      const isRepeated = range && repeatsAllOf(folder, textIn(range));
      (isRepeated ? overlap.needless : overlap.differing).push(earlier);
    }
  }
  return overlap;
}

function confirmAdded({ composer, blocks }: Batch, { needless, differing }: Overlap): void {
  messageIn(composer).refresh();
  const titled = (some: PlacedBlock[]): string => titleOf(some.flatMap(({ record }) => record ?? []));
  if (needless.length) toast(`${titleOf(blocks)} takes the place of ${titled(needless)}, which it holds.`);
  if (differing.length)
    toast(`${titleOf(blocks)} also holds ${titled(differing)}. Remove one copy if that will do.`);
  speak(`Added ${titleOf(blocks)}`);
  for (const block of blocks) {
    const warning = encodingWarning(block);
    if (warning) toast(warning);
  }
}

/** The Clipboard API needs HTTPS and a focused page. This older command needs only our permission. */
function copyByCommand(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', fill, true);
  const isCopied = document.execCommand('copy');
  removeEventListener('copy', fill, true);
  if (isCopied) return;
  throw new BridgeError('NOT_DELIVERED', 'The clipboard refused the text. Use Copy as Context in VS Code.');
}

/** A copy has no chip, so its toast gives the chip's report. `sentence` has no full stop. */
async function copyWithReport({ composer, blocks }: Batch, sentence: string): Promise<void> {
  const text = textOf(blocks);
  if (isSecureContext) await navigator.clipboard.writeText(text).catch(() => copyByCommand(text));
  else copyByCommand(text);
  const report = combineReports(blocks.map(toRecord));
  const summary = summarize(report);
  const run = (): void => openDetails(composer.element, { title: titleOf(blocks), summary, report, text });
  toast(`${sentence}: ${summary}. ${encodingWarning(report) ?? ''}`.trim(), {
    action: { label: 'Details', run },
  });
}

const copy = (batch: Batch): Promise<void> =>
  copyWithReport(batch, `Copied ${titleOf(batch.blocks)} to the clipboard`);

/** A delivery that fails ends on the clipboard, never in silence. `why` is a whole sentence. */
async function fallBackToClipboard(batch: Batch, why: string): Promise<'copied'> {
  noteError('NOT_DELIVERED');
  await copyWithReport(batch, `${why} ${titleOf(batch.blocks)} is on the clipboard instead`);
  return 'copied';
}

/** The message may have gained the preamble while the user was being asked about the batch. */
const lackingPreamble = ({ composer, preamble = [] }: Batch): Block[] =>
  preamble.filter(({ metadata }) => !messageIn(composer).find(metadata));

async function writeBatch(
  batch: Batch,
  onTakenOut: (why: EditFailure) => void,
): Promise<'done' | EditFailure> {
  const blocks = [...lackingPreamble(batch), ...batch.blocks];
  for (const block of blocks) keepRecord(block, checksumOf(block.text));
  const overlap = overlapOf(batch);
  const writing = { text: textOf(blocks), needlessIds: idsOf(overlap.needless) };
  const outcome = await writeBlocks(batch.composer, batch, writing, onTakenOut);
  if (outcome === 'done') confirmAdded(batch, overlap);
  return outcome;
}

/** `auth.py` becomes `auth-py-3f2a.txt`. The start of the id tells two attachments of one file apart. */
function fileNameFor(blocks: Block[]): string {
  const stem = titleOf(blocks)
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '');
  return `${stem}-${blocks[0]?.metadata.unique_block_id.slice(0, 4)}.txt`;
}

async function attachBatch(batch: Batch): Promise<Delivered> {
  const { composer, blocks } = batch;
  await writeWithoutBlocks(composer, batch);
  const name = fileNameFor(blocks);
  const title = titleOf(blocks);
  const file = new File([textOf(blocks)], name, { type: 'text/plain' });
  const sign = await attachFile(composer, file, currentSite() ?? {});
  if ('isShown' in sign) {
    const overlap = overlapOf(batch);
    messageIn(composer).addAttachment(blocks, { name, isShown: sign.isShown });
    for (const id of idsOf(overlap.needless)) await eraseBlock(composer, id);
    const preamble = lackingPreamble(batch);
    // If the site refuses it, it comes with the next code.
    if (preamble.length)
      await writeBatch({ composer, blocks: preamble, names: [], maxBytes: Infinity }, () => {});
    confirmAdded(batch, overlap);
    return 'attached';
  }
  noteError('NOT_DELIVERED');
  const message =
    sign.name === 'refused'
      ? `${title} was not attached: the page did not take the file. Copy it, and paste it.`
      : `We could not confirm that ${title} was attached. If the page shows no file, copy it and paste it.`;
  // The file may have been attached after all, so the clipboard is left alone until the user presses Copy.
  const run = (): void => void copy(batch).catch(showError);
  toast(message, { action: { label: 'Copy', run }, stays: true });
  return 'asking';
}

async function copyBatch(batch: Batch): Promise<Delivered> {
  await copy(batch);
  await writeWithoutBlocks(batch.composer, batch);
  return 'copied';
}
