// Reads files that the user has not named one by one, from any of the workspace folders.
import { isRefusal } from '../../src-shared/errors';
import type { LeftOut } from '../../src-shared/protocol';
import { canBePicked, FolderFiles } from '../index/folder-files';
import type { Job } from '../pace';
import { sourceAt } from '../workspace/item-of';
import { pathPrefixOf, relativePrefixOf, type Place } from '../workspace/paths';
import type { RawSection } from './content';

const CAUSES_NAMED = 3;

/** Sentences on why nothing was given, each after a space. */
export const causesIn = (leftOut: LeftOut[]): string =>
  leftOut
    .slice(0, CAUSES_NAMED)
    .map(({ path, reason }) => ` ${path}: ${reason}.`)
    .join('');

/** `leftOut` receives the files that do not count. Ends with the number that it gave. */
export async function* sectionsOfFiles(
  places: Place[],
  leftOut: LeftOut[],
  job: Job,
): AsyncGenerator<RawSection & { path: string }, number> {
  let given = 0;
  job.describe(() => 'Reading files');
  for (const folder of new Set(places.map((place) => place.folder))) {
    const files = new FolderFiles(folder.uri);
    const root = folder.uri.toString();
    const headerPrefix = pathPrefixOf(folder);
    const reportPrefix = relativePrefixOf(folder);
    for (const { path } of places.filter((place) => place.folder === folder)) {
      await job.pause();
      const file = await files.read(path);
      if (isRefusal(file)) {
        const source = canBePicked(file) ? sourceAt(folder, path) : undefined;
        leftOut.push({ path: reportPrefix + path, ...file, source });
        continue;
      }
      given++;
      yield {
        header: [`File: ${headerPrefix}${path}`],
        path: reportPrefix + path,
        gives: { root, path },
        ...file,
      };
    }
  }
  return given;
}
