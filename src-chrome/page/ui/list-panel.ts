// Draws a list at the composer, and keeps its highlight and its marks.
import type { Item } from '../../../src-shared/protocol';
import type { Composer } from '../../composers/composer';
import { identityKey } from '../../port-methods';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';
import { button, el, icon, onClick, pathLabel, setChildren } from './dom';
import { isInOurUi, layerNear, speak } from './layer';
import {
  commandFor,
  firstActive,
  NO_ROW,
  onlyItemOf,
  type Action,
  type Link,
  type List,
  type Row,
} from './list';
import { coversSiteMenu, onComposerMove, placePanel } from './placement';

const SIZE = { maxWidth: 560, minHeight: 180 };

export interface RenderedRow {
  row: Row;
  element: HTMLElement;
}

/** What a panel needs when its rows stand for items. */
interface ItemHandlers {
  insert: (items: Item[], attach: boolean) => void;
  isAdded: (item: Item) => boolean;
  sayAdded: (item: Item) => void;
  /** A few words on the item's past, such as `sent`. */
  badgeOf: (item: Item) => string | undefined;
  saveSet: () => void;
  /** Whether inserting `folder` would bring `item` along. */
  comesWith: (item: Item, folder: Item) => boolean;
  /** `box` is the element that scrolls. */
  onRender: (box: HTMLElement, rows: RenderedRow[]) => void;
}

/** A list at the composer, driven by keys while the focus stays where it is. */
export class ListPanel {
  private readonly life = childOf(lifetime);
  /** Ends when the panel closes. */
  readonly signal = this.life.signal;
  private readonly element = el('div.panel');
  private readonly busyText = el('span');
  private readonly busyCover = el(
    'div.busy',
    el('span.spinner'),
    this.busyText,
    button('', 'Cancel', () => this.close(), 'Cancel', el('kbd', 'Esc')),
  );
  list: List = { rows: [] };
  private rendered: RenderedRow[] = [];
  active = NO_ROW;
  /** The key of the row that the user moved to. That row stays active when more results arrive. */
  private chosenKey?: string;
  /** By identity. Marks outlast a change of query or folder. */
  private readonly marks = new Map<string, Item>();

  constructor(
    private readonly composer: Composer,
    private readonly handlers?: ItemHandlers,
  ) {
    onAbort(this.signal, () => this.element.remove());
    onComposerMove(composer.element, this.signal, () => this.place());
    // A page may lay itself out again well after the window has changed.
    listen('transitionend', () => this.place(), this.signal);
  }

  /** Calls `listener` when the user clicks or focuses anything but the composer and our own UI. */
  onLeave(listener: () => void): void {
    const callIfElsewhere = (event: Event): void => {
      if (!isInOurUi(event) && !event.composedPath().includes(this.composer.element)) listener();
    };
    listen('pointerdown', callIfElsewhere, this.signal);
    listen('focusin', callIfElsewhere, this.signal);
  }

  get isOpen(): boolean {
    return !this.signal.aborted;
  }

  get marked(): Item[] {
    return [...this.marks.values()];
  }

  get activeRow(): Row | undefined {
    return this.list.rows[this.active];
  }

  /** Draws the list again where it stands. */
  redraw(): void {
    if (this.element.isConnected) this.render(this.element.querySelector('.rows')?.scrollTop);
  }

  close(): void {
    this.life.abort();
  }

  show(list: List): void {
    if (!this.isOpen) return;
    if (list.key !== this.list.key) this.chosenKey = undefined;
    this.list = list;
    this.element.hidden = false;
    this.active = firstActive(list.rows, this.chosenKey ?? list.preselected, (row) => this.isDisabled(row));
    this.render();
    this.scrollToActive();
    speak([list.title, list.note, this.describeActive()].filter(Boolean).join('. '));
  }

  /** True while the panel is hidden to make way for a menu of the site's own, which lasts until the next `show`. */
  get isAside(): boolean {
    return this.element.hidden === true;
  }

  /** True when Enter would go to the site, and pick a row of the site's own `@` menu, which this panel covers. */
  get hidesWhatEnterPicks(): boolean {
    return (
      this.active === NO_ROW &&
      !this.hasMarks &&
      !this.list.checkboxes &&
      coversSiteMenu(this.element, this.composer.element)
    );
  }

  /** Makes way for the site's menu. A note such as "not connected" stays, or the user would not learn of it. */
  stepAsideIfEmpty(): void {
    const { rows, isBlocked } = this.list;
    if (this.isOpen && !rows.length && !isBlocked && this.hidesWhatEnterPicks) this.element.hidden = true;
  }

