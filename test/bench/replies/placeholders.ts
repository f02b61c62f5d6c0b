// Writes a change as new code with a comment for each stretch that is left out. Removed lines are simply not there.
// The function around a change is found by indentation, which serves in every language.
import {
  changedSpans,
  indentOf,
  isBlank,
  newSide,
  spansOf,
  type Change,
  type Line,
  type Span,
} from './change';
import { commentIn, namedBlock, type Random } from './prose';

/** A model does not write out a longer function for one change. */
const MOST_LINES = 100;
/** What holds functions: `export class Router {`, `impl Glob {`, `describe('a', () => {`. */
const CONTAINER = /^\s*(\w+(\(\w+\))? )*(class|impl|mod|module|namespace|trait|describe)\b/;

/** Blank lines, `#ifdef` and `error:` stand at the margin wherever they are. */
const hasDepth = ({ text }: Line) => !isBlank(text) && !/^(#|(?!try|else|except|finally)\w+:$)/.test(text);
const depthOf = ({ text }: Line) => indentOf(text).length;
/** Such a line belongs to a block that began above it, at the same depth. */
const continuesBlock = ({ text }: Line) => /^\s*([)\]}{]|(else|elif|except|finally|where|end)\b)/.test(text);

/** Where a block at `depth` that is open at `from` ends. */
function endOfBlock(lines: Line[], from: number, depth: number) {
  let end = from;
  for (let index = from; index < lines.length; index++) {
    const line = lines[index];
    if (line.sign === '-' || !hasDepth(line)) continue;
    if (depthOf(line) < depth || (depthOf(line) === depth && !continuesBlock(line))) break;
    end = index + 1;
  }
  return end;
}

/**
 * `block` is the outermost function or block around `span` that is short enough to write out, if there is one.
 * `containers` are the classes and the like around it. `end` is where the blocks that `span` itself opens end.
 */
export function surroundingsOf(lines: Line[], span: Span) {
  const depths = lines.slice(span.start, span.end).filter(hasDepth).map(depthOf);
  if (depths.length === 0) return { containers: [], end: span.end };

  const around: Span[] = [];
  const ownDepth = Math.min(...depths);
  let depth = ownDepth;
  for (let start = span.start - 1; start >= 0 && depth > 0; start--) {
    const line = lines[start];
    if (line.sign === '-' || !hasDepth(line) || depthOf(line) >= depth || continuesBlock(line)) continue;
    depth = depthOf(line);
    around.unshift({ start, end: endOfBlock(lines, span.end, depth) });
  }
  const isContainer = ({ start }: Span) => CONTAINER.test(lines[start].text);
  const isShort = ({ start, end }: Span) => end - start <= MOST_LINES;
  const opened = { start: span.start, end: endOfBlock(lines, span.end, ownDepth) };
  return {
    block: around.find((block) => !isContainer(block) && isShort(block)),
    containers: around.filter(isContainer),
    end: isShort(opened) ? opened.end : span.end,
  };
}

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
