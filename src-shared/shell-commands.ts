// The commands that a reply's shell block holds, each as one line, and the search that a plain `grep` stands for.
import type { WithQuery } from './source-kinds';
import { escapeRegExp } from './text';

const SHELL = /^(?:(?:ba|z|fi)?sh|shell(?:script|-?session)?|console|terminal|powershell|pwsh|cmd)$/;
/** `$ `, `PS> ` and `(venv) PS C:\shop> `. */
const PROMPT = /^(?:\([\w.-]+\) )?(?:\$|PS[^>]{0,200}>) /;
const NO_COMMAND = /^(?:#(?!!)|@|$)/;
/** The line goes on in the next one. */
const GOES_ON = /\\$|(?:&&|\|)$/;
/** Such lines make sense only together: a script's first line, a here-document, a loop or a function, an edit. */
const SIGN_OF_A_SCRIPT = /^#!|<<|(?:^|[\s;])(?:do|then|in)$|[{(]$/;
/** These do nothing by themselves, and each command starts afresh in the workspace's folder. */
const SETS_UP = /^(?:(?:cd|pushd|Set-Location|export|source|\.) [^|]+|popd|\w+=(?:"[^"]*"|'[^']*'|\S*))$/;
/** Longer ones are never run, and would be slow to read. */
export const MAX_COMMAND_CHARS = 1000;

const hasOpenQuote = (line: string): boolean =>
  /['"]/.test(line.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"| #.*/g, ''));

/** `npm test # all of them` gives `npm test`, since not every shell takes a comment at its prompt. */
const withoutComment = (line: string): string => line.replace(/^([^'"]*?\S)\s+# .*/, '$1');

function joinContinued(lines: string[]): string[] {
  const joined: string[] = [];
  let start = '';
  for (const line of lines) {
    if (GOES_ON.test(line)) {
      start += line.endsWith('\\') ? line.slice(0, -1) : `${line} `;
    } else {
      joined.push(start + line);
      start = '';
    }
  }
  return joined;
}

/** `cd api` and `npm test` below it are the one command `cd api && npm test`. `block` has no indentation. */
export function commandsOfShellBlock(block: string[], language: string): string[] {
  if (!SHELL.test(language)) return [];
  const all = joinContinued(block);
  if (all.some((line) => line.length > MAX_COMMAND_CHARS)) return [];
  // Where commands have a prompt, the other lines are their output.
  const prompted = all.filter((line) => PROMPT.test(line)).map((line) => line.replace(PROMPT, ''));
  const lines = prompted.length > 0 ? prompted : all;
  const code = lines.filter((line) => !NO_COMMAND.test(line));
  if (code.some((line) => SIGN_OF_A_SCRIPT.test(line) || hasOpenQuote(line))) return [];
  // Windows' own PowerShell has no `&&`.
  const joiner = language === 'powershell' ? '; ' : ' && ';
  const setUp: string[] = [];
  const commands: string[] = [];
  for (const line of code.map(withoutComment)) {
    const steps = line.split(/ ?(?:&&|;) ?/);
    const settingUp = steps.filter((step) => SETS_UP.test(step) && !hasOpenQuote(step));
    if (settingUp.length < steps.length) commands.push([...setUp, line].join(joiner));
    setUp.push(...settingUp);
    if (setUp.join().length > MAX_COMMAND_CHARS) break;
  }
  return commands;
}

/** A word in which a shell would expand nothing. */
const WORD = /'[^']*'|"[^"$`]*"|[\w./=:@-]+/;
const ONLY_WORDS = new RegExp(`^(?:grep|rg)(?: +(?:${WORD.source}))+$`);
/** The options that leave the output a list of matching lines. */
const PLAIN_OPTIONS: Record<string, RegExp> = { grep: /^-[rRnHIiEFw]+$/, rg: /^-[nHiFwS]+$/ };
/** `[[:space:]]`, `\<`, `(?i)` and `\p{L}` mean something else in our patterns. */
const FOREIGN_SYNTAX = /\[:|\\[<>p]|\(\?/;

/** Without `-E`, `a\|b` is our `a|b`, and `f(` is our `f\(`. */
const fromBasicPattern = (pattern: string): string =>
  pattern.replace(/\[[^\]]*\]|\\.|[(){}+?|]/g, (token) => {
    if (token.length === 1) return `\\${token}`;
    return /^\\[(){}+?|]$/.test(token) ? token.slice(1) : token;
  });

const unquoted = (word: string): string =>
  word.startsWith('"') ? word.slice(1, -1).replaceAll('\\\\', '\\') : word.replace(/^'(.*)'$/, '$1');

/** `grep -rn "round up" src/` gives `text:round up` within `src`. Nothing for a grep that does more than list lines. */
export function searchOfGrep(command: string): Pick<WithQuery, 'query' | 'within'> | undefined {
  if (command.length > MAX_COMMAND_CHARS || !ONLY_WORDS.test(command)) return undefined;
  const [program = '', ...words] = (command.match(new RegExp(WORD, 'g')) ?? []).map(unquoted);
  const options = words.filter((word) => word.startsWith('-'));
  const [typed, ...paths] = words.filter((word) => !word.startsWith('-'));
  const isPlain = options.every((option) => PLAIN_OPTIONS[program]?.test(option));
  const leavesProject = paths.some((path) => /^(?:\/|\.\.|~|\w:)|\*/.test(path));
  if (!typed || !isPlain || leavesProject || FOREIGN_SYNTAX.test(typed)) return undefined;

  const has = (letter: string): boolean => options.some((option) => option.includes(letter));
  // A query in lower case ignores case.
  const written = has('i') ? typed.replace(/(?<!\\)\p{Lu}/gu, (letter) => letter.toLowerCase()) : typed;
  const escaped = escapeRegExp(written);
  let pattern = program === 'rg' || has('E') ? written : fromBasicPattern(written);
  if (has('F')) pattern = escaped;
  if (has('w')) pattern = `\\b(?:${pattern})\\b`;
  const query = pattern === escaped ? `text:${written}` : `re:${pattern}`;
  const within = paths.map((path) => path.replace(/^\.(?:\/|$)|\/$/g, ''));
  return within.length === 0 || within.includes('') ? { query } : { query, within };
}
