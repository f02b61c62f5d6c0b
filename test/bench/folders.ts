import fs from 'node:fs';
import path from 'node:path';
import { project, ROOT, writeFiles } from '../rig/files';

const MODULES = path.join(ROOT, 'node_modules');
/** Folder names that we or Repomix exclude by default. */
const EXCLUDED = /(?<=^|\/)(node_modules|dist|build|out|coverage|target|vendor|tmp|temp|logs)(?=\/)/g;

/** `count` real source files of about 2 KB each, evenly spaced in path order. */
export function sourceFiles(count) {
  const names = fs
    .readdirSync(MODULES, { recursive: true, encoding: 'utf8' })
    .map((name) => name.replaceAll(path.sep, '/'))
    .filter((name) => /(?<!\.min)\.([cm]?js|ts|css|md)$/.test(name))
    .filter((name) => {
      const stats = fs.lstatSync(path.join(MODULES, name));
      return stats.isFile() && stats.size >= 250 && stats.size <= 9000;
    })
    .sort();
  const sample = Array.from(
    { length: count },
    (_, index) => names[Math.floor((index * names.length) / count)],
  );
  return Object.fromEntries(
    sample.map((name) => [name.replace(EXCLUDED, '$1_'), fs.readFileSync(path.join(MODULES, name))]),
  );
}

export function copiesOf(files, copies) {
  const folder = project({});
  for (let copy = 0; copy < copies; copy++) writeFiles(path.join(folder, `copy-${copy}`), files);
  return folder;
}
