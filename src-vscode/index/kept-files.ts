// The texts of the files that were read in bulk, each for as long as its stamp holds. They are in memory only.
import * as vscode from 'vscode';
import { BoundedMap } from '../../src-shared/bounded-map';
import type { FileText, Unread } from '../workspace/read';

/** For these and for the texts that `@changes` compares with. Its lists take the rest of 64 MB. */
export const MAX_TEXT_BYTES = 52 * 1000 * 1000;
/** What an entry costs beside its text. */
const ENTRY_BYTES = 400;

/** By full path. */
export type KeptFiles = BoundedMap<{ stamp: string; file: FileText | Unread }>;

/** V8 takes two bytes for every character of a text that has any beyond Latin-1. */
export const bytesInMemory = (text: string): number =>
  Buffer.byteLength(text) === text.length ? text.length : 2 * text.length;

export const costOf = (file: FileText | Unread): number =>
  ENTRY_BYTES + ('text' in file ? bytesInMemory(file.text) : 0);

let room = MAX_TEXT_BYTES;
let kept: KeptFiles = new BoundedMap(room);

/** Work that began under other settings goes on with a store that is no longer this one. */
export const keptFiles = (): KeptFiles => kept;

/** What was sent cannot be read again, so it has the first claim to the memory. */
export function makeRoomForSentTexts(bytes: number): void {
  room = MAX_TEXT_BYTES - bytes;
  kept.resize(room);
}

/** A file's encoding and language depend on settings and extensions, which no stamp shows. */
export function registerKeptFiles(): vscode.Disposable {
  const forget = (): void => {
    kept.resize(0);
    kept = new BoundedMap(room);
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(forget),
    vscode.workspace.onDidChangeWorkspaceFolders(forget),
    vscode.extensions.onDidChange(forget),
  );
}
