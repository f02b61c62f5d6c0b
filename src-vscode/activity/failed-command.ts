import type { Masker } from '../secrets/masker';
import { failureExcerpt, type Size } from '../text/terminal/excerpt';
import type { FailedCommand } from './bundle-schema';
import { standingFailure } from './standing-failure';
import { recentRuns, type Run } from './terminal-log';

const SIZE: Size = { lines: 20, chars: 1600, lineChars: 300 };

export function failedRun(since: number): Run | undefined {
  const runs = recentRuns().map((run) => ({ ...run, directory: run.cwd?.path }));
  return standingFailure(runs, since);
}

export function failedCommand(since: number, masker: Masker): FailedCommand | null {
  const run = failedRun(since);
  if (!run) return null;
  const excerpt = failureExcerpt(run.output.lines(), SIZE, (text, range) => masker.excerpt({ text, range }));
  return {
    commandLine: run.commandLine,
    exitCode: run.exitCode ?? 1,
    exitCodeIsUnknown: run.exitCodeIsUnknown,
    timestamp: run.endedAt ?? run.startedAt,
    output: excerpt.text || null,
    outputIsCut: run.isInterrupted || excerpt.missing.length > 0,
  };
}
