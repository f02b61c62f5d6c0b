// Asks the user what a reply does not settle: which file a piece of code is for, and whether a secret is to go.
import * as vscode from 'vscode';
import { BridgeError } from '../../../src-shared/errors';
import { UNWATCHED } from '../../pace';
import { withoutLinks } from '../../plain-text';
import type { Plan, PlannedFile, ProjectFile } from '../plan/project';
import { Locator, type Asker } from '../target/locate';
import { planReply } from '../target/plan-reply';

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

const KEEP = 'Keep the Secrets';
const MAX_LINES_SHOWN = 5;

/** The text that is to be written. A model may have meant `[oculto]` as "keep it", and `${DB_PASSWORD}` as written. */
export async function textWithSecretsSettled({
  path,
  after,
  replacesSecrets,
}: PlannedFile): Promise<string | undefined> {
  if (!replacesSecrets) return after;
  const { lines, keepingThem } = replacesSecrets;
  const shown = lines.slice(0, MAX_LINES_SHOWN).map((line) => line.trim().slice(0, 100));
  const detail = ['The model saw only [masked] there.', ...(shown.length > 0 ? ['It wrote:', ...shown] : [])];
  const [does, allow] = shown.length > 0 ? ['replaces', 'Replace Them'] : ['removes', 'Remove Them'];
  const choice = await vscode.window.showWarningMessage(
    withoutLinks(`The reply ${does} secrets in ${path}.`),
    { modal: true, detail: withoutLinks(detail.join('\n')) },
    ...(keepingThem === undefined ? [allow] : [KEEP, allow]),
  );
  if (!choice) throw new BridgeError('CANCELLED', 'Cancelled.');
  return choice === KEEP ? keepingThem : after;
}
