// Where a path really leads. What may be read is decided by this, so it throws rather than guess.
import fs from 'node:fs';
import { win32 } from 'node:path';
import { below } from './path-strings';

/** What a machine offers for resolving paths. */
export interface Resolver {
  platform: NodeJS.Platform;
  /** Asks the system, which also spells each name as the disk does. */
  bySystem: (path: string) => string;
  /** Follows the links one name at a time, and leaves the other names as they were given. */
  byLinks: (path: string) => string;
  namesIn: (folder: string) => string[];
}

const THIS_MACHINE: Resolver = {
  platform: process.platform,
  bySystem: (path) => fs.realpathSync.native(path),
  byLinks: (path) => fs.realpathSync(path),
  namesIn: (folder) => fs.readdirSync(folder),
};

/** The path with every link followed. Throws when there is no such file, or no telling where it is. */
export function resolveRealPath(path: string, resolver: Resolver = THIS_MACHINE): string {
  if (resolver.platform !== 'win32') return resolver.bySystem(path);
  try {
    return onMappedDrive(resolver.bySystem(path), path, resolver);
  } catch {
    // Windows cannot name a file on a volume that its mount manager does not know, such as an ImDisk RAM disk.
    // Node reports that as EISDIR or UNKNOWN. A missing file fails this way too.
    const followed = resolver.byLinks(path);
    requireNoAlias(followed, resolver);
    return followed;
  }
}

/**
 * Windows resolves `Z:\p` on a mapped drive to `\\server\share\p`, and VS Code's Node refuses a server that is
 * not in `security.allowedUNCHosts`. So what lies on the drive keeps its letter.
 */
function onMappedDrive(resolved: string, given: string, resolver: Resolver): string {
  const drive = /^[a-z]:/i.exec(given)?.[0];
  if (!drive || !resolved.startsWith('\\\\')) return resolved;
  const root = `${drive.toUpperCase()}\\`;
  const onDrive = below(resolver.bySystem(root), resolved, win32);
  return onDrive === undefined ? resolved : win32.join(root, onDrive);
}

/** A short name (`ENV~1`), a stream (`.env::$DATA`) or a closing dot or space (`.env.`) may each open `.env`. */
const MAY_BE_ALIAS = /~\d|:|[. ]$/;

/** Only the system sees through an alias, and by one a credential file would pass for another. */
function requireNoAlias(path: string, resolver: Resolver): void {
  for (let step = path; win32.dirname(step) !== step; step = win32.dirname(step)) {
    const name = win32.basename(step).toLowerCase();
    if (!MAY_BE_ALIAS.test(name)) continue;
    const isListed = resolver.namesIn(win32.dirname(step)).some((listed) => listed.toLowerCase() === name);
    if (!isListed) throw new Error(`${step} is another name for a file`);
  }
}
