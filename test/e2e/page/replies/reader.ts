// The reader of replies, run in a page by itself. The picker shows only the paths that it finds in what is read.
import { buildSync } from 'esbuild';
import { ROOT } from '../../../rig/files';

const [{ text: READER }] = buildSync({
  absWorkingDir: ROOT,
  entryPoints: ['src-chrome/page/reply/last-reply.ts'],
  bundle: true,
  write: false,
  globalName: 'reader',
}).outputFiles;

/** The last reply as it is read for `composer`, a locator. The reader runs in the top frame, as the extension does. */
export async function lastReply(composer) {
  await composer.page().evaluate(`${READER}; window.reader = reader;`);
  return composer.evaluate((element) => window.top.reader.readLastReply(element));
}
