// Finds blocks in a draft, and takes one apart again.
import { backticksAt, OPENING_TAG, type Section } from '../../../src-shared/block/format';
import { endOfLine } from '../../../src-shared/text';

/** Where a block stands in a draft. It has no `end` when an edit has broken its fence or closing tag. */
interface BlockSpan {
  id: string;
  tag: string;
  start: number;
  end?: number;
}

const HAS_OPENING_TAG = new RegExp(OPENING_TAG);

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

/** The inverse of `formatBlock`, for a block that nobody has edited. A fence's text is passed over, not read. */
export function sectionsOf(block: string): Section[] {
  let at = endOfLine(block, 0) + 1;
  if (block.startsWith('<FileTree ')) {
    const rootEnd = endOfLine(block, at);
    return [{ header: [block.slice(at, rootEnd)], text: block.slice(rootEnd + 1, block.lastIndexOf('\n')) }];
  }
  const sections: Section[] = [];
  let header: string[] = [];
  while (at < block.length) {
    const lineEnd = endOfLine(block, at);
    const line = block.slice(at, lineEnd);
    const fence = backticksAt(line, 0);
    const textEnd = fence.length >= 3 ? block.indexOf(`\n${fence}\n`, lineEnd) + 1 : 0;
    if (textEnd > 0) {
      sections.push({ header, language: line.slice(fence.length), text: block.slice(lineEnd + 1, textEnd) });
      header = [];
      at = endOfLine(block, textEnd) + 1;
    } else {
      header.push(line);
      at = lineEnd + 1;
    }
  }
  // Words may follow the last fence, as the rules of `@edits` do. The last line is the closing tag.
  const words = header.slice(0, -1).join('\n');
  return words ? [...sections, { header: [], text: words }] : sections;
}
