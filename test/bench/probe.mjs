// A second extension in the same host. It watches from outside, so the product needs no hook for the benchmark.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { Session } from 'node:inspector/promises';
import Module from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import v8 from 'node:v8';
import vm from 'node:vm';
import * as vscode from 'vscode';

v8.setFlagsFromString('--expose-gc');
const collect = vm.runInNewContext('gc');

const ours = vscode.extensions.getExtension('context-bridge.context-bridge');
if (ours.isActive) throw new Error('The probe started too late.');

function memory() {
  const { used_heap_size: heap, external_memory: buffers } = v8.getHeapStatistics();
  return heap + buffers;
}

/** Counts the calls that Context Bridge makes to `node:fs` with a path in the workspace. */
function spyOnFiles() {
  const root = vscode.workspace.workspaceFolders[0].uri.fsPath;
  const spy = { calls: 0, undo: [] };
  for (const api of [fs, fs.promises]) {
    for (const name of Object.keys(api).filter((key) =>
      /^(open|read(dir|File)|l?stat|exists|watch)/.test(key),
    )) {
      const original = api[name];
      api[name] = function (...args) {
        if (String(args[0]).startsWith(root) && new Error().stack.includes(ours.extensionPath)) spy.calls++;
        return original.apply(this, args);
      };
      Object.defineProperties(api[name], Object.getOwnPropertyDescriptors(original));
      spy.undo.push(() => (api[name] = original));
    }
  }
  return spy;
}

/** VS Code's own figure spans waits in which other extensions load. This one is the two calls alone. */
function timeActivation() {
  const spent = {};
  const load = Module.prototype.load;
  Module.prototype.load = function (file) {
    if (!file.startsWith(ours.extensionPath) || !file.endsWith('extension.js')) return load.call(this, file);
    const timed = (name, work) => {
      const start = performance.now();
      const result = work();
      spent[name] = performance.now() - start;
      return result;
    };
    timed('load', () => load.call(this, file));
    const { activate } = this.exports;
    this.exports = { ...this.exports, activate: (context) => timed('call', () => activate(context)) };
  };
  return spent;
}

const numberedFile = (folder, n) => vscode.Uri.file(`${folder}/${n}.txt`);
const diagnostics = vscode.languages.createDiagnosticCollection('probe');

/** Errors and warnings in turn. They are set a few files at a time, so that the probe does not stall the host. */
async function diagnose({ folder, files, each }) {
  diagnostics.clear();
  for (let file = 0; file < files; file++) {
    if ((file * each) % 100 === 0) await setImmediate();
    const found = Array.from({ length: each }, (_, line) => {
      const severity = (file + line) % 2;
      return new vscode.Diagnostic(new vscode.Range(line, 0, line, 4), `No name n${line}.`, severity);
    });
    diagnostics.set(numberedFile(folder, file), found);
  }
  // VS Code tells its listeners once the changes have paused, so there is no pause between the last and this.
  await new Promise((resolve) => {
    const listener = vscode.languages.onDidChangeDiagnostics(() => resolve(void listener.dispose()));
  });
}

async function openTabs({ folder, files }) {
  const options = { preview: false, background: true };
  const open = (_, file) =>
    vscode.commands.executeCommand('vscode.open', numberedFile(folder, file), options);
  await Promise.all(Array.from({ length: files }, open));
}

async function edit({ uri, firstLine }) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(uri));
  await editor.edit((builder) => builder.insert(new vscode.Position(0, 0), firstLine));
}

/** Records a CPU profile of the host from one call to the next, which writes it to the file. */
async function profile(file) {
  if (profiler) {
    fs.writeFileSync(file, JSON.stringify((await profiler.post('Profiler.stop')).profile));
    profiler = void profiler.disconnect();
    return;
  }
  profiler = new Session();
  profiler.connect();
  await profiler.post('Profiler.enable');
  await profiler.post('Profiler.setSamplingInterval', { interval: 250 });
  await profiler.post('Profiler.start');
}

let profiler;
const activation = timeActivation();
const spy = spyOnFiles();
let watched;

const COMMANDS = {
  versions: () => ({ vscode: vscode.version, node: process.versions.node }),
  activation: () => activation,
  profile,
  fileCalls: () => spy.calls,
  stopSpying: () => spy.undo.forEach((undo) => undo()),
  /** Only the second folder changes, since changing the first restarts the host. */
  show: (folder) =>
    new Promise((resolve) => {
      const { workspace } = vscode;
      const listener = workspace.onDidChangeWorkspaceFolders(() => resolve(void listener.dispose()));
      workspace.updateWorkspaceFolders(1, workspace.workspaceFolders.length - 1, {
        uri: vscode.Uri.file(folder),
      });
    }),
  /** Any change to the excludes drops the index. This one is a comment. */
  forget: () => vscode.workspace.getConfiguration('ctxbridge').update('exclude', [`# ${Date.now()}`], false),
  blindWatcher: (isBlind) =>
    vscode.workspace
      .getConfiguration('files')
      .update('watcherExclude', isBlind ? { '**': true } : undefined, false),
  /** The second collection frees the buffers of what the first one found dead. */
  retained: () => (collect(), collect(), memory()),
  /** How long git takes when this process starts it, as it does for us. */
  async git(args) {
    const start = performance.now();
    await promisify(execFile)('git', JSON.parse(args));
    return performance.now() - start;
  },
  run: async (command) => void (await vscode.commands.executeCommand(command)),
  clipboard: () => vscode.env.clipboard.readText(),
  activeText: () => vscode.window.activeTextEditor.document.getText(),
  diagnose: (options) => diagnose(JSON.parse(options)),
  openTabs: (options) => openTabs(JSON.parse(options)),
  edit: (options) => edit(JSON.parse(options)),
  watch() {
    let last = performance.now();
    const look = () => {
      watched.stall = Math.max(watched.stall, performance.now() - last);
      watched.peak = Math.max(watched.peak, memory());
      last = performance.now();
    };
    watched = { stall: 0, peak: 0, look, timer: setInterval(look, 2) };
  },
  report() {
    watched.look();
    clearInterval(watched.timer);
    return { stall: watched.stall, peak: watched.peak };
  },
};

const server = http.createServer(async (request, response) => {
  const [, name, argument = ''] = request.url.split('/');
  response.end(JSON.stringify((await COMMANDS[name](decodeURIComponent(argument))) ?? null));
});
fs.rmSync(process.env.PROBE_SOCKET, { force: true });
server.listen(process.env.PROBE_SOCKET);
