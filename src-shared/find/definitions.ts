// The names that a text defines, and the function around a line.
import { definitionAt, isClassHeader, nameDefinedBy } from '../reply/place/outline';
import { endOfLine } from '../text';

/** A quick test that every line which defines something passes. It is followed by a slower, exact one. */
const MAY_DEFINE = /[({:,]$|\)$|\b(?:defp?|defmodule|class|module|type|struct|interface|function|sub) /;
/** `LIMIT = 3`, `export const routes = [` and `#define LIMIT`, at the start of a line. */
const TOP_LEVEL_VALUE =
  /^(?:(?:export |pub )?(?:const|let|var|static|val) ([\w$]+)|#define (\w+)|(\w+)(?:: [^=]+)? = )/;
const MAX_FUNCTION_LINES = 300;

/** `Cart.total` defines `total`. A test's title and a route define no name. */
export function nameOnLine(line: string, next?: string): string | undefined {
  const name = MAY_DEFINE.test(line) ? nameDefinedBy(line, next) : undefined;
  if (name) return /['"` ]/.test(name) ? undefined : /[\w$-]+(?=[?!]?$)/.exec(name)?.[0];
  const [, ...groups] = TOP_LEVEL_VALUE.exec(line) ?? [];
  return groups.find(Boolean);
}

export function namesDefinedIn(text: string): string[] {
  const names: string[] = [];
  let start = 0;
  let end = endOfLine(text, 0);
  let line = text.slice(0, end);
  while (start < text.length) {
    start = end + 1;
    end = endOfLine(text, start);
    const next = text.slice(start, end);
    const name = line && nameOnLine(line, next);
    if (name) names.push(name);
    line = next;
  }
  return names;
}

export interface Enclosing {
  name: string;
  /** 1-based, and both included. */
  startLine: number;
  endLine: number;
}

/** The innermost function that holds a line, or the class that it starts. `line` counts from 1. */
export function definitionAround(lines: string[], line: number): Enclosing | undefined {
  for (let at = line - 1; at >= Math.max(0, line - MAX_FUNCTION_LINES); at--) {
    const found = definitionAt(lines, at);
    if (!found || found.to < line) continue;
    const isOwnLine = at === line - 1;
    const isTooMuch = found.to - found.from > MAX_FUNCTION_LINES || isClassHeader(found.header);
    return isTooMuch && !isOwnLine
      ? undefined
      : { name: found.name, startLine: found.from + 1, endLine: found.to };
  }
  return undefined;
}
