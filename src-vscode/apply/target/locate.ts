// Finds the file that a path in a reply means.
import type * as vscode from 'vscode';
import { escapeControls } from '../../../src-shared/block/format';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { FilesByEnding } from '../../index/watched-index';
import type { Job } from '../../pace';
import { realPathOf } from '../../workspace/access';
import { usuallyFoldsCase } from '../../workspace/file-identity';
import { fullPath } from '../../workspace/path-strings';
import { absolutePath, relativePath, workspaceFolders, type Place } from '../../workspace/paths';
import { theOnly } from '../place/lists';
import type { Located, ProjectFile } from '../plan/project';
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

export const projectFileAt = (uri: vscode.Uri): ProjectFile => ({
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
