import { reportGroups, type Report, type ReportGroup } from '../../../src-shared/block/report';
import type { Source } from '../../../src-shared/source-kinds';
import { count } from '../../../src-shared/text';
import { childOf, lifetime, listen, onAbort } from '../tab/lifetime';
import { button, el, icon, pathLabel } from './dom';
import { isInOurUi, layerNear, speak } from './layer';
import type { Link } from './list';
import { placePanel } from './placement';

const SIZE = { maxWidth: 720, minHeight: 400 };
/** Laying out more would freeze the page. */
const MAX_SHOWN_CHARS = 200_000;

/** What one or more blocks hold. */
interface Details {
  title: string;
  summary: string;
  note?: string;
  report?: Report;
  text: string;
  /** Gives a button to each left-out entry that can still be added. */
  add?: (source: Source) => void;
  /** A button in the header, which also closes the details. */
  action?: Link;
}

/** Ends when the details close. Only one panel of them shows at a time. */
let life: AbortController | undefined;

export const areDetailsOpen = (): boolean => !!life && !life.signal.aborted;

export function closeDetails(): void {
  life?.abort();
}

function renderText(text: string): HTMLElement {
  const hiddenChars = text.length - MAX_SHOWN_CHARS;
  const ending = hiddenChars > 0 ? `\n… and ${count(hiddenChars, 'more character')}` : '';
  const element = el('pre', text.slice(0, MAX_SHOWN_CHARS) + ending);
  element.tabIndex = 0;
  return element;
}

function renderReport(report: Report, add: Details['add']): HTMLElement[] {
  const renderFact = ({ path, detail, source }: ReportGroup['rows'][number]): HTMLElement =>
    el(
      'div.fact',
      pathLabel('span.label', path),
      el('span.detail', detail),
      source && add && button('', `Add ${path}`, () => add(source), 'Add'),
    );
  return reportGroups(report).flatMap(({ title, rows }) => [el('div.group', title), ...rows.map(renderFact)]);
}

function render({ title, summary, note, report, text, add, action }: Details): HTMLElement {
  const close = button('.close', 'Close', closeDetails, icon('close'));
  const act = (): void => {
    closeDetails();
    action?.run();
  };
  const primary = action && button('.primary', action.label, act);
  const header = el('header', el('strong', title), el('span', summary), el('span.space'), primary, close);
  const facts = report ? renderReport(report, add) : [];
  const panel = el(
    'div.panel.details',
    header,
    el('div.rows', note && el('p.note', note), ...facts, renderText(text)),
  );
  panel.role = 'dialog';
  panel.ariaLabel = `${title}: ${summary}`;
  return panel;
}

/** Shows a report and its text at the composer, until the user types or clicks elsewhere. */
export function openDetails(composer: HTMLElement, details: Details): void {
  closeDetails();
  life = childOf(lifetime);
  const { signal } = life;
  const panel = render(details);
  const place = (): void => placePanel(panel, composer, SIZE);
  layerNear(composer).append(panel);
  place();
  speak(details.summary);

  const closeIfElsewhere = (event: Event): void => {
    if (!isInOurUi(event)) closeDetails();
  };
  listen('pointerdown', closeIfElsewhere, signal);
  listen('input', closeDetails, signal);
  listen('resize', place, signal);
  onAbort(signal, () => {
    if (panel.matches(':focus-within')) composer.focus({ preventScroll: true });
    panel.remove();
  });
}
