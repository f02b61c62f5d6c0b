import { BridgeError } from '../../src-shared/errors';
import { recentRuns, type Run } from '../live/terminal-log';
import { cleanOutput, tailStart } from '../live/terminal-screen';
import { ago } from '../live/wording';
import { shownPath } from '../workspace/paths';
import type { Content, RawSection } from './content';

/** The latest command and those that failed or still run are what a question is usually about. */
const LONG = { chars: 24_000, lines: 300 };
const SHORT = { chars: 3000, lines: 30 };

function outcome({ exitCode, startedAt, endedAt }: Run): string {
  if (endedAt === undefined) return `still running, started ${ago(Date.now() - startedAt)}`;
  const exit = exitCode === undefined ? 'no exit code' : `exit code ${exitCode}`;
  return `${exit}, ${ago(Date.now() - endedAt)}`;
}

function sectionOf(run: Run, isLatest: boolean): RawSection {
  const text = cleanOutput(run.raw);
  const { chars, lines } = isLatest || run.exitCode !== 0 ? LONG : SHORT;
  const start = tailStart(text, chars, lines);
  const header = [`Command: ${run.commandLine}`];
  if (run.cwd) header.push(`Directory: ${shownPath(run.cwd)}`);
  header.push(`Result: ${outcome(run)}`);
  if (run.isCut || start > 0) header.push('Earlier output is left out; this is the end.');
  // VS Code often misses the output of a very quick command, so none does not mean that there was none.
  if (text === '') header.push('No output was captured.');
  return { header, language: 'text', text, range: [start, text.length] };
}

export function gather(): Content {
  const runs = recentRuns();
  if (runs.length === 0) {
    const advice = 'Run one in VS Code’s terminal, with shell integration on, and try again.';
    throw new BridgeError('NOTHING_TO_GIVE', `No terminal command has been seen in this window. ${advice}`);
  }
  return { sections: runs.map((run) => sectionOf(run, run === runs.at(-1))) };
}
