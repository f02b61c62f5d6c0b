// Stands for a model that believes every block: it keeps the files that it was given, and patches them with git.
import fs from 'node:fs';
import path from 'node:path';
import { sectionsOf } from '../../../src-chrome/page/message/block-text';
import { git, project, writeFiles } from '../../rig/files';

export const numbered = (name, length = 40) =>
  Array.from({ length }, (_, at) => `${name} has this on line ${at + 1}\n`).join('');

export function textsIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter(
    (name) => !name.startsWith('.git/') && fs.statSync(path.join(folder, name)).isFile(),
  );
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
}

/** The header of each file in a block, from `root`: `src/a.ts (changed)`. */
export const headersOf = (text, root) =>
  sectionsOf(text).flatMap(({ header }) =>
    header.filter((line) => line.startsWith('File: ')).map((line) => line.replace(`File: ${root}/`, '')),
  );

export function modelOf(root) {
  const memory = project({});
  git(memory, 'init');
  return {
    files: () => textsIn(memory),
    read(blockText) {
      for (const { header, language, text } of sectionsOf(blockText)) {
        const named = header.find((line) => line.startsWith('File: '))?.replace(`File: ${root}/`, '');
        if (!named) continue;
        const [, name, state] = /^(.*?)(?: \((\w+)\))?$/.exec(named);
        const oldName = header.find((line) => line.startsWith('It was '))?.replace(`It was ${root}/`, '');
        if (language === 'diff') {
          writeFiles(memory, { '.git/patch': text });
          git(memory, 'apply', '.git/patch');
          continue;
        }
        if (state === 'deleted' || oldName) fs.rmSync(path.join(memory, oldName ?? name));
        if (state !== 'deleted') writeFiles(memory, { [name]: text });
      }
    },
  };
}
