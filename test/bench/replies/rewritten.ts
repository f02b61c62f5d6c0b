// Real commits, written as a model would have answered. The commit is the right result.
import { seeded } from '../../rig/random';
import type { Change } from './change';
import { commitsOf, type Commit } from './commits';
import { beginPatch, diffWithoutNumbers, diffWithWrongNumbers, searchReplace } from './hunks';
import { linesAround, wholeBlocks } from './placeholders';
import { replyOf, type Random } from './prose';
import { openRepository } from './repository';
import type { Case } from './score';
import { absentEdit, ambiguousEdit } from './unplaceable';

const fileByFile =
  (write: (change: Change, random: Random) => string) => (changes: Change[], random: Random) =>
    changes.map((change) => write(change, random));

const FORMS = {
  'diff, no numbers': fileByFile(diffWithoutNumbers),
  'diff, wrong numbers': fileByFile(diffWithWrongNumbers),
  'Begin Patch': (changes: Change[], random: Random) => [beginPatch(changes, random)],
  'SEARCH/REPLACE': fileByFile(searchReplace),
  'placeholders, 1 line around': fileByFile((change, random) => linesAround(change, 1, random)),
  'placeholders, 2 lines around': fileByFile((change, random) => linesAround(change, 2, random)),
  'placeholders, 3 lines around': fileByFile((change, random) => linesAround(change, 3, random)),
  'placeholders, whole blocks': fileByFile(wholeBlocks),
};
const UNPLACEABLE = {
  'ambiguous, right if refused': ambiguousEdit,
  'absent, right if refused': absentEdit,
};

function* casesOf({ id, files, changes, expected }: Commit, label: string, seed: number): Generator<Case> {
  const name = `${label}-${id.slice(0, 8)}`;
  const random = seeded(seed + parseInt(id.slice(0, 7), 16));
  for (const [row, write] of Object.entries(FORMS)) {
    yield { row, name, files, expected, reply: replyOf(write(changes, random), random) };
  }
  for (const [row, write] of Object.entries(UNPLACEABLE)) {
    const change: Change = random.pick(changes);
    const edit = write(change, random);
    if (edit) yield { row, name, files, expected: { [change.path]: null }, reply: replyOf([edit], random) };
  }
}

export function* rewrittenCases(folder: string, label: string, count: number, seed: number): Generator<Case> {
  const repository = openRepository(folder);
  const leftOut: Record<string, number> = {};
  const leaveOut = (reason: string) => (leftOut[reason] = (leftOut[reason] ?? 0) + 1);
  let commits = 0;
  let files = 0;
  for (const commit of commitsOf(repository, seeded(seed), leaveOut)) {
    yield* casesOf(commit, label, seed);
    commits++;
    files += commit.changes.length;
    if (commits === count) break;
  }
  const head = repository.git('rev-parse', '--short=8', 'HEAD').trim();
  console.log(`${label} at ${head}: ${commits} commits, ${files} files; files left out:`, leftOut);
}
