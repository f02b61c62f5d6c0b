import type { Item } from '../../../src-shared/protocol';
import { isLive } from '../../../src-shared/source-kinds';
import type { Composer } from '../../composers/composer';
import { showSizes } from '../picker/row-estimates';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';
import { button, el, onClick } from './dom';
import type { Action } from './keys';
import { announce, layerNear } from './layer';
import { placePanel } from './placement';
import { keyOf, renderRow, type List, type Row } from './rows';

const WIDTH = 560;
const PAGE_ROWS = 8;

export interface PanelOwner {
  insert: (items: Item[], attach: boolean) => void;
  isAdded: (item: Item) => boolean;
}

/** A list at the composer, driven by keys while the focus stays where it is. */
export class Panel {
  readonly life = childOf(lifetime.signal);
  private readonly element = el('div.panel');
  private readonly spinner = el('div.busy');
  private list: List = { rows: [] };
  private elements: HTMLElement[] = [];
  private active = -1;
  /** The row that the user moved to. It stays active when more results arrive. */
  private chosen?: string;
  /** Marks outlast a change of query or folder. */
  private readonly marked = new Map<string, Item>();
  private readonly sizes = new Map<string, number | null>();
  private sizing?: AbortController;

  constructor(
    readonly composer: Composer,
    private readonly owner?: PanelOwner,
  ) {
    onAbort(this.life.signal, () => this.element.remove());
    listen('resize', () => this.place(), this.life.signal);
    listen('scroll', () => this.place(), this.life.signal);
  }

  close(): void {
    this.life.abort();
  }

  show(list: List): void {
    if (this.life.signal.aborted) return;
    if (list.title !== this.list.title) this.chosen = undefined;
    this.list = list;
    const first = list.rows.findIndex((row) => !this.isDisabled(row));
    const kept = list.rows.findIndex(({ key }) => key === this.chosen);
    this.active = kept >= 0 ? kept : list.rows[first]?.manual ? -1 : first;
    this.render();
    announce([list.title, list.note, this.describeActive()].filter(Boolean).join('. '));
  }

  /** With no message the spinner goes. It fades in late, so quick work never flashes it. */
  setBusy(message?: string): void {
    if (message === undefined) return this.spinner.remove();
    if (!this.spinner.isConnected) {
      this.spinner.replaceChildren(
        el('span.spinner'),
        el('span'),
        button('', 'Cancel', () => this.close(), 'Cancel', el('kbd', 'Esc')),
      );
      this.element.append(this.spinner);
      announce(message);
    }
    this.spinner.children[1]?.replaceChildren(message);
  }

  /** False when the key means nothing here, and so is the site's. */
  act(action: Action): boolean {
    const { rows, checkboxes, back } = this.list;
    const row = rows[this.active];
    switch (action) {
      case 'close':
        this.close();
        return true;
      case 'next':
        return this.moveTo((this.active + 1) % rows.length);
      case 'previous':
        return this.moveTo((this.active > 0 ? this.active : rows.length) - 1);
      case 'pageDown':
        return this.moveTo(Math.min(this.active + PAGE_ROWS, rows.length - 1));
      case 'pageUp':
        return this.moveTo(Math.max(this.active - PAGE_ROWS, 0));
      case 'accept':
      case 'attach':
        if (this.marked.size && !row?.run) this.insertMarked(action === 'attach');
        else if (row) this.accept(row, action === 'attach');
        return !!row || this.marked.size > 0 || !!checkboxes;
      case 'tick':
      case 'mark':
      case 'markAndNext':
        if (!this.owner || !rows.length || (action === 'tick' && !checkboxes)) return false;
        if (row) this.toggle(row);
        return action !== 'markAndNext' || this.act('next');
      case 'side':
        row?.side?.run();
        return !!row?.side;
      case 'back':
        back?.();
        return !!back;
    }
  }

  private isAdded({ items }: Row): boolean {
    const [item] = items?.length === 1 ? items : [];
    return !!item && !isLive(item.source.kind) && !!this.owner?.isAdded(item);
  }

  private isDisabled(row: Row): boolean {
    return !!this.list.checkboxes && this.isAdded(row);
  }

  private accept({ run, items }: Row, attach: boolean): void {
    if (run) run();
    else if (items) this.owner?.insert(items, attach);
  }

