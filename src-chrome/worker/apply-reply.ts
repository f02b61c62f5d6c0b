// What `@apply` lists. Every window tries the last reply without writing, and the one that it fits best is chosen.
import { isRefusal, messageOf, type Refusal } from '../../src-shared/errors';
import type { Caller, Params } from '../../src-shared/peer';
import {
  MAX_FRAME_BYTES,
  type EditorMethods,
  type Proposal,
  type ProposedFile,
  type Workspace,
} from '../../src-shared/protocol';
import { sizeOf } from '../../src-shared/text';
import { within } from '../../src-shared/time';
import type { ConversationKey, EditList, Reply } from '../port-methods';
import { windowsFor } from './compare-sent';
import { editListOf } from './edit-list';
import type { LoggedBlock } from './sent-log';
import type { Windows } from './windows';

/** How long the other windows get once the first has answered. */
const OTHERS_MS = 2000;
/** Room in a frame for the request around the reply. */
const ENVELOPE_BYTES = 200;
const BY_CLIPBOARD = 'copy it with the site’s own button, and run “Apply Reply from Clipboard” in VS Code.';
const NO_REPLY = `No reply could be read on this page. If there is one, ${BY_CLIPBOARD}`;
const IN_PANEL =
  'The last reply has code in a panel, which could not be read. Open the panel on its code and type @apply again, or ' +
  BY_CLIPBOARD;
const UNTRUSTED = 'It is not trusted. In VS Code, run “Workspaces: Manage Workspace Trust” and trust it.';

/** One window's answer to a dry run. */
interface Trial {
  window: Pick<Workspace, 'windowId' | 'name' | 'focusedAt'>;
  proposal: Proposal;
  /** How many of the refused files exist there. A refusal alone does not tell a wrong edit from a wrong project. */
  refusedButPresent: number;
  /** The conversation was sent files of this window. */
  wasSent: boolean;
}

type ProposalParams = Params<EditorMethods, 'propose_edits'>;

const fitsFrame = (params: unknown): boolean =>
  new TextEncoder().encode(JSON.stringify(params)).length + ENVELOPE_BYTES <= MAX_FRAME_BYTES;

/** The ids only help to place the code, so a reply that nearly fills a frame goes without them. */
export function proposalParams(reply: string, { id }: ConversationKey, sent: LoggedBlock[]): ProposalParams {
  const blockIds = sent.filter(({ isEdited }) => !isEdited).map((block) => block.id);
  const params = { reply, conversation: id, blockIds };
  return fitsFrame(params) ? params : { ...params, blockIds: [] };
}

export async function listEdits(
  windows: Windows,
  { reply, conversation, sent }: { reply?: Reply; conversation: ConversationKey; sent: LoggedBlock[] },
  caller: Caller,
): Promise<EditList> {
  const onlyNote = (note: string): EditList => ({ files: [], unused: [], summary: '', note });
  if (!reply) return onlyNote(NO_REPLY);
  const notWhole = whyNotWhole(reply);
  if (notWhole) return onlyNote(notWhole);

  const params = { ...proposalParams(reply.markdown, conversation, sent), dryRun: true };
  const outcomes = await tryEverywhere(windows, params, sent, caller);
  const problems = outcomes.filter(isRefusal).map(({ reason }) => reason);
  const chosen = chooseWindow(outcomes.flatMap((outcome) => (isRefusal(outcome) ? [] : outcome)));
  if (!chosen) return onlyNote(problems.join('\n') || 'VS Code is not connected.');
  const list = editListOf(chosen.window, chosen.proposal, filesFound(chosen) > 0 ? [] : problems);
  return reply.hasUnreadPanel ? withPanelNote(list) : list;
}

/** What is in the panel may be edits, so a reply with no others is not said to hold none. */
function withPanelNote(list: EditList): EditList {
  const notes = list.files.length + list.unused.length > 0 ? [list.note, IN_PANEL] : [IN_PANEL];
  return { ...list, note: notes.filter(Boolean).join('\n') };
}

