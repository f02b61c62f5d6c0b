// The answer to `compare_sent`: what the picker says of files that were sent, and of `@changes`.
import * as vscode from 'vscode';
import type { SetName } from '../../src-shared/params';
import type { LeftOut, SentState } from '../../src-shared/protocol';
import { sourceId } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { findSet } from '../index/sets';
import type { Job } from '../pace';
import { digestOf } from '../text/digest';
import { requireTrust } from '../workspace/access';
import { itemOf } from '../workspace/items';
import { uriBelow } from '../workspace/paths';
import { compare, type Difference } from './compare';
import { GONE, keyOf } from './given';
import { seenIn } from './seen';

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

function isRewritten(sent: SetName, patterns: string[] = []): boolean {
  const { instructions = '', files = [] } = findSet(sent) ?? {};
  return digestOf(instructions) !== sent.digest || files.join('\n') !== patterns.join('\n');
}

export async function sentState(blockIds: string[], job: Job): Promise<SentState> {
  requireTrust();
  const seen = seenIn(blockIds);
  const { differences, leftOut, doubtfulKeys, groupKeys } = await compare(seen, job);
  const changedKeys = new Set(
    differences.flatMap(({ was, now }) => [was ?? [], now ?? []].flat().map(keyOf)),
  );
  const statuses: SentState['statuses'] = {};
  const roots = new Map<string, vscode.Uri>();
  for (const file of seen.files) {
    await job.pause('Comparing files');
    if (file.digest === GONE || !seen.wholeKeys.has(keyOf(file))) continue;
    const root = roots.get(file.root) ?? vscode.Uri.parse(file.root);
    roots.set(file.root, root);
    const isChanged = changedKeys.has(keyOf(file)) || doubtfulKeys.has(keyOf(file));
    statuses[uriBelow(root, file.path).toString()] = isChanged ? 'changed' : 'sent';
  }
  for (const [id, keys] of groupKeys) {
    statuses[id] = [...changedKeys].some((key) => keys.has(key)) ? 'changed' : 'sent';
  }
  for (const { source, block } of seen.groups) {
    if (source.kind === 'set' && isRewritten(source, block.patterns)) statuses[sourceId(source)] = 'changed';
  }
  const source = { kind: 'changes', blockIds: seen.knownIds } as const;
  const changes = differences.length > 0 ? itemOf(source, { detail: summaryOf(differences) }) : undefined;
  return { statuses, changes, note: noteOn(leftOut), unknownIds: seen.unknownIds };
}
