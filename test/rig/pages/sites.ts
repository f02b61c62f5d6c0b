/** A tag name and its attributes. */
export type Markup = [tag: string, attributes?: Record<string, string>];

/** What a site's selectors look for. */
interface Site {
  page: string;
  reply: Markup;
  composer?: Record<string, string>;
  wrapper?: string;
  frame?: Record<string, string>;
  app?: Record<string, string>;
  /** False where the site has no file input. */
  fileInput?: Record<string, string> | false;
  /** A strict CSP with Trusted Types. */
  strict?: boolean;
}

export const SITES: Record<string, Site> = {
  'chat.deepseek.com': {
    page: 'react',
    composer: { placeholder: 'Message DeepSeek' },
    reply: ['div', { class: 'ds-markdown' }],
  },
  'aistudio.google.com': {
    page: 'textarea',
    wrapper: 'ms-prompt-box',
    reply: ['div', { class: 'chat-turn-container model' }],
  },
  'github.com': {
    page: 'textarea',
    composer: { id: 'copilot-chat-textarea' },
    fileInput: { id: 'image-uploader' },
    reply: ['div', { class: 'ChatMessage-module__ai--x1' }],
  },
  'chatgpt.com': {
    page: 'prosemirror',
    composer: { id: 'prompt-textarea' },
    frame: { 'data-chatgpt-composer': '' },
    reply: ['div', { 'data-message-author-role': 'assistant' }],
  },
  'grok.com': { page: 'tiptap', reply: ['div', { class: 'response-content-markdown' }] },
  'gemini.google.com': {
    page: 'quill',
    wrapper: 'rich-textarea',
    app: { xapfileselectordropzone: '' },
    fileInput: false,
    reply: ['model-response'],
    strict: true,
  },
  'www.perplexity.ai': {
    page: 'lexical',
    composer: { id: 'ask-input' },
    reply: ['div', { id: 'markdown-content-' }],
  },
  'claude.ai': {
    page: 'contenteditable',
    composer: { 'data-testid': 'chat-input' },
    fileInput: { 'data-testid': 'file-upload' },
    reply: ['div', { class: 'font-claude-response' }],
  },
  'copilot.microsoft.com': { page: 'textarea', composer: { id: 'userInput' }, reply: ['div'] },
  'chat.example.test': { page: 'textarea', reply: ['div'] },
};
