// Writes a change as new code with a comment for each stretch that is left out. Removed lines are simply not there.
import { surroundingsOf } from './blocks';
import { changedSpans, indentOf, isBlank, newSide, spansOf, type Change, type Line } from './change';
import { commentIn, namedBlock, type Random } from './prose';

const ANYWHERE = [
  '...',
  '... existing code ...',
  '... existing code ...',
  '... (existing code)',
  '... unchanged ...',
  '... other code remains the same ...',
  '[... unchanged code ...]',
  '(no changes here)',
  '… same as before …',
  'Existing code...',
  'existing implementation unchanged',
  'Keep the existing code as is',
  '... omitted for brevity ...',
];
const WORDINGS = {
  leading: [
    '... previous code ...',
    '... (previous code remains unchanged)',
    '... imports and earlier definitions ...',
    'Everything above stays the same',
    '... (keep the top of the file)',
  ],
  middle: [
    '... other methods ...',
    '... (other functions unchanged)',
    '... code in between stays the same ...',
    '... more code ...',
    'Other logic remains as before',
  ],
  trailing: [
    '... rest of the file ...',
    '... rest of the code remains the same',
    'Rest of the file is unchanged',
    '... (remaining code unchanged)',
    'The rest stays as it was.',
  ],
};

/** Shows `count` lines that are not blank, going from `from` by `step`, and the blank ones on the way. */
function showContext(lines: Line[], shown: boolean[], from: number, step: 1 | -1, count: number) {
  let left = count;
  for (let index = from; left > 0 && lines[index]?.sign === ' '; index += step) {
    shown[index] = true;
    if (!isBlank(lines[index].text)) left--;
  }
}

/** `first` is the first line that it stands for. */
function placeholderFor(path: string, first: string, words: string, { int }: Random) {
  const comment = commentIn(path, words);
  const isInMarkup = /\.[jt]sx$/.test(path) && /^\s+</.test(first);
  if (isInMarkup) return `${indentOf(first)}{/* ${words} */}`;
  return indentOf(first) + (comment.startsWith('//') && int(8) === 0 ? `/* ${words} */` : comment);
}

function withPlaceholders({ path, lines }: Change, shown: boolean[], random: Random) {
  const { pick } = random;
  const keepsBlankLines = pick([true, false]);
  const code: string[] = [];
  let written = 0;
  for (const { start, end } of spansOf(shown.map((flag) => !flag))) {
    const texts = newSide(lines.slice(start, end));
    const first = texts.findIndex((text) => !isBlank(text));
    const last = texts.findLastIndex((text) => !isBlank(text));
    // Nobody writes a placeholder for one line.
    if (first === last) continue;
    const place = start === 0 ? 'leading' : end === lines.length ? 'trailing' : 'middle';
    const comment = placeholderFor(path, texts[first], pick(pick([ANYWHERE, WORDINGS[place]])), random);
    code.push(...newSide(lines.slice(written, start)));
    code.push(...(keepsBlankLines ? texts.toSpliced(first, last - first + 1, comment) : [comment]));
    written = end;
  }
  return namedBlock(path, [...code, ...newSide(lines.slice(written))], random);
}

/** Each change has `count` unchanged lines on either side, not counting blank ones. */
export function linesAround(change: Change, count: number, random: Random) {
  const { lines } = change;
  const shown = lines.map(({ sign }) => sign !== ' ');
  for (const { start, end } of changedSpans(lines)) {
    showContext(lines, shown, start - 1, -1, count);
    showContext(lines, shown, end, 1, count);
  }
  return withPlaceholders(change, shown, random);
}

/**
 * Each change comes with its whole function, in half of the files within the first and last line of its class.
 * One that is in no function, such as an import or a new function, has two lines on either side to say where it goes.
 */
export function wholeBlocks(change: Change, random: Random) {
  const { lines } = change;
  const shown = lines.map(({ sign }) => sign !== ' ');
  const showsContainers = random.pick([true, false]);
  for (const span of changedSpans(lines)) {
    const { block, containers, end } = surroundingsOf(lines, span);
    if (block) {
      shown.fill(true, block.start, block.end);
    } else {
      shown.fill(true, span.start, end);
      showContext(lines, shown, span.start - 1, -1, 2);
      showContext(lines, shown, span.end, 1, 2);
    }
    for (const container of showsContainers ? containers : []) {
      shown[container.start] = true;
      if (lines[container.end - 1].text.trim().startsWith('}')) shown[container.end - 1] = true;
    }
  }
  return withPlaceholders(change, shown, random);
}
