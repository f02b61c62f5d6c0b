// What a window answers when it has nothing that it may give.
import { after, before, describe, test } from 'node:test';
import { startEditor } from '../rig/editor';
import { project } from '../rig/files';
import { until } from '../rig/wait';
import { assertPinned, pinnedJson } from './pinned';

const root = project({ 'cart.py': 'total = 0\n' }, 'shop');
const FOLDERS = { 'an untrusted window': root, 'a window with no folder': undefined };
let editor;

before(async () => {
  const settings = { 'security.workspace.trust.startupPrompt': 'never' };
  editor = await startEditor({ trusted: false, settings });
});
after(() => editor?.stop());

for (const [state, folder] of Object.entries(FOLDERS)) {
  describe(state, () => {
    let window;
    before(async () => (window = await editor.open(folder)));

    for (const release of ['v1', 'v2']) {
      const exchanges = pinnedJson(`${release}/refusing-windows.json`, root)[state];
      for (const [name, { request, reply }] of Object.entries(exchanges)) {
        test(`${release}: answers ${name}`, async (t) => {
          const client = await window.connect();
          t.after(client.close);
          client.send(request);
          assertPinned(await until(() => client.others.find(({ method }) => !method)), reply);
        });
      }
    }
  });
}