  private insertMarked(attach: boolean): void {
    if (this.marked.size) this.owner?.insert([...this.marked.values()], attach);
  }

  private isMarked({ items }: Row): boolean {
    return !!items?.every((item) => this.marked.has(keyOf(item)));
  }

  private toggle(row: Row): void {
    // Inserting it is what tells the user that it is there already.
    if (this.isAdded(row)) return this.accept(row, false);
    const wasMarked = this.isMarked(row);
    for (const item of row.items ?? []) {
      if (wasMarked) this.marked.delete(keyOf(item));
      else this.marked.set(keyOf(item), item);
    }
    this.chosen = row.key;
    this.render(true);
    announce(`${row.label} ${wasMarked ? 'unmarked' : 'marked'}, ${this.marked.size} in all`);
  }

  private moveTo(index: number, scroll = true): boolean {
    if (!this.list.rows[index]) return false;
    this.active = index;
    this.chosen = this.list.rows[index].key;
    this.showActive(scroll);
    announce(this.describeActive());
    return true;
  }

  private describeActive(): string {
    const row = this.list.rows[this.active];
    return row
      ? `${row.label}, ${row.detail ?? row.items?.[0]?.path ?? ''}, ${this.active + 1} of ${this.list.rows.length}`
      : '';
  }

  private showActive(scroll: boolean): void {
    this.elements.forEach((element, index) => (element.ariaSelected = String(index === this.active)));
    if (scroll) this.elements[this.active]?.scrollIntoView({ block: 'nearest' });
  }

  private place(): void {
    placePanel(this.element, this.composer.element, WIDTH);
  }

  private renderOption(row: Row, index: number): HTMLElement {
    const checkbox = !!row.items && (!!this.list.checkboxes || this.marked.size > 0);
    const element = renderRow(row, { checkbox, added: this.isAdded(row) });
    if (checkbox) element.ariaChecked = String(this.isMarked(row) || this.isDisabled(row));
    if (this.isDisabled(row)) element.ariaDisabled = 'true';
    // Chrome also sends a move when the list appears under a resting pointer, which must not choose a row.
    element.addEventListener('pointermove', ({ isTrusted, movementX, movementY }) => {
      if (isTrusted && (movementX || movementY) && index !== this.active) this.moveTo(index, false);
    });
    return onClick(element, ({ ctrlKey, metaKey, altKey }) => {
      this.active = index;
      if (row.items && (checkbox || ctrlKey || metaKey)) this.toggle(row);
      else this.accept(row, altKey);
    });
  }

  private render(keepScroll = false): void {
    const { title, crumbs, rows, note, hint, checkboxes, back } = this.list;
    const scrollTop = keepScroll ? (this.element.querySelector('.rows')?.scrollTop ?? 0) : 0;
    this.elements = rows.map((row, index) => this.renderOption(row, index));
    const box = el('div.rows');
    box.role = 'listbox';
    box.ariaLabel = title ?? 'Context from VS Code';
    let parent = box;
    rows.forEach(({ group }, index) => {
      if (group && group !== rows[index - 1]?.group) {
        parent = box.appendChild(el('div', el('div.group', group)));
        Object.assign(parent, { role: 'group', ariaLabel: group });
      }
      parent.append(this.elements[index] ?? '');
    });
    const trail = crumbs?.map(({ label, run }) => button('.crumb', label, run)) ?? [
      title && el('span', title),
    ];
    const insert = button(
      '.primary',
      'Insert selected items',
      () => this.insertMarked(false),
      `Insert selected items (${this.marked.size})`,
    );
    insert.toggleAttribute('disabled', !this.marked.size);
    const selects = checkboxes || this.marked.size > 0;
    const sections = [
      title && el('header', back && button('', 'Back', back, '← Back'), ...trail),
      rows.length > 0 && box,
      note && el('p.note', note),
      (hint || selects) && el('footer', el('span.hint', hint), selects && insert),
    ];
    this.element.replaceChildren(...sections.filter((section) => !!section));
    if (!this.element.isConnected) layerNear(this.composer.element).append(this.element);
    this.place();
    box.scrollTop = scrollTop;
    this.showActive(!keepScroll);
    this.sizing?.abort();
    this.sizing = childOf(this.life.signal);
    showSizes(box, rows, this.elements, this.sizes, this.sizing.signal);
  }
}
