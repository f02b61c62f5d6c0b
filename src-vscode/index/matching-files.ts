// The files that patterns choose. They are chosen from the index, so no pattern reaches what is ignored, linked or outside.
import type * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { count } from '../../src-shared/text';
import type { Job } from '../pace';
import type { Place } from '../workspace/paths';
import { indexOf } from './cache';
import { skippedOnTheWay } from './folder-contents';
import { MAX_ENTRIES } from './listing';
import { FileChooser, type Pattern } from './patterns';
import { filesInTreeOrder } from './tree-order';

type Folders = readonly vscode.WorkspaceFolder[];

/** With several workspace folders, a pattern may start with the name of one. */
const prefixesIn = (folders: Folders, folder: vscode.WorkspaceFolder): string[] =>
  folders.length > 1 ? ['', `${folder.name}/`] : [''];

export async function filesMatching(
  patterns: string[],
  folders: Folders,
  job: Job,
): Promise<{ places: Place[]; leftOut: LeftOut[] }> {
  const chooser = new FileChooser(patterns, folders.length > 1 ? folders.map(({ name }) => name) : []);
  const places: Place[] = [];
  for (const folder of patterns.length > 0 ? folders : []) {
    const { listings, isCut } = await indexOf(folder).walk('', job);
    if (isCut) {
      const message = `${folder.name} holds more than ${count(MAX_ENTRIES, 'file')}. Add rules to ctxbridge.exclude.`;
      throw new BridgeError('TOO_LARGE', message);
    }
    for (const path of filesInTreeOrder(listings)) {
      await job.pause('Matching the patterns');
      if (chooser.chooses(path, folder.name)) places.push({ folder, path });
    }
  }
  const leftOut: LeftOut[] = [];
  const [first] = chooser.patterns;
  if (first && chooser.patterns.every(({ excludes }) => excludes)) {
    leftOut.push({
      path: first.text,
      kind: 'no-match',
      reason: 'only excludes, so add a pattern such as **',
    });
  }
  for (const pattern of chooser.unmatched) leftOut.push(await whyUnmatched(folders, pattern, job));
  return { places, leftOut };
}

async function whyUnmatched(folders: Folders, { text, path }: Pattern, job: Job): Promise<LeftOut> {
  for (const folder of folders) {
    for (const prefix of prefixesIn(folders, folder).filter((one) => path.startsWith(one))) {
      const skipped = await skippedOnTheWay(folder, path.slice(prefix.length), job);
      if (skipped) return skipped;
    }
  }
  return { path: text, kind: 'no-match', reason: 'matches no file in the workspace' };
}
