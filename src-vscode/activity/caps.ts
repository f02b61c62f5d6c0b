import type { Bundle } from './bundle-schema';
import { cutsIn } from './debug-values';

/** The most that is shown of each thing in the bundle's Markdown. */
export const CAPS = {
  errors: 10,
  warnings: 5,
  tabs: 15,
  breakpoints: 10,
  events: 15,
  gitFiles: 8,
  repositories: 4,
  closed: 5,
  folds: 10,
  selections: 5,
  selectionChars: 6000,
  lineChars: 200,
  symbolChars: 60,
};

/** What its caps took from the Markdown, in words. Lists of events, tabs and files are a glance in any case. */
export function cutsInMarkdown({ state, selection, otherSelections }: Bundle): string[] {
  const selections = selection ? [selection, ...otherSelections] : [];
  const { errors, warnings } = state.diagnosticTotals;
  const cuts: string[] = [];
  if (
    selections.length > CAPS.selections ||
    selections.some(({ snippet }) => snippet.length > CAPS.selectionChars)
  ) {
    cuts.push('the end of the selection');
  }
  if (errors > CAPS.errors || warnings > CAPS.warnings) cuts.push('some problems');
  if (state.failedCommand?.outputIsCut) cuts.push('some output of the failed command');
  return state.pause ? [...cuts, ...cutsIn(state.pause)] : cuts;
}
