// Finds the function or block around a change by indentation, which serves in every language.
import { indentOf, isBlank, type Line, type Span } from './change';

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
