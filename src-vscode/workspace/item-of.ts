// How a Source is described to the browser, as a row of the picker or as a block's metadata.
import { randomUUID } from 'node:crypto';
import os from 'node:os';
import * as vscode from 'vscode';
import type { Identity, Item } from '../../src-shared/protocol';
import { queryLabel, sourceId, sourceLabel, type Source, type SourceOf } from '../../src-shared/source-kinds';
import { parseUri } from './access';
import { nameOf, withVersion } from './path-strings';
import { absolutePath, originOf, placeOf, uriBelow, workspaceFolders } from './paths';

function authorityOf(remoteName: string | undefined): string {
  if (!remoteName) return 'local';
  // Every WSL distribution has the name of its Windows host.
  return [remoteName, os.hostname(), process.env.WSL_DISTRO_NAME].filter(Boolean).join('+');
}

export const windowId = randomUUID();
/** The machine whose files this window shows. */
export const authority = authorityOf(vscode.env.remoteName);

/** The name in a Source's label and where it lies, as far as its kind has those. */
function subjectOf(source: Source): { name?: string; path?: string; folder?: vscode.WorkspaceFolder } {
  if (source.kind === 'output') return { name: source.name };
  if (source.kind === 'set' || 'query' in source) {
    const folder = workspaceFolders().find(({ uri }) => uri.toString() === source.folder);
    return { name: source.kind === 'set' ? source.name : queryLabel(source), folder };
  }
  if ((source.kind === 'diff' || source.kind === 'commit') && source.folder !== undefined) {
    const place = placeOf(parseUri(source.folder));
    return { path: place?.path || undefined, folder: place?.folder };
  }
  if (!('uri' in source)) return {};
  const origin = originOf(vscode.Uri.parse(source.uri));
  const place = placeOf(origin.file);
  const name = place?.path === '' ? place.folder.name : nameOf(origin.file.path);
  const path = (place?.path ?? absolutePath(origin.file)).normalize('NFC');
  return { name: withVersion(name, origin), path, folder: place?.folder };
}

export function identityOf(source: Source): Identity {
  const { name, path, folder } = subjectOf(source);
  return {
    content_source_id: sourceId(source),
    windowId,
    authority,
    label: sourceLabel(source, name),
    path,
    workspaceFolderUri: folder?.uri.toString() ?? null,
    workspaceFolderName: folder?.name ?? null,
  };
}

export function itemOf(source: Source, extra?: Partial<Item>): Item {
  return { source, ...identityOf(source), uri: 'uri' in source ? source.uri : undefined, score: 0, ...extra };
}

/** The Source for a path of the index, where a folder ends in a slash. */
export const sourceAt = (folder: vscode.WorkspaceFolder, path: string): SourceOf<'file' | 'folder'> => ({
  kind: path.endsWith('/') ? 'folder' : 'file',
  uri: uriBelow(folder.uri, path).toString(),
});
