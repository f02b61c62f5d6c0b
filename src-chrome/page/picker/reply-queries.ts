// `@apply` and `@asked`: what the last reply's edits would do and what its requests would send, and how its edits and
// commands are handed to VS Code.
import { BridgeError, messageOf } from '../../../src-shared/errors';
import type { Caller } from '../../../src-shared/peer';
import type { Answer, Item, Workspace } from '../../../src-shared/protocol';
import type { WithRequest } from '../../../src-shared/source-kinds';
import { within } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import type { Project, Reply } from '../../port-methods';
import { conversations } from '../conversation/current-conversation';
import type { SentFacts } from '../conversation/sent-files';
import { addItems } from '../message/actions';
import type { DraftRange } from '../message/draft-ranges';
import { erase } from '../message/edit-draft';
import { asksOfReply, type ReplyAsks } from '../reply/asks';
import { goesOn, replyWhen } from '../reply/watch-reply';
import { askWindow } from '../tab/ask-windows';
import { lifetime } from '../tab/lifetime';
import { currentComposer } from '../tab/site';
import { askWorker } from '../tab/worker-port';
import { showError, toast } from '../ui/toasts';
import type { Asked, ListedReply } from './rows';

/** A window that is stuck must not hold up the list for long. */
const RESTORING_MS = 2000;
/** `@asked` waits this long for the sizes, so that its list usually appears once. */
const SIZES_MS = 300;

const HAS_GONE_ON =
  'The reply went on after its review had opened, so the review is of an unfinished reply. ' +
  'Discard it in VS Code, and apply the reply again once it has ended.';

const PROJECT_UNKNOWN = 'This conversation’s project could not be looked up. Press Escape, and try again.';

/** What an open picker knows of its surroundings. */
export interface Setting {
  composer: Composer;
  sent: SentFacts;
  /** The trusted ones. The first had the focus last. */
  windows: Workspace[];
  /** Ends when the picker closes. */
  life: AbortSignal;
}

/** Calls `onReply` as soon as the last reply is known, and if it is still being written, again once it has ended. */
async function followReply(
  { element }: Composer,
  signal: AbortSignal,
  onReply: (reply?: Reply) => Promise<void>,
): Promise<void> {
  for (const state of ['known', 'ended'] as const) {
    const reply = await replyWhen(state, element, signal);
    if (!signal.aborted) await onReply(reply);
    if (!reply?.isStreaming) return;
  }
}

/**
 * Tries one finished reply against the files. Call it once for each choice of the user's, or a page could try guess
 * after guess by changing the reply. Never fails: the note says what went wrong.
 */
export function followEdits(
  { composer, sent }: Setting,
  signal: AbortSignal,
  onListed: (listed: ListedReply) => void,
): Promise<void> {
  return followReply(composer, signal, async (reply) => {
    // That answer comes once a window that was reloaded has been told again what the conversation was sent.
    await within(RESTORING_MS, sent.known);
    if (signal.aborted) return;
    const list = await askWorker(
      'list_edits',
      { reply, conversation: conversations.keyOf() },
      { signal },
    ).catch((error) => ({ files: [], unused: [], summary: '', note: messageOf(error) }));
    if (!signal.aborted) onListed({ ...list, reply });
  });
}

/** Adds the block that says which edits failed. The site may have made a new composer while the user was in VS Code. */
function addRefusals(earlier: Composer, refusals: Item): void {
  const caller: Caller = { signal: lifetime, progress: () => undefined };
  addItems(currentComposer() ?? earlier, { items: [refusals] }, caller).catch(showError);
}

