// Whether a file is in the message already, as part of a folder.

import type { Identity } from '../../../src-shared/protocol';
import type { Source } from '../../../src-shared/source-kinds';

/** An item, or a block with its metadata. */
export interface Named extends Pick<Identity, 'authority' | 'path' | 'workspaceFolderName'> {
  source: Source;
}

/** The paths in a block's headers. */
export const pathsIn = (text: string): string[] => text.match(/(?<=^File: ).+/gm) ?? [];

/** Goes by where the two are. The folder's block may still leave the file out. */
export function liesInside({ source, authority }: Named, folder: Named): boolean {
  const outer = folder.source;
  if (outer.kind !== 'folder' && outer.kind !== 'codebase') return false;
  if (source.kind !== 'file' && source.kind !== 'folder') return false;
  return authority === folder.authority && source.uri.startsWith(outer.uri.replace(/\/?$/, '/'));
}

/** Each way that a header may spell a place: in full, from the workspace folder, or after that folder's name. */
function spellingsOf(uri: string, { path, workspaceFolderName }: Named): string[] {
  const { protocol, host, pathname } = new URL(uri);
  const server = protocol === 'file:' && host ? `//${host}` : '';
  const inFull = decodeURIComponent(server + pathname).replace(/^\/[a-z]:/i, (drive) =>
    drive.slice(1).toUpperCase(),
  );
  const spellings = path ? [inFull, path, `${workspaceFolderName}/${path}`] : [inFull];
  return spellings.map((spelling) => spelling.replace(/\/$/, ''));
}

/** `paths` are those that the folder's block really holds. */
export function isHeldBy(inner: Named, folder: Named, paths: readonly string[]): boolean {
  const { source } = inner;
  if (!('uri' in source) || !liesInside(inner, folder)) return false;
  return spellingsOf(source.uri, inner).some((place) =>
    source.kind === 'file' ? paths.includes(place) : paths.some((path) => path.startsWith(`${place}/`)),
  );
}
