// Asks the user which file a piece of code is for, where the reply does not settle it.
import * as vscode from 'vscode';
import type { Plan, PlannedFile, ProjectFile } from '../../src-shared/reply/project';
import { UNWATCHED } from '../pace';
import { withoutLinks } from '../plain-text';
import { Locator, type Asker } from './plan/locate';
import { planReply } from './plan/plan-reply';

async function askForPath(title: string, asker: Asker): Promise<ProjectFile | undefined> {
  const locator = new Locator(asker, UNWATCHED);
  async function validateInput(typed: string): Promise<string | undefined> {
    const located = await locator.locate(typed.trim(), false);
    if (located.is === 'ambiguous') return 'Several files match. Type more of the path.';
    return located.is === 'forbidden' && typed ? withoutLinks(located.reason) : undefined;
  }
  const prompt = 'The path of a file, or of a new one';
  const typed = await vscode.window.showInputBox({ title, prompt, validateInput, ignoreFocusOut: true });
  const located = typed ? await locator.locate(typed.trim(), false) : undefined;
  return located && 'file' in located ? located.file : undefined;
}

async function askForFile(
  { path, reason, question }: PlannedFile,
  asker: Asker,
): Promise<ProjectFile | undefined> {
  const title = path ? `Which file is ${path}?` : 'Which file is this code for?';
  const rows = [
    ...(question?.candidates ?? []).map((file) => ({ label: file.path, file })),
    { label: 'Another file…', file: undefined },
  ];
  // The keyboard is still in the browser.
  const row = await vscode.window.showQuickPick(rows, { title, placeHolder: reason, ignoreFocusOut: true });
  return row && (row.file ?? askForPath(title, asker));
}

/** `plan`, made again with the user's answers. Escape ends the questions, and leaves those files refused. */
export async function withQuestionsAnswered(reply: string, plan: Plan, asker: Asker): Promise<Plan> {
  const answers = new Map<string, ProjectFile>();
  for (const planned of plan.files) {
    const key = planned.question?.key;
    if (key === undefined || answers.has(key)) continue;
    const file = await askForFile(planned, asker);
    if (!file) break;
    answers.set(key, file);
  }
  return answers.size > 0 ? planReply(reply, asker, UNWATCHED, answers) : plan;
}
