// Finds blocks in a draft, and takes one apart again.
import { endOfLine } from '../text';
import { backticksAt, OPENING_TAG, TAGS, type Section } from './format';

/** Where a block stands in a draft. It has no `end` when an edit has broken its fence or closing tag. */
export interface BlockSpan {
  id: string;
  tag: string;
  start: number;
  end?: number;
}

const HAS_OPENING_TAG = new RegExp(OPENING_TAG);
const CLOSING_TAG = new RegExp(`^</(?:${TAGS.join('|')})>$`);

/** Every opening tag, fenced or not. It is cheap, and changes whenever the set of blocks does. */
export const openingTags = (text: string): string => text.match(new RegExp(OPENING_TAG, 'g'))?.join() ?? '';

export function scanBlocks(text: string): BlockSpan[] {
  const spans: BlockSpan[] = [];
  const opening = new RegExp(OPENING_TAG, 'g');
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, tag = '', id = ''] = match;
    const { end, resumeAt } = findEnd(text, tag, opening.lastIndex);
    spans.push({ id, tag, start: match.index, end });
    opening.lastIndex = resumeAt;
  }
  return spans;
}

/**
 * Gives up at the first sign of damage, since a wrong end would make × delete the user's own words.
 * The search for further blocks resumes after the fences that are whole, in which a tag is only text.
 */
function findEnd(text: string, tag: string, from: number): { end?: number; resumeAt: number } {
  const closingTag = `</${tag}>`;
  let resumeAt = from;
  let lineEnd = endOfLine(text, from);
  if (HAS_OPENING_TAG.test(text.slice(from, lineEnd))) return { resumeAt };
  while (lineEnd < text.length) {
    const lineStart = lineEnd + 1;
    if (text.startsWith(closingTag, lineStart)) {
      const end = lineStart + closingTag.length;
      return { end, resumeAt: end };
    }
    lineEnd = endOfLine(text, lineStart);
    if (HAS_OPENING_TAG.test(text.slice(lineStart, lineEnd))) break;
    if (tag !== 'FileTree' && text.startsWith('```', lineStart)) {
      const fenceEnd = endOfFence(text, lineStart);
      if (fenceEnd === undefined) return { resumeAt: from };
      resumeAt = fenceEnd;
      lineEnd = fenceEnd;
    }
  }
  return { resumeAt };
}

/** Where the fence that opens at `start` has closed. Nothing unless it closes on a line of its own. */
function endOfFence(text: string, start: number): number | undefined {
  const fence = backticksAt(text, start);
  const closing = text.indexOf(fence, start + fence.length);
  const end = closing + fence.length;
  return closing >= 0 && text[closing - 1] === '\n' && text[end] === '\n' ? end : undefined;
}

/** The inverse of `formatBlock`, for a block that nobody has edited. */
export function sectionsOf(block: string): Section[] {
  const lines = block.split('\n').slice(1);
  if (CLOSING_TAG.test(lines.at(-1) ?? '')) lines.pop();
  if (block.startsWith('<FileTree ')) return [{ header: lines.slice(0, 1), text: lines.slice(1).join('\n') }];
  const sections: Section[] = [];
  let headerStart = 0;
  for (let at = 0; at < lines.length; at++) {
    const [, fence, language] = /^(`{3,})(.*)/.exec(lines[at] ?? '') ?? [];
    const closing = fence ? lines.indexOf(fence, at + 1) : -1;
    if (closing < 0) continue;
    const text = [...lines.slice(at + 1, closing), ''].join('\n');
    sections.push({ header: lines.slice(headerStart, at), language, text });
    at = closing;
    headerStart = closing + 1;
  }
  return sections;
}
