import type { LeftOut, LiveState } from '../../src-shared/protocol';
import type { SentIds } from '../../src-shared/source-kinds';
import { count } from '../../src-shared/text';
import { commandInMenu, failedRun } from '../activity/assemble';
import { recentRuns, type Run } from '../activity/terminal-log';
import { ago, shorten } from '../activity/wording';
import { nameOfRun, unseenRuns } from '../changes/news';
import { sentIn } from '../changes/sent-so-far';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { endExcerpt, type Show, type Size } from '../text/terminal/excerpt';
import { shownPath } from '../workspace/paths';
import { nothingToGive, type Content, type RawSection } from './content';

/** The latest command and those that failed or still run are what a question is usually about. */
export const LONG: Size = { lines: 300, chars: 24_000, lineChars: 2000 };
const SHORT: Size = { lines: 30, chars: 3000, lineChars: 500 };
/** As much as fits in a message that is not yet large. */
const FULL: Size = { lines: 3000, chars: 80_000, lineChars: 4000 };
export const COMMAND_CHARS_ON_CHIP = 60;

function ending({ exitCode, exitCodeIsUnknown }: Run): string {
  if (exitCode === undefined) return 'no exit code';
  if (exitCodeIsUnknown) return 'failed';
  return `exit code ${exitCode}`;
}

function outcome(run: Run): string {
  if (run.endedAt === undefined) return `still running, started ${ago(Date.now() - run.startedAt)}`;
  return `${ending(run)}, ${ago(Date.now() - run.endedAt)}`;
}

export function sectionOf(run: Run, size: Size, masker: Masker): RawSection {
  const show: Show = (text, range) => masker.text(text, { range });
  const { text, missing, lacksLines } = endExcerpt(
    run.output?.lines() ?? [],
    size,
    Boolean(run.exitCode),
    show,
  );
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

export async function sectionsOfRuns(
  runs: Run[],
  job: Job,
  masker: Masker,
  length?: 'failure in full',
): Promise<RawSection[]> {
  const inFull = length && failedRun(0);
  const sections: RawSection[] = [];
  for (const run of runs) {
    await job.pause();
    const size = run === runs.at(-1) || run.exitCode !== 0 ? LONG : SHORT;
    sections.push(sectionOf(run, run === inFull ? FULL : size, masker));
  }
  return sections;
}

export async function gather(sent: Partial<SentIds>, job: Job, masker: Masker): Promise<Content> {
  const all = recentRuns();
  if (all.length === 0) {
    const advice = 'Run one in VS Code’s terminal, with shell integration on, and try again.';
    throw nothingToGive(`No terminal command has been seen in this window. ${advice}`);
  }
  const runs = unseenRuns(sentIn({ blockIds: [], ...sent }));
  if (runs.length === 0) {
    throw nothingToGive(
      'Every recent command was already sent in this conversation. To send one again, use Send to Chat in its terminal.',
    );
  }
  const sections = await sectionsOfRuns(runs, job, masker);
  const leftOut: LeftOut[] = [];
  if (runs.length < all.length) {
    const path = count(all.length - runs.length, 'command');
    leftOut.push({ path, kind: 'sent', reason: 'already sent in this conversation' });
    sections.unshift({ header: [], text: `Left out: ${path}, already sent in this conversation.` });
  }
  return { sections, leftOut, sent: { runs: runs.map(nameOfRun) } };
}

export function glance(_job: Job, masker: Masker): LiveState {
  const failed = failedRun(0);
  const run = failed ?? recentRuns().at(-1);
  if (!run) return { summary: 'No commands yet', status: 'empty' };
  const command = commandInMenu(run, masker);
  if (failed) return { summary: `${command} failed`, status: 'failed' };
  return { summary: run.endedAt === undefined ? `Running ${command}` : `Ran ${command}`, status: 'present' };
}
