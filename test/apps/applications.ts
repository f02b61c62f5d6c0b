// The four applications: how each is fetched and started, and where its own controls are.
import path from 'node:path';
import { tempFolder } from '../rig/files';
import { launch } from '../rig/programs';
import { until } from '../rig/wait';
import { condaPrograms, freePort, llamaWebUi, npmPackage } from './fetching';
import { MODEL, startModelServer } from './model-server';

const host = (name) => path.join(__dirname, 'hosts', name);

/** An application that is only files, which the model's server also serves. */
async function served(routes) {
  const model = await startModelServer(routes);
  return { url: `${model.url}/`, model, stop: model.stop };
}

const llama = {
  fetch: () => llamaWebUi('9222'),
  start: (folder) =>
    served({
      '/': path.join(folder, 'index.html'),
      '/bundle.js': path.join(folder, 'bundle.js'),
      '/bundle.css': path.join(folder, 'bundle.css'),
      '/props': {
        default_generation_settings: { params: {}, n_ctx: 1_000_000 },
        total_slots: 1,
        model_alias: MODEL,
        model_path: `${MODEL}.gguf`,
        modalities: { vision: false, audio: false },
        chat_template: '',
        build_info: 'b9222',
      },
      '/slots': [],
      '/tools': [],
    }),
  message: '[aria-label^="Assistant message"]',
  composer: 'form textarea',
  sendButton: 'form button[type="submit"]',
  stopButton: 'form button:has-text("Stop")',
  async newConversation(page) {
    await page.keyboard.press('Control+Shift+O');
  },
  async reopenConversation(page) {
    await page.getByRole('button', { name: 'Toggle Sidebar' }).click();
    await page.locator('[data-sidebar="menu-item"] button').first().click();
  },
  /** It sends each file as a further text, under a heading with the file's name. */
  attachmentsIn: ({ texts }) => texts.slice(1).map((text) => text.replace(/^\n\n--- File: .* ---\n/, '')),
};

const gradio = {
  fetch: () => condaPrograms('gradio-6.8.0', 'gradio=6.8.0', 'python=3.12', 'pytz'),
  async start(programs) {
    const model = await startModelServer();
    const port = await freePort();
    const home = tempFolder('gradio');
    const python = launch(path.join(programs, 'python'), [host('gradio_chat.py'), model.url], {
      PATH: process.env.PATH,
      HOME: home,
      GRADIO_TEMP_DIR: home,
      GRADIO_ANALYTICS_ENABLED: 'False',
      GRADIO_SERVER_NAME: '127.0.0.1',
      GRADIO_SERVER_PORT: String(port),
      PYTHONUNBUFFERED: '1',
    });
    await until(() => python.output().includes('Running on local URL'), 120_000).catch(() => {
      throw new Error(`Gradio did not start:\n${python.output()}`);
    });
    return {
      url: `http://127.0.0.1:${port}/`,
      model,
      stop: () => Promise.all([python.stop(), model.stop()]),
    };
  },
  message: '[data-testid="bot"]',
  composer: '.multimodal-textbox textarea',
  sendButton: '.multimodal-textbox .submit-button',
  stopButton: '.multimodal-textbox .stop-button',
  newConversation: (page) => page.getByRole('button', { name: 'New chat' }).click(),
  reopenConversation: (page) => page.locator('td.textbox').first().click(),
};

const semi = {
  fetch: () => ({
    ui: npmPackage('@douyinfe/semi-ui', '2.105.2'),
    react: npmPackage('react', '18.3.1'),
    reactDom: npmPackage('react-dom', '18.3.1'),
  }),
  start: ({ ui, react, reactDom }) =>
    served({
      '/': host('semi.html'),
      '/completions.js': host('completions.js'),
      '/react.js': path.join(react, 'umd/react.production.min.js'),
      '/react-dom.js': path.join(reactDom, 'umd/react-dom.production.min.js'),
      '/semi-ui.js': path.join(ui, 'dist/umd/semi-ui.min.js'),
      '/semi.css': path.join(ui, 'dist/css/semi.min.css'),
    }),
  message: '.semi-ai-chat-dialogue-wrapper',
  composer: '.semi-aiChatInput .tiptap',
  sendButton: '.semi-aiChatInput-footer-action-send',
  stopButton: '.semi-aiChatInput-footer-action-stop',
  newConversation: (page) => page.getByRole('button', { name: 'New chat' }).click(),
};

const deepChat = {
  fetch: () => npmPackage('deep-chat', '2.4.2'),
  start: (folder) =>
    served({
      '/': host('deep-chat.html'),
      '/completions.js': host('completions.js'),
      '/deep-chat.js': path.join(folder, 'dist/deepChat.bundle.js'),
    }),
  message: 'deep-chat .message-bubble',
  composer: 'deep-chat #text-input',
  sendButton: 'deep-chat .input-button:has(#submit-icon)',
  stopButton: 'deep-chat #stop-icon, deep-chat .loading-button',
  newConversation: (page) => page.getByRole('button', { name: 'New chat' }).click(),
};

export const APPLICATIONS = { 'llama.cpp': llama, gradio, semi, 'deep-chat': deepChat };

/** Fetches an application if need be, and starts it with a model's server of its own. */
export async function startApplication(name) {
  const application = APPLICATIONS[name];
  const attachmentsIn = ({ files }) => files.map(({ text }) => text);
  return {
    attachmentsIn,
    ...application,
    name,
    ...(await application.start(await application.fetch())),
  };
}
