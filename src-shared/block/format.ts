// Writes a block's text: a tag around sections, each of which is header lines and then code in a fence.
import { SOURCE_KINDS } from '../source-kinds';

/** A file tree and plain words have no `language`, and so no fence. */
export interface Section {
  header: string[];
  language?: string;
  text: string;
}

export const TAGS = [...new Set(Object.values(SOURCE_KINDS).map(({ tag }) => tag))];
/** Those of the blocks that are there to give files. */
export const FILE_TAGS: string[] = (['file', 'snippet', 'changes', 'since'] as const).map(
  (kind) => SOURCE_KINDS[kind].tag,
);
/** A pattern for `<GitDiff id="7f3a" part="1/2">`, whose groups are the tag and the id. */
export const OPENING_TAG = `<(${TAGS.join('|')}) id="([\\w-]{1,64})"(?: part="\\d+/\\d+")?>`;

const UNSAFE = new RegExp(`[\\p{Cc}\\u2028\\u2029]|(?=${OPENING_TAG})<`, 'gu');

/** For text outside a fence, where a line break or an opening tag would pass for a block's own. */
export const escapeControls = (text: string): string =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function backticksAt(text: string, start: number): string {
  let end = start;
  while (text[end] === '`') end++;
  return text.slice(start, end);
}

/** Three backticks, or one more than the longest run of them in the text. */
export function fenceFor(text: string): string {
  let fence = '```';
  let at = text.indexOf(fence);
  while (at >= 0) {
    const run = backticksAt(text, at);
    fence = `${run}\``;
    at = text.indexOf(fence, at + run.length);
  }
  return fence;
}

function fencesAround(text: string, language: string): [string, string] {
  const fence = fenceFor(text);
  const lineEnd = text === '' || text.endsWith('\n') ? '' : '\n';
  return [`${fence}${language.replace(/[\s`]/g, '')}\n`, lineEnd + fence];
}

export const fenced = (text: string, language: string): string => fencesAround(text, language).join(text);

/** What stands before a section's text, and what after it. */
export function frameOf({ header, language, text }: Section): [string, string] {
  const [opening, closing] = language === undefined ? ['', ''] : fencesAround(text, language);
  return [header.map((line) => `${escapeControls(line)}\n`).join('') + opening, closing];
}

export const formatSection = (section: Section): string => frameOf(section).join(section.text);

export const tagsOf = (tag: string, id: string, part?: string): [string, string] => [
  `<${tag} id="${id}"${part ? ` part="${part}"` : ''}>\n`,
  `</${tag}>`,
];

export const formatBlock = (tag: string, id: string, sections: string[], part?: string): string =>
  tagsOf(tag, id, part).join(sections.map((section) => `${section}\n`).join(''));
