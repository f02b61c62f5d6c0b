import { caveats } from '../../../src-shared/block/report';
import { count, roughly } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import type { PlacedBlock } from '../message/blocks';
import { insertNextPart } from '../message/delivery-choices';
import { dropSplit } from '../message/pending-parts';
import { removeBlock } from '../message/remove';
import type { Split } from '../message/splits';
import { closeDetails } from '../ui/details';
import { button, el, pathLabel } from '../ui/dom';
import { icon } from '../ui/icons';
import { speak } from '../ui/layer';
import { showError, toast } from '../ui/toasts';
import { openChipDetails } from './details';
import { attachedAs, labelOf } from './labels';

async function remove(composer: Composer, block: PlacedBlock): Promise<void> {
  closeDetails();
  await removeBlock(composer, block);
  if (!block.attachment) speak(`Removed ${labelOf(block)}`);
}

export function renderChip(composer: Composer, block: PlacedBlock, label: string): HTMLElement {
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
    notes.length > 0 && el('span.caveat', notes.join(', ')),
  );
  open.title = attachment ? attachedAs(attachment.name) : (record?.metadata.path ?? '');
  const onRemove = (): void => void remove(composer, block).catch(showError);
  return el('div.chip', open, button('.close', `Remove ${label}`, onRemove, icon('close')));
}

function drop({ composer, id, title, parts, next }: Split): void {
  dropSplit(composer, id);
  const dropped = next + 1 < parts.length ? `parts ${next + 1} to ${parts.length}` : `part ${parts.length}`;
  toast(`Dropped ${dropped} of ${title}. The model has not seen all of it.`);
}

export function renderNextPartChip(split: Split): HTMLElement {
  const label = `Insert part ${split.next + 1} of ${split.parts.length}: ${split.title}`;
  const onInsert = (): void => void insertNextPart(split).catch(showError);
  return el(
    'div.chip.next',
    button('.open', label, onInsert, icon('parts'), el('span.label', label)),
    button('.close', 'Drop the remaining parts', () => drop(split), icon('close')),
  );
}
