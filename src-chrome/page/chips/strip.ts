import { roughly } from '../../../src-shared/text';
import { frameOf } from '../../composers/frame';
import { subscribeToMessages, type Message } from '../message/blocks';
import { splitOfferedIn } from '../message/pending-parts';
import type { Split } from '../message/splits';
import { listen, onAbort } from '../tab/lifetime';
import { el, setChildren } from '../ui/dom';
import { followTheme, layerNear } from '../ui/layer';
import { placeStrip } from '../ui/placement';
import { renderChip, renderNextPartChip } from './chip';
import { distinctLabel } from './labels';

const strips = new WeakMap<Message, Strip>();

/** The row of chips above one composer. It shows the message and its pending parts, and changes neither. */
class Strip {
  private readonly element = el('div.chips');
  /** What is on screen, so that a refresh that changes nothing draws nothing. */
  private drawn?: { blocks: string; split?: Split };
  /** The composer's box when the strip was last placed. Placing takes hit tests, which are slow over a long draft. */
  private placedAt?: string;

  constructor(private readonly message: Message) {
    const { composer, signal } = message;
    const size = new ResizeObserver(() => {
      if (composer.element.isConnected) this.place();
    });
    size.observe(composer.element);
    listen('scroll', () => this.place(), signal);
    listen('resize', () => this.place(), signal);
    onAbort(signal, () => {
      size.disconnect();
      this.element.remove();
    });
  }

  update(): void {
    this.draw();
    this.place();
  }

  forgetSurroundings(): void {
    const { element } = this.message.composer;
    this.placedAt = undefined;
    if (this.element.isConnected && element.isConnected) followTheme(element);
  }

  private draw(): void {
    const split = splitOfferedIn(this.message);
    if (!this.message.blocks.length && !split) return this.element.remove();
    const blocks = this.message.blocks.map(({ id, tokens, record }) => `${id} ${tokens} ${!!record}`).join();
    const isUnchanged = blocks === this.drawn?.blocks && split === this.drawn.split;
    // A page that rebuilds its document takes our host with it, and then the same chips are drawn again.
    if (isUnchanged && this.element.isConnected) return;
    this.drawn = { blocks, split };
    this.placedAt = undefined;
    this.render(split);
    if (!this.element.isConnected) layerNear(this.message.composer.element).prepend(this.element);
  }

  private render(split: Split | undefined): void {
    const { composer, blocks } = this.message;
    const chips = blocks.map((block) => renderChip(composer, block, distinctLabel(block, blocks)));
    const scroller = el('div.scroller', split && renderNextPartChip(split), ...chips);
    scroller.role = 'group';
    scroller.ariaLabel = 'Context in this message';
    // Most mice have no sideways wheel.
    const scrollSideways = ({ deltaY }: WheelEvent): void => {
      scroller.scrollLeft += deltaY;
    };
    scroller.addEventListener('wheel', scrollSideways, { passive: true });
    const total = blocks.reduce((sum, { tokens }) => sum + tokens, 0);
    setChildren(this.element, scroller, blocks.length > 0 && el('span.total', `${roughly(total)} tokens`));
  }

  private place(): void {
    if (!this.element.isConnected) return;
    const frame = frameOf(this.message.composer.element);
    const { left, top, width } = frame.getBoundingClientRect();
    const at = [left, top, width, innerWidth, innerHeight].join();
    if (at !== this.placedAt) placeStrip(this.element, frame);
    this.placedAt = at;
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
