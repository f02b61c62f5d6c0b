import { scanBlocks } from '../../../src-shared/block/read';
import { summarize } from '../../../src-shared/block/report';
import type { Source } from '../../../src-shared/source-kinds';
import { roughTokens } from '../../../src-shared/text';
import type { Composer } from '../../composers/composer';
import { addLeftOut } from '../message/add';
import type { PlacedBlock } from '../message/blocks';
import { closeDetails, openDetails } from '../ui/details';
import { showError } from '../ui/toasts';
import { attachedAs, labelOf } from './labels';

/** The block as it stands now, with any edits of the user's. */
function textOf(composer: Composer, { id, attachment }: PlacedBlock): string {
  if (attachment) return attachment.text;
  const draft = composer.read();
  const span = scanBlocks(draft).find((block) => block.id === id);
  return span ? draft.slice(span.start, span.end) : '';
}

export function openChipDetails(composer: Composer, block: PlacedBlock): void {
  const { record, tokens, attachment } = block;
  const add = (source: Source): void => {
    closeDetails();
    if (record) addLeftOut(composer, record.metadata, source).catch(showError);
  };
  openDetails(composer.element, {
    title: labelOf(block),
    summary: record ? summarize({ ...record, tokens }) : roughTokens(tokens),
    note: attachment && attachedAs(attachment.name),
    report: record,
    text: textOf(composer, block),
    add,
  });
}
