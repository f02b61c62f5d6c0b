// Asking the user: which file is meant, and whether to go on.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { withoutIcons, withoutLinks } from '../../notifications';
import { UNWATCHED } from '../../pace';
import type { Located, Plan, ProjectFile } from '../plan/project';
import { Locator } from '../target/locate';
import type { Origin } from '../target/origin';
import { planReply } from '../target/plan-reply';

/** The button that the user chose. With none it throws, which ends the work in silence. */
export async function confirm(message: string, details: string[], buttons: string[]): Promise<string> {
  const options = { modal: true, detail: withoutLinks(details.join('\n')) };
  const choice = await vscode.window.showWarningMessage(withoutLinks(message), options, ...buttons);
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
  return choice;
}

const PROMPTS = {
  any: 'The path of a file, or of a new one',
  present: 'The path of a file',
  absent: 'The path of the new file',
};

/** Whether the file has to exist. */
type Wanted = keyof typeof PROMPTS;

function faultOf(located: Located, wanted: Wanted): string | undefined {
  if (located.is === 'ambiguous') return 'Several files match. Type more of the path.';
  if (located.is === 'forbidden') return withoutLinks(located.reason);
  if (wanted === 'any' || wanted === located.is) return undefined;
  return located.is === 'present' ? 'That file exists. Type another path.' : 'There is no such file.';
}

export async function askForPath(
  title: string,
  origin: Origin,
  wanted: Wanted,
  value?: string,
): Promise<ProjectFile | undefined> {
  const locator = new Locator(origin, UNWATCHED);
  const locate = (typed: string): Promise<Located> => locator.locate(typed.trim(), wanted === 'absent');
  const typed = await vscode.window.showInputBox({
    title,
    value,
    prompt: PROMPTS[wanted],
    validateInput: async (text) => (text ? faultOf(await locate(text), wanted) : undefined),
    ignoreFocusOut: true,
  });
  const located = typed ? await locate(typed) : undefined;
  return located && 'file' in located ? located.file : undefined;
}

export async function askForFile(
  { title, reason, candidates }: { title: string; reason?: string; candidates: ProjectFile[] },
  origin: Origin,
  wanted: Wanted,
): Promise<ProjectFile | undefined> {
  const rows = [
    ...candidates.map((file) => ({ label: withoutIcons(file.path), file })),
    { label: 'Another file…', file: undefined },
  ];
  // The focus may still be in the browser, which would close the list.
  const row = await vscode.window.showQuickPick(rows, { title, placeHolder: reason, ignoreFocusOut: true });
  return row && (row.file ?? askForPath(title, origin, wanted));
}

/** `plan`, made again with the user's answers. Escape ends the questions, and leaves those files refused. */
export async function withQuestionsAnswered(reply: string, plan: Plan, origin: Origin): Promise<Plan> {
  const answers = new Map<string, ProjectFile>();
  for (const { path, reason, question } of plan.files) {
    if (!question || answers.has(question.key)) continue;
    const title = path ? `Which file is ${path}?` : 'Which file is this code for?';
    const file = await askForFile({ title, reason, candidates: question.candidates }, origin, 'any');
    if (!file) break;
    answers.set(question.key, file);
  }
  return answers.size > 0 ? planReply(reply, origin, UNWATCHED, answers) : plan;
}
