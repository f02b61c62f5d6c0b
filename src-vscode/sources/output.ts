// One command with its output, or the text that is selected in a terminal.
import { randomUUID } from 'node:crypto';
import { BoundedMap } from '../../src-shared/bounded-map';
import type { OutputId, Source } from '../../src-shared/source-kinds';
import { recentRuns, type Run } from '../activity/terminal-log';
import { shorten } from '../activity/wording';
import { nameOfRun } from '../changes/news';
import type { Job } from '../pace';
import { Masker } from '../secrets/masker';
import { toLf } from '../text/lines';
import { nothingToGive, type Content, type RawSection } from './content';
import { COMMAND_CHARS_ON_CHIP, LONG, sectionOf } from './terminal';

/** Its block is made at once, so a few are enough. */
const outputs = new BoundedMap<Run | string>(5);

export function sourceOfOutput(output: Run | string): Source {
  const id = randomUUID();
  outputs.set(id, output, 1);
  if (typeof output === 'string') return { kind: 'output', id, name: 'Terminal selection' };
  return { kind: 'output', id, name: shorten(new Masker().text(output.commandLine), COMMAND_CHARS_ON_CHIP) };
}

/** A selection may hold a secret without its name, so it is masked within the output that it was taken from. */
function sectionOfSelection(selection: string): RawSection {
  const section = { header: ['Selected in the terminal:'], language: 'text', text: selection };
  for (const { commandLine, output } of recentRuns().reverse()) {
    const text = [commandLine, ...(output?.lines() ?? []).map((line) => line.text)].join('\n');
    const start = text.lastIndexOf(selection);
    if (start >= 0) return { ...section, text, range: [start, start + selection.length] };
  }
  return section;
}

export function gather({ id }: OutputId, _job: Job, masker: Masker): Content {
  const output = outputs.get(id);
  if (!output)
    throw nothingToGive('VS Code no longer holds that output. Type @terminal for recent commands.');
  if (typeof output !== 'string') {
    return { sections: [sectionOf(output, LONG, masker)], sent: { runs: [nameOfRun(output)] } };
  }
  return { sections: [sectionOfSelection(toLf(output).replace(/ +$/gm, '').trimEnd())] };
}
