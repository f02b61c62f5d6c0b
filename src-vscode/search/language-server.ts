// Asks whichever language server knows a file. There may be none, or it may still be starting.
import * as vscode from 'vscode';
import { within } from '../../src-shared/time';

const ANSWER_MS = 4000;

export interface Spot {
  uri: vscode.Uri;
  position: vscode.Position;
}

type Answer = (vscode.Location | vscode.LocationLink)[] | undefined;

const spotOf = (found: vscode.Location | vscode.LocationLink): Spot =>
  'uri' in found
    ? { uri: found.uri, position: found.range.start }
    : { uri: found.targetUri, position: (found.targetSelectionRange ?? found.targetRange).start };

export async function askServer(what: 'Definition' | 'Reference', { uri, position }: Spot): Promise<Spot[]> {
  const asking = vscode.commands.executeCommand<Answer>(`vscode.execute${what}Provider`, uri, position);
  return ((await within(ANSWER_MS, asking)) ?? []).map(spotOf);
}
