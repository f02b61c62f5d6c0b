// Every window is asked what a reply would do to it. This says which one the reply was written for.
import type { Proposal, ProposedFile, Workspace } from '../../src-shared/protocol';

/** One window's answer to a dry run. */
export interface Trial {
  window: Pick<Workspace, 'windowId' | 'name' | 'focusedAt'>;
  proposal: Proposal;
  /** How many of the refused files exist there. A refusal alone does not tell a wrong edit from a wrong project. */
  refusedButPresent: number;
}

/** Any project can take a new file, so creating one proves nothing. Finding it already created does. */
const isPlaced = ({ action, status }: ProposedFile): boolean =>
  status === 'unchanged' ? action !== 'delete' : status === 'ready' && action !== 'create';

/** How many of the reply's files the window already has. */
export const filesFound = ({ proposal, refusedButPresent }: Trial): number =>
  proposal.files.filter(isPlaced).length + refusedButPresent;

/** Higher is better, and each counts only where those before it are equal. */
const MERITS: ((trial: Trial) => number)[] = [
  filesFound,
  ({ proposal }) => proposal.files.filter(isPlaced).length,
  // A new file with a full path is refused in every project but its own.
  ({ proposal }) => proposal.files.filter(({ status }) => status !== 'refused').length,
  ({ proposal }) => Number(proposal.files.length > 0),
  ({ window }) => window.focusedAt,
];

function bestFirst(one: Trial, other: Trial): number {
  const differences = MERITS.map((meritOf) => meritOf(other) - meritOf(one));
  return differences.find((difference) => difference !== 0) ?? 0;
}

export const chooseWindow = (trials: Trial[]): Trial | undefined => trials.toSorted(bestFirst)[0];