  /** Covers the list with a spinner. The cover fades in late, so quick work never flashes it. */
  showBusy(message: string): void {
    this.busyText.textContent = message;
    if (this.busyCover.isConnected) return;
    this.element.append(this.busyCover);
    speak(message);
  }

  hideBusy(): void {
    this.busyCover.remove();
  }

  /** False when the key means nothing here, and so is the site's. */
  act(action: Action): boolean {
    const command = commandFor(action, this);
    command?.();
    return !!command;
  }

  get canMark(): boolean {
    return !!this.handlers;
  }

  get hasMarks(): boolean {
    return this.marks.size > 0;
  }

  private isMarked({ items }: Row): boolean {
    return !!items?.every((item) => this.marks.has(identityKey(item)));
  }

  private isAdded(row: Row): boolean {
    const item = onlyItemOf(row);
    return (!!item && !!this.handlers?.isAdded(item)) || this.isInMarkedFolder(row);
  }

  private badgeOf(row: Row): string | undefined {
    const item = onlyItemOf(row);
    return item && this.handlers?.badgeOf(item);
  }

  private isInMarkedFolder(row: Row): boolean {
    const item = onlyItemOf(row);
    return !!item && this.marked.some((folder) => this.handlers?.comesWith(item, folder));
  }

  private isDisabled(row: Row): boolean {
    return !!this.list.checkboxes && this.isAdded(row);
  }

  accept({ run, items }: Row, attach: boolean): void {
    if (run) run();
    else if (items) this.handlers?.insert(items, attach);
  }

  insertMarked(attach: boolean): void {
    this.handlers?.insert(this.marked, attach);
  }

  toggleMark(row: Row): void {
    if (this.isInMarkedFolder(row)) return speak(`${row.label} comes with a folder that is marked`);
    const item = onlyItemOf(row);
    if (item && this.isAdded(row)) return this.handlers?.sayAdded(item);
    const wasMarked = this.isMarked(row);
    for (const one of row.items ?? []) {
      if (wasMarked) this.marks.delete(identityKey(one));
      else this.marks.set(identityKey(one), one);
    }
    this.chosenKey = row.key;
    this.redraw();
    speak(`${row.label} ${wasMarked ? 'unmarked' : 'marked'}, ${this.marks.size} in all`);
  }

  moveTo(index: number): void {
    this.choose(index);
    this.scrollToActive();
  }

  private choose(index: number): void {
    this.active = index;
    this.chosenKey = this.list.rows[index]?.key;
    this.highlightActive();
    speak(this.describeActive());
  }

  private describeActive(): string {
    const { rows } = this.list;
    const row = rows[this.active];
    if (!row) return '';
    const detail = row.detail ?? row.path ?? row.items?.[0]?.path;
    const position = `${this.active + 1} of ${rows.length}`;
    return [row.label, detail, this.badgeOf(row), row.outcome, row.reason, position]
      .filter(Boolean)
      .join(', ');
  }

  private highlightActive(): void {
    this.rendered.forEach(({ element }, index) => {
      element.ariaSelected = String(index === this.active);
    });
  }

  private scrollToActive(): void {
    this.rendered[this.active]?.element.scrollIntoView({ block: 'nearest' });
  }

  private place(): void {
    if (this.element.isConnected) placePanel(this.element, this.composer.element, SIZE);
  }

  private renderOption(row: Row, index: number): HTMLElement {
    const checkbox = !!row.items && (!!this.list.checkboxes || this.hasMarks);
    const element = renderRow(row, { checkbox, badge: this.isAdded(row) ? 'added' : this.badgeOf(row) });
    if (checkbox) element.ariaChecked = String(this.isMarked(row) || this.isDisabled(row));
    if (this.isDisabled(row)) element.ariaDisabled = 'true';
    element.addEventListener('pointermove', ({ isTrusted, movementX, movementY }) => {
      // Chrome also sends a move when the list appears under a resting pointer, which must not choose a row.
      const hasMoved = isTrusted && (movementX !== 0 || movementY !== 0);
      if (hasMoved && index !== this.active) this.choose(index);
    });
    onClick(element, ({ ctrlKey, metaKey, altKey }) => {
      this.active = index;
      if (row.items && (checkbox || ctrlKey || metaKey)) this.toggleMark(row);
      else this.accept(row, altKey);
    });
    return element;
  }

