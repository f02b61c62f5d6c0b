import type { LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { failedRun, recentRuns, type Run } from '../activity/terminal-log';
import { ago, shorten } from '../activity/wording';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { endExcerpt, type Show, type Size } from '../text/terminal/excerpt';
import { shownPath } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';

/** The latest command and those that failed or still run are what a question is usually about. */
const LONG: Size = { lines: 300, chars: 24_000, lineChars: 2000 };
const SHORT: Size = { lines: 30, chars: 3000, lineChars: 500 };
export const COMMAND_CHARS_ON_CHIP = 60;
const COMMAND_CHARS_IN_MENU = 30;

function ending({ exitCode, exitCodeIsUnknown }: Run): string {
  if (exitCode === undefined) return 'no exit code';
  if (exitCodeIsUnknown) return 'failed';
  return `exit code ${exitCode}`;
}

function outcome(run: Run): string {
  if (run.endedAt === undefined) return `still running, started ${ago(Date.now() - run.startedAt)}`;
  return `${ending(run)}, ${ago(Date.now() - run.endedAt)}`;
}

export function sectionOf(run: Run, isLatest: boolean, masker: Masker): RawSection {
  const size = isLatest || run.exitCode !== 0 ? LONG : SHORT;
  const show: Show = (text, range) => masker.text(text, { range });
  const { text, missing, lacksLines } = endExcerpt(run.output.lines(), size, Boolean(run.exitCode), show);
  const commandLine = masker.text(run.commandLine);
  const header = [`Command: ${commandLine}`];
  if (run.cwd) header.push(`Directory: ${shownPath(run.cwd)}`);
  header.push(`Result: ${outcome(run)}`);
  if (lacksLines) header.push('Earlier output is left out where marked.');
  if (run.isInterrupted) {
    header.push('The end of the output could not be read.');
    missing.push('the end of the output');
  }
  // VS Code often misses the output of a very quick command, so none does not mean that there was none.
  if (text === '') header.push('No output was captured.');
  const command = shorten(commandLine, COMMAND_CHARS_ON_CHIP);
  const cut = missing.length > 0 ? `${missing.join(' and ')}, from ${command}` : undefined;
  return { header, language: 'text', text, cut };
}

export async function gather(_source: Source, job: Job, masker: Masker): Promise<Content> {
  const runs = recentRuns();
  if (runs.length === 0) {
    const advice = 'Run one in VS Code’s terminal, with shell integration on, and try again.';
    throw nothingToGive(`No terminal command has been seen in this window. ${advice}`);
  }
  const sections: RawSection[] = [];
  for (const run of runs) {
    await job.pause();
    sections.push(sectionOf(run, run === runs.at(-1), masker));
  }
  return { sections };
}

export function glance(_job: Job, masker: Masker): LiveState {
  const failed = failedRun(0);
  const run = failed ?? recentRuns().at(-1);
  if (!run) return { summary: 'No commands yet', status: 'empty' };
  // Masked before it is cut short, since half a secret would not be recognised.
  const command = shorten(masker.text(run.commandLine), COMMAND_CHARS_IN_MENU);
  if (failed) return { summary: `${command} failed`, status: 'failed' };
  return { summary: run.endedAt === undefined ? `Running ${command}` : `Ran ${command}`, status: 'present' };
}
