import * as vscode from 'vscode';
import { BridgeError } from '../../src-shared/errors';
import type { LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { readProblems } from '../activity/assemble';
import type { Problem } from '../activity/bundle-schema';
import { sourceAndCodeOf } from '../activity/wording';
import type { Job } from '../pace';
import { relativePath, shownPath, versionLines } from '../workspace/paths';
import type { Content, RawSection } from './content';

function problemLine(problem: Problem): string {
  const { line, column, severity, message } = problem;
  return `${line}:${column} ${severity}: ${message.replaceAll('\n', '\n  ')}${sourceAndCodeOf(problem)}`;
}

function sectionOf(uri: vscode.Uri, lines: string[]): RawSection {
  const header = [`File: ${shownPath(uri)}`, ...versionLines(uri)];
  return { header, language: 'text', text: lines.join('\n'), path: relativePath(uri), isAboutFile: true };
}

export async function gather(_source: Source, job: Job): Promise<Content> {
  const linesByFile = new Map<string, string[]>();
  for (const problem of await readProblems(job)) {
    await job.pause();
    const lines = linesByFile.get(problem.uri) ?? [];
    lines.push(problemLine(problem));
    linesByFile.set(problem.uri, lines);
  }
  if (linesByFile.size === 0) {
    const advice = 'Many languages check only open files, so open the one in question and try again.';
    throw new BridgeError('NOTHING_TO_GIVE', `VS Code reports no errors or warnings. ${advice}`);
  }
  const sections: RawSection[] = [];
  for (const [uri, lines] of linesByFile) {
    await job.pause('Reading problems');
    sections.push(sectionOf(vscode.Uri.parse(uri), lines));
  }
  return { sections };
}

export async function glance(job: Job): Promise<LiveState> {
  const problems = await readProblems(job);
  if (problems.length === 0) return { summary: 'No problems', status: 'empty' };
  const counts = ['error', 'warning'].flatMap((noun) => {
    const { length } = problems.filter(({ severity }) => severity === noun);
    return length > 0 ? [count(length, noun)] : [];
  });
  return { summary: counts.join(', '), status: 'present' };
}
