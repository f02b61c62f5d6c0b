import type { Block } from '../protocol';
import { utf8Length } from '../text';
import { estimateTokens } from '../tokens';
import { fenceFor, formatBlock, formatSection, scanBlocks, sectionsOf, type Section } from './format';

/** One block of one message. `from` is the index of the block that it was cut from. */
export interface Part {
  from: number;
  id: string;
  text: string;
}

/** Room for a block's two tags. */
const TAG_BYTES = 120;
const CONTINUED = '(continued)';
const CONTINUED_LINE = '(continued, in the middle of a line)';

/** Cuts one file's text at line ends, or inside a line that is itself too long. */
function cut(section: Section, room: number): string[] {
  const whole = formatSection(section);
  if (utf8Length(whole) <= room || !section.text) return [whole];
  const frame = formatSection({ ...section, header: [...section.header, CONTINUED_LINE], text: '' });
  const most = Math.max(room - utf8Length(frame) - 2 * fenceFor(section.text).length, 16);
  const pieces: string[] = [];
  for (let start = 0; start < section.text.length;) {
    let text = section.text.slice(start, start + most);
    for (let bytes; (bytes = utf8Length(text)) > most;) text = text.slice(0, (text.length * most) / bytes);
    if (start + text.length < section.text.length) {
      text = text.slice(0, text.lastIndexOf('\n') + 1) || text.replace(/[\ud800-\udbff]$/, '');
    }
    const note = start === 0 ? [] : [section.text[start - 1] === '\n' ? CONTINUED : CONTINUED_LINE];
    start += text.length;
    if (section.language === undefined) text = text.replace(/\n$/, '');
    pieces.push(formatSection({ ...section, header: [...section.header, ...note], text }));
  }
  return pieces;
}

/** Packs blocks into numbered messages of at most `limit` bytes. A file is cut only when it cannot fit in one. */
export function splitIntoMessages(blocks: string[], limit: number): Part[][] {
  const messages: { from: number; id: string; tag: string; sections: string[] }[][] = [];
  let used = Infinity;
  blocks.forEach((block, from) => {
    const { id = '', tag = '' } = scanBlocks(block)[0] ?? {};
    for (const section of sectionsOf(block).flatMap((whole) => cut(whole, limit - TAG_BYTES))) {
      const bytes = utf8Length(section) + 1;
      const opensBlock = messages.at(-1)?.at(-1)?.from !== from;
      if (used + bytes + (opensBlock ? TAG_BYTES : 0) > limit) {
        messages.push([]);
        used = 0;
      }
      const message = messages.at(-1) ?? [];
      if (message.at(-1)?.from !== from) {
        message.push({ from, id: `${id}-${messages.length}`, tag, sections: [] });
        used += TAG_BYTES;
      }
      message.at(-1)?.sections.push(section);
      used += bytes;
    }
  });
  return messages.map((message, index) =>
    message.map(({ from, id, tag, sections }) => ({
      from,
      id,
      text: formatBlock(tag, id, sections, `${index + 1}/${messages.length}`),
    })),
  );
}

/** The same messages as blocks of their own, each labelled with its number. */
export function numberedParts(blocks: Block[], limit: number): Block[][] {
  const texts = blocks.map(({ text }) => text);
  return splitIntoMessages(texts, limit).map((parts, index, all) =>
    parts.map(({ from, id, text }): Block => {
      const whole = blocks[from]!;
      const label = `${whole.metadata.label.replace(/ \(part \d+ of \d+\)$/, '')} (part ${index + 1} of ${all.length})`;
      const metadata = { ...whole.metadata, unique_block_id: id, label };
      return { ...whole, text, tokens: estimateTokens(text), metadata };
    }),
  );
}
