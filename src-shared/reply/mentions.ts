import { LIVE_KINDS, type LiveKind } from '../source-kinds';

const MAX_PATHS = 60;
const MAX_PATH_CHARS = 300;
/** Parentheses end a word, unless they wrap one step of a path, as in `app/(auth)/page.tsx`. */
const WORD = /(?:[^\s"'`“”‘’<>(){},;*|、。，：；！？（）]|\([\w.-]{1,80}\)(?=\/)){1,4096}/g;

/** What a reply may be asking for. `spans` are its inline code, where a path may hold spaces or have no dot. */
export function mentionsIn(reply: string, spans: string[]): { paths: string[]; kinds: LiveKind[] } {
  const words = (reply.match(WORD) ?? []).filter((word) => /[/\\]|\.\p{L}/u.test(word));
  const paths = [...spans, ...words]
    .filter((word) => word.length <= MAX_PATH_CHARS && !/\n|:\/\//.test(word))
    .map((word) => word.trim().replace(/^@|(:\d[\d:-]*|#[^\s/\\]*)?[.:!?]*$/g, ''))
    .filter(Boolean);
  return {
    paths: [...new Set(paths)].slice(0, MAX_PATHS),
    kinds: LIVE_KINDS.filter((kind) => new RegExp(`(?<![\\w.])@${kind}(?![/-]|\\.?\\w)`).test(reply)),
  };
}
