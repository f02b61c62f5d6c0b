// Splits blocks that are too large for one chat message into numbered parts, one part for each message. With room for
// 100 KB, files of 60, 60 and 150 KB make four parts: one for each of the first two, and two for the third, which is cut.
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
const CONTINUED = '(continued)';
const CONTINUED_LINE = '(continued, in the middle of a line)';

/** What one part holds of one block, as a well-formed block of its own. It has the report of the whole. */
interface Slice extends Block {
  cutFromId: string;
  /** The label without `(part 1 of 3)`, for when the part is split again. */
  wholeLabel: string;
  /** The header lines of its files. */
  headers: string[];
}

export type Part = Slice[];

const encoder = new TextEncoder();

export const utf8Length = (text: string): number => encoder.encode(text).length;

/** As much of `text` from `start` as fits: whole lines, or else as many characters of one line as fit. */
function takeBytes(text: string, start: number, maxBytes: number): string {
  const { read } = encoder.encodeInto(text.slice(start, start + maxBytes), new Uint8Array(maxBytes));
  const taken = text.slice(start, start + read);
  if (start + read === text.length || !taken.includes('\n')) return taken;
  return taken.slice(0, taken.lastIndexOf('\n') + 1);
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

/** A slice before its tags are written, which needs the number of parts. */
interface Packed {
  whole: Block | Slice;
  headers: string[];
  sections: string[];
}

/** Fills each part in turn with sections, and starts the next when one does not fit. */
function packSections(blocks: Block[], maxBytes: number): Packed[][] {
  const parts: Packed[][] = [];
  let part: Packed[] = [];
  let freeBytes = 0;
  for (const whole of blocks) {
    let slice: Packed | undefined;
    for (const file of sectionsOf(whole.text)) {
      for (const section of cutSection(file, maxBytes - TAG_BYTES)) {
        const bytes = utf8Length(section) + '\n'.length;
        const neededBytes = slice ? bytes : bytes + TAG_BYTES;
        if (neededBytes > freeBytes) {
          part = [];
          parts.push(part);
          freeBytes = maxBytes;
          slice = undefined;
        }
        if (!slice) {
          slice = { whole, headers: [], sections: [] };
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

function sliceOf({ whole, headers, sections }: Packed, number: number, partCount: number): Slice {
  const [, tag = '', cutFromId = ''] = TAG_AND_ID.exec(whole.text) ?? [];
  const id = `${cutFromId}-${number}`;
  const wholeLabel = 'wholeLabel' in whole ? whole.wholeLabel : whole.metadata.label;
  const label = `${wholeLabel} (part ${number} of ${partCount})`;
  const metadata = { ...whole.metadata, unique_block_id: id, label };
  const text = formatBlock(tag, id, sections, `${number}/${partCount}`);
  return { ...whole, metadata, text, tokens: estimateTokens(text), cutFromId, wholeLabel, headers };
}

/** Each part takes at most `maxBytes`. A file is cut only when it cannot fit in one part. */
export function splitIntoParts(blocks: Block[], maxBytes: number): Part[] {
  const packed = packSections(blocks, maxBytes);
  return packed.map((part, index) => part.map((slice) => sliceOf(slice, index + 1, packed.length)));
}
