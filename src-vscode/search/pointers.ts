// Tells a file of instructions that points at another, as `@AGENTS.md` or "See [the guide](docs/ai.md)." does.

/** A longer file has instructions enough of its own. */
const MAX_POINTER_CHARS = 700;
const DOCUMENT = /[\w./-]*\w\.(?:md|mdc|markdown|rst)\b/gi;

interface Pointer {
  /** As it is written. */
  path: string;
  /** `sentence` may be "See a.md." or "Never edit a.md.", and `more` has a sentence that does not name that file. */
  says: 'path' | 'sentence' | 'more';
}

/** `ownName` is that of the file itself, which it may well mention. */
export function pointerIn(text: string, ownName: string): Pointer | undefined {
  const words = text.replace(/<!--[^]*?-->|^#+ .*/gm, '').trim();
  if (words.length > MAX_POINTER_CHARS) return undefined;
  const paths = (words.match(DOCUMENT) ?? []).filter((path) => path !== ownName);
  // The text of a link may be the end of its path.
  const [path] = paths.toSorted((a, b) => b.length - a.length);
  if (!path || !paths.every((other) => path.endsWith(other))) return undefined;
  const sentences = words.split(/(?<=[.!?])\s+|\n+/);
  if (!sentences.every((sentence) => paths.some((named) => sentence.includes(named))))
    return { path, says: 'more' };
  return { path, says: /\s/.test(words) ? 'sentence' : 'path' };
}
