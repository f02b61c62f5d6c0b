// The two requests behind `@apply`: what the last reply would do, and opening its review.
import { messageOf } from '../../src-shared/errors';
import type { Caller, Params } from '../../src-shared/peer';
import type { Proposal, Workspace } from '../../src-shared/protocol';
import { within } from '../../src-shared/time';
import type { EditList, WorkerMethods } from '../port-methods';
import { editListOf, NO_ANSWER, NO_REPLY, onlyNote, UNTRUSTED, whyNotWhole } from './apply-wording';
import { chooseWindow, filesFound, type Trial } from './choose-window';
import type { Windows } from './windows';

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