  private render(scrollTop = 0): void {
    const list = this.list;
    this.rendered = list.rows.map((row, index) => ({ row, element: this.renderOption(row, index) }));
    const box = renderListBox(list, this.rendered);
    setChildren(
      this.element,
      renderHeader(list),
      list.rows.length > 0 && box,
      list.note && el('p.note', list.note),
      this.renderFooter(),
    );
    if (!this.element.isConnected) layerNear(this.composer.element).append(this.element);
    this.place();
    box.scrollTop = scrollTop;
    this.highlightActive();
    this.handlers?.onRender(box, this.rendered);
  }

  private renderFooter(): HTMLElement | undefined {
    const { hint, checkboxes } = this.list;
    const isSelecting = checkboxes || this.hasMarks;
    if (!hint && !isSelecting) return undefined;
    const label = 'Insert selected items';
    const insert = button('.primary', label, () => this.insertMarked(false), `${label} (${this.marks.size})`);
    insert.toggleAttribute('disabled', !this.hasMarks);
    const save = this.hasMarks && button('', 'Save as set', () => this.handlers?.saveSet());
    return el('footer', el('span.hint', hint), save, isSelecting && insert);
  }
}

/** Marks the letters that a search matched. `matched` holds offsets in a path, and `text` starts at `offset` of it. */
function highlighted(text: string, offset: number, matched: number[]): (Node | string)[] {
  const runs: { text: string; isMatch: boolean }[] = [];
  for (let at = 0; at < text.length; at++) {
    const isMatch = matched.includes(offset + at);
    const run = runs.at(-1);
    if (run?.isMatch === isMatch) run.text += text.charAt(at);
    else runs.push({ text: text.charAt(at), isMatch });
  }
  return runs.map((run) => (run.isMatch ? el('mark', run.text) : run.text));
}

function sideButton({ label, run, isQuiet }: Link): HTMLElement {
  const element = isQuiet ? button('.side.quiet', label, run, '') : button('.side', label, run, `${label} →`);
  element.tabIndex = -1;
  return element;
}

function renderRow(row: Row, shows: { checkbox: boolean; badge?: string }): HTMLElement {
  const item = row.namesItem ? onlyItemOf(row) : undefined;
  const path = item?.path ?? '';
  const matched = item?.matched ?? [];
  const label = row.label.normalize();
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, Math.max(nameAt - 1, 0));
  // A symbol's label is not its file's name, so its row shows the whole path.
  const parent = label.startsWith(path.slice(nameAt)) ? folder : path;
  const element = el(
    'div.row',
    shows.checkbox && el('span.checkbox'),
    icon(row.icon),
    el('span.label', ...highlighted(label, nameAt, matched)),
    parent && !row.hidesParent && pathLabel('span.parent', ...highlighted(parent, 0, matched)),
    row.path && pathLabel('span.detail', row.path),
    row.detail && el(item?.line ? 'code.detail' : 'span.detail', row.detail),
    el('span.space'),
    item?.ignored && el('span.badge', 'ignored'),
    shows.badge && el('span.badge', shows.badge),
    row.side && sideButton(row.side),
    el(row.outcome ? 'span.size.outcome' : 'span.size', row.outcome),
    row.reason && el('span.reason', row.reason),
  );
  element.classList.toggle('empty', !!row.isEmpty);
  element.role = 'option';
  element.title = [item?.path, item?.ignored].filter(Boolean).join('\n');
  return element;
}

/** The scrolling box, with each row under the header of its group. */
function renderListBox({ title }: List, rows: RenderedRow[]): HTMLElement {
  const box = el('div.rows');
  box.role = 'listbox';
  box.ariaLabel = title ?? 'Context from VS Code';
  let parent = box;
  let previousGroup: string | undefined;
  for (const { row, element } of rows) {
    if (!row.group) {
      parent = box;
    } else if (row.group !== previousGroup) {
      parent = el('div', el('div.group', row.group));
      parent.role = 'group';
      parent.ariaLabel = row.group;
      box.append(parent);
    }
    parent.append(element);
    previousGroup = row.group;
  }
  return box;
}

function renderHeader({ title, crumbs, back }: List): HTMLElement | undefined {
  if (!title) return undefined;
  const names = crumbs ? crumbs.map(({ label, run }) => button('.crumb', label, run)) : [el('span', title)];
  return el('header', back && button('', 'Back', back, '← Back'), ...names);
}
