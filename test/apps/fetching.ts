// Brings the applications into the cache. A fetch that was cut short is tried again.
import fs from 'node:fs';
import path from 'node:path';
import { CACHE, tempFolder } from '../rig/files';
import { occupy, release } from '../rig/network/ports';
import { attempt, launch, missing, onPath } from '../rig/programs';
import { until } from '../rig/wait';

const APPS = path.join(CACHE, 'apps');

export async function freePort() {
  const server = await occupy(0);
  const { port } = server.address();
  await release(server);
  return port;
}

/** The folder of an npm package's own files. Its dependencies are not fetched, and none of its scripts run. */
export function npmPackage(name, version) {
  const folder = path.join(APPS, `${name.replace('@', '').replace('/', '-')}-${version}`);
  if (fs.existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  fs.mkdirSync(partial, { recursive: true });
  const downloads = tempFolder('downloads');
  const archive = path.join(downloads, `${path.basename(folder)}.tgz`);
  if (
    !attempt('npm', 'pack', '--loglevel=error', '--pack-destination', downloads, `${name}@${version}`) ||
    !attempt('tar', '-xzf', archive, '-C', partial, '--strip-components=1')
  ) {
    missing(`Could not fetch ${name} ${version} from npm. Check the connection, and run this again.`);
  }
  fs.renameSync(partial, folder);
  return folder;
}

/** The folder of programs from conda-forge. It cannot be renamed, so a file marks it as complete. */
export function condaPrograms(name, ...specs) {
  const prefix = path.join(APPS, name);
  const mark = path.join(prefix, 'complete');
  if (!fs.existsSync(mark)) {
    const conda =
      onPath('micromamba', 'mamba', 'conda') ??
      missing(
        `${name} comes from conda-forge. Put micromamba, mamba or conda on the PATH, and run this again.`,
      );
    fs.rmSync(prefix, { recursive: true, force: true });
    if (!attempt(conda, 'create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...specs))
      missing(`Could not fetch ${name} from conda-forge. Check the connection, and run this again.`);
    fs.writeFileSync(mark, '');
  }
  return path.join(prefix, 'bin');
}

/** The folder of llama.cpp's web UI. It is compiled into the server, which is started once, with no model, to save it. */
export async function llamaWebUi(build) {
  const folder = path.join(APPS, `llama.cpp-${build}-ui`);
  if (fs.existsSync(folder)) return folder;
  const programs = condaPrograms(`llama.cpp-${build}`, `llama.cpp=${build}=cpu*`);
  const port = await freePort();
  const empty = tempFolder('models');
  const server = launch(
    path.join(programs, 'llama-server'),
    ['--host', '127.0.0.1', '--port', String(port), '--offline', '--models-dir', empty],
    { ...process.env, HOME: empty },
  );
  const partial = `${folder}.partial`;
  fs.mkdirSync(partial, { recursive: true });
  for (const name of ['index.html', 'bundle.js', 'bundle.css']) {
    const response = await until(async () => {
      const answer = await fetch(`http://127.0.0.1:${port}/${name.replace('index.html', '')}`);
      return answer.ok && answer;
    }, 60_000).catch(() => missing(`llama-server did not serve ${name}:\n${server.output()}`));
    fs.writeFileSync(path.join(partial, name), Buffer.from(await response.arrayBuffer()));
  }
  await server.stop();
  fs.renameSync(partial, folder);
  return folder;
}
