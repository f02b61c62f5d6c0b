// Plans a case's reply, judges the result, and reports it.
import { join } from 'node:path';
import { planEdits } from '../../../src-vscode/apply/plan/plan';
import type { PlannedFile } from '../../../src-vscode/apply/plan/project';
import { writeFiles } from '../../rig/files';
import { projectOf } from '../../rig/memory-project';

export interface Case {
  row: string;
  name: string;
  reply: string;
  /** The whole project before the reply. */
  files: Record<string, string>;
  /** The text that each file of the reply should get, or null where the right answer is a refusal. */
  expected: Record<string, string | null>;
  masking?: boolean;
  /** The case's source does not record indentation and blank lines faithfully. */
  ignoresSpace?: boolean;
}

export interface Result {
  /** `missed`: a file was neither offered nor refused, as when its edit was not seen. */
  outcome: 'right' | 'refused' | 'missed' | 'wrong';
  reason: string;
  planned: PlannedFile[];
  /** The wrong text differs from the right one in nothing but blank lines. */
  isOnlyBlankLines?: boolean;
}

const withoutBlankLines = (text: string) => text.replace(/^\s*\n/gm, '');
const withoutSpace = (text: string) => text.trim().replace(/\s*\n\s*/g, '\n');

export async function score({ reply, files, expected, masking = true, ignoresSpace }: Case): Promise<Result> {
  const { files: planned, note } = await planEdits(reply, projectOf(files, { masking }));
  const result = (outcome: Result['outcome'], reasons: string[]) => ({
    outcome,
    reason: [...reasons, note ?? ''].join(' ').trim(),
    planned,
  });
  const agrees = ({ path, from, after }: PlannedFile, view: (text: string) => string) =>
    from === undefined &&
    after !== undefined &&
    expected[path] != null &&
    view(after) === view(expected[path]);

  const ready = planned.filter(({ status }) => status === 'ready');
  const wrong = ready.filter((file) => !agrees(file, ignoresSpace ? withoutSpace : (text) => text));
  if (wrong.length > 0) {
    const reasons = wrong.map(({ path, action }) => `${path}: wrong ${action}.`);
    const isOnlyBlankLines = wrong.every((file) => agrees(file, withoutBlankLines));
    return { ...result('wrong', reasons), isOnlyBlankLines };
  }

  const unmet = Object.keys(expected).filter((path) => {
    const offered = expected[path] === files[path] ? 'unchanged' : 'ready';
    const wanted = expected[path] === null ? 'refused' : offered;
    return !planned.some((file) => file.path === path && file.status === wanted);
  });
  if (unmet.length === 0) return result('right', []);

  const refused = planned.filter(({ status }) => status === 'refused');
  if (refused.length > 0) {
    const reasons = refused.map(({ path, reason }) => `${path}: ${reason}`);
    return result('refused', reasons);
  }
  const statusOf = (path: string) => planned.find((file) => file.path === path)?.status ?? 'not listed';
  const reasons = unmet.map((path) => `${path}: ${statusOf(path)}.`);
  return result('missed', reasons);
}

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
