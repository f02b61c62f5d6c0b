// Version 1 of the bundle's JSON. It is public: add fields, never rename one. Lines and columns are 1-based.
import type { BranchAndChanges } from '../git/status';
import type { Version } from '../workspace/path-strings';

export interface CommandEnd {
  commandLine: string;
  exitCode: number | null;
  /** The shell tells only success from failure, as PowerShell does, so an `exitCode` of 1 stands for any failure. */
  exitCodeIsUnknown?: boolean;
}

export type EventDetails =
  | { kind: 'file_switch'; fromUri: string | null; toUri: string }
  | { kind: 'file_save'; uri: string; languageId: string }
  | { kind: 'text_change'; uri: string; changeCount: number }
  | { kind: 'debug_start' | 'debug_end'; name: string; type: string }
  | { kind: 'diagnostic_change'; errors: number; warnings: number }
  | { kind: 'terminal_command'; commandLine: string }
  | ({ kind: 'terminal_exit' } & CommandEnd)
  | { kind: 'breakpoint_change'; added: number; removed: number; changed: number };

export type ActivityEvent = EventDetails & { timestamp: number };

export interface Lines {
  startLine: number;
  endLine: number;
}

export interface ActiveEditor extends Version {
  uri: string;
  languageId: string;
  cursorLine: number;
  cursorColumn: number;
  lineCount: number;
  isDirty: boolean;
  selection: Lines | null;
  visibleRange: Lines | null;
  /** The hidden lines of the folds that are on screen. */
  folds: Lines[];
  /** The symbols around the cursor, outermost first. */
  symbols: { name: string; kind: string }[];
}

export interface Problem {
  uri: string;
  severity: 'error' | 'warning';
  message: string;
  line: number;
  column: number;
  source?: string;
  code?: string;
}

export interface Breakpoint {
  uri: string;
  line: number;
  enabled: boolean;
  condition?: string;
  hitCondition?: string;
  logMessage?: string;
}

export interface GitStatus extends BranchAndChanges {
  /** The URI of the folder that this status covers. */
  folder: string;
  conflicted: string[];
  /** For each of `conflicted`, what the two sides did to it. */
  conflicts: { uri: string; sides: string }[];
  /** The lists above are capped; these are their full lengths. */
  totals: Record<'staged' | 'modified' | 'deleted' | 'untracked' | 'conflicted', number>;
}

export interface FailedCommand extends CommandEnd {
  exitCode: number;
  timestamp: number;
  /** What the output says of the failure, or null when VS Code captured none. */
  output: string | null;
  /** Some of the output is missing. */
  outputIsCut: boolean;
}

export interface Variable {
  name: string;
  value: string;
  /** The end of the value is missing. */
  isCut?: boolean;
  children?: Variable[];
  /** How many more children it has. */
  omitted?: number;
}

export interface Pause {
  session: string;
  reason: string;
  /** Its type and message, when the program has stopped on one. */
  exception?: string;
  /** The innermost, and then the focused one if that lies further out, past `skippedBefore` others. */
  frames: { name: string; uri?: string; line: number; focused: boolean; skippedBefore?: number }[];
  moreFrames: boolean;
  scopes: { name: string; variables: Variable[]; omitted: number }[];
  /** Globals, expensive scopes, those past the cap and those that came too late. */
  unreadScopes: string[];
  watches: Variable[];
}

export interface State {
  activeEditor: ActiveEditor | null;
  openTabs: { uri: string; label: string; isDirty: boolean }[];
  dirtyFiles: string[];
  diagnostics: Problem[];
  diagnosticTotals: { errors: number; warnings: number };
  breakpoints: Breakpoint[];
  gitStatus: GitStatus | null;
  otherRepositories: GitStatus[];
  workspaceFolders: string[];
  recentlyClosed: string[];
  failedCommand: FailedCommand | null;
  debugSessions: string[];
  pause: Pause | null;
  /** The parts that failed or ran out of time, such as `git`. */
  unavailable: string[];
}

export interface Assessment {
  phase: 'exploring' | 'iterating' | 'building' | 'debugging' | 'archaeology' | 'unknown';
  confidence: number;
  reasoning: string;
  recentFiles: string[];
}

export interface Selection extends Lines, Version {
  uri: string;
  snippet: string;
  languageId: string;
}

export interface Bundle {
  version: 1;
  timestamp: string;
  windowSeconds: number;
  eventLog: ActivityEvent[];
  state: State;
  phase: Assessment;
  selection: Selection | null;
  otherSelections: Selection[];
  maskedSecrets: number;
}
