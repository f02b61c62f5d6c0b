// Every window is asked what a reply would do to it. This says which one the reply was written for.
import { messageOf } from '../../src-shared/errors';
import type { Caller, Params } from '../../src-shared/peer';
import { MAX_FRAME_BYTES, type Proposal, type ProposedFile, type Workspace } from '../../src-shared/protocol';
import { count, sizeOf } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import type { EditList, ListedFile, NamedWindow, Reply, WorkerMethods } from '../port-methods';
import type { Windows } from './windows';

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

// Puts a proposal into the words that the tab shows. The tab gets these and never the proposal, whose digests would
// let it test a guess at a file's text.

/** Room in a frame for the request around the reply. */
const ENVELOPE_BYTES = 200;
const BY_CLIPBOARD = 'copy it with the site’s own button, and run “Apply Reply from Clipboard” in VS Code.';
const NO_EDITS = 'The last reply holds no edits.';

export const NO_REPLY = `No reply could be read on this page. If there is one, ${BY_CLIPBOARD}`;
export const UNTRUSTED =
  'It is not trusted. In VS Code, run “Workspaces: Manage Workspace Trust” and trust it.';
export const NO_ANSWER = 'It did not answer in time.';

const ACTIONS: Record<ProposedFile['action'], string> = {
  edit: 'Edit',
  create: 'Create',
  delete: 'Delete',
  rename: 'Rename',
};

/** The page closes every fence, so VS Code would take a part of a reply for the whole. */
export function whyNotWhole({ markdown, isStreaming, lacksLines }: Reply): string | undefined {
  if (isStreaming) return `The last reply is still being written. If it has in fact ended, ${BY_CLIPBOARD}`;
  if (!markdown) return NO_REPLY;
  if (lacksLines) return `This page shows only part of the last reply’s code. To apply it, ${BY_CLIPBOARD}`;
  const bytes = new TextEncoder().encode(JSON.stringify(markdown)).length + ENVELOPE_BYTES;
  if (bytes <= MAX_FRAME_BYTES) return undefined;
  return `The last reply is over the limit of ${sizeOf(MAX_FRAME_BYTES)}. Ask the model for fewer files at a time.`;
}

const goesToReview = ({ status, needsPath }: ProposedFile): boolean => status === 'ready' || !!needsPath;

/** `+3 −1`, `+3`, or nothing where no line changes. */
function lineCounts(files: ProposedFile[]): string {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(' ');
}

function outcomeOf(file: ProposedFile): string {
  if (file.status === 'unchanged') return 'Already applied';
  if (file.status === 'refused') return file.needsPath ? 'The review asks which file' : 'Refused';
  return `${ACTIONS[file.action]} ${lineCounts([file])}`.trim();
}

function listed(file: ProposedFile): ListedFile {
  const { path, from, status, reason } = file;
  const nameAt = path.lastIndexOf('/') + 1;
  const folder = path.slice(0, Math.max(nameAt - 1, 0));
  return {
    name: path.slice(nameAt) || 'Code with no path',
    place: from ? `${from} → ${path}` : folder,
    outcome: outcomeOf(file),
    reason: status === 'refused' ? reason : undefined,
    isRefused: status === 'refused' && !goesToReview(file),
  };
}

/** `2 files, +3 −1 · 1 refused` */
function summaryOf(files: ProposedFile[]): string {
  const reviewed = files.filter(goesToReview);
  const unchanged = files.filter(({ status }) => status === 'unchanged').length;
  const refused = files.length - reviewed.length - unchanged;
  const phrases = [
    reviewed.length > 0 && [count(reviewed.length, 'file'), lineCounts(reviewed)].filter(Boolean).join(', '),
    refused > 0 && `${refused} refused`,
    unchanged > 0 && `${unchanged} already applied`,
  ];
  return phrases.filter(Boolean).join(' · ');
}

/** `problems` are those of other windows, for which the reply may have been meant. */
export function editListOf(window: NamedWindow, proposal: Proposal, problems: string[]): EditList {
  const { files, note, refusals } = proposal;
  const { windowId, name } = window;
  return {
    files: files.map(listed),
    summary: summaryOf(files),
    note: [!files.length && NO_EDITS, note, ...problems].filter(Boolean).join('\n'),
    review: files.some(goesToReview) ? { windowId, name } : undefined,
    refusals,
  };
}

export const onlyNote = (note: string): EditList => ({ files: [], summary: '', note });

// The two requests behind `@apply`: what the last reply would do, and opening its review.

/** Once one window has a proposal, the others get this long. */
const OTHERS_MS = 2000;
const NO_WINDOW = 'VS Code is not connected.';

/** `problem` is set until there is a `trial`. */
interface Answer {
  window: Workspace;
  trial?: Trial;
  problem?: string;
}

async function countPresent(
  windows: Windows,
  windowId: string,
  { files }: Proposal,
  caller: Caller,
): Promise<number> {
  const refused = files.filter(({ status, path }) => status === 'refused' && path);
  const paths = refused.map(({ from, path }) => from ?? path);
  if (!paths.length) return 0;
  const found = await within(OTHERS_MS, windows.ask(windowId, 'find_paths', { paths }, caller));
  return paths.filter((path) => found?.items.some((item) => item.path === path)).length;
}

async function dryRunEverywhere(windows: Windows, reply: string, caller: Caller): Promise<Answer[]> {
  const { windows: workspaces } = await windows.status();
  const answers = workspaces.map((window): Answer => ({
    window,
    problem: window.trusted ? NO_ANSWER : UNTRUSTED,
  }));

  async function dryRun(answer: Answer): Promise<void> {
    const { window } = answer;
    try {
      const proposal = await windows.ask(window.windowId, 'propose_edits', { reply, dryRun: true }, caller);
      const hasRivals = workspaces.length > 1;
      const refusedButPresent = hasRivals
        ? await countPresent(windows, window.windowId, proposal, caller)
        : 0;
      answer.trial = { window, proposal, refusedButPresent };
      answer.problem = undefined;
    } catch (error) {
      answer.problem = messageOf(error);
      throw error;
    }
  }

  const runs = answers.filter(({ window }) => window.trusted).map(dryRun);
  await Promise.any(runs).catch(() => undefined);
  await within(OTHERS_MS, Promise.allSettled(runs));
  return answers;
}

export async function listEdits(
  windows: Windows,
  { reply }: Params<WorkerMethods, 'list_edits'>,
  caller: Caller,
): Promise<EditList> {
  if (!reply) return onlyNote(NO_REPLY);
  const notWhole = whyNotWhole(reply);
  if (notWhole) return onlyNote(notWhole);

  const answers = await dryRunEverywhere(windows, reply.markdown, caller);
  const problems = answers.flatMap(({ window, problem }) => (problem ? `${window.name}: ${problem}` : []));
  const chosen = chooseWindow(answers.flatMap(({ trial }) => trial ?? []));
  if (!chosen) return onlyNote(problems.join('\n') || NO_WINDOW);
  return editListOf(chosen.window, chosen.proposal, filesFound(chosen) > 0 ? [] : problems);
}

/** The files may have changed since they were listed, so the result says what the review really holds. */
export async function openReview(
  windows: Windows,
  { reply, window }: Params<WorkerMethods, 'open_review'>,
  caller: Caller,
): Promise<{ list: EditList; replyId?: string }> {
  const proposal = await windows.ask(window.windowId, 'propose_edits', { reply, claim: true }, caller);
  return { list: editListOf(window, proposal, []), replyId: proposal.id };
}
