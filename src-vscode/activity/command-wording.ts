// How the bundle's Markdown tells of terminal commands.
import { fenced } from '../../src-shared/block/format';
import type { Bundle, CommandEnd } from './bundle-schema';
import { code } from './inline-code';
import { ago } from './wording';

export function endingOf({ commandLine, exitCode, exitCodeIsUnknown }: CommandEnd): string {
  const command = code(commandLine);
  if (exitCode === null) return `${command} ended`;
  if (exitCodeIsUnknown) return `${command} failed`;
  return `${command} exited with ${exitCode}`;
}

export function failureLines({ state: { failedCommand: failed }, timestamp }: Bundle): string[] {
  if (!failed) return [];
  const when = ago(Date.parse(timestamp) - failed.timestamp);
  const head = `${endingOf(failed)}, ${when}.`;
  if (failed.output === null) return [`${head} No output was captured.`];
  return [`${head} ${failed.outputIsCut ? 'Part of its' : 'Its'} output:`, fenced(failed.output, 'text')];
}
