import * as vscode from 'vscode';
import { UNWATCHED } from '../pace';
import type { Masker } from '../secrets/masker';
import { setting } from '../settings';
import { activeEditor, hasSelection, showsUserFile } from '../workspace/editors';
import { listedPath } from '../workspace/paths';
import type { Bundle, Selection } from './bundle-schema';
import { diagnosticsLogged } from './diagnostics-log';
import { flushPendingEdits } from './edit-log';
import { eventsSince } from './event-log';
import { formatBundle } from './markdown';
import { detectPhase } from './phase';
import { pollState } from './poll';
import { readSelections } from './selections';

/** Nothing when they cannot be read, which must not cost the rest of the bundle. */
async function selectionsIn(
  editor: vscode.TextEditor | undefined,
  masker: Masker,
): Promise<Selection[] | undefined> {
  if (!editor || !hasSelection(editor)) return [];
  return readSelections(editor, masker).catch(() => undefined);
}

/** Every string in the result is masked. */
export async function assembleBundle(masker: Masker): Promise<Bundle> {
  await diagnosticsLogged();
  const now = new Date();
  const windowSeconds = setting('eventWindowSeconds');
  const since = now.getTime() - windowSeconds * 1000;
  flushPendingEdits();
  const eventLog = eventsSince(since);
  const editor = activeEditor(showsUserFile);
  const [state, selections] = await Promise.all([
    pollState(editor, since, masker),
    selectionsIn(editor, masker),
  ]);
  if (!selections) state.unavailable.push('selection');
  const phase = detectPhase(eventLog, state.debugSessions.length > 0);
  const masked = await masker.data({ eventLog, state, phase }, UNWATCHED);
  const [selection = null, ...otherSelections] = selections ?? [];
  return {
    version: 1,
    timestamp: now.toISOString(),
    windowSeconds,
    ...masked,
    selection,
    otherSelections,
    maskedSecrets: masker.total,
  };
}

export const markdownOf = (bundle: Bundle): string =>
  formatBundle(bundle, (uri) => listedPath(vscode.Uri.parse(uri)));
