// The chips above a composer: one for each block in the message, which opens its details or removes it.
import { caveats, combineReports, summarize } from '../../../src-shared/block/report';
import type { Source } from '../../../src-shared/source-kinds';
import { count, roughly, roughTokens } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import { isOnPage } from '../../composers/page-tree';
import { visibleBoxOf } from '../../composers/surroundings';
import { conversations } from '../conversation/current-conversation';
import { addLeftOut, removeAllBlocks, removeBlock } from '../message/actions';
import { scanBlocks } from '../message/block-text';
import { idsOf, subscribeToMessages, type Message, type PlacedBlock } from '../message/blocks';
import { dropSplit, insertNextPart } from '../message/deliver';
import { distinctLabel, labelOf } from '../message/names';
import { noteRemoved } from '../message/preamble';
import { splits, type Split } from '../message/splits';
import { listen, onAbort } from '../tab/lifetime';
import { closeDetails, openDetails } from '../ui/details-panel';
import { button, el, icon, pathLabel, setChildren } from '../ui/dom';
import { followTheme, isInOurUi, layerNear, speak } from '../ui/layer';
import { limitStrip, onComposerMove, placeStrip } from '../ui/placement';
import { showError, toast } from '../ui/toasts';

const MAX_CHIPS = 4;
/** What the strip leaves out, step by step, before a name is cut or a chip is folded. chips.css hides each. */
const LEFT_OUT = ['', 'sizes', 'sizes words', 'sizes words total'];

const strips = new WeakMap<Message, Strip>();

const attachedAs = (name: string): string =>
  `Attached as ${name}. The file itself is removed in the site’s own UI.`;

const totalOf = (blocks: readonly PlacedBlock[]): string =>
  roughTokens(blocks.reduce((sum, { tokens }) => sum + tokens, 0));

/** From now on, each message shows its blocks as chips. */
export function showChips(): void {
  subscribeToMessages((message) => {
    const strip = strips.get(message) ?? new Strip(message);
    strips.set(message, strip);
    strip.update();
  });
}

/** Refreshes the message, and also checks what can change with no edit: the theme, and the controls nearby. */
export function refreshStrip(message: Message): void {
  strips.get(message)?.forgetSurroundings();
  message.refresh();
}

/** The row of chips above one composer. Past a few they fold into a count, which opens the rest. */
class Strip {
  private readonly element = el('div.chips');
  private isOpened = false;
  /** What is on screen, so that a refresh that changes nothing draws nothing. */
  private drawn?: { chips: string; split?: Split };
  /** The composer's box when the strip was last placed. Placing takes hit tests, which are slow over a long draft. */
  private placedAt?: string;

  constructor(private readonly message: Message) {
    const { composer, signal } = message;
    this.element.role = 'group';
    this.element.ariaLabel = 'Context in this message';
    onComposerMove(composer.element, signal, () => {
      if (this.element.isConnected && isOnPage(composer.element)) this.update();
    });
    const foldIfElsewhere = (event: Event): void => {
      if (this.isOpened && !isInOurUi(event)) this.toggle();
    };
    listen('pointerdown', foldIfElsewhere, signal);
    listen('beforeinput', foldIfElsewhere, signal);
    onAbort(signal, () => this.element.remove());
  }

  update(): void {
    const { blocks, composer } = this.message;
    const split = splits.offeredIn(composer, conversations.current, idsOf(blocks));
    if (!blocks.length) this.isOpened = false;
    if (!blocks.length && !split) return this.element.remove();
    const { left, top, width } = visibleBoxOf(composer.element);
    this.draw(split, width);
    const at = [left, top, width, innerWidth, innerHeight].join();
    if (at !== this.placedAt) placeStrip(this.element, composer.element);
    this.placedAt = at;
  }

  /** Takes the page's theme again, and has the next update place the strip anew. */
  forgetSurroundings(): void {
    const { element } = this.message.composer;
    this.placedAt = undefined;
    if (this.element.isConnected && isOnPage(element)) followTheme(element);
  }

  private toggle(): void {
    this.isOpened = !this.isOpened;
    this.update();
  }

  private draw(split: Split | undefined, width: number): void {
    const { blocks, composer } = this.message;
    const chips = [
      width,
      innerWidth,
      this.isOpened,
      split?.next,
      ...blocks.map(({ id, tokens, record }) => `${id} ${tokens} ${!!record}`),
    ].join();
    const isUnchanged = chips === this.drawn?.chips && split === this.drawn.split;
    // A page that rebuilds its document takes our host with it, and then the same chips are drawn again.
    if (isUnchanged && this.element.isConnected) return;
    this.drawn = { chips, split };
    this.placedAt = undefined;
    if (!this.element.isConnected) layerNear(composer.element).prepend(this.element);
    limitStrip(this.element, composer.element);
    // The count takes the room of a chip. A chip that is alone stays, with its name cut at need.
    const most = blocks.length > MAX_CHIPS ? MAX_CHIPS - 1 : blocks.length;
    const least = blocks.length === 1 ? 1 : 0;
    for (let shown = most; shown >= least; shown--) {
      this.render(shown, split);
      if (this.makeRoomForNames()) return;
    }
  }

