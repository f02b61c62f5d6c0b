import * as vscode from 'vscode';
import type { LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { readProblems } from '../activity/assemble';
import type { Problem } from '../activity/bundle-schema';
import { sourceAndCodeOf } from '../activity/wording';
import { errorsIn } from '../changes/news';
import type { Job } from '../pace';
import { relativePath, shownPath, versionLines } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';

function problemLine(problem: Problem): string {
  const { line, column, severity, message } = problem;
  return `${line}:${column} ${severity}: ${message.replaceAll('\n', '\n  ')}${sourceAndCodeOf(problem)}`;
}

function emptySectionOf(uri: vscode.Uri): RawSection {
  const header = [`File: ${shownPath(uri)}`, ...versionLines(uri)];
  return { header, language: 'text', text: '', path: relativePath(uri), isAboutFile: true };
}

export async function sectionsOfProblems(problems: Problem[], job: Job): Promise<RawSection[]> {
  const byFile = new Map<string, RawSection>();
  for (const problem of problems) {
    await job.pause('Reading problems');
    const section = byFile.get(problem.uri) ?? emptySectionOf(vscode.Uri.parse(problem.uri));
    section.text += (section.text ? '\n' : '') + problemLine(problem);
    byFile.set(problem.uri, section);
  }
  return [...byFile.values()];
}

export async function gather(_source: Source, job: Job): Promise<Content> {
  const errors = (await errorsIn(undefined, job)).map(({ digest }) => digest);
  const sections = await sectionsOfProblems(await readProblems(job), job);
  if (sections.length > 0) return { sections, sent: { errors } };
  const advice = 'Many languages check only open files, so open the one in question and try again.';
  throw nothingToGive(`VS Code reports no errors or warnings. ${advice}`);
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
