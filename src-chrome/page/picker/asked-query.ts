// `@asked`: finds out what the last reply's requests would send, and hands its commands to VS Code. Both go only to
// the projects that the conversation is about, so a reply cannot reach into another that happens to be open.
import { BridgeError } from '../../../src-shared/errors';
import type { Caller } from '../../../src-shared/peer';
import type { Answer, Workspace } from '../../../src-shared/protocol';
import type { WithRequest } from '../../../src-shared/source-kinds';
import { within } from '../../../src-shared/time';
import type { Composer } from '../../composers/composer';
import type { Project } from '../../port-methods';
import { conversations } from '../conversation/current-conversation';
import type { SentFacts } from '../conversation/sent-files';
import type { DraftRange } from '../message/draft-ranges';
import { erase } from '../message/edit-draft';
import { asksOfReply, type ReplyAsks } from '../reply/asks';
import { replyWhen } from '../reply/watch-reply';
import { askWindow } from '../tab/ask-windows';
import type { List } from '../ui/list';
import { toast } from '../ui/toasts';
import { askedList } from './asked-list';
import type { Asked, RowActions } from './rows';

/** `@asked` waits this long for the sizes, so that its list usually appears once. */
const SIZES_MS = 300;

/** The latest first. A conversation that was sent no file is about the window that had the focus last. */
async function projectsOf(sent: SentFacts, windows: Workspace[]): Promise<[Project, ...Project[]]> {
  await sent.known;
  const lastFocused = windows.filter(({ trusted }) => trusted).slice(0, 1);
  const [first, ...others] =
    sent.now?.projects ??
    lastFocused.map(({ windowId, name, folders }) => ({ windowId, name, folder: folders[0]?.uri }));
  if (first) return [first, ...others];
  throw new BridgeError(
    'NO_WORKSPACE_OPEN',
    'This conversation’s project is not open and trusted in VS Code. Open it, and try again.',
  );
}

/** Each request is answered by every project that has something for it, or else refused once. */
async function describe(
  requests: WithRequest[],
  projects: Project[],
  signal: AbortSignal,
): Promise<Answer[]> {
  const byProject = await Promise.all(
    projects.map(async ({ windowId, folder }) => {
      const sources = requests.map((request) => ({ kind: 'request', ...request, folder }) as const);
      return (await askWindow(windowId, 'describe_requests', { sources }, { signal })).answers;
    }),
  );
  return requests.flatMap((_, at) => {
    const all = byProject.flatMap((answers) => answers[at] ?? []);
    const given = all.filter(({ reason }) => !reason);
    return given.length > 0 ? given : all.slice(0, 1);
  });
}

/** Calls `onAnswers` once VS Code has said what the requests would send. It runs none of their searches. */
export function lookUpAsked(
  { requests, commands }: ReplyAsks,
  sent: SentFacts,
  windows: Workspace[],
  signal: AbortSignal,
  onAnswers: (asked: Asked) => void,
): Asked {
  const whenAnswered = requests.length
    ? projectsOf(sent, windows).then((projects) => describe(requests, projects, signal))
    : Promise.resolve([]);
  const asked = { requests, commands, whenAnswered };
  // A failure is shown if the user chooses the row.
  whenAnswered.then((answers) => onAnswers({ ...asked, answers })).catch(() => undefined);
  return asked;
}

/** Calls `onList` once the requests are known, and again when they have their sizes or an unfinished reply ends. */
export async function searchAsked(
  composer: HTMLElement,
  sent: SentFacts,
  windows: Workspace[],
  actions: RowActions,
  { signal, pickerLife }: { signal: AbortSignal; pickerLife: AbortSignal },
  onList: (list: List) => void,
): Promise<void> {
  let reply = await replyWhen('known', composer, signal);
  let asked: Asked | undefined;
  function show(): void {
    if (!signal.aborted) onList(askedList(reply, asked, sent.now, actions));
  }

  if (reply?.isStreaming) {
    show();
    reply = await replyWhen('ended', composer, signal);
  }
  if (signal.aborted) return;
  asked = lookUpAsked(asksOfReply(reply?.markdown ?? ''), sent, windows, pickerLife, (answered) => {
    asked = answered;
    show();
  });
  if (!(await within(SIZES_MS, asked.whenAnswered))) show();
}

/** Takes `query` out of the draft once VS Code is asking the user. */
export async function proposeCommand(
  composer: Composer,
  { command, sent, windows }: { command: string; sent: SentFacts; windows: Workspace[] },
  query: DraftRange,
  caller: Caller,
): Promise<boolean> {
  const [project] = await projectsOf(sent, windows);
  const params = { command, folder: project.folder, conversation: conversations.keyOf().id };
  await askWindow(project.windowId, 'propose_command', params, caller);
  await erase(composer, query);
  toast(`Confirm the command in VS Code’s window “${project.name}”. Its output will come here.`);
  return true;
}
