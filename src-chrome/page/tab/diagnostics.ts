import type { TabFacts } from '../../messages';

const facts: TabFacts = {};

/** What the popup shows about this tab, to help with a bug report. */
export const diagnostics = (): TabFacts => ({ ...facts });

export function noteEngine(engine: string | undefined): void {
  facts.engine = engine;
}

/** Takes a code and never a message, since a message may name a file. */
export function noteError(code: string | undefined): void {
  facts.lastError = code;
}
