// What was refused in recent replies. The browser stores Sources, so the note for the model is named by an id.
import { createHash } from 'node:crypto';
import type { SourceOf } from '../../../src-shared/source-kinds';
import type { Plan, PlannedFile } from '../plan/project';

export type RefusedFile = Pick<PlannedFile, 'path' | 'reason' | 'file' | 'linesToShow'>;

const MAX_KEPT = 20;
/** Oldest first. */
const kept = new Map<string, RefusedFile[]>();

/** The Source of the note, if anything was refused. The same refusals get the same id. */
export function keepRefusals({ files }: Plan): SourceOf<'refusals'> | undefined {
  const refusals = files
    .filter(({ status }) => status === 'refused')
    .map(({ path, reason, file, oldFile, linesToShow }) => ({
      path,
      reason,
      file: oldFile ?? file,
      linesToShow,
    }));
  if (refusals.length === 0) return undefined;
  const id = createHash('sha256').update(JSON.stringify(refusals)).digest('hex').slice(0, 12);
  kept.delete(id);
  kept.set(id, refusals);
  const [oldest = id] = kept.keys();
  if (kept.size > MAX_KEPT) kept.delete(oldest);
  return { kind: 'refusals', id };
}

export const keptRefusals = (id: string): RefusedFile[] | undefined => kept.get(id);
