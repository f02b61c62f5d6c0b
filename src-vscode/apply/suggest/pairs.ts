// The functions and classes that a segment shows, each with the file's own.
import { isClassHeader, outermost, type Definition } from '../../text/definitions';
import { isTrivial, spliced } from '../../text/lines';
import type { FileLines } from '../place/file-lines';
import { namesakeOf, type Segment } from './segments';

export interface Pair {
  shown: Definition;
  /** Absent when the file has several of that name. */
  own?: Definition;
}

/** It is a function whose body is shown, and not just the frame around some inner ones. */
function hasStatements({ lines, definitions }: Segment, parent: Definition): boolean {
  if (isClassHeader(parent.header)) return false;
  const inner = outermost(definitions.filter(({ line }) => line > parent.line && line < parent.to));
  const removals = inner.map(({ from, to }) => ({ from, to, lines: [] }));
  const body = spliced(lines.slice(0, parent.to), removals).slice(parent.line + 1);
  return body.some((line) => !isTrivial(line) && !/[{([]$/.test(line));
}

/** Without those among a function's statements, where nothing is left out in silence. */
export function pairsIn(file: FileLines, segment: Segment): Pair[] {
  const pairs: Pair[] = [];
  const open: (Pair & { hasStatements?: boolean })[] = [];
  for (const shown of segment.definitions) {
    while ((open.at(-1)?.shown.to ?? Infinity) <= shown.line) open.pop();
    const parent = open.at(-1);
    if (parent) parent.hasStatements ??= hasStatements(segment, parent.shown);
    const pair = { shown, own: namesakeOf(file, shown, parent?.own) };
    const isInFile = file.definitionsOf(shown.name).some(({ indent }) => indent === shown.indent);
    if (isInFile && !parent?.hasStatements) pairs.push(pair);
    open.push(pair);
  }
  return pairs;
}
