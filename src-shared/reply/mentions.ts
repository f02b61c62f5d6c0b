import { LIVE_KINDS, type LiveKind } from '../source-kinds';

const MAX_PATHS = 60;
const MAX_PATH_CHARS = 300;

/** Anything but white space, quotes, and the punctuation that stands around a path in prose. */
const WORD_CHAR = /[^\s"'`“”‘’<>(){},;*|、。，：；！？（）]/;
/** Parentheses end a word, as in `(see a.ts)`, unless they wrap one step of a path, as in `app/(auth)/page.tsx`. */
const STEP_IN_PARENTHESES = /\([\w.-]{1,80}\)(?=\/)/;
const WORD = new RegExp(`(?:${WORD_CHAR.source}|${STEP_IN_PARENTHESES.source}){1,4096}`, 'g');
/** A slash, or a dot before a letter: `src/app` and `app.ts`, but not `1.5`. */
const SIGN_OF_A_PATH = /[/\\]|\.\p{L}/u;
/** Lines or a symbol, and then the end of a sentence: the `:10-20.` of `a.ts:10-20.`, the `#Run` of `d.go#Run`. */
const AFTER_PATH = /(:\d[\d:-]*|#[^\s/\\]*)?[.:!?]*$/;

const mayBePath = (text: string): boolean =>
  text.length <= MAX_PATH_CHARS && !text.includes('\n') && !text.includes('://');

const barePath = (text: string): string => text.trim().replace(/^@/, '').replace(AFTER_PATH, '');

/** True for `Send @diff.`, and not for `me@diff`, `@diff.ts`, `@diff/core` or `@different`. */
function namesKind(reply: string, kind: LiveKind): boolean {
  return new RegExp(`(?<![\\w.])@${kind}(?![/-]|\\.?\\w)`).test(reply);
}

/** What a reply may want to see. In its `inlineCode` a path may hold spaces or have no dot, as `Makefile` does. */
export function mentionsIn(reply: string, inlineCode: string[]): { paths: string[]; kinds: LiveKind[] } {
  const words = (reply.match(WORD) ?? []).filter((word) => SIGN_OF_A_PATH.test(word));
  const paths = [...inlineCode, ...words].filter(mayBePath).map(barePath).filter(Boolean);
  return {
    paths: [...new Set(paths)].slice(0, MAX_PATHS),
    kinds: LIVE_KINDS.filter((kind) => namesKind(reply, kind)),
  };
}
