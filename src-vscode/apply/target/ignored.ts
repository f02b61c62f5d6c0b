// A chat page can write any reply, and a dry run needs no pick. So over the socket an ignored path is refused,
// whether or not it exists, unless the user has the file open.
import type * as vscode from 'vscode';
import type { Refusal } from '../../../src-shared/errors';
import { indexOf } from '../../index/cache';
import { matchRule, type Scope } from '../../index/ignore-scope';
import type { Job } from '../../pace';
import { isOpen } from '../../workspace/editors';
import { stepsOf } from '../../workspace/path-strings';
import { uriBelow, type Place } from '../../workspace/paths';

const IGNORED: Refusal = {
  reason:
    'is ignored, so a chat may not reach it. Open it in VS Code first, or use Apply Reply from Clipboard.',
};

/** One is made for each reply, and reads the rules of each folder once. */
export class IgnoredPaths {
  private readonly scopes = new Map<string, Scope>();

  constructor(private readonly job: Job) {}

  /** Goes by the rules alone, so the answer is the same for a path that is not there. */
  async forbidden({ folder, path }: Place): Promise<Refusal | undefined> {
    let reached = '';
    for (const name of stepsOf(path)) {
      const scope = await this.scopeAt(folder, reached);
      const match = matchRule(scope, reached, name);
      // An ignored folder is kept only for the files in it that git tracks.
      const isIgnored = match && !(match.kept && scope.isTracked(path));
      if (isIgnored) return isOpen(uriBelow(folder.uri, path)) ? undefined : IGNORED;
      reached += name;
    }
    return undefined;
  }

  private async scopeAt(folder: vscode.WorkspaceFolder, path: string): Promise<Scope> {
    const key = `${folder.index}/${path}`;
    const scope = this.scopes.get(key) ?? (await indexOf(folder).list(path, this.job)).scope;
    this.scopes.set(key, scope);
    return scope;
  }
}
