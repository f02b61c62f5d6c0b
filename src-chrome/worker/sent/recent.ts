// The files of the last messages, for the menu's Recent row.
import type { Item, Workspace } from '../../../src-shared/protocol';
import { holdsFiles } from '../../../src-shared/source-kinds';
import { hasFolderOf, type BlockRecord } from '../../port-methods';

/** One for each project, the latest last. */
export type RecentMessages = Item[][];

const MAX_PROJECTS = 20;

const projectsOf = (items: Item[]): string =>
  [...new Set(items.map(({ authority, workspaceFolderUri }) => `${authority} ${workspaceFolderUri}`))]
    .sort()
    .join();

/** A part stands for the whole that it was split from. */
function itemOf({ metadata, source }: BlockRecord): Item {
  return { ...metadata, source, score: 0, label: metadata.label.replace(/ \(part \d+ of \d+\)$/, '') };
}

export function withMessage(recent: RecentMessages, records: BlockRecord[]): RecentMessages {
  const all = records.filter(({ source }) => holdsFiles(source));
  // A saved prompt goes along with files, and is no message of files by itself.
  if (!all.some(({ files }) => files > 0)) return recent;
  const items = [
    ...new Map(all.map((record) => [record.metadata.content_source_id, itemOf(record)])).values(),
  ];
  return [...recent.filter((other) => projectsOf(other) !== projectsOf(items)), items].slice(-MAX_PROJECTS);
}

/** The last message of the first window that has one. */
export function recentIn(recent: RecentMessages, windows: Workspace[]): Item[] {
  for (const window of windows) {
    const message = recent.findLast((items) => items.some((item) => hasFolderOf(window, item)));
    if (!message) continue;
    return message.flatMap((item) => {
      const holder = item.workspaceFolderUri ? windows.find((one) => hasFolderOf(one, item)) : window;
      return holder ? { ...item, windowId: holder.windowId } : [];
    });
  }
  return [];
}
