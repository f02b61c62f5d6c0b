// Splits blocks that are too large for one chat message into numbered parts, one part for each message.

import { fenceFor, formatBlock, formatSection, type Section } from '../../../src-shared/block/format';
import type { Block } from '../../../src-shared/protocol';
import { estimateTokens } from '../../../src-shared/tokens';
import { sectionsOf } from './block-text';

/** Room for a block's two tags. */
const TAG_BYTES = 120;
/** However long a file's header is, each cut takes this much of its text, so that cutting comes to an end. */
const MIN_CUT_BYTES = 16;
/** Any tag, since a newer VS Code extension may send a kind of block that is not in our table. */
const TAG_AND_ID = /^<(\w+) id="([\w-]+)"/;
/** Splitting 32 MB takes about a second, so it is done in stretches of this length. */
const WORK_MS = 10;
const CONTINUED = '(continued)';
const CONTINUED_LINE = '(continued, in the middle of a line)';

/** What one part holds of one block, as a well-formed block of its own. */
export interface Slice {
  /** The index of the block that it was cut from. */
  from: number;
  id: string;
  /** The header lines of its files. */
  headers: string[];
  text: string;
  tokens: number;
}

const isSurrogate = (code: number): boolean => code >= 0xd800 && code <= 0xdfff;

/** The size of a text in UTF-8, without encoding it. */
export function utf8Length(text: string): number {
  // Every UTF-16 unit takes at least one byte, so only the further ones are counted.
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x7f) continue;
    // é takes two bytes and 字 three. 🙂 takes four, which is two for each of its surrogates.
    bytes += code <= 0x7ff || isSurrogate(code) ? 1 : 2;
  }
  return bytes;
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
function* cutSection(section: Section, maxBytes: number): Generator<string> {
  const mayFit = section.text.length <= maxBytes;
  if (!section.text || (mayFit && utf8Length(formatSection(section)) <= maxBytes)) {
    yield formatSection(section);
    return;
  }
  const withoutText = formatSection({ ...section, header: [...section.header, CONTINUED_LINE], text: '' });
  const overhead = utf8Length(withoutText) + 2 * fenceFor(section.text).length;
  const textBytes = Math.max(maxBytes - overhead, MIN_CUT_BYTES);
  const isFenced = section.language !== undefined;
  let start = 0;
  while (start < section.text.length) {
    const taken = takeBytes(section.text, start, textBytes);
    // The block puts a line end after each section, which with no fence would make an empty line.
    const text = isFenced ? taken : taken.replace(/\n$/, '');
    yield formatSection({ ...section, header: headerAt(section, start), text });
    start += taken.length;
  }
}

/** Gives a function to await in a long loop. It lets the page draw and take keys once `WORK_MS` have passed. */
function pacer(): () => Promise<void> {
  let pauseAt = performance.now() + WORK_MS;
  return async () => {
    if (performance.now() < pauseAt) return;
    // A timer would wait a second each time in a tab that the user has left.
    await new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    });
    pauseAt = performance.now() + WORK_MS;
  };
}

/** A slice before its tags are written, which needs the number of parts. */
interface Packed extends Omit<Slice, 'text' | 'tokens'> {
  tag: string;
  sections: string[];
}

/** Fills each part in turn with sections, and starts the next when one does not fit. */
async function packSections(blocks: string[], maxBytes: number): Promise<Packed[][]> {
  const pause = pacer();
  const parts: Packed[][] = [];
  let part: Packed[] = [];
  let freeBytes = 0;
  for (const [from, block] of blocks.entries()) {
    const [, tag = '', id = ''] = TAG_AND_ID.exec(block) ?? [];
    let slice: Packed | undefined;
    for (const file of sectionsOf(block)) {
      for (const section of cutSection(file, maxBytes - TAG_BYTES)) {
        await pause();
        const bytes = utf8Length(section) + '\n'.length;
        const neededBytes = slice ? bytes : bytes + TAG_BYTES;
        if (neededBytes > freeBytes) {
          part = [];
          parts.push(part);
          freeBytes = maxBytes;
          slice = undefined;
        }
        if (!slice) {
          slice = { from, id: `${id}-${parts.length}`, tag, headers: [], sections: [] };
          part.push(slice);
          freeBytes -= TAG_BYTES;
        }
        slice.headers.push(...file.header);
        slice.sections.push(section);
        freeBytes -= bytes;
      }
    }
  }
  return parts;
}

/** The text of each part, at most `maxBytes` in all. A file is cut only when it cannot fit in one part. */
export async function sliceBlocks(blocks: string[], maxBytes: number): Promise<Slice[][]> {
  const packed = await packSections(blocks, maxBytes);
  const pause = pacer();
  const parts: Slice[][] = [];
  for (const part of packed) {
    await pause();
    const number = `${parts.length + 1}/${packed.length}`;
    const slices = part.map(({ tag, sections, ...slice }) => {
      const text = formatBlock(tag, slice.id, sections, number);
      return { ...slice, text, tokens: estimateTokens(text) };
    });
    parts.push(slices);
  }
  return parts;
}

// Makes blocks of the slices that split.ts cuts. It is a file of its own so that the page loads none of the cutting.

/** A slice with the metadata and report of its block. Its label ends in its part's number. */
export interface BlockInPart extends Block {
  /** The label without that number, for when the part is split again. */
  wholeLabel: string;
}

export type Part = BlockInPart[];

/** `parts` are what `sliceBlocks` has made of the blocks' texts. */
export function labelParts(blocks: (Block | BlockInPart)[], parts: Slice[][]): Part[] {
  return parts.map((slices, index) =>
    slices.map(({ from, id, text, tokens }): BlockInPart => {
      const whole = blocks[from]!;
      const wholeLabel = 'wholeLabel' in whole ? whole.wholeLabel : whole.metadata.label;
      const label = `${wholeLabel} (part ${index + 1} of ${parts.length})`;
      const metadata = { ...whole.metadata, unique_block_id: id, label };
      return { ...whole, metadata, wholeLabel, text, tokens };
    }),
  );
}
