import type { LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { assembleBundle, markdownOf } from '../activity/assemble';
import { eventsSince } from '../activity/event-log';
import { cutsInMarkdown } from '../activity/markdown';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { setting } from '../settings';
import type { Content } from './content';

export async function gather(_source: Source, _job: Job, masker: Masker): Promise<Content> {
  const bundle = await assembleBundle(masker);
  const cut = cutsInMarkdown(bundle).join(', ');
  return { sections: [{ header: [], language: 'markdown', text: markdownOf(bundle), cut }] };
}

export function glance(): LiveState {
  const { length } = eventsSince(Date.now() - setting('eventWindowSeconds') * 1000);
  const summary = length > 0 ? count(length, 'recent event') : 'The editor as it is now';
  return { summary, status: 'present' };
}
