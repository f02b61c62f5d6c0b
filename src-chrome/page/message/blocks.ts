import { openingTags, scanBlocks } from '../../../src-shared/block/format';
import type { Block, Identity, LeftOut } from '../../../src-shared/protocol';
import { estimateTokens } from '../../../src-shared/tokens';
import type { Composer } from '../../composers/composer';
import { frameOf } from '../../composers/frame';
import { renderChips, type Chip, type ChipActions, type Offer } from '../chips/chip';
import { childOf, currentSite, lifetime, listen, onAbort } from '../tab/lifetime';
import { askWorker } from '../tab/worker-port';
import { el } from '../ui/dom';
import { followTheme, layerNear } from '../ui/layer';
import { placeStrip } from '../ui/placement';
import { keyOf } from '../ui/rows';

/** Chips catch up this long after the last key, so a burst of typing costs one look at the text. */
const QUIET_MS = 120;
/** An edit of this many characters is worth a new estimate. */
const RECOUNT_CHARS = 200;
const MAX_LEFT_OUT = 200;

const records = new Map<string, Chip['record']>();
const strips = new Map<Composer, Chips>();
/** The next part of each split. The oldest split is finished first. */
const offers = new Map<symbol, Offer & { composer: Composer }>();
/** The ids of blocks that fill their message. No part is offered while one of them is in the composer. */
export const filling = new Set<string>();
let actions: ChipActions;

export const setChipActions = (given: ChipActions): void => void (actions = given);

/** These come by the hundred, and must not crowd out a source file that is missing. */
const isRoutine = ({ reason }: LeftOut): number => Number(/^(ignored|binary)/.test(reason));

export function keepRecord({
  metadata,
  source,
  digest,
  tokens,
  files,
  largest,
  leftOut,
  masked,
  guessed,
}: Block): void {
  const kept = {
    leftOut: leftOut.toSorted((a, b) => isRoutine(a) - isRoutine(b)).slice(0, MAX_LEFT_OUT),
    moreLeftOut: Math.max(0, leftOut.length - MAX_LEFT_OUT),
  };
  const record = { metadata, source, digest, tokens, files, largest, masked, guessed, ...kept };
  records.set(metadata.unique_block_id, record);
  askWorker('remember', { record }).catch(() => undefined);
}

/** In characters. An edit that may have touched a tag counts as endless. */
function sizeOfEdit({ type, target, oldValue }: MutationRecord): number {
  const [before, after] = [oldValue ?? '', target.nodeValue ?? ''];
  const inPlainText = type === 'characterData' && !/[<>]/.test(before) && !/[<>]/.test(after);
  return inPlainText ? Math.max(1, Math.abs(after.length - before.length)) : Infinity;
}

