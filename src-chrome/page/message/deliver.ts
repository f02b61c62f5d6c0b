import { scanBlocks } from '../../../src-shared/block/format';
import { encodingWarning } from '../../../src-shared/block/report';
import { numberedParts } from '../../../src-shared/block/split';
import type { Block, Delivery } from '../../../src-shared/protocol';
import { isLive } from '../../../src-shared/source-kinds';
import { count, roughly, sizeOf, utf8Length } from '../../../src-shared/text';
import { attachFile } from '../../composers/attach';
import type { Composer } from '../../composers/composer';
import type { LargeChoice } from '../../preferences';
import { currentSite, facts, preferences } from '../tab/lifetime';
import { askUser, question } from '../ui/choice-panel';
import { announce, report, toast } from '../ui/layer';
import { keyOf, type Row } from '../ui/rows';
import { chipsOf, filling, keepRecord } from './blocks';
import type { Spot } from './draft-range';
import { copy, spotOfBlock, write } from './edit-queue';

export interface Request {
  /** What the blocks replace. Without it they go in at the caret. */
  spot?: Spot;
  attach?: boolean;
}

interface Parcel extends Request {
  composer: Composer;
  blocks: Block[];
  /** The most bytes that one message should take. It halves each time that the site refuses less. */
  limit: number;
  /** Set when these are the unsent parts of a split, which any other delivery then replaces. */
  series?: symbol;
}

/** Room in each part for the user's own words. */
const SPARE_BYTES = 500;

/** What the question on screen is about. */
let asked: Parcel | undefined;

const siteLimit = (): number => currentSite()?.maxChars ?? Infinity;
const textOf = (blocks: { text: string }[]): string => blocks.map(({ text }) => text).join('\n');
const titleOf = (blocks: Block[]): string =>
  blocks.length > 1 ? count(blocks.length, 'block') : (blocks[0]?.metadata.label ?? '');

function added(composer: Composer, blocks: Block[]): void {
  chipsOf(composer).refresh();
  announce(`Added ${titleOf(blocks)}`);
  for (const warning of blocks.map(encodingWarning)) if (warning) toast(warning);
}

async function fallBack(blocks: Block[], why: string): Promise<void> {
  facts.lastError = 'NOT_DELIVERED';
  await copy(textOf(blocks));
  toast(`${why} ${titleOf(blocks)} is on the clipboard instead.`);
}

/** `shown` is what goes in now: all of the parcel, or its first part. */
async function insert(parcel: Parcel, shown = parcel.blocks): Promise<Delivery | undefined> {
  const { composer, spot, blocks } = parcel;
  shown.forEach(keepRecord);
  const text = textOf(shown);
  const outcome = await write(composer, spot, text);
  if (outcome === 'done') {
    added(composer, shown);
    return 'inserted';
  }
  if (outcome === 'gone') await fallBack(blocks, 'The message was sent or changed before the block arrived.');
  if (outcome === 'damaged')
    await fallBack(blocks, 'The site changed the text and your draft could not be restored; press Ctrl+Z.');
  if (outcome !== 'refused') return undefined;
  facts.lastError = 'SITE_REFUSED';
  const limit = Math.min(parcel.limit, utf8Length(text) / 2);
  return ask(
    { ...parcel, limit },
    `The site cut or refused ${titleOf(blocks)}, so your draft was restored.`,
    false,
  );
}

async function attach({ composer, blocks, spot }: Parcel): Promise<Delivery | undefined> {
  const stem = titleOf(blocks)
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '');
  const name = `${stem}-${blocks[0]?.metadata.unique_block_id.slice(0, 4)}.txt`;
  if (spot) await write(composer, spot, '');
  const isShown = await attachFile(
    composer,
    new File([textOf(blocks)], name, { type: 'text/plain' }),
    currentSite() ?? {},
  );
  if (!isShown) return fallBack(blocks, 'The page did not show the file as attached.').then(() => undefined);
  chipsOf(composer).attached(blocks, { name, isShown });
  added(composer, blocks);
  return 'attached';
}

/** The draft with `text` in the spot, for measuring. */
function draftWith({ composer, spot }: Pick<Parcel, 'composer' | 'spot'>, text: string): string {
  const { draft, start, end } = spot ?? { draft: composer.read(), start: 0, end: 0 };
  return draft.slice(0, start) + text + draft.slice(end);
}

