// What a disk's answers are worth, where it is not a plain local one: OneDrive, iCloud, exFAT, a share.
import type { Stats } from 'node:fs';

type Times = Pick<Stats, 'ino' | 'birthtimeMs' | 'mtimeMs' | 'ctimeMs' | 'size'>;

/** What changes whenever a file, or a folder's list of names, does. Nothing when that cannot be promised. */
export function stampOf(
  { ino, birthtimeMs, mtimeMs, ctimeMs, size }: Times,
  isFolder: boolean,
  now: number,
): string | undefined {
  // exFAT counts in hundredths of a second, and FAT and many shares in seconds, where other disks count in
  // fractions of a microsecond. Those are the disks that may leave a folder's times alone when it gains a file.
  if (isFolder && ctimeMs % 10 === 0) return undefined;
  // A second change within one tick of the disk's clock would leave the same times behind.
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  const isSettled = Math.abs(now - ctimeMs) > tickMs;
  return isSettled ? `${ino} ${birthtimeMs} ${mtimeMs} ${ctimeMs} ${size}` : undefined;
}

/**
 * A file that OneDrive, iCloud or Dropbox keeps online has a size and takes no room, and reading it waits for
 * the download. A sparse file looks the same, as does a tiny one on NTFS, so this is no reason to leave one out.
 */
export function mayBeOnlineOnly(stats: Pick<Stats, 'size' | 'blocks'>, platform: NodeJS.Platform): boolean {
  return (platform === 'win32' || platform === 'darwin') && stats.size > 0 && stats.blocks === 0;
}

/**
 * What stays the same when a file moves. Its number alone is not enough, since a disk gives that of a deleted file
 * to the next new one. Nothing where the disk keeps no times of birth.
 */
export const identityOnDisk = ({
  ino,
  birthtimeMs,
}: Pick<Times, 'ino' | 'birthtimeMs'>): string | undefined =>
  ino > 0 && birthtimeMs > 0 ? `${ino} ${birthtimeMs}` : undefined;

export function identityInStamp(stamp = ''): string | undefined {
  const [ino = 0, birthtimeMs = 0] = stamp.split(' ').map(Number);
  return identityOnDisk({ ino, birthtimeMs });
}
