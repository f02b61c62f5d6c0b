import * as vscode from 'vscode';
import type { Bridge } from './bridge';

const SHOW_STATUS = 'ctxbridge.showStatus';

function statusOf({ port, problem, hasBrowser, lastUsed }: Bridge): { text: string; sentence: string } {
  if (problem) return { text: '$(warning) Bridge off', sentence: problem };
  if (!port) return { text: '$(plug) Bridge starting', sentence: 'Context Bridge is starting.' };
  const listening = `Context Bridge is listening on port ${port}.`;
  const host = lastUsed?.target?.host;
  if (host) {
    return { text: `$(plug) ${port} → ${host}`, sentence: `${listening} What you send goes to ${host}.` };
  }
  if (hasBrowser) {
    return {
      text: `$(plug) ${port} no chat`,
      sentence: `${listening} A browser is connected, with no chat open.`,
    };
  }
  const advice = 'Install the Context Bridge extension in Chrome, then open a chat.';
  return {
    text: `$(debug-disconnect) ${port} no browser`,
    sentence: `${listening} No browser is connected. ${advice}`,
  };
}

async function showStatus(bridge: Bridge): Promise<void> {
  const actions = bridge.problem ? ['Try Again', 'Settings'] : ['Settings'];
  const choice = await vscode.window.showInformationMessage(statusOf(bridge).sentence, ...actions);
  if (choice === 'Try Again') await bridge.start();
  if (choice === 'Settings')
    await vscode.commands.executeCommand('workbench.action.openSettings', 'ctxbridge');
}

export function registerStatusBar(bridge: Bridge): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'Context Bridge';
  item.command = SHOW_STATUS;
  const update = (): void => {
    const { text, sentence } = statusOf(bridge);
    item.text = text;
    item.tooltip = sentence;
  };
  update();
  item.show();
  return vscode.Disposable.from(
    item,
    bridge.onDidChange(update),
    vscode.commands.registerCommand(SHOW_STATUS, () => void showStatus(bridge)),
  );
}
