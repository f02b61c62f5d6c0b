// Tries the reply format on a model. It plays the user in a real VS Code, and keeps each conversation in files:
//
//   npx tsx test/bench/reply-format.ts tasks.json talks
//
// `tasks.json` is a list of `{folder, task}`. The script writes `talks/1/1-user.md`, waits for `talks/1/1-model.md`,
// answers its requests in `2-user.md`, and so on until a reply has edits or asks for nothing. It runs no command.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asksOfReply } from '../../src-chrome/page/reply/asks';
import { startEditor } from '../rig/editor';

const MAX_TURNS = 6;
const [tasksFile, talks] = process.argv.slice(2);
const tasks = JSON.parse(fs.readFileSync(tasksFile, 'utf8'));
const total = {
  tasks: 0,
  withEdits: 0,
  files: 0,
  ready: 0,
  atLines: 0,
  understood: 0,
  answered: 0,
  asked: 0,
};

/** Two tasks in three start with the file that `@find:` puts first, and the third with the tree. */
async function firstBlocks({ client, code }, task, number) {
  const [found] = number % 3 ? await client.search(`find:${task}`) : [];
  return [
    await client.block({ kind: 'edits' }),
    await client.block(found?.source ?? { kind: 'tree', uri: code.uri() }),
  ];
}

async function replyIn(file) {
  while (!fs.existsSync(file)) await sleep(500);
  // It may have been half written.
  await sleep(500);
  return fs.readFileSync(file, 'utf8');
}

/** Whatever looks like a request, in a block or not, so that one which we miss counts against us. */
const atLinesOf = (reply) =>
  reply.replace(/^<<<<<<< SEARCH$[^]*?^>>>>>>> REPLACE$/gm, '').match(/^[\s*`-]*@\S.*/gm) ?? [];

/** Gives the blocks that answer a reply, and nothing once the conversation is over. */
async function answer({ client }, reply, blockIds, report) {
  const { requests, commands } = asksOfReply(reply);
  const atLines = atLinesOf(reply).map((line) => line.replace(/^[\s*`-]*/, ''));
  for (const line of atLines) {
    const alone = asksOfReply(`\`\`\`\n${line}\n\`\`\``);
    const isTaken =
      alone.commands.some((command) => commands.includes(command)) ||
      alone.requests.some(({ query }) => requests.some((request) => request.query === query));
    total.atLines++;
    if (isTaken) total.understood++;
    else report(`not understood: ${line}`);
  }
  const blocks = [];
  for (const request of requests) {
    const block = await client.block({ kind: 'request', ...request });
    const nothing = /^Nothing for .*\n.*/m.exec(block.text)?.[0];
    total.asked++;
    if (nothing) report(nothing.replace('\n', ': '));
    else total.answered++;
    blocks.push(block);
  }
  const { files } = await client.ask('propose_edits', { reply, dryRun: true, blockIds });
  total.files += files.length;
  total.withEdits += Math.min(files.length, 1);
  for (const { path: name, status, reason } of files) {
    if (status === 'ready') total.ready++;
    else report(`${status}: ${name} ${reason ?? ''}`);
  }
  return files.length > 0 || requests.length + commands.length === 0 ? undefined : { blocks, commands };
}

async function converse(window, { task }, number) {
  const folder = path.join(talks, String(number));
  fs.mkdirSync(folder, { recursive: true });
  let blocks = await firstBlocks(window, task, number);
  let words = `Please make this change in my project:\n\n${task}`;
  const blockIds = [];
  for (let turn = 1; turn <= MAX_TURNS; turn++) {
    blockIds.push(...blocks.map(({ metadata }) => metadata.unique_block_id));
    const message = [...blocks.map(({ text }) => text), words].join('\n');
    fs.writeFileSync(path.join(folder, `${turn}-user.md`), message);
    const reply = await replyIn(path.join(folder, `${turn}-model.md`));
    const next = await answer(window, reply, blockIds, (line) => console.log(`${number}/${turn} ${line}`));
    if (!next) break;
    blocks = next.blocks;
    words = next.commands.length > 0 ? 'I cannot run commands just now.' : '';
  }
  fs.writeFileSync(path.join(folder, 'end'), '');
  total.tasks++;
}

async function main() {
  const editor = await startEditor({ settings: { 'git.enabled': false } });
  const windows = new Map();
  for (const folder of new Set(tasks.map((task) => task.folder))) {
    const code = await editor.open(folder);
    windows.set(folder, { code, client: await code.connect() });
  }
  await Promise.all(tasks.map((task, at) => converse(windows.get(task.folder), task, at + 1)));
  console.log(`${total.withEdits} of ${total.tasks} conversations ended in edits.`);
  console.log(`${total.ready} of ${total.files} edited files were ready.`);
  console.log(`${total.understood} of ${total.atLines} requests and commands were understood.`);
  console.log(`${total.answered} of ${total.asked} requests found something.`);
  await editor.stop();
}

void main();
