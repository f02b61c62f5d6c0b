// A chat that reaches VS Code through a line on which a test can hold the replies back.
import { project } from '../../rig/files';
import { delayLine } from '../../rig/network/fake-window';
import { privateRange } from '../../rig/network/ports';
import { until } from '../../rig/wait';
import { chatFor, editorFor, shared, thisFile } from './lifetime';

export const CHAT_URL = 'https://chatgpt.com/';

export const twoFiles = () => project({ 'one.txt': 'one\n', 'two.txt': 'two\n' });

export const blockOf = (root, name) =>
  `<FileContents>\nFile: ${root}/${name}.txt\n\`\`\`plaintext\n${name}\n\`\`\`\n</FileContents>\n`;

const sharedWindow = shared(async () => {
  const root = twoFiles();
  const editor = await editorFor(thisFile);
  return { root, editor, code: await editor.open(root) };
});

/** The line is the test's own. */
export async function delayedChat(t) {
  const { root, editor, code } = await sharedWindow();
  await until(async () => (await code.status()).endsWith('no browser'));
  const linePort = await privateRange();
  const line = await delayLine(linePort, await code.port());
  t.after(() => line.stop());
  const { browser, chat } = await chatFor(t, linePort, CHAT_URL);
  await code.targets('chatgpt.com');
  return { root, editor, code, line, linePort, browser, chat };
}

/** Picks one.txt, and leaves its block on the way. */
export async function pickAndHold(chat, line) {
  await chat.type('hello ');
  await chat.search('one');
  line.hold();
  await chat.press('Enter');
  await until(() => line.heldText().includes('FileContents'));
}

export async function worksAgain(chat, code, root) {
  await code.targets('chatgpt.com');
  await chat.clear();
  await chat.pick('two');
  await chat.holds(`${blockOf(root, 'two')}two.txt `);
}
