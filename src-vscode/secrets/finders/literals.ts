// Reads the literal that starts at an offset: a string in any kind of quotes, a bare value, or an indented block.
import { endOfLine } from '../../../src-shared/text';
import { matchAt } from '../cue';
import type { FileKind } from '../file-kinds';

export type Span = [start: number, end: number];

/** The last group that matched, of a pattern with the flags `d` and `y`. */
export function spanAt(pattern: RegExp, text: string, at: number): Span | undefined {
  return matchAt(pattern, text, at)?.indices?.findLast(Boolean);
}

/** What makes a value of a string: `String::from(`, `SecretStr(`, `Field(default=`, and YAML's `&anchor `. */
const WRAPPER = String.raw`(?:(?:new )?[\w:.[\]]{0,30}(?:from|Some|Secret\w{0,9}|byte|[sS]tring|of)\(|Field\((?:default=)?|(?:&\w{1,40}|!!str|!unsafe) )?`;
/** As in `b"…"`, `u8"…"` and `@"…"`. */
const PREFIX = '(?:[bfruBRLNE@$]{1,2}|u8)?';
const STRINGS = [
  String.raw`"""\n?([^"\n]{1,1024})\n?"""`,
  String.raw`'''\n?([^'\n]{1,1024})\n?'''`,
  // A here document of one line.
  String.raw`<<[-~]?[A-Z]{2,20}\n[ \t]{0,80}(\S{1,1024})\n[ \t]{0,80}[A-Z]{2,20}\b`,
  String.raw`"((?:[^"\\\n]|\\.|""){1,1024})"`,
  String.raw`'((?:[^'\\\n]|\\.|''){1,1024})'`,
  String.raw`'([^'\n]{1,1024})'`,
  String.raw`\x60([^\x60\n]{1,1024})\x60`,
  // Inside another string.
  String.raw`\\"([^"\\\n]{1,1024})\\"`,
  String.raw`&quot;([^&\n]{1,1024})&quot;`,
];
const QUOTED = new RegExp(`${WRAPPER}${PREFIX}(?:${STRINGS.join('|')})`, 'dy');

export const quotedAt = (text: string, at: number): Span | undefined => spanAt(QUOTED, text, at);

/** YAML's tags and aliases, and the start of a string, a list or a block. */
const STARTS_NO_VALUE = /[\s"'`[{|>\\]|[*!&][a-zA-Z_!][\w-]{0,80}(?:\s|$)|# /y;
const ANCHOR = /&\w{1,40} |!!str |!unsafe /y;
/** Up to a comment, a line's continuation, or the next `NAME=` of a Dockerfile or a command. */
const REST_OF_LINE = /(\S[^\n]{0,1023}?)(?<![ \t])(?=[ \t]+(?:[#;](?: |$)|#[a-z]|\\$|&&|\w+=)|[ \t]*$)/dmy;
/** Up to what ends a value in a flow mapping, a connection string or a quoted line. */
const ONE_WORD = /([^\s"`]{1,256}?)(?=[,;}\])'\\]*(?:[\s"`]|$)|[;,&][\w ]{1,30}=|\)\]|&amp;)/dy;
/** `read(file)`, `config.db`, `list[0]`, `self->key` and `a<b>`, not `Tr0ub(4dor`. */
const EXPRESSION = /^[&*!]?[a-z_$@][\w$]*(?:(?:\??\.|->|::)[a-z_$][\w$]*)*(?:!?[([<]|(?<=\.\w+)$)/i;

/** `Autumn1999!x` at the end of a line is code in no language, so it stands in a comment or a long string. */
const NO_EXPRESSION = /(?=\S{0,63}\d)([a-z\d][\w-]{2,31}[!@#][\w!@#%&*-]{1,31}|[a-z]{3,30}\d{2,6}[!@#])$/dimy;

const LONG_NUMBER = /(\d{6,64})(?=[\s,}]|$)/dy;

/** A value without quotes. It `reaches` to the end of its line only where it and its name have that to themselves. */
export function bareAt(text: string, at: number, file: FileKind, reaches: 'line' | 'word'): Span | undefined {
  if (file.syntax === 'source') return spanAt(NO_EXPRESSION, text, at);
  if (file.syntax === 'data') return spanAt(NO_EXPRESSION, text, at) ?? spanAt(LONG_NUMBER, text, at);
  const start = at + (matchAt(ANCHOR, text, at)?.[0].length ?? 0);
  if (matchAt(STARTS_NO_VALUE, text, start)) return undefined;
  const span = spanAt(reaches === 'line' ? REST_OF_LINE : ONE_WORD, text, start);
  if (!span) return undefined;
  const value = text.slice(...span);
  const mayBeCode = file.syntax !== 'config' || /^[a-z].*(?:[)\]>][,;]?|[([,])$/.test(value);
  return mayBeCode && EXPRESSION.test(value) ? undefined : span;
}

const INDENT = /[ \t]{0,200}(?:- )?/y;

/** The column at which a line's text starts. The dash of a list counts as indentation. */
export function indentAt(text: string, lineStart: number): number {
  return matchAt(INDENT, text, lineStart)?.[0].length ?? 0;
}

/** The lines after the one that holds `at`, for as long as they are indented further than it. */
export function linesBelow(text: string, at: number): Span[] {
  const indent = indentAt(text, text.lastIndexOf('\n', at) + 1);
  const lines: Span[] = [];
  let lineStart = endOfLine(text, at) + 1;
  while (lineStart < text.length) {
    const start = lineStart + indentAt(text, lineStart);
    const end = endOfLine(text, start);
    if (start < end) {
      if (start - lineStart <= indent) break;
      lines.push([start, end]);
    }
    lineStart = end + 1;
  }
  return lines;
}

/** After these, YAML's value is the indented lines below. */
export const STARTS_BLOCK = /(?<=: {1,40})[|>][+-]?[ \t]{0,40}$/my;

export function blockAt(text: string, at: number, file: FileKind): Span[] | undefined {
  const isBlock = file.syntax !== 'source' && matchAt(STARTS_BLOCK, text, at);
  return isBlock ? linesBelow(text, at) : undefined;
}
