// The names that a text defines, and the function around a line.
import { endOfStatement, isClassHeader, nameDefinedBy, startOfPreamble } from '../../text/definitions';

/** A quick test that every line which defines something passes. It is followed by a slower, exact one. */
const MAY_DEFINE = /[({:,]$|\)$|\b(?:defp?|defmodule|class|module|type|struct|interface|function|fun|sub) /;
/** `LIMIT = 3`, `export const routes = [` and `#define LIMIT`, at the start of a line. */
const TOP_LEVEL_VALUE =
  /^(?:(?:export |pub )?(?:const|let|var|static|val) ([\w$]+)|#define (\w+)|(\w+)(?:: [^=]+)? = )/;
const MAX_FUNCTION_LINES = 300;
/** The limit for a definition whose own first line is asked for, as for a name in a reply. */
const MAX_DEFINITION_LINES = 1500;

/** `const total = (items) => sum(items)`, `load = async () => {`, and one whose parameters start on the next line. */
const ARROW =
  /^\s*(?:(?:export|const|let|private|public|static|readonly) )*([\w$]+)(?:: [^=]{1,100})? = (?:async )?(?:\(\{?$|(?:\([^()]*\)(?:: [^=]{1,100})?|[\w$]+) =>)/;
const MAX_LINE_CHARS = 400;

/** The name of the function or class that a line starts. A test's title and a route count as names here. */
function titleOnLine(whole: string, next?: string): string | undefined {
  if (whole.length > MAX_LINE_CHARS) return undefined;
  const comment = Math.max(whole.lastIndexOf(' // '), whole.lastIndexOf('  # '));
  const line = comment > 0 ? whole.slice(0, comment).trimEnd() : whole;
  const name = MAY_DEFINE.test(line) ? nameDefinedBy(line, next) : undefined;
  return name ?? (line.includes(' = ') ? ARROW.exec(line)?.[1] : undefined);
}

/** `Cart.total` defines `total`. A test's title and a route define no name. */
export function nameOnLine(line: string, next?: string): string | undefined {
  const name = titleOnLine(line, next);
  if (name) return /['"` ]/.test(name) ? undefined : /[\w$-]+(?=[?!]?$)/.exec(name)?.[0];
  const [, ...groups] = TOP_LEVEL_VALUE.exec(line) ?? [];
  return groups.find(Boolean);
}

export function namesDefinedIn(text: string): string[] {
  const lines = text.split('\n');
  return lines.map((line, at) => nameOnLine(line, lines[at + 1] ?? '')).filter((name) => name !== undefined);
}

interface Enclosing {
  name: string;
  /** 1-based, and both included. */
  startLine: number;
  endLine: number;
}

/** The innermost function that holds a line, or the class that it starts. `line` counts from 1. */
export function definitionAround(lines: string[], line: number): Enclosing | undefined {
  for (let at = line - 1; at >= Math.max(0, line - MAX_FUNCTION_LINES); at--) {
    const header = lines[at] ?? '';
    const name = titleOnLine(header, lines[at + 1]);
    const endLine = name === undefined ? 0 : endOfStatement(lines, at);
    // A helper of one line inside a function is a statement of that function.
    const isStatement = endLine === at + 1 && /^\s+(?:const|let) /.test(header);
    if (name === undefined || endLine < line || isStatement) continue;
    const isOwnLine = at === line - 1;
    const isTooMuch = isOwnLine
      ? endLine - at > MAX_DEFINITION_LINES
      : endLine - at > MAX_FUNCTION_LINES || isClassHeader(header);
    return isTooMuch
      ? undefined
      : { name: name.replace(/[?!]$/, ''), startLine: startOfPreamble(lines, at) + 1, endLine };
  }
  return undefined;
}