  /** False when a name is still cut short. */
  private makeRoomForNames(): boolean {
    const texts = [...this.element.querySelectorAll('.label, .caveat')];
    for (const leftOut of LEFT_OUT) {
      this.element.dataset.without = leftOut;
      if (this.isOpened || texts.every((text) => text.scrollWidth <= text.clientWidth)) return true;
    }
    return false;
  }

  private render(fitting: number, split: Split | undefined): void {
    const { composer, blocks } = this.message;
    const folded = blocks.slice(0, this.isOpened ? 0 : blocks.length - fitting);
    const chips = blocks
      .slice(folded.length)
      .map((block) => renderChip(composer, block, distinctLabel(block, blocks)));
    const removeAll = (): void => void removeAllBlocks(composer);
    const hasCount = this.isOpened || folded.length > 0;
    this.element.classList.toggle('opened', this.isOpened);
    setChildren(
      this.element,
      el('div.list', split && renderNextPartChip(split), ...chips),
      this.isOpened && button('.remove-all', 'Remove all', removeAll),
      hasCount ? this.renderCount(folded) : blocks.length > 0 && el('span.total', totalOf(blocks)),
    );
  }

  /** The button that unfolds the chips. It also says what was masked or left out of the `folded` ones. */
  private renderCount(folded: readonly PlacedBlock[]): HTMLElement {
    const { blocks } = this.message;
    const summary = `${count(blocks.length, 'block')} · ${totalOf(blocks)}`;
    const notes = caveats(combineReports(folded.flatMap(({ record }) => record ?? []))).join(', ');
    const label = [summary, notes, this.isOpened ? 'Show fewer' : 'Show all'].filter(Boolean).join('. ');
    const content = [el('span.total', summary), notes && renderCaveat(notes), icon('unfold')];
    const element = button('.count', label, () => this.toggle(), ...content);
    element.ariaExpanded = String(this.isOpened);
    return element;
  }
}

async function remove(composer: Composer, block: PlacedBlock): Promise<void> {
  closeDetails();
  await removeBlock(composer, block);
  if (block.attachment) return;
  speak(`Removed ${labelOf(block)}`);
  if (block.record) await noteRemoved(block.record);
}

/** Where there is no room for its words, a sign stands for them. */
function renderCaveat(words: string): HTMLElement {
  const element = el('span.caveat', icon('problems'), el('span', words));
  element.title = words;
  return element;
}

function renderChip(composer: Composer, block: PlacedBlock, label: string): HTMLElement {
  const { record, attachment, tokens } = block;
  const notes = record ? caveats(record) : [];
  const description = [label, `about ${count(tokens, 'token')}`, ...notes].join(', ');
  const kind = record?.source.kind ?? 'file';
  const open = button(
    '.open',
    `${description}. Show details`,
    () => openChipDetails(composer, block),
    icon(attachment ? 'attach' : kind),
    label === labelOf(block) ? el('span.label', label) : pathLabel('span.label', label),
    el('span.size', roughly(tokens)),
    notes.length > 0 && renderCaveat(notes.join(', ')),
  );
  open.title = attachment ? attachedAs(attachment.name) : (record?.metadata.path ?? '');
  const onRemove = (): void => void remove(composer, block).catch(showError);
  return el('div.chip', open, button('.close', `Remove ${label}`, onRemove, icon('close')));
}

function drop(split: Split): void {
  const { title, parts, next } = split;
  dropSplit(split);
  const dropped = next + 1 < parts.length ? `parts ${next + 1} to ${parts.length}` : `part ${parts.length}`;
  toast(`Dropped ${dropped} of ${title}. The model has not seen all of it.`);
}

function renderNextPartChip(split: Split): HTMLElement {
  const label = `Insert part ${split.next + 1} of ${split.parts.length}: ${split.title}`;
  const onInsert = (): void => void insertNextPart(split).catch(showError);
  return el(
    'div.chip.next',
    button('.open', label, onInsert, icon('parts'), el('span.label', label)),
    button('.close', 'Drop the remaining parts', () => drop(split), icon('close')),
  );
}

/** The block as it stands now, with any edits of the user's. */
function textOf(composer: Composer, { id, attachment }: PlacedBlock): string {
  if (attachment) return attachment.text;
  const draft = composer.read();
  const span = scanBlocks(draft).find((block) => block.id === id);
  return span ? draft.slice(span.start, span.end) : '';
}

function openChipDetails(composer: Composer, block: PlacedBlock): void {
  const { record, tokens, attachment } = block;
  const add = (source: Source): void => {
    closeDetails();
    if (record) addLeftOut(composer, record.metadata, source).catch(showError);
  };
  openDetails(composer.element, {
    title: labelOf(block),
    summary: record ? summarize({ ...record, tokens }) : roughTokens(tokens),
    note: attachment && attachedAs(attachment.name),
    report: record,
    text: textOf(composer, block),
    add,
  });
}
