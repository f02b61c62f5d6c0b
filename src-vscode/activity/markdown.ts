// The bundle as Markdown, for a model to read.
import { escapeControls, fenced } from '../../src-shared/block/format';
import { count } from '../../src-shared/text';
import { whoIsWho } from '../git/status';
import { MASK } from '../secrets/secret';
import type {
  ActivityEvent,
  Breakpoint,
  Bundle,
  CommandEnd,
  GitStatus,
  Problem,
  Selection,
  State,
} from './bundle-schema';
import { cutsIn } from './debug-values';
import { ago, pauseText, shorten, sourceAndCodeOf, span, type PathOf } from './wording';

/** The most that is shown of each thing in the bundle's Markdown. */
const CAPS = {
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

const ASK_FOR_MORE =
  'Need more? Ask me for files by path, or for @problems, @diff, @terminal or @debug, and I will add them.';

export function formatBundle(bundle: Bundle, rawPathOf: PathOf): string {
  const pathOf: PathOf = (uri) => escapeControls(rawPathOf(uri));
  const { state, phase, maskedSecrets } = bundle;
  const { errors, warnings } = state.diagnosticTotals;
  return [
    '# What I am doing in my editor',
    `Phase: ${phase.phase} (${Math.round(phase.confidence * 100)}% confidence). ${phase.reasoning}.`,
    ...editorLines(state, pathOf),
    ...section('Selection', selectionLines(bundle, pathOf)),
    ...section(`Last ${bundle.windowSeconds} seconds`, eventLines(bundle, pathOf)),
    ...section(`Errors (${errors})`, problemLines(state, 'error', pathOf)),
    ...section(`Warnings (${warnings})`, problemLines(state, 'warning', pathOf)),
    ...section('Failed command', failureLines(bundle)),
    ...section('Debugger', debuggerLines(state, pathOf)),
    ...section('Breakpoints', breakpointLines(state, pathOf)),
    ...section('Git', gitLines(state, pathOf)),
    ...section('Tabs', tabLines(state, pathOf)),
    '',
    ...listed('Could not be read', state.unavailable),
    ...(maskedSecrets > 0 ? [`${MASK} stands for a secret (${maskedSecrets} found).`] : []),
    ASK_FOR_MORE,
  ].join('\n');
}

/** What `CAPS` cut from the Markdown, in words. Events, tabs and files are only ever a sample, so they are not named. */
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

/** The text of each of the first `max` items, and then how many of `total` that leaves: `… 3 more`. */
function capped<Item>(
  items: Item[],
  max: number,
  textOf: (item: Item) => string,
  total = items.length,
): string[] {
  const shown = items.slice(0, max).map(textOf);
  return total > shown.length ? [...shown, `… ${total - shown.length} more`] : shown;
}

const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);
const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', `## ${title}`, ...lines] : [];
const listed = (label: string, items: string[]): string[] =>
  items.length > 0 ? [`${label}: ${items.join(', ')}`] : [];

/** Inline code, between more backticks than any run inside it. */
function inlineCode(text: string): string {
  const line = shorten(text, CAPS.lineChars);
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longest + 1);
  return longest > 0 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function endingOf({ commandLine, exitCode, exitCodeIsUnknown }: CommandEnd): string {
  const command = inlineCode(commandLine);
  if (exitCode === null) return `${command} ended`;
  if (exitCodeIsUnknown) return `${command} failed`;
  return `${command} exited with ${exitCode}`;
}

function failureLines({ state: { failedCommand: failed }, timestamp }: Bundle): string[] {
  if (!failed) return [];
  const when = ago(Date.parse(timestamp) - failed.timestamp);
  const head = `${endingOf(failed)}, ${when}.`;
  if (failed.output === null) return [`${head} No output was captured.`];
  return [`${head} ${failed.outputIsCut ? 'Part of its' : 'Its'} output:`, fenced(failed.output, 'text')];
}

