import * as vscode from 'vscode';
import type { LiveState } from '../../src-shared/protocol';
import type { Source } from '../../src-shared/source-kinds';
import { currentStop, debugSessions } from '../activity/debug-log';
import { PauseReader, type Depth } from '../activity/debug-pause';
import { cutsIn } from '../activity/debug-values';
import { pauseText } from '../activity/wording';
import type { Job } from '../pace';
import type { Masker } from '../secrets/masker';
import { nameOf } from '../workspace/path-strings';
import { shownPath } from '../workspace/paths';
import { nothingToGive, type Content } from './content';

const IN_FULL: Depth = {
  frames: 30,
  outerScopes: 5,
  variables: 50,
  children: 20,
  fields: 50,
  valueChars: 500,
};

export async function gather(_source: Source, _job: Job, masker: Masker): Promise<Content> {
  const stop = currentStop();
  if (!stop) {
    const why =
      debugSessions().length > 0
        ? 'The debugger is running, not paused. Pause it or stop at a breakpoint, and try again.'
        : 'No debug session is running. Start one, stop at a breakpoint and try again.';
    throw nothingToGive(why);
  }
  const pause = await new PauseReader(stop, IN_FULL, masker).read();
  const header = [`Session: ${pause.session}`, `Paused on: ${pause.reason}`];
  const text = pauseText(pause, (uri) => shownPath(vscode.Uri.parse(uri)));
  return { sections: [{ header, language: 'text', text, cut: cutsIn(pause).join(', ') }] };
}

export async function glance(_job: Job, masker: Masker): Promise<LiveState> {
  const stop = currentStop();
  if (!stop) return { summary: 'Not paused', status: 'empty' };
  const { frames } = await new PauseReader(stop, { ...IN_FULL, frames: 1 }, masker).readStack();
  if (frames.length === 0) return { summary: 'No call stack', status: 'empty' };
  const frame = frames.find(({ focused }) => focused);
  const place = frame?.uri ? ` in ${nameOf(vscode.Uri.parse(frame.uri).path)}:${frame.line}` : '';
  return { summary: `Paused${place}`, status: 'present' };
}
