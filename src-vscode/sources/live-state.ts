import type { LiveState, LiveStates } from '../../src-shared/protocol';
import { LIVE_KINDS, type LiveKind } from '../../src-shared/source-kinds';
import { within } from '../../src-shared/time';
import { checkIndexesSoon } from '../index/watched-index';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { requireTrust } from '../workspace/access';
import { GLANCE } from './kinds';

/** The menu is open by then, and a row without a summary is better than all of them late. */
const GLANCE_MS = 400;

async function glanceAt(kind: LiveKind, job: Job): Promise<LiveState> {
  return GLANCE[kind](job, new Masker());
}

/** What each live Source holds now. One that fails or is late is left out, and its work is stopped. */
export async function liveStates(job: Job): Promise<LiveStates> {
  requireTrust();
  checkIndexesSoon();
  const answered = new AbortController();
  const untilAnswered = job.until(answered.signal);
  const entries = await Promise.all(
    LIVE_KINDS.map(async (kind) => [kind, await within(GLANCE_MS, glanceAt(kind, untilAnswered))] as const),
  );
  answered.abort();
  return Object.fromEntries(entries.filter(([, state]) => state));
}
