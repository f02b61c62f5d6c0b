// Finds the file that a reply means: by its path, or for code with no path by the files' texts.
import type * as vscode from 'vscode';
import { escapeControls } from '../../../src-shared/block/format';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { FolderFiles, isUsuallyBinary } from '../../index/folder-files';
import { checkedWalkOf, FilesByEnding } from '../../index/watched-index';
import type { Job } from '../../pace';
import { Masker } from '../../secrets/masker';
import { realPathOf } from '../../workspace/access';
import { tabUris } from '../../workspace/editors';
import { usuallyFoldsCase } from '../../workspace/file-identity';
import { fullPath } from '../../workspace/path-strings';
import { absolutePath, placeOf, relativePath, workspaceFolders, type Place } from '../../workspace/paths';
import { theOnly } from '../place/lists';
import type { Holders, Located, ProjectFile } from '../plan/project';
import type { Origin } from './origin';
import { meaningsOf, tidyPath, type Meaning, type Root } from './path-meanings';
import {
  followLinks,
  forbiddenByName,
  IgnoredPaths,
  NOT_A_FILE,
  OUTSIDE,
  type Writable,
} from './write-rules';

const MAX_PATH_CHARS = 1024;
const MAX_NAMES_IN_PATH = 64;
const MAX_CANDIDATES = 20;

const projectFileAt = (uri: vscode.Uri): ProjectFile => ({
  id: uri.toString(),
  path: relativePath(uri),
});

function rootOf(folder: vscode.WorkspaceFolder): Root {
  const paths = [absolutePath(folder.uri)];
  const realPath = realPathOf(folder.uri);
  if (realPath !== undefined) paths.push(fullPath(realPath));
  return { name: folder.name, paths };
}

type Candidate = Writable & Pick<Meaning, 'form'>;

/** Nested roots, and links, reach one file by several ways. */
const eachOnce = <Target extends Writable>(targets: Target[]): Target[] => [
  ...new Map(targets.map((target) => [target.uri.toString(), target])).values(),
];

/** Those of `candidates` that have the highest rank. */
function best(candidates: Candidate[], rank: (candidate: Candidate) => number): Candidate[] {
  const highest = Math.max(...candidates.map(rank));
  return eachOnce(candidates.filter((candidate) => rank(candidate) === highest));
}

export class Locator {
  /** The ids of the files that the reply named by a link to them. */
  readonly namedByLink = new Set<string>();
  private readonly folders = workspaceFolders();
  private readonly roots = this.folders.map(rootOf);
  private readonly ignored?: IgnoredPaths;
  private readonly byEnding: FilesByEnding;

  constructor({ asker }: Pick<Origin, 'asker'>, job: Job) {
    this.ignored = asker === 'chat' ? new IgnoredPaths(job) : undefined;
    this.byEnding = new FilesByEnding(job);
  }

  async locate(written: string, isNew: boolean): Promise<Located> {
    const found = await this.find(written, isNew);
    if (isRefusal(found)) {
      const shown = escapeControls(written.slice(0, MAX_PATH_CHARS));
      return { is: 'forbidden', path: shown, reason: `${shown} ${found.reason}` };
    }
    const only = theOnly(found);
    if (!only) return { is: 'ambiguous', files: found.map(({ uri }) => projectFileAt(uri)) };
    const file = projectFileAt(only.uri);
    if (only.isLink) this.namedByLink.add(file.id);
    return { is: only.kind === 'file' ? 'present' : 'absent', file };
  }

  /** The order matters: no answer may depend on what exists in a place that is forbidden. */
  async judge(named: Place): Promise<Writable | Refusal> {
    const forbidden = forbiddenByName(named) ?? (await this.ignored?.forbidden(named));
    if (forbidden) return forbidden;
    const target = followLinks(named);
    if (isRefusal(target)) return target;
    const hasMoved = target.place.folder !== named.folder || target.place.path !== named.path;
    const ignored = hasMoved ? await this.ignored?.forbidden(target.place) : undefined;
    return ignored ?? NOT_A_FILE[target.kind] ?? target;
  }

  private async find(written: string, isNew: boolean): Promise<Writable[] | Refusal> {
    if (written.length > MAX_PATH_CHARS || written.split(/[/\\]/).length > MAX_NAMES_IN_PATH) {
      return { reason: 'is too long a path. Ask for a shorter one.' };
    }
    const tidy = tidyPath(written);
    if (tidy.endsWith('/')) return { reason: 'names a folder. Ask for each file by its own path.' };
    const { candidates, forbidden } = await this.judgeMeanings(tidy);

    // The model copies the paths of our blocks, which start with the root's name only if there are several roots.
    const usualForm = this.roots.length > 1 ? 'named' : 'relative';
    const present = candidates.filter(({ kind }) => kind === 'file');
    if (present.length > 0) return best(present, ({ form }) => Number(form === usualForm));
    const named = candidates.filter(({ form }) => form === 'named');
    if (usualForm === 'named' && named.length > 0) return eachOnce(named);
    if (forbidden) return forbidden;

    const mayBeEnding =
      !isNew && !/^\.[/\\]/.test(written) && candidates.some(({ form }) => form === 'relative');
    const endings = mayBeEnding ? await this.filesEndingIn(tidy) : [];
    if (endings.length > 0) return endings;
    if (candidates.length === 0) return OUTSIDE;
    // A new file goes where the fewest folders are missing. If root `shop` has a folder `shop`, `shop/a.py` goes there.
    const nearest = best(candidates, ({ missingNames }) => -missingNames);
    return best(nearest, ({ form }) => Number(form !== 'named'));
  }

