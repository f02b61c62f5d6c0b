// With no display, `npm start` goes through the loop by itself and prints each step. It accepts no edit.
import { chatIn } from '../../rig/chat';
import { until } from '../../rig/wait';

const NOT_A_FILE = /\/$|^(Problems|Git Diff|Terminal|Debugger|Activity)$/;

/** False when the pick was refused, as for a binary file, or needs an answer, as for a large one. */
async function picksActiveRow(chat, name) {
  await chat.press('Enter');
  const hasChip = async () => (await chat.chips()).length > 0;
  const isOutcome = (text) => /Esc cancels/.test(text) || text.includes(name);
  await until(async () => (await hasChip()) || (await chat.texts('.toast, footer')).some(isOutcome));
  return hasChip();
}

/** Picks the first small text file that one of the queries finds. */
async function pickFile(chat, queries) {
  for (const query of queries) {
    await chat.search(query);
    for (let row = 0; row < (await chat.rows()).length; row++) {
      if (row > 0 || !(await chat.active())) await chat.press('ArrowDown');
      const name = await chat.active();
      if (NOT_A_FILE.test(name)) continue;
      if (await picksActiveRow(chat, name)) return { query, name };
      if (!(await chat.texts('.panel header'))[0]?.startsWith('Results')) break;
    }
    await chat.press('Escape', 'ControlOrMeta+a', 'Backspace');
  }
  throw new Error(
    'That folder has no small text file to pick. Give another, or none for the sample: npm start',
  );
}

/** The lines that the diff editor marks as removed and added, once it has drawn them. */
async function reviewLines(page) {
  const marked = async (mark, sign) => {
    const lines = await page.locator(`.multiDiffEditor ${mark}`).evaluateAll((marks) =>
      marks.map((element) => {
        const row = `.view-line[style*="top:${element.parentElement.offsetTop}px"]`;
        return element.closest('.monaco-editor').querySelector(row)?.textContent;
      }),
    );
    return lines.filter(Boolean).map((line) => sign + line.replaceAll('\u00a0', ' '));
  };
  await until(async () => (await marked('.view-overlays .line-insert', '+')).length > 0);
  return [
    ...(await marked('.view-overlays .line-delete', '-')),
    ...(await marked('.view-overlays .line-insert', '+')),
  ];
}

let steps = 0;
const print = (heading, text) => console.log(`\n${++steps}. ${heading}\n\n${text.trimEnd()}`);

/** Sends the draft, and gives the reply. */
async function send(chat) {
  const replies = chat.page.locator('.chat-assistant');
  const reply = replies.nth(await replies.count()).locator('p, pre');
  await chat.press('Enter');
  await reply.first().waitFor();
  return (await reply.allTextContents()).join('\n\n');
}

async function answerRequest(chat) {
  await chat.type('@asked');
  await chat.shows('.row', /^Asked for.*tokens/);
  const [size] = await chat.texts('.row .detail');
  await chat.press('Enter');
  await chat.closed();
  const message = await chat.text();
  print(`Answer. Typed @asked (${size}), and sent:`, `${message}\nThe reply:\n\n${await send(chat)}`);
}

/** `practice` is the practice chat's page, and `editor` is VS Code's. */
export async function demonstrate(practice, editor, isSample) {
  await practice.locator('textarea').click();
  const chat = await chatIn(practice);

  const { query, name } = await pickFile(chat, isSample ? ['cart'] : ['README', '.', 'e', 'a']);
  await chat.closed();
  print(`Pick. Typed @${query} and chose ${name}. The chat box now holds:`, await chat.text());

  print('Send. The practice chat has no model, so this reply is scripted:', await send(chat));
  if (isSample) await answerRequest(chat);

  await chat.type('@apply');
  await chat.shows('header', 'Edits in the last reply');
  const [label, summary] = [await chat.active(), (await chat.texts('.row'))[0]];
  print('Apply. Typed @apply. The picker offers:', `${label}: ${summary.slice(label.length)}`);
  if (!label.startsWith('Review')) return;

  await chat.press('Enter');
  const lines = await reviewLines(editor);
  const file = await editor.locator('.multiDiffEditor .header .label-name:visible').first().innerText();
  print(`Review. Pressed Enter. VS Code shows this change to ${file}:`, lines.join('\n'));
  console.log(
    '\nNothing was written: that takes your click on Accept All. With a display, npm start lets you try it.',
  );
}
