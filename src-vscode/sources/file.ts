import type * as vscode from 'vscode';
import type { SourceOf } from '../../src-shared/source-kinds';
import { credentialPathOf, parseUri, requireServable } from '../workspace/access';
import { relativePath, shownPath } from '../workspace/paths';
import { readText } from '../workspace/read';
import type { Draft, Piece } from './draft';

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
