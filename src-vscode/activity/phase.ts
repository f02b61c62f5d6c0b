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
  const candidates = scorePhases(events, isDebugging);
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

/** Of two with the same score, the earlier wins. */
function scorePhases(events: ActivityEvent[], isDebugging: boolean): Candidate[] {
  const total = (kind: ActivityEvent['kind']): number => events.filter((event) => event.kind === kind).length;
  const launches = total('debug_start') + total('debug_end');
  const breakpointChanges = total('breakpoint_change');
  const saves = total('file_save');
  const switches = total('file_switch');
  const commands = events.filter((event) => event.kind === 'terminal_command');
  const checks = commands.filter(({ commandLine }) => isTestOrBuild(commandLine)).length;
  const historyCommands = commands.filter(({ commandLine }) => isHistory(commandLine)).length;
  const editEvents = events.filter((event) => event.kind === 'text_change');
  const edits = editEvents.reduce(
    (sum, { changeCount }) => sum + Math.ceil(changeCount / CHANGES_PER_EDIT),
    0,
  );
  const editedFiles = new Set(editEvents.map((event) => event.uri)).size;

  const editing = `${count(editEvents.length, 'edit')} in ${count(editedFiles, 'file')}`;
  const moves = `${switches} ${switches === 1 ? 'switch' : 'switches'}`;
  const writing = edits === 0 ? 0 : Math.min(2 * edits + saves / 2, CERTAIN);
  // Opening a file to edit it, to follow its history or to step through it is not exploring.
  const unexplainedSwitches = Math.max(0, Math.min(switches, CERTAIN) - 2 * edits - 2 * historyCommands);
  return [
    {
      phase: 'debugging',
      // A running session outweighs any other phase: stepping switches files, and fixes are edits.
      score: (isDebugging ? CERTAIN + 2 : 2 * Math.min(launches, 3)) + 1.5 * Math.min(breakpointChanges, 3),
      reasoning: `${sessionState(isDebugging, launches)}, with ${count(breakpointChanges, 'breakpoint change')}`,
    },
    {
      phase: 'iterating',
      // One test run turns the same edits from building into iterating.
      score: checks === 0 ? 0 : 2 * Math.min(checks, 2) + Math.min(edits, 4) + Math.min(saves, 3),
      reasoning: `${editing}, ${count(saves, 'save')} and ${count(checks, 'test or build run')}`,
    },
    {
      phase: 'archaeology',
      score: Math.min(4 * historyCommands, CERTAIN),
      reasoning: `Read git history with ${count(historyCommands, 'command')} such as log, blame or diff`,
    },
    {
      phase: 'building',
      // Edits in a few files. Each test run counts strongly against it.
      score: (writing * (editedFiles <= 3 ? 1 : 0.6)) / (1 + 3 * checks),
      reasoning: `${editing}, with ${checks === 0 ? 'no' : 'few'} test or build runs`,
    },
    {
      phase: 'exploring',
      score: isDebugging ? unexplainedSwitches / 4 : unexplainedSwitches,
      reasoning: `Moved across ${count(filesOf(events).length, 'file')} in ${moves}, with ${count(editEvents.length, 'edit')}`,
    },
  ];
}

function sessionState(isDebugging: boolean, launches: number): string {
  if (isDebugging) return 'A debug session is running';
  return launches > 0 ? 'A debug session just ended' : 'No debug session yet';
}
