// A chat page can write any reply, and a dry run needs no pick. So over the socket an ignored path is refused,
// whether or not it exists, unless the user has the file open.
import type { Job } from '../../../src-shared/peer';
import { stepsOf } from '../../files/path-strings';
import { indexOf } from '../../index/cache';
import { matchRule } from '../../index/ignore-scope';
import { isOpen } from '../../workspace/editors';
import { uriBelow, type Place } from '../../workspace/paths';
import type { Forbidden } from './write-rules';

/** Goes by the rules alone, so the answer is the same for a path that is not there. */
async function isIgnored({ folder, path }: Place, job: Job): Promise<boolean> {
  let reached = '';
  for (const name of stepsOf(path)) {
    const { scope } = await indexOf(folder).list(reached, job);
    const match = matchRule(scope, reached, name);
    // An ignored folder is kept only for the files in it that git tracks.
    if (match && !(match.kept && scope.isTracked(path))) return true;
    reached += name;
  }
  return false;
}

export async function forbiddenAsIgnored(place: Place, job: Job): Promise<Forbidden | undefined> {
  if (isOpen(uriBelow(place.folder.uri, place.path)) || !(await isIgnored(place, job))) return undefined;
  return {
    why: 'is ignored, so a chat may not reach it. Open it in VS Code first, or use Apply Reply from Clipboard.',
  };
}
