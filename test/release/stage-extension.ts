// Runs inside VS Code, beside Context Bridge, and acts out a minute of work. The symbols, linter and debugger
// are its own, so that what they say is the same in every version of VS Code.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { until } from '../rig/wait';

const fileAt = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
const open = (name) => vscode.window.showTextDocument(fileAt(name), { preview: false });
const next = (event) => new Promise((resolve) => event(resolve));
/** Gives VS Code time to tell other extensions, so that their events come in the order of our steps. */
const settle = () => setTimeout(300);

const variable = (name, value, variablesReference = 0) => ({ name, value, variablesReference });

function debuggerAnswer({ command, arguments: args }) {
  const source = { path: fileAt('src/cart.py').fsPath };
  const variables = {
    1: [variable('cart', 'Cart(2 items)', 3), variable('count', '2')],
    3: [variable('owner', "'ada'")],
  };
  const answers = {
    threads: { threads: [{ id: 1, name: 'main' }] },
    stackTrace: {
      stackFrames: [
        { id: 1, name: 'total', source, line: 2, column: 1 },
        { id: 2, name: '<module>', source, line: 4, column: 1 },
      ],
    },
    scopes: {
      scopes: [
        { name: 'Locals', variablesReference: 1 },
        { name: 'Globals', variablesReference: 2 },
      ],
    },
    variables: { variables: variables[args?.variablesReference] ?? [] },
    evaluate: { result: '4', variablesReference: 0 },
  };
  return answers[command] ?? {};
}

/** A debugger whose program stops at a breakpoint at once, or ends at once. */
function createDebugAdapterDescriptor({ configuration }) {
  const messages = new vscode.EventEmitter();
  const stopped = { event: 'stopped', body: { reason: 'breakpoint', threadId: 1 } };
  return new vscode.DebugAdapterInlineImplementation({
    onDidSendMessage: messages.event,
    handleMessage(request) {
      const { seq, command } = request;
      const body = debuggerAnswer(request);
      messages.fire({ type: 'response', request_seq: seq, command, success: true, body });
      if (command === 'launch' && configuration.stops) messages.fire({ type: 'event', ...stopped });
    },
    dispose: () => messages.dispose(),
  });
}

async function editAndSave() {
  await open('NOTES.md');
  const editor = await open('src/cart.py');
  await editor.edit((edit) => edit.insert(new vscode.Position(3, 0), 'total([])\n'));
  await editor.document.save();
  const [notes] = vscode.window.tabGroups.activeTabGroup.tabs;
  await vscode.window.tabGroups.close(notes);
}

function lint() {
  const problem = (line, message, severity, code) =>
    Object.assign(new vscode.Diagnostic(new vscode.Range(line, 4, line, 9), message, severity), {
      source: 'lint',
      code,
    });
  vscode.languages
    .createDiagnosticCollection()
    .set(fileAt('src/cart.py'), [
      problem(1, 'An item has no price', vscode.DiagnosticSeverity.Error, 'E1'),
      problem(0, 'Missing docstring', vscode.DiagnosticSeverity.Warning, 'W2'),
    ]);
}

function provideSymbols() {
  const line = new vscode.Range(1, 0, 1, 14);
  const symbol = new vscode.DocumentSymbol('REDUCED', '', vscode.SymbolKind.Constant, line, line);
  vscode.languages.registerDocumentSymbolProvider(
    { pattern: '**/tax.py' },
    { provideDocumentSymbols: () => [symbol] },
  );
}

async function runFailingCommand() {
  const terminal = vscode.window.createTerminal();
  terminal.show(true);
  const shell = await until(() => terminal.shellIntegration?.cwd && terminal.shellIntegration);
  await settle();
  const ended = next(vscode.window.onDidEndTerminalShellExecution);
  shell.executeCommand('sh check.sh');
  await ended;
}

function setBreakpoint() {
  const place = new vscode.Location(fileAt('src/cart.py'), new vscode.Position(1, 0));
  vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(place, true, 'count > 1', '2', 'in total')]);
}

async function debugTwice() {
  vscode.debug.registerDebugAdapterDescriptorFactory('stage', { createDebugAdapterDescriptor });
  const launch = (name, stops) =>
    vscode.debug.startDebugging(undefined, { type: 'stage', request: 'launch', name, stops });
  await launch('First run', false);
  const ended = next(vscode.debug.onDidTerminateDebugSession);
  await vscode.debug.stopDebugging();
  await ended;
  await launch('Second run', true);
  await until(() => vscode.debug.activeStackItem instanceof vscode.DebugStackFrame);
  const watch = { context: 'watch', expression: 'count * 2', frameId: 1 };
  await vscode.debug.activeStackItem.session.customRequest('evaluate', watch);
}

async function selectInUnsavedFile() {
  const editor = await open('src/tax.py');
  await editor.edit((edit) => edit.insert(new vscode.Position(3, 0), 'ROUND = 2\n'));
  editor.selections = [new vscode.Selection(0, 0, 1, 14), new vscode.Selection(2, 0, 2, 6)];
}

async function act() {
  await vscode.extensions.getExtension(process.env.STAGE_EXTENSION_ID).activate();
  provideSymbols();
  for (const step of [editAndSave, lint, runFailingCommand, setBreakpoint, debugTwice, selectInUnsavedFile]) {
    await step();
    await settle();
  }
  return { commands: await vscode.commands.getCommands() };
}

/** While the file is there, each turn of the host's event loop takes long, so any work lasts, on any machine. */
function slowDownWhile(file) {
  function stall() {
    if (!fs.existsSync(file)) return;
    fs.writeFileSync(`${file}.seen`, '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    setImmediate(stall);
  }
  fs.watchFile(file, { interval: 50 }, stall);
}

export async function activate() {
  slowDownWhile(process.env.STAGE_SLOW);
  const outcome = await act().catch((error) => ({ error: error.stack }));
  fs.writeFileSync(process.env.STAGE_OUTCOME, JSON.stringify(outcome));
}
