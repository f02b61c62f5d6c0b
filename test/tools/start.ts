import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { startBrowser } from '../rig/browser';
import { chatIn } from '../rig/chat';
import { QUIET_SETTINGS, startCodeServer, VSIX } from '../rig/code-server';
import { startEditor } from '../rig/editor';
import { ROOT, tempFolder, writeFiles } from '../rig/files';
import { privateRange } from '../rig/network/ports';
import { launch, missing, onPath } from '../rig/programs';
import { until } from '../rig/wait';

// npm runs scripts in the checkout, and keeps the caller's folder in INIT_CWD.
const folder = process.argv[2] ? path.resolve(process.env.INIT_CWD ?? '', process.argv[2]) : ROOT;
const hasDisplay = process.platform !== 'linux' || !!(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
const password = randomUUID();

/** Picks the README, or else the first text file that the picker offers. */
async function pickSomething(chat) {
  for (const query of ['README.md', '.', 'e', 'a']) {
    await chat.search(query);
    for (let row = 0; row < (await chat.rows()).length; row++) {
      if (row > 0 || !(await chat.active())) await chat.press('ArrowDown');
      const name = await chat.active();
      if (/\/$|^(Problems|Git Diff|Terminal|Debugger|Activity)$/.test(name)) continue;
      await chat.press('Enter');
      await until(
        async () =>
          (await chat.chips()).length ||
          (await chat.texts('.toast, footer')).some(
            (text) => /Esc cancels/.test(text) || text.includes(name),
          ),
      );
      if ((await chat.chips()).length)
        return console.log(`Typed @${query} and picked ${name}. The chat box now holds:\n`);
      if (!(await chat.texts('.panel header'))[0]?.startsWith('Results')) break;
    }
    await chat.press('Escape', 'ControlOrMeta+a', 'Backspace');
  }
  missing(`No small text file was found in ${folder}. Give another folder: npm start <folder>`);
}

async function demonstrate() {
  console.log(`There is no display, so this runs headless, on ${folder}`);
  const editor = await startEditor({ password });
  await editor.open(folder);
  const browser = await startBrowser({ port: editor.port });
  await browser.practice.getByText('Connected to VS Code').waitFor();
  await browser.practice.locator('textarea').click();
  const chat = await chatIn(browser.practice);
  await pickSomething(chat);
  console.log(await chat.text());
  await browser.stop();
  await editor.stop();
}

function openDesktop(program, port) {
  const settings = JSON.stringify({ ...QUIET_SETTINGS, 'ctxbridge.port': port });
  const home = writeFiles(tempFolder('code'), { 'data/User/settings.json': settings });
  const profile = [
    '--user-data-dir',
    path.join(home, 'data'),
    '--extensions-dir',
    path.join(home, 'extensions'),
  ];
  execFileSync(program, [...profile, '--install-extension', VSIX], { stdio: 'inherit' });
  launch(program, [...profile, '--new-window', '--wait', folder]);
}

async function openBoth() {
  const port = await privateRange();
  const desktop = onPath('code', 'code-insiders', 'codium');
  if (desktop) openDesktop(desktop, port);
  const browser = await startBrowser({ port, headless: false, online: true });
  if (!desktop) {
    const server = await startCodeServer({ password, settings: { 'ctxbridge.port': port } });
    await browser.context.request.post(`${server.url}/login`, { form: { password } });
    await browser.context.pages()[0].goto(server.urlOf(folder));
    console.log(`VS Code is in the browser's first tab, at ${server.url} (password ${password}).`);
  }
  await browser.practice.bringToFront();
  console.log('Type @ in the practice chat. Close the browser, or press Ctrl+C, to stop.');
  await once(browser.context, 'close');
}

if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
  missing(`${folder} is not a folder. Use: npm start <folder>`);
(hasDisplay ? openBoth() : demonstrate()).then(
  () => process.exit(0),
  (error) => missing(error.stack),
);
