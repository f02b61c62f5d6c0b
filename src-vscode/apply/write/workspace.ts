// The workspace as writing sees it.
import * as vscode from 'vscode';
import { relativePath } from '../../workspace/paths';
import { readState } from '../target/file-state';
import { forbiddenNow } from '../target/write-rules';
import { AppliedReply } from './applied-reply';
import { EDITORS } from './editors';
import { LOCAL_DISK } from './local-disk';

export const nameOf = (path: string): string => relativePath(vscode.Uri.file(path));

/** A remote window has no trash. */
export const usesTrash = (): boolean =>
  vscode.env.remoteName === undefined && vscode.workspace.getConfiguration('files').get('enableTrash', true);

const trash = async (path: string): Promise<void> =>
  vscode.workspace.fs.delete(vscode.Uri.file(path), { useTrash: true });

export function newAppliedReply(): AppliedReply {
  const world = {
    disk: { ...LOCAL_DISK, trash: usesTrash() ? trash : undefined },
    editors: EDITORS,
    whyForbidden: (path: string) => forbiddenNow(vscode.Uri.file(path))?.reason,
    nameOf,
  };
  return new AppliedReply(world, (path) => readState(vscode.Uri.file(path)));
}
