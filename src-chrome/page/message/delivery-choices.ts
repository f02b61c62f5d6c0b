// Carries out each choice of delivery: insert, attach, split, copy, or the question that offers them. They share a
// file because they lead to each other: a site that refuses an insertion raises the question, whose answer may
// insert again.

import { scanBlocks } from '../../../src-shared/block/read';
import { titleOf } from '../../../src-shared/block/report';
import { splitIntoParts } from '../../../src-shared/block/split';
import { roughly, sizeOf, utf8Length } from '../../../src-shared/text';
import type { LargeChoice } from '../../preferences';
import { noteError } from '../tab/diagnostics';
import { questionOnScreen, showQuestion, type Choice } from '../ui/question';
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
import { erase } from './edit-queue';
import { dropSplit, notePartInserted, queueSplit } from './pending-parts';
import { partFits, planSplit, type Split } from './splits';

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

export const batchAwaitingAnswer = (): Batch | undefined =>
  questionOnScreen()?.awaitsAnswer ? questioned : undefined;

export async function deliverBy(choice: LargeChoice | 'question', batch: Batch): Promise<Delivered> {
  if (choice !== 'question') return CHOICES[choice].run(batch);
  const title = `With ${titleOf(batch.blocks)} this message passes ${sizeOf(batch.maxBytes)}. How should it go in?`;
  return offerChoices(batch, title, ['attach', 'insert', 'split', 'copy']);
}

function offerChoices(batch: Batch, title: string, keys: LargeChoice[]): 'asking' {
  const { composer, blocks, range, splitId } = batch;
  const choices = keys.map((key): Choice => {
    const { run, ...row } = CHOICES[key];
    const carryOut = (): Promise<Delivered> => {
      // The answer covers all the remaining parts, so the old split must stop offering them.
      if (splitId) dropSplit(composer, splitId);
      return run(batch);
    };
    return { ...row, key, carryOut };
  });
  const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
  const hint = `${sizeOf(utf8Length(textOf(blocks)))}, ${roughly(tokens)} tokens · Esc cancels`;
  const onLeave = (): void => {
    // The user can retry a pick from its `@query`, and a split from its "Insert part" chip. Blocks that VS Code
    // sent would vanish with the question.
    const canRetry = range !== undefined || splitId !== undefined;
    if (!canRetry) fallBackToClipboard(blocks, 'No delivery was chosen.').catch(showError);
  };
  questioned = batch;
  showQuestion(composer, { title, hint, choices, onLeave });
  return 'asking';
}

/** Writes `blocksNow`, which is the whole batch or its first part. A failure concerns the whole batch. */
async function insert(batch: Batch, blocksNow = batch.blocks): Promise<Delivered> {
  const outcome = await writeBatch({ ...batch, blocks: blocksNow });
  if (outcome === 'done') return 'inserted';
  if (outcome !== 'refused') {
    await fallBackToClipboard(batch.blocks, WHY_NOT_INSERTED[outcome]);
    return undefined;
  }
  noteError('SITE_REFUSED');
  // The site does not say what it would take, so parts get half of what it has just refused.
  const maxBytes = Math.min(batch.maxBytes, utf8Length(textOf(blocksNow)) / 2);
  const title = `The site cut or refused ${titleOf(batch.blocks)}, so your draft was restored.`;
  return offerChoices({ ...batch, maxBytes }, title, ['attach', 'split', 'copy']);
}

function sayTooFull({ title }: Split): void {
  toast(`This message is too full for ${title}. Send it first, then insert the parts.`);
}

async function startSplit(batch: Batch): Promise<Delivered> {
  const { composer, blocks, range, maxBytes } = batch;
  const draft = draftWith(batch, '');
  const { partBytes, startsNow } = planSplit(draft, maxBytes);
  const parts = splitIntoParts(blocks, partBytes);
  const split: Split = { id: Symbol(), composer, title: titleOf(blocks), maxBytes, parts, next: 0 };
  if (startsNow) return insertPart(split, batch);
  await erase(composer, range);
  const blockIdsInDraft = scanBlocks(draft).map(({ id }) => id);
  queueSplit(split, blockIdsInDraft);
  sayTooFull(split);
  return 'asking';
}

/** `remaining` holds all that the split has yet to insert. */
async function insertPart(split: Split, remaining: Batch): Promise<Delivered> {
  const delivered = await insert(remaining, split.parts[split.next] ?? []);
  if (delivered === 'inserted') notePartInserted(split);
  return delivered;
}

export async function insertNextPart(split: Split): Promise<void> {
  const { id, composer, maxBytes, parts, next } = split;
  const partChars = textOf(parts[next] ?? []).length;
  if (!partFits(composer.read().length, partChars, siteMaxChars())) return sayTooFull(split);
  await insertPart(split, { composer, blocks: parts.slice(next).flat(), maxBytes, splitId: id });
}
