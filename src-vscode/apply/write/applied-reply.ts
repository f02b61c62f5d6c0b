// What one reply has written, kept so that it can be undone.
import fs from 'node:fs';
import path from 'node:path';
import type * as vscode from 'vscode';
import { readState, textOf, type FileState } from '../plan/file-state';
import { realTargetOf } from '../plan/real-target';
import { forbiddenNow, type Forbidden } from '../plan/write-rules';
import { stateForEditing } from './current-state';
import { isInState, writeChanges, type FileChange } from './write-changes';

/** What undoing would do to one file. */
export interface Undoing {
  change: FileChange;
  /** The user has changed the file since, and would lose that. */
  isEdited: boolean;
}

export interface Stuck extends Forbidden {
  uri: vscode.Uri;
}

/** The folders that making this file makes too. */
function missingFoldersOf({ fsPath }: vscode.Uri): string[] {
  const folders: string[] = [];
  let folder = fsPath;
  for (let left = realTargetOf(fsPath)?.missingNames ?? 0; left > 1; left--) {
    folder = path.dirname(folder);
    folders.push(folder);
  }
  return folders;
}

function removeIfEmpty(folder: string): void {
  try {
    if (realTargetOf(folder)?.isLink === false) fs.rmdirSync(folder);
  } catch {
    // It holds the user's own files by now, or is gone.
  }
}

/** Saving is no edit, and neither is taking the reply's edits back by hand. */
function isEditedSince({ from, to }: FileChange, now?: FileState): boolean {
  if (!now) return from !== undefined && to !== undefined;
  const knownTexts = [from, to].flatMap((state) => (state ? [state.saved, textOf(state)] : []));
  return !knownTexts.includes(now.saved) || !knownTexts.includes(textOf(now));
}

async function stateNow({ uri, from, to }: FileChange): Promise<FileState | Forbidden | undefined> {
  const forbidden = forbiddenNow(uri);
  if (forbidden) return forbidden;
  if (isInState(uri, undefined)) return undefined;
  if (from) return stateForEditing(uri);
  // It is only to be deleted, so it need not be fit for editing.
  return isInState(uri, to) ? to : readState(uri);
}

export class AppliedReply {
  /** By URI. A reply changes each file once. */
  private readonly written = new Map<string, FileChange>();
  private readonly madeFolders = new Set<string>();

  get isEmpty(): boolean {
    return this.written.size === 0;
  }

  has(uri: vscode.Uri): boolean {
    return this.written.has(uri.toString());
  }

  /** When it throws halfway, what was written until then can still be undone. */
  async write(changes: FileChange[]): Promise<void> {
    let begun: FileChange[] = [];
    try {
      await writeChanges(changes, () => {
        begun = changes;
        for (const folder of changes.flatMap(({ uri }) => missingFoldersOf(uri)))
          this.madeFolders.add(folder);
      });
    } finally {
      for (const change of begun) {
        if (!isInState(change.uri, change.from)) this.written.set(change.uri.toString(), change);
      }
    }
  }

  async planUndo(): Promise<{ undoings: Undoing[]; stuck: Stuck[] }> {
    const undoings: Undoing[] = [];
    const stuck: Stuck[] = [];
    for (const written of this.written.values()) {
      const { uri } = written;
      const now = await stateNow(written);
      if (now && 'why' in now) stuck.push({ uri, why: now.why });
      else
        undoings.push({
          change: { uri, from: now, to: written.from },
          isEdited: isEditedSince(written, now),
        });
    }
    return { undoings, stuck };
  }

  /** What is left out of `undoings` can be undone later. */
  async undo(undoings: Undoing[]): Promise<void> {
    await writeChanges(undoings.map(({ change }) => change));
    for (const { change } of undoings) this.written.delete(change.uri.toString());
    const deepestFirst = [...this.madeFolders].sort((a, b) => b.length - a.length);
    for (const folder of deepestFirst) removeIfEmpty(folder);
  }
}
