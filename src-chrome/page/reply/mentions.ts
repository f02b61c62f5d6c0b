// What the last reply mentions, for the menu to offer. "Show me `cart.py:10-20`, `total()` and @problems" gives
// the path `cart.py`, the place `cart.py:10-20`, the name `total` and the kind `problems`.
import type { Caller } from '../../../src-shared/peer';
import type { Item, Workspace } from '../../../src-shared/protocol';
import { parseQuery } from '../../../src-shared/query';
import { LIVE_KINDS, type LiveKind } from '../../../src-shared/source-kinds';
import type { Reply } from '../../port-methods';
import type { SentFacts } from '../conversation/sent-files';
import { askWindow, followItems } from '../tab/ask-windows';
import { liveItem } from '../tab/items';

/** The most that VS Code takes in one request. */
export const MAX_PATHS = 200;
const MAX_PATH_CHARS = 300;

/** Anything but white space, quotes, and the punctuation that stands around a path in prose. */
const WORD_CHAR = /[^\s"'`“”‘’<>(){},;*|、。，：；！？（）]/;
/** Parentheses end a word, as in `(see a.ts)`, unless they wrap one step of a path, as in `app/(auth)/page.tsx`. */
const STEP_IN_PARENTHESES = /\([\w.-]{1,80}\)(?=\/)/;
const WORD = new RegExp(`(?:${WORD_CHAR.source}|${STEP_IN_PARENTHESES.source}){1,4096}`, 'g');
/** A slash, or a dot before a letter: `src/app` and `app.ts`, but not `1.5`. */
const SIGN_OF_A_PATH = /[/\\]|\.\p{L}/u;
/** Lines or a symbol, and then the end of a sentence: the `:10-20.` of `a.ts:10-20.`, the `#Run` of `d.go#Run`. */
const AFTER_PATH = /(:L?\d[\dL:–-]*|#[^\s/\\]*)?[.:!?]*$/;
/** A fence may be indented in a list or stand in a quote. One that is never closed runs to the end. */
export const FENCED_CODE = /^[ >]*(?:[-*] |\d+\. )?(`{3,})([^`\n]*)\n([^]*?)(?:^[ >]*\1`*$|(?![^]))/gm;
const CODE_SPAN = /(?<!`)(`{1,9})([^`\n]+)\1(?!`)/g;
/** `run()`, `a = b` and `--force` are code, while `app/(auth)/page.tsx` is a path. */
const SIGN_OF_CODE = /\(\)|[=;{}<>"|*]|^-/;
/** `src/a.ts`, `run.py`, `a.json`; not `user.profile` or `and/or`. */
const LIKE_A_FILE = /\.[a-z]\w{0,3}$/i;

/** `a.py:10-20` and `a.py#L10-L20`. A single line says too little of what is wanted, so it stands for its file. */
const RANGE = /(?::L?|#L)(\d{1,7})[-–]L?(\d{1,7})[.:!?]*$/;
/** `lines 10-20`, `Lines 10 to 20` and `lines 10 through 20`, but not `lines 10-20 and 40-50`, which one range would cut. */
const LINES = /\blines (\d{1,7})(?: ?[-–] ?| to | through )(\d{1,7})\b(?!(?:,|,? and|,? or) (?:lines? )?\d)/
  .source;
/** A name with an extension: a word such as `src/a.py`, or inline code, which may hold spaces. */
const FILE = /(?<![^\s(])(`[^`\n]{1,300}\.\w{1,9}`|[^\s`(),]{1,300}\.\w{1,9})/.source;
/** `a.py lines 10-20`, `a.py, lines 10-20` and `a.py (lines 10-20)`. In `a.py, lines 10-20 of b.py` they are b.py's. */
const FILE_THEN_LINES = new RegExp(`${FILE},? (?:at |around )?\\(?${LINES}(?! (?:of|in|from) )`, 'gi');
/** `lines 10-20 of a.py` */
const LINES_THEN_FILE = new RegExp(`${LINES} (?:of|in|from) ${FILE}(?![\\w/-])`, 'gi');
/** Inline code that is a name: `total()`, `Cart.total(items)`, `apply_tax` and `TaxTable`, but not `true` or `a.py`. */
const FUNCTION =
  /^(?:[\w$]+(?:\.|::|#))*(?:([a-z_$][\w$]*)\([^()]*\)|(\w*(?:[a-z\d]_[a-z]|[a-z][A-Z]|[A-Z]{2}[a-z])\w*)|([A-Z][a-z]\w+)(?:\([^()]*\))?)$/;
const MAX_NAMES = 20;
/** `FUNCTION` takes time by the square of a span's length, and runs on the page's thread. */
const MAX_NAME_CHARS = 300;

/** The reply's own words, before VS Code has looked for any. */
interface MentionedWords {
  paths: string[];
  /** The paths, each with the lines that the reply gives for it. */
  places: string[];
  /** Words that look like the names of functions and classes. */
  names: string[];
  kinds: LiveKind[];
}

const mayBePath = (text: string): boolean => text.length <= MAX_PATH_CHARS && !text.includes('://');

const pathWordsIn = (text: string): string[] =>
  (text.replaceAll('**', '').match(WORD) ?? []).filter((word) => SIGN_OF_A_PATH.test(word));

/** The `src/` of `grep -r total src/` is where to look, and no request for all that is in it. */
const fileWordsIn = (code: string): string[] => pathWordsIn(code).filter((word) => /\.\w[^/\\]*$/.test(word));

const shortRange = (file: string, first: string, last: string): string =>
  `\`${file.replaceAll('`', '')}:${first}-${last}\``;

/** Writes lines that a sentence gives in words as `a.py:10-20`. */
const withShortRanges = (prose: string): string =>
  prose
    .replace(LINES_THEN_FILE, (_, first: string, last: string, file: string) => shortRange(file, first, last))
    .replace(FILE_THEN_LINES, (_, file: string, first: string, last: string) =>
      shortRange(file, first, last),
    );

/** `a.py#L10-L20` gives the path `a.py` and the place `a.py:10-20`. */
function placesIn(word: string): { path: string; place: string }[] {
  const bare = word.trim().replace(/^@/, '').replace(AFTER_PATH, '');
  if (!bare) return [];
  const lines = RANGE.exec(word)?.slice(1, 3).join('-');
  // A diff writes `b/two.txt` for `two.txt`. A project may have a folder `b` too, so both are tried.
  const spellings = /^[ab]\/./.test(bare) ? [bare, bare.slice(2)] : [bare];
  return spellings.map((path) => ({ path, place: lines ? `${path}:${lines}` : path }));
}

const distinct = (texts: string[]): string[] => [...new Set(texts)];

/** 0 for `Makefile`, up to 3 for `src/a.ts`. */
const likenessToAPath = (text: string): number =>
  Number(/[/\\]/.test(text)) + (LIKE_A_FILE.test(text) ? 2 : 0);

/** True for `Send @diff.`, and not for `me@diff`, `@diff.ts`, `@diff/core` or `@different`. */
function namesKind(reply: string, kind: LiveKind): boolean {
  return new RegExp(`(?<![\\w.])@${kind}(?![/-]|\\.?\\w)`).test(reply);
}

/**
 * Reads a reply in Markdown. In inline code a path may hold spaces or have no dot, as `Makefile` does. Of too many
 * paths, those that look least like one are dropped, and among equals those from blocks of code.
 */
export function mentionsIn(reply: string): MentionedWords {
  const prose = withShortRanges(reply.replace(FENCED_CODE, '$2'));
  const code = [...reply.matchAll(FENCED_CODE)].map(([, , , text]) => text).join('');
  const spans = [...prose.matchAll(CODE_SPAN)].map(([, , text = '']) => text);
  const sentences = prose.replace(CODE_SPAN, (span) =>
    span.includes(' ') ? ` ${fileWordsIn(span).join(' ')} ` : span,
  );
  const words = [
    ...spans.filter((span) => !SIGN_OF_CODE.test(span)),
    ...pathWordsIn(sentences),
    ...fileWordsIn(code),
  ];
  const found = words.filter(mayBePath).flatMap(placesIn);
  const paths = distinct(found.map(({ path }) => path));
  const byLikeness = paths.toSorted((one, other) => likenessToAPath(other) - likenessToAPath(one));
  const likeliest = new Set(byLikeness.slice(0, MAX_PATHS));
  const places = found.filter(({ path }) => likeliest.has(path)).map(({ place }) => place);
  const shortSpans = spans.filter((span) => span.length <= MAX_NAME_CHARS);
  const names = shortSpans.flatMap((span) => FUNCTION.exec(span)?.slice(1).find(Boolean) ?? []);
  return {
    paths: paths.filter((path) => likeliest.has(path)),
    places: distinct(places).slice(0, MAX_PATHS),
    names: distinct(names).slice(0, MAX_NAMES),
    kinds: LIVE_KINDS.filter((kind) => namesKind(reply, kind)),
  };
}

/** Lines and functions that a reply names. Finding them reads files, so that waits until the user asks. */
export interface NamedParts {
  /** `cart.py:10-20`, `total`: the reply's own words. */
  words: string[];
  find: (caller: Caller) => Promise<Item[]>;
}

export interface Mentions {
  mentioned?: Item[];
  parts?: NamedParts;
  /** A sentence for the menu, when the reply is still being written or cannot be read. */
  noteOnReply?: string;
}

function noteOn({ markdown, isStreaming, hasUnreadPanel }: Reply): string | undefined {
  if (isStreaming) return 'The last reply is still being written.';
  return markdown || hasUnreadPanel ? undefined : 'No reply to your last message could be read on this page.';
}

const namesLines = (path: string): boolean => parseQuery(path).form === 'lines';

/** Without those that are defined in what the conversation has. */
async function unsentNames(
  names: string[],
  windows: Workspace[],
  sent: SentFacts,
  signal: AbortSignal,
): Promise<string[]> {
  if (!names.length) return names;
  await sent.known;
  const blockIds = sent.now?.blockIds ?? [];
  if (!blockIds.length) return names;
  const asked = windows.map(({ windowId }) =>
    askWindow(windowId, 'find_sent_names', { blockIds, names }, { signal }).catch(() => undefined),
  );
  const sentNames = (await Promise.all(asked)).flatMap((answer) => answer?.names ?? []);
  return names.filter((name) => !sentNames.includes(name));
}

/** What the reply names, as it is found. VS Code gets only what may be a path, and opens no file for it. */
export async function followMentions(
  reply: Reply,
  trusted: Workspace[],
  sent: SentFacts,
  signal: AbortSignal,
  onFound: (some: Mentions) => void,
): Promise<void> {
  const { paths, places, names: allNames, kinds } = mentionsIn(reply.markdown);
  const windows = trusted.filter(({ folders }) => folders.length);
  // `a.py:1-2#x` leaves the path `a.py:1-2`, for which VS Code would read the file before the user has asked.
  const files = paths.filter((path) => !namesLines(path));
  const live = trusted.slice(0, 1).flatMap((window) => kinds.map((kind) => liveItem(window, kind)));
  onFound({ mentioned: live, noteOnReply: noteOn(reply) });
  if (!windows.length) return;
  const onFiles = (found: Item[]): void => onFound({ mentioned: [...found, ...live] });
  const filesFound = files.length && followItems(windows, 'find_paths', { paths: files }, signal, onFiles);
  const names = await unsentNames(allNames, windows, sent, signal);

  async function find(caller: Caller): Promise<Item[]> {
    const asked = windows.map(({ windowId }) =>
      askWindow(windowId, 'find_paths', { paths: places, names }, caller),
    );
    const items = (await Promise.all(asked)).flatMap((answer) => answer.items);
    return items.filter((item) => item.source.kind === 'snippet' && sent.isNews(item));
  }

  const words = [...places.filter(namesLines), ...names];
  if (words.length) onFound({ parts: { words, find } });
  await filesFound;
}
