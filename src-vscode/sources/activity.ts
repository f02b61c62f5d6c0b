import { assembleBundle, markdownOf } from '../bundle/assemble';
import { Masker } from '../masker';
import type { Draft } from './content';

export async function activityDraft(): Promise<Draft> {
  const masker = new Masker();
  const text = markdownOf(await assembleBundle(masker));
  return { pieces: [{ header: [], language: 'markdown', text }], maskedKinds: masker.kinds };
}