/** A page draws half a code block as if it were closed, so VS Code would take a part of a reply for the whole. */
export function whyNotWhole({
  markdown,
  isStreaming,
  lacksLines,
  hasUnreadPanel,
}: Reply): string | undefined {
  if (isStreaming) return `The last reply is still being written. If it has in fact ended, ${BY_CLIPBOARD}`;
  if (!markdown) return hasUnreadPanel ? IN_PANEL : NO_REPLY;
  if (lacksLines) return `This page shows only part of the last reply’s code. To apply it, ${BY_CLIPBOARD}`;
  if (fitsFrame(markdown)) return undefined;
  return `The last reply is over the limit of ${sizeOf(MAX_FRAME_BYTES)}. Ask the model for fewer files at a time.`;
}

/** One outcome for each window. A window that is stuck does not hold up the others. */
async function tryEverywhere(
  windows: Windows,
  params: ProposalParams,
  sent: LoggedBlock[],
  caller: Caller,
): Promise<(Trial | Refusal)[]> {
  const all = windows.connected;
  const outcomes = new Map<Workspace, Trial | Refusal>();
  const refuse = (window: Workspace, why: string): void =>
    void outcomes.set(window, { reason: `${window.name}: ${why}` });

  async function countPresent({ windowId }: Workspace, { files }: Proposal): Promise<number> {
    const refused = files.filter(({ status, path }) => status === 'refused' && path);
    const paths = refused.map(({ from, path }) => from ?? path);
    // The count only serves to choose among windows.
    if (!paths.length || all.length === 1) return 0;
    const found = await within(OTHERS_MS, windows.ask(windowId, 'find_paths', { paths }, caller));
    return paths.filter((path) => found?.items.some((item) => item.path === path)).length;
  }

  async function tryIn(window: Workspace): Promise<void> {
    try {
      const proposal = await windows.ask(window.windowId, 'propose_edits', params, caller);
      const refusedButPresent = await countPresent(window, proposal);
      const wasSent = sent.some(
        (block) => block.gaveFiles && block.origin && windowsFor(block, all).includes(window),
      );
      outcomes.set(window, { window, proposal, refusedButPresent, wasSent });
    } catch (error) {
      refuse(window, messageOf(error));
      throw error;
    }
  }

  // Each window counts as refused until it answers.
  for (const window of all) refuse(window, window.trusted ? 'It did not answer in time.' : UNTRUSTED);
  const tries = all.filter(({ trusted }) => trusted).map(tryIn);
  await Promise.any(tries).catch(() => undefined);
  await within(OTHERS_MS, Promise.allSettled(tries));
  return [...outcomes.values()];
}

/** Any project can take a new file, so creating one proves nothing. Finding it already created does. */
const isPlaced = ({ action, status }: ProposedFile): boolean =>
  status === 'unchanged' ? action !== 'delete' : status !== 'refused' && action !== 'create';

/** How many of the reply's files the window already has. */
const filesFound = ({ proposal, refusedButPresent }: Trial): number =>
  proposal.files.filter(isPlaced).length + refusedButPresent;

/** What speaks for a window. Higher is better, and each counts only where those before it are equal. */
const MERITS: ((trial: Trial) => number)[] = [
  filesFound,
  ({ proposal }) => proposal.files.filter(isPlaced).length,
  ({ proposal }) => proposal.files.filter((file) => isPlaced(file) && file.status !== 'suggested').length,
  // A new file with a full path is refused in every project but its own.
  ({ proposal }) => proposal.files.filter(({ status }) => status !== 'refused').length,
  ({ proposal }) => Number(proposal.files.length > 0),
  ({ wasSent }) => Number(wasSent),
  ({ window }) => window.focusedAt,
];

function bestFirst(one: Trial, other: Trial): number {
  const differences = MERITS.map((meritOf) => meritOf(other) - meritOf(one));
  return differences.find((difference) => difference !== 0) ?? 0;
}

export const chooseWindow = (trials: Trial[]): Trial | undefined => trials.toSorted(bestFirst)[0];
