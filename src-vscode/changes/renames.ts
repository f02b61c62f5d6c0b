// Tells which of the files that are gone have only moved, whoever moved them: the editor, git or a shell.
import fs from 'node:fs';
import { isRefusal } from '../../src-shared/errors';
import { indexOf } from '../index/watched-index';
import type { Job } from '../pace';
import type { Hidden } from '../secrets/versions';
import { identityInStamp, identityOnDisk } from '../workspace/disk';
import { nameOf } from '../workspace/path-strings';
import { relativePrefixOf, workspaceFolders } from '../workspace/paths';
import { earlierText, keyOf, type FileAt, type GivenFile } from './given';
import type { Present, PresentFile } from './present';

/** As for git, half of a file has to stay. */
const LEAST_LIKENESS = 0.5;
/** Past these, a file that has moved and changed is told as one that is gone and one that is new. */
const MAX_COMPARISONS = 2000;
const MAX_CHARS_COMPARED = 1024 * 1024;
const MAX_STRANGERS_READ = 200;
/** A disk's clock may lag behind the program's by a tick. */
const TICK_MS = 20;

export interface Rename {
  was: GivenFile;
  now: PresentFile;
}

type Comparable = Pick<GivenFile, 'path' | 'digest'>;

/** The share of the longer text that lies in lines which both have. */
function likeness(a: string, b: string): number {
  const longer = Math.max(a.length, b.length);
  if (Math.min(a.length, b.length) < longer * LEAST_LIKENESS || longer > MAX_CHARS_COMPARED) return 0;
  const counts = new Map<string, number>();
  for (const line of a.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  let shared = 0;
  for (const line of b.split('\n')) {
    const left = counts.get(line) ?? 0;
    if (left > 0) shared += line.length + 1;
    counts.set(line, left - 1);
  }
  return shared / (longer + 1);
}

const isSameText = (was: GivenFile, now: PresentFile): boolean =>
  now.digest === was.digest && now.text !== '';

const likenessOf = (was: GivenFile, now: PresentFile): number =>
  likeness(earlierText(was)?.text ?? '', now.text);

/** Pairs files that are gone with new ones: equal texts first, and then the most alike. */
export async function renamesAmong(gone: GivenFile[], added: PresentFile[], job: Job): Promise<Rename[]> {
  const renames: Rename[] = [];
  const unpaired = new Set(added);
  let others = gone;
  // Of several equal texts, the one that has kept its name is the likeliest.
  for (const keyFor of [
    ({ digest, path }: Comparable) => `${digest} ${nameOf(path)}`,
    ({ digest }: Comparable) => digest,
  ]) {
    const equal = new Map<string, PresentFile[]>();
    for (const now of [...unpaired].reverse()) {
      const key = keyFor(now);
      if (!equal.has(key)) equal.set(key, []);
      if (now.text !== '') equal.get(key)?.push(now);
    }
    others = others.filter((was) => {
      const now = equal.get(keyFor(was))?.pop();
      if (now && unpaired.delete(now)) renames.push({ was, now });
      return !now;
    });
    await job.pause('Looking for renames');
  }
  if (others.length * unpaired.size > MAX_COMPARISONS) return renames;

  const candidates: (Rename & { likeness: number })[] = [];
  for (const was of others) {
    for (const now of unpaired) {
      await job.pause('Looking for renames');
      candidates.push({ was, now, likeness: likenessOf(was, now) });
    }
  }
  const waiting = new Set(others);
  for (const { was, now, likeness } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness < LEAST_LIKENESS || !waiting.has(was) || !unpaired.has(now)) continue;
    waiting.delete(was);
    unpaired.delete(now);
    renames.push({ was, now });
  }
  return renames;
}

function statsAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a local file or folder was written, made or moved since then. */
export const isFresh = (path: string, since: number): boolean =>
  (statsAt(path)?.ctimeMs ?? 0) > since - TICK_MS;

interface Stranger extends FileAt {
  pathInReport: string;
  fsPath: string;
}

/** The files that a move can have made: those of a folder that has changed, and those with one of these names. */
async function* strangers(names: Set<string>, since: number, job: Job): AsyncGenerator<Stranger> {
  for (const folder of workspaceFolders().filter(({ uri }) => uri.scheme === 'file')) {
    const root = folder.uri.toString();
    for (const listing of (await indexOf(folder).walk('', job)).listings) {
      await job.pause('Looking for renames');
      const hasChanged = isFresh(`${folder.uri.fsPath}/${listing.path}`, since);
      for (const name of listing.names) {
        if (name.endsWith('/') || !(hasChanged || names.has(name))) continue;
        const path = listing.path + name;
        yield {
          root,
          path,
          pathInReport: relativePrefixOf(folder) + path,
          fsPath: `${folder.uri.fsPath}/${path}`,
        };
      }
    }
  }
}

/**
 * Follows files out of what was sent. The user has not chosen anything there, so likeness is not enough: it has
 * to be the same file to the disk, or a fresh one with the same text.
 */
export async function movedElsewhere(
  gone: GivenFile[],
  { takenKeys, since, hidden }: { takenKeys: Set<string>; since: number; hidden: Hidden },
  present: Present,
  job: Job,
): Promise<Rename[]> {
  const renames: Rename[] = [];
  const waiting = new Set(gone);
  const byIdentity = new Map(gone.map((was) => [identityInStamp(was.stamp), was]));
  byIdentity.delete(undefined);
  let readsLeft = MAX_STRANGERS_READ;
  for await (const file of strangers(new Set(gone.map(({ path }) => nameOf(path))), since, job)) {
    await job.pause('Looking for renames');
    if (takenKeys.has(keyOf(file))) continue;
    const stats = statsAt(file.fsPath);
    const itself = stats && byIdentity.get(identityOnDisk(stats));
    if (!itself && (readsLeft === 0 || !isFresh(file.fsPath, since))) continue;
    if (!itself) readsLeft--;
    const now = await present.readListed(file, file.pathInReport, hidden);
    if (isRefusal(now)) continue;
    const isItself = itself && (isSameText(itself, now) || likenessOf(itself, now) >= LEAST_LIKENESS);
    const was = isItself ? itself : [...waiting].find((other) => isSameText(other, now));
    if (was && waiting.delete(was)) renames.push({ was, now });
    if (waiting.size === 0) break;
  }
  return renames;
}
