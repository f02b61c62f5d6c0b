import { scanBlocks } from '../../../src-shared/block/read';
import { reportGroups, summarize, type ReportGroup } from '../../../src-shared/block/report';
import type { Source } from '../../../src-shared/source-kinds';
import { count, roughly } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import type { BlockRecord } from '../../port-methods';
import { addLeftOut } from '../message/add';
import type { PlacedBlock } from '../message/blocks';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';
import { button, el } from '../ui/dom';
import { icon } from '../ui/icons';
import { isInOurUi, layerNear, speak } from '../ui/layer';
import { placePanel } from '../ui/placement';
import { showError } from '../ui/toasts';
import { attachedAs, labelOf } from './labels';

const SIZE = { maxWidth: 720, minHeight: 400 };
/** Laying out more would freeze the page. */
const MAX_SHOWN_CHARS = 200_000;

/** Ends when the details close. Only one chip shows its details at a time. */
let life: AbortController | undefined;

export const areDetailsOpen = (): boolean => !!life && !life.signal.aborted;

export function closeDetails(): void {
  life?.abort();
}

/** The block as it stands now, with any edits of the user's. */
function textOf(composer: Composer, { id, attachment }: PlacedBlock): string {
  if (attachment) return attachment.text;
  const draft = composer.read();
  const span = scanBlocks(draft).find((block) => block.id === id);
  return span ? draft.slice(span.start, span.end) : '';
}

function renderText(text: string): HTMLElement {
  const hiddenChars = text.length - MAX_SHOWN_CHARS;
  const ending = hiddenChars > 0 ? `\n… and ${count(hiddenChars, 'more character')}` : '';
  const element = el('pre', text.slice(0, MAX_SHOWN_CHARS) + ending);
  element.tabIndex = 0;
  return element;
}

function renderReport(composer: Composer, record: BlockRecord): HTMLElement[] {
  const add = (source: Source): void => {
    closeDetails();
    addLeftOut(composer, record.metadata, source).catch(showError);
  };
  const renderFact = ({ path, detail, source }: ReportGroup['rows'][number]): HTMLElement =>
    el(
      'div.fact',
      el('span.label', path),
      el('span.detail', detail),
      source && button('', `Add ${path}`, () => add(source), 'Add'),
    );
  return reportGroups(record).flatMap(({ title, rows }) => [el('div.group', title), ...rows.map(renderFact)]);
}

function renderDetails(composer: Composer, block: PlacedBlock, summary: string): HTMLElement {
  const { record, attachment } = block;
  const close = button('.close', 'Close', closeDetails, icon('close'));
  const header = el('header', el('strong', labelOf(block)), el('span', summary), el('span.space'), close);
  const body = el(
    'div.rows',
    attachment && el('p.note', attachedAs(attachment.name)),
    ...(record ? renderReport(composer, record) : []),
    renderText(textOf(composer, block)),
  );
  const panel = el('div.panel.details', header, body);
  panel.role = 'dialog';
  panel.ariaLabel = `${labelOf(block)}: ${summary}`;
  return panel;
}

/** Shows a block's report and text, until the user types or clicks elsewhere. */
export function openDetails(composer: Composer, block: PlacedBlock): void {
  closeDetails();
  life = childOf(lifetime);
  const { signal } = life;
  const { record, tokens } = block;
  const summary = record ? summarize({ ...record, tokens }) : `${roughly(tokens)} tokens`;
  const panel = renderDetails(composer, block, summary);
  const place = (): void => placePanel(panel, composer.element, SIZE);
  layerNear(composer.element).append(panel);
  place();
  speak(summary);

  const closeIfElsewhere = (event: Event): void => {
    if (!isInOurUi(event)) closeDetails();
  };
  listen('pointerdown', closeIfElsewhere, signal);
  listen('input', closeDetails, signal);
  listen('resize', place, signal);
  onAbort(signal, () => {
    if (panel.matches(':focus-within')) composer.element.focus({ preventScroll: true });
    panel.remove();
  });
}
