import * as vscode from 'vscode';
import { eventsSince } from '../live/event-log';
import { Masker } from '../masker';
import { setting } from '../settings';
import { currentEditor } from '../workspace/editors';
import { readSelection } from '../workspace/excerpt';
import { relativePath } from '../workspace/paths';
import { snippetsOf } from '../workspace/selection';
import { formatBundle } from './markdown';
import { detectPhase } from './phase';
import { pollState } from './poll';
import type { Bundle, Selection } from './schema';

/** A selection that cannot be read costs only itself. */
async function selectionsOf(
  editor: vscode.TextEditor | undefined,
  masker: Masker,
): Promise<Selection[] | undefined> {
  if (!editor || editor.selections.every(({ isEmpty }) => isEmpty)) return [];
  const reading = snippetsOf(editor).map((source) => readSelection(editor.document, source, masker));
  return Promise.all(reading).catch(() => undefined);
}

/** Every string in the result is masked. */
export async function assembleBundle(masker = new Masker()): Promise<Bundle> {
  const now = new Date();
  const windowSeconds = setting('eventWindowSeconds');
  const since = now.getTime() - windowSeconds * 1000;
  const eventLog = eventsSince(since);
  const editor = currentEditor();
  const [state, selections] = await Promise.all([
    pollState(editor, since, masker),
    selectionsOf(editor, masker),
  ]);
  if (!selections) state.unavailable.push('selection');
  const phase = detectPhase(eventLog, state.debugSessions.length > 0);
  return {
    version: 1,
    timestamp: now.toISOString(),
    windowSeconds,
    ...masker.data({ eventLog, state, phase }),
    selection: selections?.[0] ?? null,
    otherSelections: selections?.slice(1) ?? [],
    maskedSecrets: masker.kinds.length,
  };
}

export const markdownOf = (bundle: Bundle): string =>
  formatBundle(bundle, (uri) => relativePath(vscode.Uri.parse(uri)));
