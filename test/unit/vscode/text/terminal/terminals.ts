// Our model of a terminal and a real emulator, each as a function from output to text.
import fs from 'node:fs';
import path from 'node:path';
import { Terminal } from '@xterm/headless';
import { TerminalOutput } from '../../../../../src-vscode/text/terminal/output';

export const many = <Item>(length: number, make: (at: number) => Item): Item[] =>
  Array.from({ length }, (_, at) => make(at));

/** What a tool printed about a made-up project under `script`, in 80 columns and 24 rows. */
export const recording = (tool: string): string =>
  JSON.parse(fs.readFileSync(path.join(__dirname, 'recordings', `${tool}.json`), 'utf8')).join('');

export function linesOf(raw: string, chunkChars = Infinity) {
  const output = new TerminalOutput();
  for (let at = 0; at < raw.length; at += chunkChars) output.write(raw.slice(at, at + chunkChars));
  return output.lines();
}

export const modelled = (raw: string, chunkChars?: number): string =>
  linesOf(raw, chunkChars)
    .map(({ text }) => text)
    .join('\n');

/** With wrapped rows joined. */
export async function emulated(raw: string, cols = 80, rows = 24): Promise<string> {
  const terminal = new Terminal({ cols, rows, scrollback: 10_000, allowProposedApi: true });
  await new Promise<void>((done) => terminal.write(raw, done));
  const buffer = terminal.buffer.active;
  const text = many(buffer.length, (row) => {
    const line = buffer.getLine(row);
    return (line.isWrapped ? '' : '\n') + line.translateToString(true);
  }).join('');
  terminal.dispose();
  return text.replace(/ +$/gm, '').replace(/^\n+/, '').trimEnd();
}
