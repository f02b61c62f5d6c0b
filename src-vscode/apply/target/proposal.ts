// What the browser is told of a plan: names and counts, and never a file's text.
import { createHash } from 'node:crypto';
import type { Proposal, ProposedFile } from '../../../src-shared/protocol';
import { itemOf } from '../../workspace/items';
import { placeOf } from '../../workspace/paths';
import type { Plan, PlannedFile, ProjectFile } from '../plan/project';
import { uriOf } from './plan-reply';
import { keepRefusals } from './refusals';

const pathInFolder = (file?: ProjectFile): string | undefined => file && placeOf(uriOf(file))?.path;

function proposedFile(planned: PlannedFile): ProposedFile {
  const { action, status, reason, added, removed, after } = planned;
  const hasDigest = status === 'ready' && after !== undefined;
  return {
    path: pathInFolder(planned.file) ?? planned.path,
    from: pathInFolder(planned.oldFile) ?? planned.from,
    action,
    status,
    reason,
    added,
    removed,
    digest: hasDigest ? createHash('sha256').update(after).digest('hex') : undefined,
    needsPath: planned.question ? true : undefined,
  };
}

export function proposalOf(plan: Plan): Proposal {
  const note = keepRefusals(plan);
  return { files: plan.files.map(proposedFile), note: plan.note, refusals: note && itemOf(note) };
}
