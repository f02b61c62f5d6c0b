import { assembleBundle, markdownOf } from '../activity/bundle';
import { Masker } from '../activity/masker';
import type { Draft } from './draft';

export async function activityDraft(): Promise<Draft> {
  const masker = new Masker();
  const text = markdownOf(await assembleBundle(masker));
  return { pieces: [{ header: [], language: 'markdown', text }], maskedKinds: masker.kinds };
}
