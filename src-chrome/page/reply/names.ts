// What the makers of a page call an element. These are words that chats have in common, not one site's selectors.

interface Named {
  localName: string;
  attributes: ArrayLike<{ name: string; value: string }>;
}

/** `user_message` is a name. `group-[.is-user]:flex` is a style that both speakers carry, and `user.py` is data. */
const PLAIN_NAME = /^[\w-]{1,80}$/;
/** The `_x1f` of `userMessage_x1f`. */
const GENERATED_ENDING = /[_-]+[a-z]*\d[\w-]*/gi;
/** Where the words meet in `userMessage`, `user_message` and `user--message`. */
const BETWEEN_WORDS = /(?<=[a-z])(?=[A-Z])|[_-]+/g;

/** A label may go on to quote the message: "bot's message: ask the user" gives `bot-message`. */
function nameInLabel(label: string): string {
  const [beforeColon = ''] = label.slice(0, 80).split(':');
  return beforeColon.replace(/'s\b/g, '').replaceAll(' ', '-');
}

function namesIn(attribute: string, value: string): string[] {
  if (attribute === 'class') return value.split(/\s+/);
  if (attribute === 'aria-label') return [nameInLabel(value)];
  if (!attribute.startsWith('data-')) return [];
  return [value === '' || value === 'true' ? attribute : value];
}

/** An element's tag, classes, label and data, spelled as in `div chat-message user`, without generated endings. */
export function namesOf({ localName, attributes }: Named): string {
  return [localName, ...Array.from(attributes).flatMap(({ name, value }) => namesIn(name, value))]
    .filter((name) => PLAIN_NAME.test(name))
    .join(' ')
    .replace(GENERATED_ENDING, '')
    .replace(BETWEEN_WORDS, '-')
    .toLowerCase();
}

/** Matches a name that ends in one of `words`, as `message-actions` does, and `message-with-actions` does not. */
const endingIn = (words: string): RegExp =>
  new RegExp(`(?<!\\b(?:with|has|no|not|show|hide)-)\\b(?:${words})(?![\\w-])`);

const BOX = '(?:-(?:content|container|wrapper|root|row|block|group|box|panel|list|text))*';
const MESSAGE = '(?:message|msg|bubble|turn|query|prompt|response)';
const speaker = (words: string): string => `(?:${words})(?:-(?:chat-)?${MESSAGE}[\\w-]*|${BOX})`;

/** `user`, `chat-user`, `user-message-bubble`, `message-sent`; not `user-select-none`, `user-menu`, `avatar-user`. */
export const USER_MESSAGE = endingIn(
  `(?<!(?:avatar|icon|lucide|fa)-)${speaker('user|human')}|(?:your|my)-message|${MESSAGE}-(?:sent|outgoing)`,
);
/** `assistant`, `bot-row`, `model-response`; not `ai-chat`, `model-picker`. */
export const MODEL_MESSAGE = endingIn(speaker('assistant|bot|ai|model|agent'));
/** `user-avatar`, `avatar-user`, `user-name`. A page's top bar has these too. */
export const USER_BADGE = /\buser-(avatar|icon|name)|(avatar|icon|lucide|fa)-user\b/;
/** `thinking-block`, `follow-ups`; not `has-reasoning`, nor the state `is-thinking`. */
export const NOT_THE_ANSWER = endingIn(
  `(?<!is-)(?:reasoning|think|thinking|thoughts?|suggestions?|follow-?ups?|disclaimer|sidebar|avatar|pagination)${BOX}`,
);
export const SMALL_PRINT = endingIn('header|footer|toolbar|actions|author|sender|time|timestamp');
export const INLINE_CODE = endingIn('code|codespan');
/** `result-streaming`, `data-is-streaming`, `in-progress`; not the component `streaming-markdown`. */
export const STREAMING = endingIn('streaming|generating|in-progress|running');
/** `turn-complete`, `data-status="done"`; not `auto-complete`. */
export const FINISHED = endingIn('(?<!auto-)completed?|done|finished');
/** `spinner`, `dots-loader`, `typing-indicator`. */
export const SPINNER = endingIn('spinner|loader|typing-indicator');

/** True for `Stop generating` and `stop-button`, and false for `Stop dictation`. */
export const meansStop = (words: string): boolean =>
  /\bstop\b|停止|중지|\b(abort|cancel)[ -](gen|resp)/i.test(words) &&
  !/record|dictat|voice|audio|speak|listen|read|shar|propagat/i.test(words);
