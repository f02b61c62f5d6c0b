// What may be written: a regular file inside a workspace folder by real path, never version control's own
// data or a credential file. Unlike reading, it is not granted by an open tab.
//
// Throughout `target/` and `write/`, a refusal's reason is the words that follow the file's path, as in `is a folder.`
import type * as vscode from 'vscode';
import { isRefusal, type Refusal } from '../../../src-shared/errors';
import { matchRule, type Scope } from '../../index/ignore-scope';
import { indexOf } from '../../index/watched-index';
import type { Job } from '../../pace';
import { isCredentialFile } from '../../secrets/credential-files';
import { placeOfRealPath, realPathOf } from '../../workspace/access';
import { isOpen } from '../../workspace/editors';
import { folded } from '../../workspace/file-identity';
import { below, isVersionControlData, stepsOf } from '../../workspace/path-strings';
import { uriBelow, workspaceFolders, type Place } from '../../workspace/paths';
import { faultOfName, realTargetOf, type RealTarget } from './path-meanings';

export interface Writable extends RealTarget {
  /** The file's one spelling: its real path, below the workspace folder as that was opened. */
  uri: vscode.Uri;
  place: Place;
}

/** The same for all that lies outside, so that it does not tell what is there. */
export const OUTSIDE: Refusal = {
  reason:
    'is outside the workspace, or behind a link that may leave it. Add its folder to the workspace, or change it by hand.',
};

/** What the name alone forbids. It is judged before the disk is, and so tells nothing of what exists. */
export function forbiddenByName({ folder, path }: Place): Refusal | undefined {
  const fault = faultOfName(path, process.platform);
  if (fault) return { reason: `${fault}. Ask for another name.` };
  if (folder.uri.scheme !== 'file') {
    return { reason: 'is on a virtual file system, where replies are not applied. Change it by hand.' };
  }
  const fullPaths = [folder.uri.path, realPathOf(folder.uri) ?? ''].map((root) => `${root}/${path}`);
  if (fullPaths.some(isVersionControlData)) {
    return {
      reason: 'is version control’s own data, which a reply never changes. Use that system’s commands.',
    };
  }
  if (fullPaths.some(isCredentialFile)) {
    return { reason: 'is a file for credentials, which a reply never changes. Change it by hand.' };
  }
  return undefined;
}

/** Where `named` really is. That may still be a folder or the like, which `NOT_A_FILE` refuses. */
export function followLinks(named: Place): Writable | Refusal {
  const target = realTargetOf(uriBelow(named.folder.uri, named.path).fsPath);
  const place = target && placeOfRealPath(target.realPath);
  if (!place) return OUTSIDE;
  return forbiddenByName(place) ?? { ...target, place, uri: uriBelow(place.folder.uri, place.path) };
}

export const NOT_A_FILE: Partial<Record<RealTarget['kind'], Refusal>> = {
  folder: { reason: 'is a folder. Ask for each file by its own path.' },
  special: { reason: 'is not a regular file. Ask for another path.' },
  blocked: { reason: 'has a file where one of its folders would be. Ask for another path.' },
};

/** For the moment of writing: the rules still hold for `uri`, and no link has come to lead it elsewhere. */
export function forbiddenNow(uri: vscode.Uri): Refusal | undefined {
  for (const folder of workspaceFolders()) {
    const path = folder.uri.scheme === 'file' ? below(folder.uri.fsPath, uri.fsPath) : undefined;
    if (path === undefined) continue;
    const target = followLinks({ folder, path });
    if (isRefusal(target)) return target;
    if (!target.isLink && folded(target.uri.path) === folded(uri.path)) return NOT_A_FILE[target.kind];
    return { reason: 'now leads to another file. Apply the reply again.' };
  }
  return OUTSIDE;
}

const IGNORED: Refusal = {
  reason:
    'is ignored, so a chat may not reach it. Open it in VS Code first, or use Apply Reply from Clipboard.',
};

/**
 * A chat page can write any reply, and a dry run needs no pick. So over the socket an ignored path is refused,
 * whether or not it exists, unless the user has the file open. One of these serves a reply, and reads each folder's
 * rules once.
 */
export class IgnoredPaths {
  private readonly scopes = new Map<string, Scope>();

  constructor(private readonly job: Job) {}

  /** Goes by the rules alone, so the answer is the same for a path that is not there. */
  async forbidden({ folder, path }: Place): Promise<Refusal | undefined> {
    let reached = '';
    for (const name of stepsOf(path)) {
      const key = `${folder.index}/${reached}`;
      const scope = this.scopes.get(key) ?? (await indexOf(folder).list(reached, this.job)).scope;
      this.scopes.set(key, scope);
      const match = matchRule(scope, reached, name);
      // The index keeps an ignored folder in which git tracks files, but only those files are within reach.
      const isIgnored = match && !(match.kept && scope.isTracked(path));
      if (isIgnored) return isOpen(uriBelow(folder.uri, path)) ? undefined : IGNORED;
      reached += name;
    }
    return undefined;
  }
}
