// `npm run screenshots:apps <folder> [application]…` writes our UI in each application, for a look after a change.
import path from 'node:path';
import { startBrowser } from '../rig/browser';
import { startEditor } from '../rig/editor';
import { project } from '../rig/files';
import { missing } from '../rig/programs';
import { enableSite, openApplication } from './app-chat';
import { APPLICATIONS, startApplication } from './applications';

const ALL = Object.keys(APPLICATIONS);
const USAGE = `Use: npm run screenshots:apps <folder> [${ALL.join(' | ')}]…`;
const PICKED = ['cart', 'prices', 'checkout', 'invoice', 'customer', 'shipping', 'discounts', 'warehouse'];
const LOOKS = ['light', 'dark'].flatMap((theme) => [1280, 600].map((width) => ({ theme, width })));
const [folder, ...chosen] = process.argv.slice(2);

/** Each look has a tab of its own, since a page that has just been resized is still moving. */
async function shootViews(browser, app, { theme, width }) {
  const chat = await openApplication(browser.context, app, { theme, width });
  const shoot = (view) =>
    chat.page.screenshot({
      path: path.resolve(process.env.INIT_CWD ?? '', folder, `${app.name}-${view}-${theme}-${width}.png`),
      caret: 'initial',
      animations: 'disabled',
    });
  app.model.replyWith('The total is summed in `src/invoice.ts`. Please show me that and `src/prices.ts`.');
  await chat.type('Why is the total wrong?');
  await chat.send('button');
  await chat.replied('Please show me');
  await chat.search('');
  await shoot('menu');
  await chat.press('Backspace');
  await chat.search('src/c');
  await chat.shows('.size', 'token');
  await shoot('search');
  await chat.clear();
  for (const name of PICKED.slice(0, 2)) {
    await chat.type(name === PICKED[0] ? 'Does ' : 'round what is in ');
    await chat.pick(`${name}.ts`);
  }
  await shoot('two-chips');
  for (const name of PICKED.slice(2)) await chat.pick(`${name}.ts`);
  await shoot('eight-chips');
  await chat.click('.count');
  await chat.shows('button', 'Remove all');
  await shoot('opened-chips');
  await chat.close();
}

async function main() {
  const files = PICKED.map((name) => [`src/${name}.ts`, `export const ${name} = [];\n`]);
  const editor = await startEditor({ settings: { 'ctxbridge.pathStyle': 'relative' } });
  const code = await editor.open(project(Object.fromEntries(files), 'shop'));
  await code.openFile('src/cart.ts');
  const browser = await startBrowser({ port: editor.port });
  await browser.practice.close();
  for (const name of chosen.length > 0 ? chosen : ALL) {
    const app = await startApplication(name);
    await enableSite(browser, app);
    for (const look of LOOKS) await shootViews(browser, app, look);
    await app.stop();
  }
  await browser.stop();
  await editor.stop();
}

if (!folder || ALL.includes(folder)) missing(`Name a folder for the images. ${USAGE}`);
const unknown = chosen.find((name) => !ALL.includes(name));
if (unknown) missing(`There is no application ${unknown}. ${USAGE}`);
main().then(
  () => process.exit(0),
  (error) => missing(error.stack),
);
