import { randomUUID } from 'node:crypto';
import os from 'node:os';
import * as vscode from 'vscode';
import type { Identity, Item } from '../../src-shared/protocol';
import { SOURCE_KINDS, sourceId, type Source } from '../../src-shared/source-kinds';
import { nameOf } from '../files/path-strings';
import { absolutePath, placeOf, uriIn } from './paths';

export const windowId = randomUUID();
/** Every WSL distribution has the name of its Windows host. */
export const authority = vscode.env.remoteName
  ? [vscode.env.remoteName, os.hostname(), process.env.WSL_DISTRO_NAME].filter(Boolean).join('+')
  : 'local';

export function identityOf(source: Source): Identity {
  const common = { content_source_id: sourceId(source), windowId, authority };
  if (!('uri' in source)) {
    return {
      ...common,
      label: SOURCE_KINDS[source.kind].label,
      workspaceFolderUri: null,
      workspaceFolderName: null,
    };
  }
  const uri = vscode.Uri.parse(source.uri);
  const place = placeOf(uri);
  let label = place?.path === '' ? place.folder.name : nameOf(uri.path);
  if (source.kind === 'folder') label += '/';
  if (source.kind === 'snippet') label += ` (${source.startLine}-${source.endLine})`;
  return {
    ...common,
    label,
    path: (place?.path ?? absolutePath(uri)).normalize('NFC'),
    workspaceFolderUri: place?.folder.uri.toString() ?? null,
    workspaceFolderName: place?.folder.name ?? null,
  };
}

export function itemOf(source: Source, extra?: Partial<Item>): Item {
  return { source, ...identityOf(source), uri: 'uri' in source ? source.uri : undefined, score: 0, ...extra };
}

/** The Source for a path of the index, where a folder ends in a slash. */
export const sourceAt = (folder: vscode.WorkspaceFolder, path: string): Source & { uri: string } => ({
  kind: path.endsWith('/') ? 'folder' : 'file',
  uri: uriIn(folder, path).toString(),
});
