// Scores each phase of work against the recent events, and names the best.
// Each signal is capped, so that a frequent one such as switching files cannot drown a deliberate one.
import { count } from '../../src-shared/text';
import type { ActivityEvent, Assessment } from './bundle-schema';
import { isHistory, isTestOrBuild } from './command-kinds';

const MIN_EVENTS = 3;
const MIN_SCORE = 2;
const MAX_RECENT_FILES = 5;
/** With this score and no rival, a phase has a confidence of 1. */
const CERTAIN = 10;
/** Typing without a pause is one event, so this many changes count as a further edit. */
const CHANGES_PER_EDIT = 30;

interface Signals {
  isDebugging: boolean;
  /** Starts and ends of debug sessions. */
  launches: number;
  breakpointChanges: number;
  editEvents: number;
  /** Edit events, with a long one counted as several. */
  edits: number;
  editedFiles: number;
  saves: number;
  switches: number;
  files: number;
  /** Test and build runs. */
  checks: number;
  historyCommands: number;
}

interface Candidate {
  phase: Assessment['phase'];
  score: number;
  reasoning: string;
}

/** `isDebugging` says that a session is running now, however long ago it began. */
export function detectPhase(events: ActivityEvent[], isDebugging: boolean): Assessment {
  const recentFiles = filesOf(events).slice(0, MAX_RECENT_FILES);
  if (events.length < MIN_EVENTS && !isDebugging) {
    const reasoning = `Too little activity to tell (${count(events.length, 'event')})`;
    return { phase: 'unknown', confidence: 0, reasoning, recentFiles };
  }
  const signals = signalsOf(events, isDebugging);
  const candidates = [debugging, iterating, archaeology, building, exploring].map((score) => score(signals));
  const { phase, score, reasoning } = candidates.reduce((best, next) =>
    next.score > best.score ? next : best,
  );
  if (score < MIN_SCORE) {
    return { phase: 'unknown', confidence: 0, reasoning: 'Recent activity fits no phase', recentFiles };
  }
  // Confidence falls with strong rivals, and with weak evidence.
  const share = score / candidates.reduce((sum, candidate) => sum + candidate.score, 0);
  const strength = Math.sqrt(Math.min(1, score / CERTAIN));
  return { phase, confidence: Number((share * strength).toFixed(2)), reasoning, recentFiles };
}

/** Each once, the latest first. */
function filesOf(events: ActivityEvent[]): string[] {
  const uris = events.flatMap((event) => {
    if (event.kind === 'file_switch') return event.toUri;
    return 'uri' in event ? event.uri : [];
  });
  return [...new Set(uris.reverse())];
}

function signalsOf(events: ActivityEvent[], isDebugging: boolean): Signals {
  const total = (kind: ActivityEvent['kind']): number => events.filter((event) => event.kind === kind).length;
  const edits = events.filter((event) => event.kind === 'text_change');
  const commands = events.filter((event) => event.kind === 'terminal_command');
  return {
    isDebugging,
    launches: total('debug_start') + total('debug_end'),
    breakpointChanges: total('breakpoint_change'),
    editEvents: edits.length,
    edits: edits.reduce((sum, { changeCount }) => sum + Math.ceil(changeCount / CHANGES_PER_EDIT), 0),
    editedFiles: new Set(edits.map((event) => event.uri)).size,
    saves: total('file_save'),
    switches: total('file_switch'),
    files: filesOf(events).length,
    checks: commands.filter(({ commandLine }) => isTestOrBuild(commandLine)).length,
    historyCommands: commands.filter(({ commandLine }) => isHistory(commandLine)).length,
  };
}

const editing = ({ editEvents, editedFiles }: Signals): string =>
  `${count(editEvents, 'edit')} in ${count(editedFiles, 'file')}`;

function sessionState({ isDebugging, launches }: Signals): string {
  if (isDebugging) return 'A debug session is running';
  return launches > 0 ? 'A debug session just ended' : 'No debug session yet';
}

/** A running session outweighs any other phase: stepping switches files, and fixes are edits. */
function debugging(signals: Signals): Candidate {
  const { isDebugging, launches, breakpointChanges } = signals;
  const sessionScore = isDebugging ? CERTAIN + 2 : 2 * Math.min(launches, 3);
  return {
    phase: 'debugging',
    score: sessionScore + 1.5 * Math.min(breakpointChanges, 3),
    reasoning: `${sessionState(signals)}, with ${count(breakpointChanges, 'breakpoint change')}`,
  };
}

/** One test run turns the same edits from building into iterating. */
function iterating(signals: Signals): Candidate {
  const { checks, edits, saves } = signals;
  return {
    phase: 'iterating',
    score: checks === 0 ? 0 : 2 * Math.min(checks, 2) + Math.min(edits, 4) + Math.min(saves, 3),
    reasoning: `${editing(signals)}, ${count(saves, 'save')} and ${count(checks, 'test or build run')}`,
  };
}

function archaeology({ historyCommands }: Signals): Candidate {
  return {
    phase: 'archaeology',
    score: Math.min(4 * historyCommands, CERTAIN),
    reasoning: `Read git history with ${count(historyCommands, 'command')} such as log, blame or diff`,
  };
}

/** Edits in a few files. Each test run counts strongly against it. */
function building(signals: Signals): Candidate {
  const { edits, saves, editedFiles, checks } = signals;
  const writing = edits === 0 ? 0 : Math.min(2 * edits + saves / 2, CERTAIN);
  const focus = editedFiles <= 3 ? 1 : 0.6;
  return {
    phase: 'building',
    score: (writing * focus) / (1 + 3 * checks),
    reasoning: `${editing(signals)}, with ${checks === 0 ? 'no' : 'few'} test or build runs`,
  };
}

/** Opening a file to edit it, to follow its history or to step through it is not exploring. */
function exploring({ switches, edits, editEvents, historyCommands, files, isDebugging }: Signals): Candidate {
  const unexplained = Math.max(0, Math.min(switches, CERTAIN) - 2 * edits - 2 * historyCommands);
  const moves = `${switches} ${switches === 1 ? 'switch' : 'switches'}`;
  return {
    phase: 'exploring',
    score: isDebugging ? unexplained / 4 : unexplained,
    reasoning: `Moved across ${count(files, 'file')} in ${moves}, with ${count(editEvents, 'edit')}`,
  };
}
