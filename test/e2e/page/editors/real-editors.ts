// Puts the real CodeMirror and Monaco into a chat page, and our reader of them into a world apart, as Chrome does.
import { build } from 'esbuild';
import { ROOT } from '../../../rig/files';
import { shared } from '../../scenes/lifetime';

const options = { absWorkingDir: ROOT, bundle: true, write: false, outdir: 'out' };

const editorFiles = shared(() =>
  build({ ...options, entryPoints: ['test/e2e/page/editors/in-page.ts'], loader: { '.ttf': 'empty' } }),
);

const readerFiles = shared(() =>
  build({ ...options, entryPoints: ['src-chrome/page/reply/code-editors.ts'], globalName: 'reader' }),
);

export async function addEditors({ page }) {
  const [script, styles] = (await editorFiles()).outputFiles;
  await page.addStyleTag({ content: styles.text });
  await page.addScriptTag({ content: script.text });
  const call = (name, ...args) =>
    page.evaluate(([wanted, given]) => window.editors[wanted](...given), [name, args]);
  return {
    reply: (blocks, pageAt?) => call('reply', blocks, pageAt),
    openPanel: (title, block) => call('openPanel', title, block),
    append: (text) => call('append', text),
    scrollTo: (top) => call('scrollTo', top),
    state: () => call('state'),
  };
}

/** Gives a function that runs `drawnText` or `wholeText` on the page's first editor. */
export async function addReader({ session }) {
  const { frameTree } = await session.send('Page.getFrameTree');
  const world = await session.send('Page.createIsolatedWorld', { frameId: frameTree.frame.id });
  async function run(expression) {
    const given = { expression, contextId: world.executionContextId, returnByValue: true };
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', given);
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }
  await run((await readerFiles()).outputFiles[0].text);
  return (name) => run(`reader.${name}(document.querySelector(reader.CODE_EDITOR))`);
}
