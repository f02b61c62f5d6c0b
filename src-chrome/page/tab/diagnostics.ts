import type { TabDiagnostics } from '../../port-methods';

const noted: TabDiagnostics = {};

/** What the popup shows about this tab, to help with a bug report. */
export const diagnostics = (): TabDiagnostics => ({ ...noted });

export function noteEngine(engine: string | undefined): void {
  noted.engine = engine;
}

/** Takes a code and never a message, since a message may name a file. */
export function noteError(code: string | undefined): void {
  noted.lastError = code;
}