/** The chips of one composer. Its text is the truth: a chip shows while its block's id is there. */
class Chips {
  private readonly life = childOf(lifetime.signal);
  private readonly element = el('div.chips');
  private inText: Chip[] = [];
  private attachments: Chip[] = [];
  private seen = { tags: '', length: 0 };
  private unseenChars = 0;
  private drawn = '';
  private placedAt = '';
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly composer: Composer) {
    const { signal } = this.life;
    const soon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), QUIET_MS);
    };
    // A look at a long draft costs a millisecond, which ordinary typing is spared.
    const edits = new MutationObserver((changes) => {
      for (const change of changes) this.unseenChars += sizeOfEdit(change);
      if (this.unseenChars > RECOUNT_CHARS || this.attachments.length) soon();
    });
    edits.observe(composer.element, { childList: true, characterDataOldValue: true, subtree: true });
    // This also reports that the composer has left the page.
    const size = new ResizeObserver(() => (composer.element.isConnected ? this.place() : soon()));
    size.observe(composer.element);
    if (composer.engine === 'textarea') composer.element.addEventListener('input', soon, { signal });
    listen('scroll', () => this.place(), signal);
    listen('resize', () => this.place(), signal);
    onAbort(signal, () => {
      edits.disconnect();
      size.disconnect();
      this.element.remove();
      strips.delete(composer);
    });
  }

  find(identity: Identity): Chip | undefined {
    return [...this.inText, ...this.attachments].find(
      ({ record }) => record && keyOf(record.metadata) === keyOf(identity),
    );
  }

  attached(blocks: Block[], attachment: { name: string; isShown: () => boolean }): void {
    for (const block of blocks) {
      keepRecord(block);
      const id = block.metadata.unique_block_id;
      this.attachments.push({
        id,
        tokens: block.tokens,
        record: records.get(id),
        attachment: { ...attachment, text: block.text },
      });
    }
  }

  /** Removing a part also ends its series, whose next part would otherwise be offered as if it had been sent. */
  forget(chip: Chip): void {
    for (const { series, after } of offers.values()) if (after.includes(chip.id)) offers.delete(series);
    this.attachments = this.attachments.filter((other) => other !== chip);
    this.refresh();
  }

  /** Parts outlive the composer, since a site may replace it with each message. */
  offer(offer: Offer): void {
    offers.set(offer.series, { ...offer, composer: this.composer });
    this.refresh();
  }

  withdraw(series: symbol): void {
    offers.delete(series);
    this.refresh();
  }

  /** With `thorough`, it also checks what can change with no edit: the theme, and the controls nearby. */
  refresh(thorough = false): void {
    const { element } = this.composer;
    if (!element.isConnected || !currentSite()) return this.life.abort();
    // Far cheaper than `read`, and enough to tell that nothing has happened to a block.
    const raw = element instanceof HTMLTextAreaElement ? element.value : element.textContent;
    const tags = openingTags(raw);
    this.unseenChars = 0;
    if (tags !== this.seen.tags || (tags && Math.abs(raw.length - this.seen.length) > RECOUNT_CHARS)) {
      this.seen = { tags, length: raw.length };
      this.scan();
    }
    this.attachments = this.attachments.filter(({ attachment }) => attachment?.isShown());
    for (const offer of offers.values())
      if (!offer.composer.element.isConnected) offer.composer = this.composer;
    this.draw();
    if (thorough && this.element.isConnected) {
      this.placedAt = '';
      followTheme(element);
    }
    this.place();
  }

  private scan(): void {
    const draft = this.composer.read();
    this.inText = scanBlocks(draft).map(({ id, tag, start, end }) => ({
      id,
      tag,
      record: records.get(id),
      tokens: end ? estimateTokens(draft.slice(start, end)) : (records.get(id)?.tokens ?? 0),
    }));
    const ids = this.inText.map(({ id }) => id).filter((id) => !records.has(id));
    if (!ids.length) return;
    askWorker('recall', { ids }).then(
      (found) => {
        for (const id of ids) records.set(id, found[id]?.metadata && found[id]);
        for (const chip of this.inText) chip.record = records.get(chip.id);
        this.refresh();
      },
      () => undefined,
    );
  }

  private draw(): void {
    const chips = [...this.inText, ...this.attachments];
    const next = [...offers.values()].find(({ composer }) => composer === this.composer);
    const offer = chips.some(({ id }) => filling.has(id)) ? undefined : next;
    if (!chips.length && !offer) return this.element.remove();
    const drawn = [
      ...chips.map(({ id, tokens, record }) => `${id} ${tokens} ${!record}`),
      offer?.label,
      offers.size,
    ].join();
    // A page that rebuilds its document takes our host with it.
    if (drawn === this.drawn && this.element.isConnected) return;
    [this.drawn, this.placedAt] = [drawn, ''];
    this.element.replaceChildren(...renderChips(this.composer, chips, offer, actions));
    if (!this.element.isConnected) layerNear(this.composer.element).prepend(this.element);
  }

  private place(): void {
    if (!this.element.isConnected) return;
    const frame = frameOf(this.composer.element);
    const { left, top, width } = frame.getBoundingClientRect();
    const at = [left, top, width, innerWidth, innerHeight].join();
    if (at !== this.placedAt) placeStrip(this.element, frame);
    this.placedAt = at;
  }
}

export function chipsOf(composer: Composer): Chips {
  const chips = strips.get(composer) ?? new Chips(composer);
  strips.set(composer, chips);
  return chips;
}

export function refreshAllChips(): void {
  for (const chips of strips.values()) chips.refresh(true);
}
