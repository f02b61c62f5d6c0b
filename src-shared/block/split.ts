// Splits blocks that are too large for one chat message into numbered parts, one part for each message.

import { utf8Length } from '../text';
import { estimateTokens } from '../tokens';
import { fenceFor, formatBlock, formatSection, type Section } from './format';
import { sectionsOf } from './read';

/** Room for a block's two tags. */
const TAG_BYTES = 120;
/** However long a file's header is, each cut takes this much of its text, so that cutting comes to an end. */
const MIN_CUT_BYTES = 16;
/** Any tag, since a newer VS Code extension may send a kind of block that is not in our table. */
const TAG_AND_ID = /^<(\w+) id="([\w-]+)"/;
const CONTINUED = '(continued)';
const CONTINUED_LINE = '(continued, in the middle of a line)';

/** What one part holds of one block, as a well-formed block of its own. */
export interface Slice {
  /** The index of the block that it was cut from. */
  from: number;
  id: string;
  text: string;
  tokens: number;
}

/** As much of `text` from `start` as fits: whole lines, or else as much of one line as fits. */
function takeBytes(text: string, start: number, maxBytes: number): string {
  let taken = text.slice(start, start + maxBytes);
  let bytes = utf8Length(taken);
  while (bytes > maxBytes) {
    taken = taken.slice(0, Math.floor((taken.length * maxBytes) / bytes));
    bytes = utf8Length(taken);
  }
  if (start + taken.length === text.length) return taken;
  const lastLineEnd = taken.lastIndexOf('\n');
  if (lastLineEnd >= 0) return taken.slice(0, lastLineEnd + 1);
  // The two halves of a character such as an emoji stay together.
  return taken.replace(/[\ud800-\udbff]$/, '');
}

function headerAt({ header, text }: Section, start: number): string[] {
  if (start === 0) return header;
  return [...header, text[start - 1] === '\n' ? CONTINUED : CONTINUED_LINE];
}

/** Formats one file as sections of at most `maxBytes`, each of which repeats the file's header. */
function cutSection(section: Section, maxBytes: number): string[] {
  const whole = formatSection(section);
  if (utf8Length(whole) <= maxBytes || !section.text) return [whole];
  const withoutText = formatSection({ ...section, header: [...section.header, CONTINUED_LINE], text: '' });
  const overhead = utf8Length(withoutText) + 2 * fenceFor(section.text).length;
  const textBytes = Math.max(maxBytes - overhead, MIN_CUT_BYTES);
  const isFenced = section.language !== undefined;
  const sections: string[] = [];
  let start = 0;
  while (start < section.text.length) {
    const taken = takeBytes(section.text, start, textBytes);
    // The block puts a line end after each section, which with no fence would make an empty line.
    const text = isFenced ? taken : taken.replace(/\n$/, '');
    sections.push(formatSection({ ...section, header: headerAt(section, start), text }));
    start += taken.length;
  }
  return sections;
}

interface SliceSections {
  from: number;
  id: string;
  tag: string;
  sections: string[];
}

/** Fills each part in turn with sections, and starts the next when one does not fit. */
function packSections(blocks: string[], maxBytes: number): SliceSections[][] {
  const parts: SliceSections[][] = [];
  let part: SliceSections[] = [];
  let freeBytes = 0;
  blocks.forEach((block, from) => {
    const [, tag = '', id = ''] = TAG_AND_ID.exec(block) ?? [];
    const sections = sectionsOf(block).flatMap((section) => cutSection(section, maxBytes - TAG_BYTES));
    let slice: SliceSections | undefined;
    for (const section of sections) {
      const bytes = utf8Length(section) + '\n'.length;
      const neededBytes = slice ? bytes : bytes + TAG_BYTES;
      if (neededBytes > freeBytes) {
        part = [];
        parts.push(part);
        freeBytes = maxBytes;
        slice = undefined;
      }
      if (!slice) {
        slice = { from, id: `${id}-${parts.length}`, tag, sections: [] };
        part.push(slice);
        freeBytes -= TAG_BYTES;
      }
      slice.sections.push(section);
      freeBytes -= bytes;
    }
  });
  return parts;
}

/** The text of each part, at most `maxBytes` in all. A file is cut only when it cannot fit in one part. */
export function sliceBlocks(blocks: string[], maxBytes: number): Slice[][] {
  const parts = packSections(blocks, maxBytes);
  return parts.map((slices, index) =>
    slices.map(({ from, id, tag, sections }) => {
      const text = formatBlock(tag, id, sections, `${index + 1}/${parts.length}`);
      return { from, id, text, tokens: estimateTokens(text) };
    }),
  );
}
