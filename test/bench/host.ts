import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { startEditor } from '../rig/editor';
import { project, tempFolder } from '../rig/files';
import { packExtension } from '../rig/helper-extension';
import { timed } from './measure';

/** VS Code's file watcher crawls a new folder, and would compete with what is measured. */
const SETTLE_MS = 2000;

function packProbe() {
  const entryPoints = [path.join(__dirname, 'probe.mjs')];
  const [code] = buildSync({ entryPoints, platform: 'node', format: 'cjs', write: false }).outputFiles;
  return packExtension('probe', ['*'], `() => { ${code.text} }`);
}

/** VS Code with the packaged extension and the probe. `open` gives a window at rest; the probe is the latest one's. */
export async function startProbedEditor() {
  const socketPath = path.join(tempFolder('probe'), 'socket');
  const editor = await startEditor({
    prepare: packProbe,
    env: { PROBE_SOCKET: socketPath },
    // The built-in git extension shares the host, and its stalls are not ours.
    settings: { 'git.enabled': false, 'terminal.integrated.defaultProfile.linux': 'bash' },
  });

  async function probe(name, argument = '') {
    const request = http.get({ socketPath, agent: false, path: `/${name}/${encodeURIComponent(argument)}` });
    const [response] = await once(request, 'response');
    return json(response);
  }

  async function open(target) {
    const window = await editor.open(target);
    await setTimeout(SETTLE_MS);
    return { window, client: await window.connect(), probe };
  }
  return { editor, open };
}

/** One such window. Its first folder stays; `show` sets the second. */
export async function startHost() {
  const home = project({
    'first/.gitignore': '*.tmp\n',
    'bench.code-workspace': JSON.stringify({ folders: [{ path: 'first' }] }),
  });
  const { editor, open } = await startProbedEditor();
  const { window, client, probe } = await open(path.join(home, 'bench.code-workspace'));

  let shown;
  const stalls = new Map();
  return {
    editor,
    window,
    client,
    probe,
    /** The longest stall of the host in each kind of work so far. */
    stalls,
    /** Gives the folder's URI. */
    async show(folder) {
      if (folder !== shown) await probe('show', (shown = folder)).then(() => setTimeout(SETTLE_MS));
      return pathToFileURL(folder).href;
    },
    /** How long `work` takes, and the most memory that the host holds meanwhile. */
    async watch(kind, work) {
      await probe('watch');
      const time = await timed(work);
      const { stall, peak } = await probe('report');
      stalls.set(kind, Math.max(stall, stalls.get(kind) ?? 0));
      return { time, peak };
    },
  };
}
