// `npm start [folder]`: both extensions in throwaway profiles, on the sample project or on the user's.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { SAMPLE_NAME } from '../../../src-chrome/popup/practice-replies';
import { startBrowser } from '../../rig/browser';
import { QUIET_SETTINGS, startCodeServer } from '../../rig/code-server';
import { startEditor } from '../../rig/editor';
import { committed, project } from '../../rig/files';
import { privateRange } from '../../rig/network/ports';
import { beforeLeaving, chromium, IS_ROOT, leave, missing, onPath } from '../../rig/programs';
import { hasDisplay } from '../../rig/system/platform';
import { findDesktop, openDesktop } from './desktop';
import { demonstrate } from './headless';
import { browserPlaces } from './installed';
import { SAMPLE_FILES } from './sample';

const USAGE = 'Use npm start for the sample project, or npm start <folder> for your own.';

/** What VS Code would do in the user's folder merely on opening it. */
const HANDS_OFF = {
  // Note each branch's base in `.git/config`.
  'git.enabled': false,
  // Run the tasks that are marked `folderOpen`.
  'task.allowAutomaticTasks': 'off',
  // Rewrite settings that have an older form.
  'files.readonlyInclude': { '**/.vscode/settings.json': true },
};

const given = process.argv.slice(2);
const isSample = given.length === 0;
const password = randomUUID();

const fail = (error) => leave(1, error.message);

function chooseFolder() {
  if (isSample) return (onPath('git') ? committed : project)(SAMPLE_FILES, SAMPLE_NAME);
  if (given.length > 1) missing(`Give one folder, in quotes if its name has spaces. ${USAGE}`);
  // npm runs scripts in the checkout, and keeps the caller's folder in INIT_CWD.
  const folder = path.resolve(process.env.INIT_CWD ?? '', given[0]);
  if (!fs.existsSync(folder) || !fs.statSync(folder).isDirectory())
    missing(`${folder} is not a folder. ${USAGE}`);
  return folder;
}

/** Whether it is the user's own. The rig then starts the one that `CHROMIUM` names. */
function chooseBrowser() {
  const installed = process.env.CHROMIUM ?? browserPlaces(process).find((place) => fs.existsSync(place));
  if (installed && !fs.existsSync(installed)) missing(`CHROMIUM names ${installed}, which does not exist.`);
  process.env.CHROMIUM = installed ?? chromium();
  console.log(`Browser: ${process.env.CHROMIUM}`);
  return installed !== undefined;
}

async function openBrowser(options) {
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const launchOptions = { ...signals, ...options.launchOptions };
  const browser = await startBrowser({ ...options, overPipe: true, replyFormat: true, launchOptions }).catch(
    (error) => {
      throw new Error(
        `The browser did not start with the extension. To try another, set CHROMIUM to its path.\n${error.message}`,
      );
    },
  );
  beforeLeaving(browser.stop);
  if (isSample) await browser.practice.goto(`${browser.practice.url()}?sample`);
  return browser;
}

async function runHeadless(folder, settings) {
  chooseBrowser();
  console.log('Editor:  code-server (VS Code in a browser)');
  console.log('There is no display, so the loop runs by itself, headless.');
  // The review is read off the screen, where a wrapped line would pass for two.
  const editor = await startEditor({ password, settings: { ...settings, 'diffEditor.wordWrap': 'off' } });
  beforeLeaving(editor.stop);
  const window = await editor.open(folder);
  const { practice } = await openBrowser({ port: editor.port });
  await practice.getByText('Connected to VS Code').waitFor();
  await demonstrate(practice, window.page, isSample);
}

async function openInTab({ context }, folder, settings) {
  const title = { 'window.title': 'VS Code: ${rootName}' };
  const server = await startCodeServer({ password, settings: { ...settings, ...title } });
  beforeLeaving(server.stop);
  await context.request.post(`${server.url}/login`, { form: { password } });
  await context.pages()[0].goto(server.urlOf(folder));
  console.log(`Editor:  code-server, in the browser’s first tab (${server.url}, password ${password})`);
}

function openInWindow(desktop, folder, settings) {
  console.log(`Editor:  ${desktop.program}`);
  const trust = { 'security.workspace.trust.enabled': !isSample };
  const window = openDesktop(desktop, folder, { ...QUIET_SETTINGS, ...settings, ...trust });
  beforeLeaving(window.stop);
  window.closed.catch(fail);
  return window;
}

async function runForUser(folder, baseSettings) {
  const desktop = findDesktop();
  if (!desktop && process.platform === 'win32') {
    missing('VS Code was not found. Install it from https://code.visualstudio.com, or run npm start in WSL.');
  }
  // Chromium's sandbox refuses root, and on Ubuntu a browser that the system did not install.
  const launchOptions = { chromiumSandbox: chooseBrowser() && !IS_ROOT };
  const port = await privateRange();
  const settings = { ...baseSettings, 'ctxbridge.port': port };
  const window = desktop && openInWindow(desktop, folder, settings);
  const browser = await openBrowser({ port, headless: false, online: true, launchOptions });
  const browserClosed = once(browser.context, 'close');
  if (!desktop) await openInTab(browser, folder, settings);
  await browser.practice.bringToFront();
  console.log('\nVS Code takes a few seconds to connect. Follow the steps in the practice chat.');
  console.log('To stop, close the windows or press Ctrl+C here.');
  // Closing the browser must not take away an editor that has unsaved work.
  await Promise.all([browserClosed, window?.closed]);
}

const folder = chooseFolder();
console.log(`Project: ${folder}${isSample ? ' (a sample, removed at the end)' : ''}`);
const run = hasDisplay(process) ? runForUser : runHeadless;
run(folder, isSample ? {} : HANDS_OFF).then(() => leave(0), fail);