async function split(parcel: Parcel): Promise<Delivery | undefined> {
  const { composer, blocks, limit, spot, series = Symbol() } = parcel;
  const draft = draftWith(parcel, '');
  // Parts that fit beside such a draft would be tiny, so they start with the next message.
  const isFull = utf8Length(draft) > limit / 2;
  const room = Math.max(limit - SPARE_BYTES - (isFull ? 0 : utf8Length(draft)), 1024);
  const messages = numberedParts(blocks, room);
  const tooFull = `This message is too full for ${titleOf(blocks)}. Send it first, then insert the parts.`;
  function offer(into: Composer, index: number, after: string[]): void {
    for (const id of after) filling.add(id);
    if (!messages[index]) return chipsOf(into).withdraw(series);
    const rest = { blocks: messages.slice(index).flat(), limit, series };
    const run = (now: Composer): void => {
      const draftChars = now.read().length;
      if (draftChars > SPARE_BYTES && draftChars + textOf(messages[index]!).length > siteLimit())
        toast(tooFull);
      else send(index, { ...rest, composer: now }).catch(report);
    };
    chipsOf(into).offer({ series, label: `Insert part ${index + 1} of ${messages.length}`, after, run });
  }
  async function send(index: number, from: Parcel): Promise<Delivery | undefined> {
    const message = messages[index] ?? [];
    const delivery = await insert(from, message);
    const ids = message.map(({ metadata }) => metadata.unique_block_id);
    if (delivery === 'inserted') offer(from.composer, index + 1, ids);
    return delivery;
  }
  if (!isFull) return send(0, parcel);
  if (spot) await write(composer, spot, '');
  for (const { id } of scanBlocks(draft)) filling.add(id);
  offer(composer, 0, []);
  toast(tooFull);
  return 'asking';
}

async function copyInstead({ composer, blocks, spot }: Parcel): Promise<undefined> {
  await copy(textOf(blocks));
  if (spot) await write(composer, spot, '');
  toast(`Copied ${titleOf(blocks)} to the clipboard.`);
}

const CHOICES: Record<
  LargeChoice,
  Pick<Row, 'icon' | 'label' | 'detail'> & { run: (parcel: Parcel) => Promise<Delivery | undefined> }
> = {
  attach: { icon: 'attach', label: 'Attach as a text file', run: attach },
  insert: {
    icon: 'file',
    label: 'Insert anyway',
    detail: 'The page may slow down or refuse it',
    run: insert,
  },
  split: { icon: 'parts', label: 'Split into parts', detail: 'One for each message', run: split },
  copy: { icon: 'files', label: 'Copy to the clipboard', run: copyInstead },
};

function ask(parcel: Parcel, title: string, mayInsert: boolean): Delivery {
  const { composer, blocks, spot, series } = parcel;
  const answers = Object.entries(CHOICES).map(([key, choice]) => {
    const act = (): Promise<unknown> => {
      if (series) chipsOf(composer).withdraw(series);
      return choice.run(parcel);
    };
    return { ...choice, key, act };
  });
  const tokens = blocks.reduce((sum, block) => sum + block.tokens, 0);
  const hint = `${sizeOf(utf8Length(textOf(blocks)))}, ${roughly(tokens)} tokens · Esc cancels`;
  // A pick leaves its query in the draft, and parts their chip. A send from VS Code would leave no trace.
  const onLeave = (): void =>
    void (spot || series || fallBack(blocks, 'No delivery was chosen.').catch(report));
  asked = parcel;
  askUser(
    composer,
    { title, hint },
    answers.filter(({ key }) => mayInsert || key !== 'insert'),
    onLeave,
  );
  return 'asking';
}

function choose(
  composer: Composer,
  blocks: Block[],
  request: Request,
): Promise<Delivery | undefined> | Delivery {
  const { thresholdKB, whenLarge } = preferences;
  const maxChars = siteLimit();
  // Several sends in a row from VS Code make one question.
  const waiting = question && !question.answered ? asked : undefined;
  const isNew = (old: Block): boolean =>
    !blocks.some(({ metadata }) => keyOf(metadata) === keyOf(old.metadata));
  const all = [...(waiting?.blocks.filter(isNew) ?? []), ...blocks];
  const parcel = {
    ...waiting,
    ...request,
    composer,
    blocks: all,
    limit: Math.min(thresholdKB * 1024, maxChars),
  };
  const result = draftWith({ composer, ...request }, textOf(all));
  if (request.attach) return attach(parcel);
  if (!waiting && result.length <= maxChars && utf8Length(result) <= thresholdKB * 1024)
    return insert(parcel);
  if (!waiting && whenLarge !== 'ask') return CHOICES[whenLarge].run(parcel);
  return ask(
    parcel,
    `With ${titleOf(all)} this message passes ${sizeOf(parcel.limit)}. How should it go in?`,
    true,
  );
}

/** In the old block's place, or at the caret when that has been sent or deleted. */
export async function replaceBlock(
  composer: Composer,
  id: string,
  block: Block,
): Promise<Delivery | undefined> {
  return choose(composer, [block], {
    spot: composer.read().includes(id) ? spotOfBlock(composer, id) : undefined,
  });
}

/** How the blocks reached the chat, or `undefined` when they went to the clipboard. */
export async function deliver(
  composer: Composer,
  blocks: Block[],
  request: Request,
): Promise<Delivery | undefined> {
  const fresh: Block[] = [];
  let delivery: Delivery | undefined;
  for (const block of blocks) {
    const earlier =
      isLive(block.source.kind) && !request.attach ? chipsOf(composer).find(block.metadata) : undefined;
    if (earlier && !earlier.attachment) delivery = await replaceBlock(composer, earlier.id, block);
    else fresh.push(block);
  }
  if (fresh.length) return choose(composer, fresh, request);
  if (request.spot) await write(composer, request.spot, '');
  return delivery;
}