/** Takes `query` out of the draft once the review is open. False when none opened; the user has been told. */
export async function openReview(
  composer: Composer,
  { reply, review: window, note }: ListedReply,
  query: DraftRange,
  caller: Caller,
): Promise<boolean> {
  if (!window || !reply) return false;
  caller.progress('Opening the review…');
  const { review, summary, files, refusals } = await askWorker(
    'open_review',
    { reply: reply.markdown, window, conversation: conversations.keyOf() },
    caller,
  );
  if (review) await erase(composer, query);
  const where = review
    ? `Review the edits in VS Code’s window “${review.name}”`
    : 'The files have changed, and nothing is left to review';
  // An edit that lacks only its file's path is not refused: the user chooses the file in the review.
  const needsModel = refusals && files.some(({ isRefused }) => isRefused);
  const action = needsModel
    ? { label: 'Tell the model', run: () => addRefusals(composer, refusals) }
    : undefined;
  // The note is repeated, since a user who pressed Enter early has not seen the list.
  const message = `${where}: ${summary || 'no edits'}. ${note}`.trim();
  toast(message, { action, topic: 'review' });
  if (review) void warnIfItGoesOn(composer, reply);
  return !!review;
}

/** The toast stays, since the user is probably in VS Code by now. */
async function warnIfItGoesOn(composer: Composer, reply: Reply): Promise<void> {
  if (await goesOn(composer.element, reply)) toast(HAS_GONE_ON, { topic: 'review', stays: true });
}

/**
 * Requests and commands go only to these, the latest first, so that a reply cannot reach into another project that
 * happens to be open. A conversation that was sent no file is about the window that had the focus last.
 */
async function projectsOf({ sent, windows }: Setting): Promise<[Project, ...Project[]]> {
  await sent.known;
  if (!sent.now) throw new BridgeError('NO_WORKSPACE_OPEN', PROJECT_UNKNOWN);
  const [first, ...others] =
    sent.now.projects ??
    windows.slice(0, 1).map(({ windowId, name, folders }) => ({ windowId, name, folder: folders[0]?.uri }));
  if (first) return [first, ...others];
  throw new BridgeError(
    'NO_WORKSPACE_OPEN',
    'This conversation’s project is not open and trusted in VS Code. Open it, and try again.',
  );
}

/** Each request is answered by every project that has something for it, or else refused once. */
async function describe(requests: WithRequest[], setting: Setting): Promise<Answer[]> {
  const projects = requests.length ? await projectsOf(setting) : [];
  const byProject = await Promise.all(
    projects.map(async ({ windowId, folder }) => {
      const sources = requests.map((request) => ({ kind: 'request', ...request, folder }) as const);
      return (await askWindow(windowId, 'describe_requests', { sources }, { signal: setting.life })).answers;
    }),
  );
  return requests.flatMap((_, at) => {
    const all = byProject.flatMap((answers) => answers[at] ?? []);
    const given = all.filter(({ reason }) => !reason);
    return given.length > 0 ? given : all.slice(0, 1);
  });
}

/** The result gains its `answers` once VS Code has said what the requests would send. It runs none of their searches. */
export function lookUpAsked({ requests, commands }: ReplyAsks, setting: Setting): Asked {
  const asked: Asked = { requests, commands, whenAnswered: describe(requests, setting) };
  // A failure is shown if the user chooses the row.
  asked.whenAnswered.then((answers) => (asked.answers = answers)).catch(() => undefined);
  return asked;
}

/** Calls `onAsked` once the requests are known, and again when they have their sizes or an unfinished reply ends. */
export function followAsked(
  setting: Setting,
  signal: AbortSignal,
  onAsked: (reply: Reply | undefined, asked: Asked) => void,
): Promise<void> {
  return followReply(setting.composer, signal, async (reply) => {
    const asked = lookUpAsked(asksOfReply(reply && !reply.isStreaming ? reply.markdown : ''), setting);
    function report(): void {
      if (!signal.aborted) onAsked(reply, asked);
    }
    if (!(await within(SIZES_MS, asked.whenAnswered))) report();
    await asked.whenAnswered.then(report, () => undefined);
  });
}

/** Takes `query` out of the draft once VS Code is asking the user. */
export async function proposeCommand(
  setting: Setting,
  command: string,
  query: DraftRange,
  caller: Caller,
): Promise<boolean> {
  const [project] = await projectsOf(setting);
  const params = { command, folder: project.folder, conversation: conversations.keyOf().id };
  await askWindow(project.windowId, 'propose_command', params, caller);
  await erase(setting.composer, query);
  toast(`Confirm the command in VS Code’s window “${project.name}”. Its output will come here.`);
  return true;
}
