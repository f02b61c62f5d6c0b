import * as vscode from 'vscode';
import type { Bridge } from './bridge';

function describe({ listener, problem, connections, lastUsed }: Bridge): [short: string, full: string] {
  if (problem) return ['$(warning) Bridge off', problem];
  if (!listener) return ['$(plug) Bridge starting', 'Context Bridge is starting.'];
  const listening = `Context Bridge is listening on port ${listener.port}.`;
  const host = lastUsed?.target?.host;
  if (host) return [`$(plug) ${listener.port} → ${host}`, `${listening} What you send goes to ${host}.`];
  if (connections.size)
    return [`$(plug) ${listener.port} no chat`, `${listening} A browser is connected, with no chat open.`];
  const advice = 'Install the Context Bridge extension in Chrome, then open a chat.';
  return [
    `$(debug-disconnect) ${listener.port} no browser`,
    `${listening} No browser is connected. ${advice}`,
  ];
}

export function registerStatus(bridge: Bridge): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'Context Bridge';
  item.command = 'ctxbridge.showStatus';
  const update = (): void => {
    [item.text, item.tooltip] = describe(bridge);
  };
  update();
  item.show();
  const show = vscode.commands.registerCommand(item.command, () => {
    const actions = bridge.problem ? ['Try Again', 'Settings'] : ['Settings'];
    void vscode.window.showInformationMessage(describe(bridge)[1], ...actions).then(async (action) => {
      if (action === 'Try Again') await bridge.start();
      if (action === 'Settings')
        await vscode.commands.executeCommand('workbench.action.openSettings', 'ctxbridge');
    });
  });
  return vscode.Disposable.from(item, show, bridge.onDidChange(update));
}