function eventLine(event: ActivityEvent, pathOf: PathOf): string {
  switch (event.kind) {
    case 'file_switch':
      return `switched to ${pathOf(event.toUri)}`;
    case 'file_save':
      return `saved ${pathOf(event.uri)}`;
    case 'text_change':
      return `edited ${pathOf(event.uri)} (${count(event.changeCount, 'change')})`;
    case 'debug_start':
      return `started debugging ${event.name} (${event.type})`;
    case 'debug_end':
      return `stopped debugging ${event.name}`;
    case 'diagnostic_change':
      return `now ${count(event.errors, 'error')}, ${count(event.warnings, 'warning')}`;
    case 'terminal_command':
      return `ran ${inlineCode(event.commandLine)}`;
    case 'terminal_exit':
      return endingOf(event);
    case 'breakpoint_change': {
      const changed = event.changed > 0 ? `, ${event.changed} changed` : '';
      return `breakpoints +${event.added} -${event.removed}${changed}`;
    }
  }
}

const isEndOf = (event: ActivityEvent, next: ActivityEvent | undefined): boolean =>
  event.kind === 'terminal_command' &&
  next?.kind === 'terminal_exit' &&
  next.commandLine === event.commandLine;

function eventLines({ eventLog, timestamp }: Bundle, pathOf: PathOf): string[] {
  // An exit that comes straight after its command says all that the command would.
  const told = eventLog.filter((event, index) => !isEndOf(event, eventLog[index + 1]));
  const lines = told
    .slice(-CAPS.events)
    .map((event) => `${ago(Date.parse(timestamp) - event.timestamp)}: ${eventLine(event, pathOf)}`);
  const earlier = told.length - lines.length;
  return bullets(earlier > 0 ? [`… ${count(earlier, 'earlier event')}`, ...lines] : lines);
}

function editorLines({ activeEditor: active }: State, pathOf: PathOf): string[] {
  if (!active) return ['No file is active.'];
  const facts = [active.languageId, count(active.lineCount, 'line')];
  if (active.isDirty) facts.push('unsaved');
  const symbols = active.symbols.map(({ name }) => shorten(name, CAPS.symbolChars)).join(' > ');
  const inSymbols = symbols ? `, in ${symbols}` : '';
  return [
    `File: ${pathOf(active.uri)} (${facts.join(', ')})`,
    `Cursor: line ${active.cursorLine}, column ${active.cursorColumn}${inSymbols}`,
    ...listed('Visible lines', active.visibleRange ? [span(active.visibleRange)] : []),
    ...listed('Folded lines', capped(active.folds, CAPS.folds, span)),
  ];
}

/** Whole lines, unless the first alone is too long. */
function startOfSelection(snippet: string): string {
  if (snippet.length <= CAPS.selectionChars) return snippet;
  const lineEnd = snippet.lastIndexOf('\n', CAPS.selectionChars);
  return snippet.slice(0, lineEnd < 0 ? CAPS.selectionChars : lineEnd + 1);
}

function selectionText(selection: Selection, pathOf: PathOf): string {
  const { snippet, uri, languageId } = selection;
  const shown = startOfSelection(snippet);
  const lines = [`${pathOf(uri)}:${span(selection)}`, fenced(shown, languageId)];
  if (shown.length < snippet.length)
    lines.push(`… ${count(snippet.length - shown.length, 'more character')}`);
  return lines.join('\n');
}

function selectionLines({ selection, otherSelections }: Bundle, pathOf: PathOf): string[] {
  if (!selection) return [];
  return capped([selection, ...otherSelections], CAPS.selections, (one) => selectionText(one, pathOf));
}

