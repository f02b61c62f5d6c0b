import type * as vscode from 'vscode';
import { addToSet, chosenFrom } from '../search/save-set';
import { chosenSources } from './chosen-sources';
import { registerCommand } from './command';

export const registerSetCommands = (): vscode.Disposable =>
  registerCommand('addToSet', async (clicked, selected) =>
    addToSet(chosenFrom(await chosenSources(clicked, selected))),
  );
