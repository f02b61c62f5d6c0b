import { scanBlocks } from '../../../src-shared/block/format';
import { reportGroups, summarize } from '../../../src-shared/block/report';
import { count, roughly } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import { addLeftOut } from '../message/add';
import { chipsOf } from '../message/blocks';
import { removeBlock } from '../message/edit-queue';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';
import { button, el, icon } from '../ui/dom';
import { announce, isOurs, layerNear, report, toast } from '../ui/layer';
import { placePanel } from '../ui/placement';
import { attachedAs, labelOf, type Chip, type ChipActions } from './chip';

const WIDTH = 720;
const HEIGHT = 400;
/** Laying out more would freeze the page. */
const MAX_SHOWN_CHARS = 200_000;

let showing: AbortController | undefined;

/** True when there were details to close. */
export function closeDetails(): boolean {
  const wasOpen = showing?.signal.aborted === false;
  showing?.abort();
  return wasOpen;
}

function textOf(composer: Composer, { id, attachment }: Chip): string {
  const draft = composer.read();
  const span = scanBlocks(draft).find((other) => other.id === id);
  const text = attachment?.text ?? (span ? draft.slice(span.start, span.end) : '');
  const more = text.length - MAX_SHOWN_CHARS;
  return more > 0 ? `${text.slice(0, MAX_SHOWN_CHARS)}\n… and ${count(more, 'more character')}` : text;
}

function reportOf(composer: Composer, { record }: Chip): HTMLElement[] {
  if (!record) return [];
  return reportGroups(record).flatMap(({ title, rows }) => [
    el('div.group', title),
    ...rows.map(({ path, detail, source }) => {
      const add = (): void => {
        closeDetails();
        if (source) addLeftOut(composer, record.metadata, source).catch(report);
      };
      return el(
        'div.fact',
        el('span.label', path),
        el('span.detail', detail),
        source && button('', `Add ${path}`, add, 'Add'),
      );
    }),
  ]);
}

function open(composer: Composer, chip: Chip): void {
  closeDetails();
  const { signal } = (showing = childOf(lifetime.signal));
  const { record, attachment, tokens } = chip;
  const summary = record ? summarize({ ...record, tokens }) : `${roughly(tokens)} tokens`;
  const close = button('.close', 'Close', closeDetails, icon('close'));
  const text = el('pre', textOf(composer, chip));
  text.tabIndex = 0;
  const panel = el(
    'div.panel.details',
    el('header', el('strong', labelOf(chip)), el('span', summary), el('span.space'), close),
    el(
      'div.rows',
      attachment && el('p.note', attachedAs(attachment.name)),
      ...reportOf(composer, chip),
      text,
    ),
  );
  Object.assign(panel, { role: 'dialog', ariaLabel: `${labelOf(chip)}: ${summary}` });
  layerNear(composer.element).append(panel);
  placePanel(panel, composer.element, WIDTH, HEIGHT);
  announce(summary);
  onAbort(signal, () => {
    if (panel.matches(':focus-within')) composer.element.focus({ preventScroll: true });
    panel.remove();
  });
  listen('pointerdown', (event) => isOurs(event) || closeDetails(), signal);
  listen('input', closeDetails, signal);
  listen('resize', () => placePanel(panel, composer.element, WIDTH, HEIGHT), signal);
}

function remove(composer: Composer, chip: Chip): void {
  closeDetails();
  if (chip.attachment) {
    toast(`To take ${chip.attachment.name} out of the message, remove it with the site’s own button.`);
    return chipsOf(composer).forget(chip);
  }
  removeBlock(composer, chip.id).then(() => {
    chipsOf(composer).forget(chip);
    announce(`Removed ${labelOf(chip)}`);
  }, report);
}

export const chipActions: ChipActions = {
  open,
  remove,
  dropOffer: (composer, { series }) => chipsOf(composer).withdraw(series),
};
