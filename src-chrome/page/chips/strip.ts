import { caveats, combineReports } from '../../../src-shared/block/report';
import { count, roughTokens } from '../../../src-shared/text';
import { frameOf } from '../../composers/frame';
import { isOnPage } from '../../composers/page-tree';
import { subscribeToMessages, type Message, type PlacedBlock } from '../message/blocks';
import { splitOfferedIn } from '../message/pending-parts';
import { removeAllBlocks } from '../message/remove';
import type { Split } from '../message/splits';
import { listen, onAbort } from '../tab/lifetime';
import { button, el, setChildren } from '../ui/dom';
import { icon } from '../ui/icons';
import { followTheme, isInOurUi, layerNear } from '../ui/layer';
import { placeStrip } from '../ui/placement';
import { showError } from '../ui/toasts';
import { renderChip, renderNextPartChip } from './chip';
import { chipsToShow } from './folding';
import { distinctLabel } from './labels';

const strips = new WeakMap<Message, Strip>();

const totalOf = (blocks: readonly PlacedBlock[]): string =>
  roughTokens(blocks.reduce((sum, { tokens }) => sum + tokens, 0));

/** The row of chips above one composer. Past a few they fold into a count, which opens the rest. */
class Strip {
  readonly #element = el('div.chips');
  #isOpened = false;
  /** What is on screen, so that a refresh that changes nothing draws nothing. */
  #drawn?: { chips: string; split?: Split };
  /** The composer's box when the strip was last placed. Placing takes hit tests, which are slow over a long draft. */
  #placedAt?: string;
  readonly #message: Message;

  constructor(message: Message) {
    this.#message = message;
    const { composer, signal } = message;
    this.#element.role = 'group';
    this.#element.ariaLabel = 'Context in this message';
    const follow = (): void => {
      if (this.#element.isConnected && isOnPage(composer.element)) this.update();
    };
    const size = new ResizeObserver(follow);
    size.observe(composer.element);
    listen('scroll', follow, signal);
    listen('resize', follow, signal);
    const foldIfElsewhere = (event: Event): void => {
      if (this.#isOpened && !isInOurUi(event)) this.#toggle();
    };
    listen('pointerdown', foldIfElsewhere, signal);
    listen('beforeinput', foldIfElsewhere, signal);
    onAbort(signal, () => {
      size.disconnect();
      this.#element.remove();
    });
  }

  update(): void {
    const { blocks, composer } = this.#message;
    const split = splitOfferedIn(this.#message);
    if (!blocks.length) this.#isOpened = false;
    if (!blocks.length && !split) return this.#element.remove();
    const { left, top, width } = frameOf(composer.element);
    this.#draw(chipsToShow(blocks.length, Math.min(width, innerWidth), !!split), split);
    const at = [left, top, width, innerWidth, innerHeight].join();
    if (at !== this.#placedAt) placeStrip(this.#element, composer.element);
    this.#placedAt = at;
  }

  forgetSurroundings(): void {
    const { element } = this.#message.composer;
    this.#placedAt = undefined;
    if (this.#element.isConnected && isOnPage(element)) followTheme(element);
  }

  #toggle(): void {
    this.#isOpened = !this.#isOpened;
    this.update();
  }

  #draw(fitting: number, split: Split | undefined): void {
    const { blocks, composer } = this.#message;
    const chips = [
      fitting,
      this.#isOpened,
      ...blocks.map(({ id, tokens, record }) => `${id} ${tokens} ${!!record}`),
    ].join();
    const isUnchanged = chips === this.#drawn?.chips && split === this.#drawn.split;
    // A page that rebuilds its document takes our host with it, and then the same chips are drawn again.
    if (isUnchanged && this.#element.isConnected) return;
    this.#drawn = { chips, split };
    this.#placedAt = undefined;
    this.#render(fitting, split);
    if (!this.#element.isConnected) layerNear(composer.element).prepend(this.#element);
  }

  #render(fitting: number, split: Split | undefined): void {
    const { composer, blocks } = this.#message;
    const folded = blocks.slice(0, this.#isOpened ? 0 : blocks.length - fitting);
    const chips = blocks
      .slice(folded.length)
      .map((block) => renderChip(composer, block, distinctLabel(block, blocks)));
    const removeAll = (): void => void removeAllBlocks(composer, showError);
    const hasCount = this.#isOpened || folded.length > 0;
    this.#element.classList.toggle('opened', this.#isOpened);
    setChildren(
      this.#element,
      el('div.list', split && renderNextPartChip(split), ...chips),
      this.#isOpened && button('.remove-all', 'Remove all', removeAll),
      hasCount ? this.#renderCount(folded) : blocks.length > 0 && el('span.total', totalOf(blocks)),
    );
  }

  /** What was masked or left out is said for the chips that it hides, too. */
  #renderCount(folded: readonly PlacedBlock[]): HTMLElement {
    const { blocks } = this.#message;
    const summary = `${count(blocks.length, 'block')} · ${totalOf(blocks)}`;
    const notes = caveats(combineReports(folded.flatMap(({ record }) => record ?? []))).join(', ');
    const label = [summary, notes, this.#isOpened ? 'Show fewer' : 'Show all'].filter(Boolean).join('. ');
    const content = [el('span.total', summary), notes && el('span.caveat', notes), icon('unfold')];
    const element = button('.count', label, () => this.#toggle(), ...content);
    element.ariaExpanded = String(this.#isOpened);
    return element;
  }
}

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
