import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import WebSocket from 'ws';
import { browserFlags } from './browser';
import { tempFolder } from './files';
import { chromium, IS_ROOT, launch } from './programs';
import { until } from './wait';

/**
 * A Chromium with no debugger attached but for the moment of a call. Playwright keeps workers alive and
 * shows every page as visible and focused, which hides what these tests are about.
 */
export async function startBareBrowser(chats) {
  const profile = tempFolder('profile');
  const flags = [
    '--headless',
    '--no-first-run',
    '--remote-debugging-port=0',
    '--enable-unsafe-extension-debugging',
    `--user-data-dir=${profile}`,
  ];
  const program = launch(chromium(), [
    ...flags,
    ...(IS_ROOT ? ['--no-sandbox'] : []),
    ...browserFlags({ chats, extension: null }),
    'about:blank',
  ]);
  const [port, browserPath] = await until(() =>
    /(\d+)\n(.+)/.exec(fs.readFileSync(path.join(profile, 'DevToolsActivePort'), 'utf8')).slice(1),
  );

  async function call(endpoint, ...commands) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${endpoint}`);
    await once(socket, 'open');
    let reply;
    for (const [method, params] of commands) {
      socket.send(JSON.stringify({ id: 1, method, params }));
      do reply = JSON.parse((await once(socket, 'message'))[0]);
      while (!reply.id);
      if (reply.error) throw new Error(reply.error.message);
    }
    socket.close();
    return reply.result;
  }

  const tabOf = (targetId) => ({
    async evaluate(expression) {
      const { result, exceptionDetails } = await call(`/devtools/page/${targetId}`, [
        'Runtime.evaluate',
        { expression, awaitPromise: true, returnByValue: true },
      ]);
      if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
      return result.value;
    },
    /** Real key presses; `\r` is Enter. */
    type(keys) {
      const press = (text) => [
        'Input.dispatchKeyEvent',
        { type: 'keyDown', text, key: text === '\r' ? 'Enter' : text },
      ];
      return call(`/devtools/page/${targetId}`, ...[...keys].map(press));
    },
    activate: () => call(browserPath, ['Target.activateTarget', { targetId }]),
    close: () => call(browserPath, ['Target.closeTarget', { targetId }]),
  });

  return {
    install: (extension) => call(browserPath, ['Extensions.loadUnpacked', { path: extension }]),
    open: async (url) => tabOf((await call(browserPath, ['Target.createTarget', { url }])).targetId),
    async find(ending) {
      const { targetInfos } = await call(browserPath, ['Target.getTargets']);
      const target = targetInfos.find(({ url }) => url.endsWith(ending));
      return target && tabOf(target.targetId);
    },
    stop: program.stop,
  };
}