function problemLines(state: State, severity: Problem['severity'], pathOf: PathOf): string[] {
  const lineOf = (problem: Problem): string =>
    `${pathOf(problem.uri)}:${problem.line} ${shorten(problem.message, CAPS.lineChars)}${sourceAndCodeOf(problem)}`;
  const problems = state.diagnostics.filter((problem) => problem.severity === severity);
  const plural = `${severity}s` as const;
  return bullets(capped(problems, CAPS[plural], lineOf, state.diagnosticTotals[plural]));
}

function debuggerLines({ pause, debugSessions }: State, pathOf: PathOf): string[] {
  if (!pause) return listed('Running', debugSessions);
  return [
    `${pause.session} is paused (${shorten(pause.reason, CAPS.lineChars)}).`,
    fenced(pauseText(pause, pathOf), 'text'),
  ];
}

function breakpointLine(breakpoint: Breakpoint, pathOf: PathOf): string {
  const { uri, line, enabled, condition, hitCondition, logMessage } = breakpoint;
  let text = `${pathOf(uri)}:${line}`;
  if (condition) text += ` if ${inlineCode(condition)}`;
  if (hitCondition) text += ` on hit ${inlineCode(hitCondition)}`;
  if (logMessage) text += ` logs ${inlineCode(logMessage)}`;
  if (!enabled) text += ' (disabled)';
  return text;
}

const breakpointLines = ({ breakpoints }: State, pathOf: PathOf): string[] =>
  bullets(capped(breakpoints, CAPS.breakpoints, (breakpoint) => breakpointLine(breakpoint, pathOf)));

function repositoryText(git: GitStatus, isOneOfSeveral: boolean, pathOf: PathOf): string {
  const { totals } = git;
  const files = (label: string, uris: string[], total: number, name: PathOf): string[] =>
    listed(label, capped(uris, CAPS.gitFiles, name, total));
  function nameOf(uri: string): string {
    const from = git.renamed.find(({ to }) => to === uri)?.from;
    if (from) return `${pathOf(uri)} (renamed from ${pathOf(from)})`;
    return pathOf(uri) + (git.stagedDeleted.includes(uri) ? ' (deleted)' : '');
  }
  const conflicts = capped(
    git.conflicts,
    CAPS.gitFiles,
    ({ uri, sides }) => `${pathOf(uri)} (${sides})`,
    totals.conflicted,
  );
  const modified = git.modified.filter((uri) => !git.deleted.includes(uri));
  const changes = [
    ...listed('Conflicted', conflicts),
    ...files('Staged', git.staged, totals.staged, nameOf),
    ...files('Modified', modified, totals.modified - totals.deleted, nameOf),
    ...files('Deleted', git.deleted, totals.deleted, pathOf),
    ...files('Untracked', git.untracked, totals.untracked, pathOf),
  ];
  let head = git.branch === null ? 'Detached HEAD' : `Branch ${git.branch}`;
  if (isOneOfSeveral) head += ` in ${pathOf(git.folder)}`;
  if (git.ahead + git.behind > 0) head += ` (${git.ahead} ahead, ${git.behind} behind)`;
  if (changes.length === 0) head += ' has no changes';
  if (git.operation) head += `, in the middle of a ${git.operation}`;
  return [head, ...bullets(changes), ...(conflicts.length > 0 ? [whoIsWho(git.operation)] : [])].join('\n');
}

function gitLines({ gitStatus, otherRepositories }: State, pathOf: PathOf): string[] {
  if (!gitStatus) return [];
  const areSeveral = otherRepositories.length > 0;
  const all = [gitStatus, ...otherRepositories];
  return capped(all, CAPS.repositories, (git) => repositoryText(git, areSeveral, pathOf));
}

function tabLines({ openTabs, recentlyClosed }: State, pathOf: PathOf): string[] {
  const tabs = capped(openTabs, CAPS.tabs, ({ uri, isDirty }) => pathOf(uri) + (isDirty ? ' (unsaved)' : ''));
  return [...listed('Open', tabs), ...listed('Recently closed', capped(recentlyClosed, CAPS.closed, pathOf))];
}
