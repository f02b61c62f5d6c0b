import type * as vscode from 'vscode';
import type { SourceOf } from '../../src-shared/source-kinds';
import { readText } from '../files/read';
import { credentialPathOf, parseUri, requireServable } from '../workspace/access';
import { relativePath, shownPath } from '../workspace/paths';
import type { Draft, Piece } from './content';

export async function filePiece(uri: vscode.Uri, cells = true): Promise<Piece> {
  await requireServable(uri);
  return {
    ...(await readText(uri, undefined, cells)),
    header: [`File: ${shownPath(uri)}`],
    path: relativePath(uri),
    credentialFile: credentialPathOf(uri),
  };
}

export async function fileDraft({ uri }: SourceOf<'file' | 'folder' | 'tree' | 'codebase'>): Promise<Draft> {
  return { pieces: [await filePiece(parseUri(uri))] };
}
