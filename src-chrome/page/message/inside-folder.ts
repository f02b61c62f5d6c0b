// Whether a file is in the message already, as part of a folder.

import type { Identity } from '../../../src-shared/protocol';
import type { Source } from '../../../src-shared/source-kinds';

/** An item, or a block with its metadata. */
export interface Named extends Pick<Identity, 'authority'> {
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

/** `paths` are those that the folder's block really holds, in full. */
export function isHeldBy(inner: Named, folder: Named, paths: readonly string[]): boolean {
  if (!('uri' in inner.source) || !liesInside(inner, folder)) return false;
  const place = decodeURIComponent(inner.source.uri).replace(/\/$/, '');
  // The first letter may be a drive's, which a URI has in lower case.
  const isThePlace = (path: string): boolean => place.endsWith(path.slice(1));
  if (inner.source.kind === 'file') return paths.some(isThePlace);
  const name = place.slice(place.lastIndexOf('/'));
  return paths.some((path) => foldersNamed(name, path).some(isThePlace));
}

/** `/b` and `/a/b/c/b/d.ts` give `/a/b` and `/a/b/c/b`. */
function foldersNamed(name: string, path: string): string[] {
  const folders: string[] = [];
  for (let at = path.indexOf(`${name}/`); at >= 0; at = path.indexOf(`${name}/`, at + 1)) {
    folders.push(path.slice(0, at + name.length));
  }
  return folders;
}
