import { join } from 'node:path';
import { writeFiles } from '../../rig/files';
import type { Case, Result } from './score';

export interface Scored extends Pick<Result, 'outcome' | 'isOnlyBlankLines'> {
  row: string;
}

export function printTable(title: string, scored: Scored[]) {
  const print = ([first, ...others]: (string | number)[]) =>
    console.log(String(first).padEnd(36) + others.map((cell) => String(cell).padStart(14)).join(''));
  print([title, 'cases', 'right', 'refused', 'missed', 'wrong, ready', 'blanks only']);
  for (const row of new Set(scored.map(({ row }) => row))) {
    const cases = scored.filter((one) => one.row === row);
    const count = (outcome: string) => cases.filter((one) => one.outcome === outcome).length;
    const share = (part: number) => `${part} ${((100 * part) / cases.length).toFixed(1).padStart(5)}%`;
    const blanks = cases.filter(({ isOnlyBlankLines }) => isOnlyBlankLines).length;
    print([
      row,
      cases.length,
      share(count('right')),
      count('refused'),
      count('missed'),
      share(count('wrong')),
      blanks,
    ]);
  }
  console.log();
}

/** Into `folder/row/outcome-name`, so that `diff -r expected got` there shows what went wrong. */
export function writeMiss(folder: string, { row, name, reply, files, expected }: Case, result: Result) {
  const written = { 'reply.md': reply, 'reason.txt': `${result.reason}\n` };
  for (const [path, text] of Object.entries(expected)) {
    if (path in files) written[`before/${path}`] = files[path];
    if (text !== null) written[`expected/${path}`] = text;
  }
  for (const { path, after } of result.planned) {
    // The path comes from the reply, and must not lead out of the folder.
    if (after !== undefined) written[`got/${path.replaceAll('..', '__')}`] = after;
  }
  writeFiles(join(folder, row.replace(/\W+/g, '-'), `${result.outcome}-${name}`), written);
}
