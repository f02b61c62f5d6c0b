// What the browser stores of a block, and what its picker says of the files that were sent.
import * as vscode from 'vscode';
import type {
  Item,
  LeftOut,
  SentBlock as StoredBlock,
  SentFile as StoredFile,
  SentState,
} from '../../src-shared/protocol';
import { sourceId, type SentIds, type SetName } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { commandInMenu, failedRun, readProblems } from '../activity/assemble';
import { findSet } from '../index/sets';
import { recentWalkOf } from '../index/watched-index';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { digestOf } from '../text/digest';
import { requireTrust } from '../workspace/access';
import { itemOf } from '../workspace/item-of';
import { pathPrefixOf, placeOf, shownPath, uriBelow } from '../workspace/paths';
import { compare, keysOf, type Difference } from './compare';
import { CurrentFiles } from './current-files';
import { newsFor, type News } from './news';
import { keyOf, type SentBlock } from './sent-blocks';
import { sentIn } from './sent-so-far';

/** Paths and digests only: no text, and nothing that was masked. */
export function storedBlockOf(block: SentBlock): StoredBlock {
  const byRoot = new Map<string, StoredFile[]>();
  for (const file of block.files) {
    if (!byRoot.has(file.root)) byRoot.set(file.root, []);
    byRoot.get(file.root)?.push(storedFileOf(file));
  }
  const roots = Array.from(byRoot, ([root, inRoot]) => ({ root, prefix: prefixOf(root), files: inRoot }));
  const { group, folderIdentity, patterns, madeAt, isNamed, isChanges, errors, runs, fate, review } = block;
  return { roots, group, folderIdentity, patterns, madeAt, isNamed, isChanges, errors, runs, fate, review };
}

function storedFileOf(file: StoredFile): StoredFile {
  const { path, digest, credentialFile, basis, errors, lines, pickedLines, firstLine, status, proposed } =
    file;
  return { path, digest, credentialFile, basis, errors, lines, pickedLines, firstLine, status, proposed };
}

function prefixOf(root: string): string {
  const uri = vscode.Uri.parse(root);
  const place = placeOf(uri);
  return place ? pathPrefixOf(place.folder) : shownPath(uri);
}

/** `2 changed, 1 new` */
function summaryOf(differences: Difference[]): string {
  const kinds = ['changed', 'new', 'renamed', 'deleted'];
  const parts = kinds.flatMap((kind) => {
    const files = differences.filter((difference) => difference.kind === kind).length;
    return files > 0 ? `${count(files, 'file')} ${kind}` : [];
  });
  return parts.join(', ');
}

/** `3 files, npm test failed`, or nothing when there is no news. */
function summaryOfNews({ differences, runs, newErrors, fate }: News): string {
  const files = new Set(differences.map((difference) => keysOf(difference).join())).size;
  const standing = failedRun(0);
  const failed = runs.find((run) => run === standing);
  const others = runs.filter((run) => run !== failed).length;
  const parts = [
    files > 0 && count(files, 'file'),
    failed && `${commandInMenu(failed, new Masker())} failed`,
    others > 0 && count(others, failed ? 'other command' : 'command'),
    newErrors.length > 0 && count(newErrors.length, 'new error'),
    fate?.summary,
  ];
  return parts.filter(Boolean).join(', ');
}

function noteOn([first, ...others]: LeftOut[]): string | undefined {
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  return first && `Left out: ${first.path} (${first.reason})${more}.`;
}

/** Whether a set's instructions or patterns have been edited since it was sent. */
function isRewritten(sent: SetName, patterns: string[] = []): boolean {
  const { instructions = '', files = [] } = findSet(sent) ?? {};
  return digestOf(instructions) !== sent.digest || files.join('\n') !== patterns.join('\n');
}

/** The answer to `compare_sent`. */
export async function sentState(ids: SentIds, job: Job): Promise<SentState> {
  requireTrust();
  const sent = sentIn(ids);
  // A conversation that has nothing of this window is not offered its commands.
  if (sent.knownIds.length === 0) return { statuses: {}, unknownIds: sent.unknownIds };
  // The menu is waiting, and only counts the changes. Their block checks every stamp.
  const current = new CurrentFiles(job, recentWalkOf);
  const { differences, leftOut, doubtfulKeys, groupKeys } = await compare(sent, job, current);
  const changedKeys = new Set(differences.flatMap(keysOf));
  const statuses: SentState['statuses'] = {};
  const roots = new Map<string, vscode.Uri>();
  for (const file of sent.files) {
    await job.pause('Comparing files');
    const isChanged = changedKeys.has(keyOf(file)) || doubtfulKeys.has(keyOf(file));
    const isEdited = file.proposed !== undefined && changedKeys.has(keyOf(file));
    if (!isEdited && !sent.wholeKeys.has(keyOf(file))) continue;
    const root = roots.get(file.root) ?? vscode.Uri.parse(file.root);
    roots.set(file.root, root);
    statuses[uriBelow(root, file.path).toString()] = isChanged ? 'changed' : 'sent';
  }
  for (const [id, keys] of groupKeys) {
    statuses[id] = [...changedKeys].some((key) => keys.has(key)) ? 'changed' : 'sent';
  }
  for (const { source, block } of sent.groups) {
    if (!sent.blocks.includes(block)) delete statuses[sourceId(source)];
    if (source.kind === 'set' && isRewritten(source, block.patterns)) statuses[sourceId(source)] = 'changed';
  }
  const known = { ...ids, blockIds: sent.knownIds };
  const news = await newsFor(sent, differences, job);
  const itemWith = (kind: 'changes' | 'since', detail: string): Item | undefined =>
    detail ? itemOf({ kind, ...known }, { detail }) : undefined;
  const hasAllProblems =
    news.newErrors.length > 0 && news.newErrors.length >= (await readProblems(job)).length;
  return {
    statuses,
    changes: itemWith('changes', summaryOf(differences)),
    since: itemWith('since', summaryOfNews(news)),
    covered: hasAllProblems ? ['terminal', 'problems'] : ['terminal'],
    note: noteOn(leftOut),
    unknownIds: sent.unknownIds,
  };
}
