// What the browser stores of a block, and what its picker says of the files that were sent.
import * as vscode from 'vscode';
import type {
  LeftOut,
  SentBlock as StoredBlock,
  SentFile as StoredFile,
  SentState,
} from '../../src-shared/protocol';
import { sourceId, type SetName } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { findSet } from '../index/sets';
import type { Job } from '../pace';
import { digestOf } from '../text/digest';
import { requireTrust } from '../workspace/access';
import { itemOf } from '../workspace/item-of';
import { pathPrefixOf, placeOf, shownPath, uriBelow } from '../workspace/paths';
import { compare, type Difference } from './compare';
import { GONE, keyOf, sentIn, type SentBlock } from './sent-blocks';

/** Paths and digests only: no text, and nothing that was masked. */
export function storedBlockOf({ files, group, patterns, madeAt, isNamed }: SentBlock): StoredBlock {
  const byRoot = new Map<string, StoredFile[]>();
  for (const { root, path, digest, lines, pickedLines, credentialFile } of files) {
    if (!byRoot.has(root)) byRoot.set(root, []);
    byRoot.get(root)?.push({ path, digest, lines, pickedLines, credentialFile });
  }
  const roots = Array.from(byRoot, ([root, inRoot]) => ({ root, prefix: prefixOf(root), files: inRoot }));
  return { roots, group, patterns, madeAt, isNamed };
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
export async function sentState(blockIds: string[], job: Job): Promise<SentState> {
  requireTrust();
  const sent = sentIn(blockIds);
  const { differences, leftOut, doubtfulKeys, groupKeys } = await compare(sent, job);
  const changedKeys = new Set(
    differences.flatMap(({ was, now }) => [was ?? [], now ?? []].flat().map(keyOf)),
  );
  const statuses: SentState['statuses'] = {};
  const roots = new Map<string, vscode.Uri>();
  for (const file of sent.files) {
    await job.pause('Comparing files');
    if (file.digest === GONE || !sent.wholeKeys.has(keyOf(file))) continue;
    const root = roots.get(file.root) ?? vscode.Uri.parse(file.root);
    roots.set(file.root, root);
    const isChanged = changedKeys.has(keyOf(file)) || doubtfulKeys.has(keyOf(file));
    statuses[uriBelow(root, file.path).toString()] = isChanged ? 'changed' : 'sent';
  }
  for (const [id, keys] of groupKeys) {
    statuses[id] = [...changedKeys].some((key) => keys.has(key)) ? 'changed' : 'sent';
  }
  for (const { source, block } of sent.groups) {
    if (source.kind === 'set' && isRewritten(source, block.patterns)) statuses[sourceId(source)] = 'changed';
  }
  const source = { kind: 'changes', blockIds: sent.knownIds } as const;
  const changes = differences.length > 0 ? itemOf(source, { detail: summaryOf(differences) }) : undefined;
  return { statuses, changes, note: noteOn(leftOut), unknownIds: sent.unknownIds };
}
