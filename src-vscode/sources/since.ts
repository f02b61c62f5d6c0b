// `@since`: all that is new to the conversation. That is what became of its last edits, the changes to its files, the
// commands that it has not seen, and its files' new errors.
import { escapeControls } from '../../src-shared/block/format';
import type { SentIds } from '../../src-shared/source-kinds';
import { compare, type Difference } from '../changes/compare';
import { nameOfRun, newsFor } from '../changes/news';
import { GONE, type SentFile } from '../changes/sent-blocks';
import { sentIn } from '../changes/sent-so-far';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { contentOfChanges, nothingNew, uncomparedIn } from './changes';
import type { Content } from './content';
import { sectionsOfProblems } from './problems';
import { sectionsOfRuns } from './terminal';

const AS_EDITED = 'A file that is exactly as those edits left it is not repeated here.';

/** From now on, the model counts as having the file by its own edits. */
function asEdited({ kind, was, now }: Difference): SentFile {
  const { root, path } = kind === 'deleted' ? was : now;
  return { root, path, digest: now?.digest ?? GONE, basis: was?.basis === 'parts' ? 'parts' : 'edits' };
}

export async function gather(ids: SentIds, job: Job, masker: Masker): Promise<Content> {
  const sent = sentIn(ids);
  const { differences: all, leftOut } = await compare(sent, job);
  const { differences, explained, fate, runs, errors, newErrors } = await newsFor(sent, all, job);
  const changes = await contentOfChanges(differences, [...uncomparedIn(ids, sent), ...leftOut], job, masker);
  if (!fate && differences.length + runs.length + newErrors.length === 0)
    throw nothingNew(ids, changes.leftOut);

  const fateLines = [fate?.line ?? [], explained.length > 0 ? AS_EDITED : []].flat();
  // Beside a file that the edits explain, it is not true that nothing has changed.
  const saysNothingChanged = differences.length === 0 && changes.leftOut.length === 0;
  const sections = [
    ...(fate ? [{ header: [], text: escapeControls(fateLines.join(' ')) }] : []),
    ...(saysNothingChanged && explained.length > 0 ? [] : changes.sections),
    ...(await sectionsOfRuns(runs, job, masker, 'failure in full')),
    ...(newErrors.length > 0 ? [{ header: [], text: 'New errors in the files that you have:' }] : []),
    ...(await sectionsOfProblems(newErrors, job)),
  ];
  return {
    sections,
    leftOut: changes.leftOut,
    sent: {
      ...changes.sent,
      files: [...changes.sent.files, ...explained.map(asEdited)],
      runs: runs.map(nameOfRun),
      errors: errors.map(({ digest }) => digest),
      fate: fate?.digest,
    },
  };
}
