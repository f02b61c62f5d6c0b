import { SOURCE_KINDS } from '../source-kinds';

/** Header lines, then text in a fence. Only a file tree has no `language`, and so no fence. */
export interface Section {
  header: string[];
  language?: string;
  text: string;
}

/** Where a block stands in a draft. It has no `end` when an edit has broken its fence or closing tag. */
export interface BlockSpan {
  id: string;
  tag: string;
  start: number;
  end?: number;
}

const TAGS = [...new Set(Object.values(SOURCE_KINDS).map(({ tag }) => tag))];
const OPENING_TAG = `<(${TAGS.join('|')}) id="([\\w-]{1,64})"(?: part="\\d+/\\d+")?>`;
const CLOSING_TAG = new RegExp(`^</(?:${TAGS.join('|')})>$`);

const UNSAFE = new RegExp(`[\\p{Cc}\\u2028\\u2029]|(?=${OPENING_TAG})<`, 'gu');

/** For text outside a fence, where a line break or an opening tag would pass for a block's own. */
export const escapeControls = (text: string): string =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

function runLength(text: string, start: number): number {
  let end = start;
  while (text[end] === '`') end++;
  return end - start;
}

export function fenceFor(text: string): string {
  let fence = '```';
  for (let at = text.indexOf(fence); at >= 0; at = text.indexOf(fence, at + fence.length - 1)) {
    fence = '`'.repeat(runLength(text, at) + 1);
  }
  return fence;
}

export function fenced(text: string, language: string): string {
  const fence = fenceFor(text);
  const lineEnd = text === '' || text.endsWith('\n') ? '' : '\n';
  return `${fence}${language.replace(/[\s`]/g, '')}\n${text}${lineEnd}${fence}`;
}

export const formatSection = ({ header, language, text }: Section): string =>
  header.map((line) => `${escapeControls(line)}\n`).join('') +
  (language === undefined ? text : fenced(text, language));

/** A block as strings that follow each other, for a caller that need not join them. */
export const blockChunks = (tag: string, id: string, sections: string[], part?: string): string[] => [
  `<${tag} id="${id}"${part ? ` part="${part}"` : ''}>\n`,
  ...sections.flatMap((section) => [section, '\n']),
  `</${tag}>`,
];

export const formatBlock = (...contents: Parameters<typeof blockChunks>): string =>
  blockChunks(...contents).join('');

/** Every opening tag, fenced or not. It is cheap, and changes whenever the set of blocks does. */
export const openingTags = (text: string): string => text.match(new RegExp(OPENING_TAG, 'g'))?.join() ?? '';

export function scanBlocks(text: string): BlockSpan[] {
  const spans: BlockSpan[] = [];
  const opening = new RegExp(OPENING_TAG, 'g');
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, tag = '', id = ''] = match;
    const { end, resume } = findEnd(text, tag, opening.lastIndex);
    spans.push({ id, tag, start: match.index, end });
    opening.lastIndex = resume;
  }
  return spans;
}

/** Gives up at the first sign of damage, since a wrong end would make × delete the user's own words. */
function findEnd(text: string, tag: string, from: number): { end?: number; resume: number } {
  const opening = new RegExp(OPENING_TAG);
  let resume = from;
  for (let line = from, next; (next = text.indexOf('\n', line) + 1);) {
    if (opening.test(text.slice(line, next))) break;
    line = next;
    const end = line + tag.length + 3;
    if (text.startsWith(`</${tag}>`, line)) return { end, resume: end };
    if (!text.startsWith('```', line) || tag === 'FileTree') continue;
    const fence = '`'.repeat(runLength(text, line));
    if (opening.test(text.slice(line, text.indexOf('\n', line)))) break;
    line = text.indexOf(fence, line + fence.length);
    resume = line + fence.length;
    if (line < 0 || text[line - 1] !== '\n' || text[resume] !== '\n') return { resume: from };
  }
  return { resume };
}

/** The inverse of `formatBlock`, for a block that nobody has edited. */
export function sectionsOf(block: string): Section[] {
  const lines = block.split('\n').slice(1);
  if (CLOSING_TAG.test(lines.at(-1) ?? '')) lines.pop();
  if (block.startsWith('<FileTree ')) return [{ header: lines.slice(0, 1), text: lines.slice(1).join('\n') }];
  const sections: Section[] = [];
  for (let start = 0, at = 0; at < lines.length; at++) {
    const [, fence, language] = /^(`{3,})(.*)/.exec(lines[at] ?? '') ?? [];
    const end = fence ? lines.indexOf(fence, at + 1) : -1;
    if (end < 0) continue;
    const text = [...lines.slice(at + 1, end), ''].join('\n');
    sections.push({ header: lines.slice(start, at), language, text });
    at = end;
    start = end + 1;
  }
  return sections;
}
