// What a code block of a reply asks for. The reply format tells the model to ask as the user would type:
//
//     @src/tax.py:40-80
//     @text:round_up
//     @run:pytest -q
//
// That is two requests and a command. The lines of a shell block are commands too.
import { commandsOfShellBlock, searchOfGrep } from './shell-commands';
import type { WithQuery } from './source-kinds';

/** How many requests of one reply are answered, and how many of its commands are offered. */
export const MAX_REQUESTS = 20;

/** The `query` is the line without its `@`. */
export type Request = Pick<WithQuery, 'query' | 'within'>;

export interface Asks {
  requests: Request[];
  commands: string[];
  /** The block holds nothing else, so it is no code. */
  isOnlyRequests: boolean;
}

const MAX_LINE_CHARS = 4000;
/** The patterns below take time by the square of a line's length. */
const MAX_PATH_CHARS = 300;
/** All the rest of the line belongs to these. */
const WITH_WORDS = /^@(text|re|find|run):\s*(\S.*)$/;
/** The ` # for the imports` of `@a.py # for the imports`. */
const REMARK = /\s+(?:#|\/\/|--?|[–—])\s.*|\s+\(.*\)$/;
const NAMED = /^(?:diff|problems|terminal|tree:.*|(?:#|refs:)[\p{L}_$][\p{L}\d_$.:#?!-]*(?:\(\))?)$/u;
/** Lines or a symbol, after a path. */
const PART_OF_FILE = /:\d[\d:,-]*$|#[^/\\]+$/;
/** Parentheses are code, unless they wrap a step as in `app/(shop)/page.tsx`. */
const SIGN_OF_CODE = /^@|[=;{}<>"'`|,]|\((?![\w.-]+\)\/)/;
/** `src/`, `src/a.svelte` and `a.py`, but not `app.task` or `types/node`. */
const CLEARLY_A_PATH = /^\S*\/(?:[^\s/]*\.\w+)?$|^[\w-]+\.[a-z]{1,3}$/;
/** Also `App.svelte`, `bin/run`, `Makefile`, `my docs/a.md` and a form that we lack, but not `Override` or `echo off`. */
const MAYBE_A_PATH = /^\S*[./\\:]\S+$|^\w+file$|^[A-Z]{5,}$|\.\w+$/;

export const isPlain = (language: string): boolean =>
  /^(?:|text|txt|plain|plaintext|none|code)$/.test(language);

/** With `mayBeCode`, only what no decorator or variable looks like is taken. */
function queryOn(line: string, mayBeCode: boolean): string | undefined {
  const [, form, words] = (line.length <= MAX_LINE_CHARS && WITH_WORDS.exec(line)) || [];
  // `@text: #333;` is a variable in Less.
  if (form) return mayBeCode && line.endsWith(';') ? undefined : `${form}:${words}`;
  if (!line.startsWith('@') || line.length > MAX_PATH_CHARS) return undefined;
  const query = line
    .slice(1)
    .replace(REMARK, '')
    .replace(/^(refs|tree):\s+/, '$1:');
  if (NAMED.test(query)) return query;
  const path = query.replace(PART_OF_FILE, '');
  const isPath = CLEARLY_A_PATH.test(path) || ((!mayBeCode || path !== query) && MAYBE_A_PATH.test(path));
  return isPath && !SIGN_OF_CODE.test(path) ? query : undefined;
}

/** `language` is the first word after the fence, in lower case. */
export function asksIn(block: string[], language: string): Asks {
  const lines = block.map((line) => line.trim());
  // A decorator has code below it, so only the lines after the block's last code can be requests.
  const lastCode = lines.findLastIndex((line) => !/^(?:@|#|\/\/|$)/.test(line));
  const mayAsk = lastCode < 0 || isPlain(language) ? lines.slice(lastCode + 1) : [];
  // Pages guess a language for a block that has none, so one clear request outweighs the language.
  const mayBeCode = !isPlain(language) && !mayAsk.some((line) => queryOn(line, true));
  const queries = mayBeCode ? [] : mayAsk.flatMap((line) => queryOn(line, false) ?? []);
  const isOnlyRequests = lastCode < 0 && queries.length > 0;
  const asks: Asks = { requests: [], commands: [], isOnlyRequests };

  function addCommand(command: string): void {
    const search = searchOfGrep(command);
    if (search) asks.requests.push(search);
    else asks.commands.push(command);
  }

  for (const query of queries) {
    if (query.startsWith('run:')) addCommand(query.slice('run:'.length));
    else asks.requests.push({ query });
  }
  if (!isOnlyRequests) commandsOfShellBlock(lines, language).forEach(addCommand);
  return asks;
}
