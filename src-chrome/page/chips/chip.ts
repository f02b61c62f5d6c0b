import { caveats } from '../../../src-shared/block/report';
import { roughly } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import type { BlockRecord } from '../../messages';
import { button, el, icon } from '../ui/dom';

export interface Chip {
  id: string;
  tokens: number;
  tag?: string;
  /** Absent for a block that this browser session did not insert. */
  record?: BlockRecord;
  attachment?: { name: string; text: string; isShown: () => boolean };
}

/** The next part of a split block. `after` holds the ids of the part before it. */
export interface Offer {
  /** The same for every part of one split. */
  series: symbol;
  label: string;
  after: string[];
  run: (composer: Composer) => void;
}

export interface ChipActions {
  open: (composer: Composer, chip: Chip) => void;
  remove: (composer: Composer, chip: Chip) => void;
  dropOffer: (composer: Composer, offer: Offer) => void;
}

export const labelOf = ({ record, tag }: Chip): string => record?.metadata.label ?? tag ?? '';

export const attachedAs = (name: string): string =>
  `Attached as ${name}. The file itself is removed in the site’s own UI.`;

/** Puts as many parent folders before a label as it takes to tell it from its namesakes. */
function distinctLabel(chip: Chip, all: Chip[]): string {
  const parentsOf = ({ record }: Chip): string[] =>
    [record?.metadata.workspaceFolderName ?? '', ...(record?.metadata.path?.split('/') ?? [])]
      .filter(Boolean)
      .slice(0, -1);
  const own = parentsOf(chip);
  const others = all
    .filter((other) => labelOf(other) === labelOf(chip))
    .map(parentsOf)
    .filter((other) => other.join() !== own.join());
  let depth = others.length ? 1 : 0;
  while (
    depth < own.length &&
    others.some((other) => other.slice(-depth).join() === own.slice(-depth).join())
  )
    depth++;
  return [...own.slice(Math.max(own.length - depth, 0)), labelOf(chip)].join('/');
}

function renderChip(composer: Composer, chip: Chip, label: string, actions: ChipActions): HTMLElement {
  const { record, attachment, tokens } = chip;
  const notes = record ? caveats(record).join(', ') : '';
  const open = button(
    '.open',
    `${label}, about ${tokens} tokens${notes && `, ${notes}`}. Show details`,
    () => actions.open(composer, chip),
    icon(attachment ? 'attach' : (record?.source.kind ?? 'file')),
    el('span.label', label),
    el('span.size', roughly(tokens)),
    notes && el('span.caveat', notes),
  );
  open.title = attachment ? attachedAs(attachment.name) : (record?.metadata.path ?? '');
  return el(
    'div.chip',
    open,
    button('.close', `Remove ${label}`, () => actions.remove(composer, chip), icon('close')),
  );
}

export function renderChips(
  composer: Composer,
  chips: Chip[],
  offer: Offer | undefined,
  actions: ChipActions,
): HTMLElement[] {
  const scroller = el(
    'div.scroller',
    ...chips.map((chip) => renderChip(composer, chip, distinctLabel(chip, chips), actions)),
  );
  Object.assign(scroller, { role: 'group', ariaLabel: 'Context in this message' });
  if (offer) {
    const next = button(
      '.open',
      offer.label,
      () => offer.run(composer),
      icon('parts'),
      el('span.label', offer.label),
    );
    scroller.prepend(
      el(
        'div.chip.next',
        next,
        button('.close', 'Drop the remaining parts', () => actions.dropOffer(composer, offer), icon('close')),
      ),
    );
  }
  // Most mice have no sideways wheel.
  scroller.addEventListener('wheel', ({ deltaY }) => (scroller.scrollLeft += deltaY), { passive: true });
  const total = chips.reduce((sum, { tokens }) => sum + tokens, 0);
  return chips.length ? [scroller, el('span.total', `${roughly(total)} tokens`)] : [scroller];
}