  private async judgeMeanings(tidy: string): Promise<{ candidates: Candidate[]; forbidden?: Refusal }> {
    const meanings = meaningsOf(tidy, this.roots, usuallyFoldsCase(process.platform));
    const candidates: Candidate[] = [];
    let forbidden: Refusal | undefined;
    // The meaning by a root's name comes first, so that its refusal is the one that is given.
    meanings.sort((a, b) => Number(b.form === 'named') - Number(a.form === 'named'));
    for (const { root, path: inRoot, form } of meanings) {
      const folder = this.folders[root];
      const target = folder ? await this.judge({ folder, path: inRoot }) : OUTSIDE;
      if (form === 'slashed' && (isRefusal(target) || target.kind !== 'file')) continue;
      if (isRefusal(target)) forbidden ??= target;
      else candidates.push({ ...target, form });
    }
    return { candidates, forbidden };
  }

  /** A reply often leaves off the leading folders. */
  private async filesEndingIn(ending: string): Promise<Writable[]> {
    const files: Writable[] = [];
    for await (const place of this.byEnding.find(ending)) {
      const target = await this.judge(place);
      if (!isRefusal(target) && target.kind === 'file') files.push(target);
      if (files.length === MAX_CANDIDATES) break;
    }
    return eachOnce(files);
  }
}

const MAX_CHARS_READ = 16 * 1024 * 1024;
const MAX_READING_MS = 750;
/** For all the searches of one reply together. */
const MAX_SEARCHING_MS = 750;
const MAX_FOUND = 5;
/** Masking is slow, so only this many files, those with the most hits, are masked and counted again. */
const MAX_MASKED = 50;

interface SearchedFile extends Place {
  text: string;
}

const countHeld = (text: string, wanted: string[]): number =>
  wanted.filter((one) => text.includes(one)).length;

const keyOf = ({ folder, path }: Place): string => `${folder.index}/${path}`;

/** It reads the files once for all the blocks of a reply. */
export class ContentSearch {
  private readonly files: SearchedFile[] = [];
  private areAllRead?: boolean;
  /** The planner works between two searches, and that time does not count. */
  private msLeft = MAX_SEARCHING_MS;

  constructor(
    private readonly locator: Locator,
    private readonly sent: Place[],
    private readonly job: Job,
  ) {}

  async filesHolding(wanted: string[]): Promise<Holders> {
    this.areAllRead ??= await this.readFiles();
    const endsAt = performance.now() + this.msLeft;
    const counts: { file: SearchedFile; held: number }[] = [];
    for (const file of this.files) {
      await this.job.pause('Searching');
      if (performance.now() > endsAt) break;
      counts.push({ file, held: countHeld(file.text, wanted) });
    }
    const hits = counts.filter(({ held }) => held > 0).sort((a, b) => b.held - a.held);
    const found: { file: ProjectFile; held: number }[] = [];
    for (const hit of hits.slice(0, MAX_MASKED)) {
      await this.job.pause();
      const target = await this.locator.judge(hit.file);
      if (isRefusal(target)) continue;
      const file = projectFileAt(target.uri);
      // A hit inside a secret would give it away, and does not count.
      const held = countHeld(new Masker().text(hit.file.text, { path: file.path }), wanted);
      if (held > 0 && !found.some((other) => other.file.id === file.id)) found.push({ file, held });
    }
    found.sort((a, b) => b.held - a.held);
    this.msLeft = endsAt - performance.now();

    const mayMissBest = (hits[MAX_MASKED]?.held ?? -1) >= (found[0]?.held ?? 0);
    return {
      files: found.slice(0, MAX_FOUND).map(({ file }) => file),
      isComplete: this.areAllRead && counts.length === this.files.length && !mayMissBest,
    };
  }

  /** The sent files and the open ones come first, as they are the likeliest where not all can be read. */
  private async *places(): AsyncGenerator<Place> {
    const given = new Set<string>();
    for (const named of [...this.sent, ...tabUris().flatMap((uri) => placeOf(uri) ?? [])]) {
      // These do not come from the index, so they may be ignored, or links.
      const target = await this.locator.judge(named);
      if (isRefusal(target) || given.has(keyOf(target.place))) continue;
      given.add(keyOf(target.place));
      yield target.place;
    }
    for (const folder of workspaceFolders()) {
      for (const listing of (await checkedWalkOf(folder, this.job)).listings) {
        for (const name of listing.names) {
          const place = { folder, path: listing.path + name };
          if (!name.endsWith('/') && !isUsuallyBinary(name) && !given.has(keyOf(place))) yield place;
        }
      }
    }
  }

  /** False if it stops at a limit. */
  private async readFiles(): Promise<boolean> {
    const readers = workspaceFolders().map((folder) => new FolderFiles(folder.uri));
    const endsAt = performance.now() + MAX_READING_MS;
    let chars = 0;
    for await (const place of this.places()) {
      await this.job.pause('Searching');
      if (chars > MAX_CHARS_READ || performance.now() > endsAt) return false;
      const file = await readers[place.folder.index]?.read(place.path);
      if (!file || isRefusal(file)) continue;
      this.files.push({ ...place, text: file.text });
      chars += file.text.length;
    }
    return true;
  }
}
